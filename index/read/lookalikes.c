#include "index/read/lookalikes.h"

#include <stdio.h>
#include <stdlib.h>

#include "index/decide/workspace.h"

#define FORMS_TO_SCAN 20000 /* about a millisecond's worth */
#define NUMBERS_TO_VARY 3
#define FURTHEST_NUMBER 6
#define LEAST_OVERLAP (CANOND_GRAPH_LEVELS / 2)
#define GRAM_WORDS 16

struct grams {
    uint64_t bits[GRAM_WORDS];
    unsigned count;
};

struct hunt {
    const struct phrase *phrase;
    struct grams grams;
    struct lookalike *found;
    size_t count;
};

/* The padded byte pairs of its words, hashed to a bit each. */
static struct grams grams_of(const struct phrase *phrase)
{
    struct grams grams = {.count = 0};
    struct term term;
    for (uint32_t at = 0; phrase_next(phrase, &at, &term);) {
        uint32_t before = 0;
        for (size_t i = 0; i <= term.size; i++) {
            uint32_t byte = i < term.size ? (uint8_t)term.text[i] : 0;
            uint32_t bit = ((before << 8 | byte) * 2654435761U >> 16) % (64 * GRAM_WORDS);
            grams.count += !(grams.bits[bit / 64] >> (bit % 64) & 1);
            grams.bits[bit / 64] |= 1ULL << (bit % 64);
            before = byte;
        }
    }
    return grams;
}

static bool comes_before(const canond_dictionary *d, struct lookalike a, struct lookalike b)
{
    return a.overlap != b.overlap ? a.overlap > b.overlap : form_order(d, a.form, b.form) < 0;
}

static void weigh(const canond_dictionary *d, struct hunt *hunt, uint32_t slot)
{
    const struct form *form = form_at(d, slot);
    if (!form->phrase || !form_is_filed(form))
        return;
    struct phrase phrase = form_phrase(d, form);
    if (phrase.scope != hunt->phrase->scope || !spelling_cluster(d, form->first_spelling, VIEW_COMMITTED))
        return;
    struct grams grams = grams_of(&phrase);
    unsigned shared = 0;
    for (size_t i = 0; i < GRAM_WORDS; i++)
        shared += (unsigned)__builtin_popcountll(grams.bits[i] & hunt->grams.bits[i]);
    struct lookalike lookalike = {slot, 2 * CANOND_GRAPH_LEVELS * shared / (grams.count + hunt->grams.count)};
    size_t at = hunt->count;
    if (lookalike.overlap < LEAST_OVERLAP ||
        (at == MOST_LOOKALIKES && !comes_before(d, lookalike, hunt->found[--at])))
        return;
    for (size_t i = 0; i < hunt->count; i++)
        if (hunt->found[i].form == slot)
            return;
    hunt->count += hunt->count < MOST_LOOKALIKES;
    for (; at > 0 && comes_before(d, lookalike, hunt->found[at - 1]); at--)
        hunt->found[at] = hunt->found[at - 1];
    hunt->found[at] = lookalike;
}

static void search_for(canond_dictionary *d, struct hunt *hunt, struct reading *reading)
{
    struct region *forms = &d->workspace->reverse.candidates;
    forms->used = 0;
    d->matcher->search(d->evidence, &(struct side){reading->phrase, 1, false}, reading_probe(d, reading),
                       forms);
    EACH_ITEM (const uint32_t, form, forms)
        weigh(d, hunt, *form);
}

static void vary_number(canond_dictionary *d, struct hunt *hunt, const canond_input *input, size_t start,
                        size_t end)
{
    const char *string = input->string.data;
    long number = 0;
    for (size_t at = start; at < end; at++)
        number = number * 10 + (string[at] - '0');
    for (long other = number > FURTHEST_NUMBER ? number - FURTHEST_NUMBER : 0;
         other <= number + FURTHEST_NUMBER; other++) {
        char text[CANOND_MAX_STRING + 1];
        int size = snprintf(text, sizeof text, "%.*s%ld%.*s", (int)start, string, other,
                            (int)(input->string.size - end), string + end);
        if (other == number || size > CANOND_MAX_STRING)
            continue;
        uint8_t room[READING_ROOM];
        struct reading reading;
        reading_make(d, &(canond_input){{text, (size_t)size}, input->scope, 0}, room, &reading);
        if (!reading.opaque)
            search_for(d, hunt, &reading);
    }
}

size_t lookalikes_find(canond_dictionary *d, struct arrival *arrival, struct lookalike found[MOST_LOOKALIKES])
{
    struct hunt hunt = {&arrival->reading.phrase, grams_of(&arrival->reading.phrase), found, 0};
    if (pool_slots(&d->forms) <= FORMS_TO_SCAN) {
        for (uint32_t slot = 1; slot < pool_slots(&d->forms); slot++)
            weigh(d, &hunt, slot);
        return hunt.count;
    }
    search_for(d, &hunt, &arrival->reading);
    canond_bytes string = arrival->input->string;
    for (size_t start = 0, end = 0, varied = 0; start < string.size && varied < NUMBERS_TO_VARY;
         start = end + 1) {
        for (end = start; end < string.size && string.data[end] >= '0' && string.data[end] <= '9';)
            end++;
        if (end > start && end - start < 9) {
            vary_number(d, &hunt, arrival->input, start, end);
            varied++;
        }
    }
    return hunt.count;
}
