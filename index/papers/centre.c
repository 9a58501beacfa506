#include "index/papers/centre.h"

#include <math.h>

struct bar {
    uint64_t count;
    uint32_t gram;
};

void centre_init(struct centre *centre, const struct corpus *corpus, struct memory *memory)
{
    centre->corpus = corpus;
    centre->members = centre->is_member = centre->histogram = centre->bar_of = centre->in_centre =
        region_empty(memory);
    region_append(&centre->is_member, corpus->lanes * sizeof(lane));
    region_append(&centre->bar_of, corpus_gram_count(corpus) * sizeof(uint32_t));
    region_append(&centre->in_centre, corpus_gram_count(corpus) * sizeof(bool));
}

void centre_free(struct centre *centre)
{
    region_free(&centre->members);
    region_free(&centre->is_member);
    region_free(&centre->histogram);
    region_free(&centre->bar_of);
    region_free(&centre->in_centre);
}

void centre_start(struct centre *centre, uint32_t string)
{
    for (uint32_t i = 0; i < centre_member_count(centre); i++)
        bitmap_flip(REGION_ITEMS(&centre->is_member, lane), REGION_ITEMS(&centre->members, uint32_t)[i]);
    const struct bar *bars = REGION_ITEMS(&centre->histogram, struct bar);
    for (size_t i = 0; i < REGION_COUNT(&centre->histogram, struct bar); i++)
        REGION_ITEMS(&centre->bar_of, uint32_t)[bars[i].gram] = 0;
    centre->members.used = centre->histogram.used = centre->tallied = 0;
    centre->occurrences = centre->gram_occurrences = 0;
    centre_admit(centre, string);
    centre_update(centre);
}

void centre_admit(struct centre *centre, uint32_t string)
{
    if (centre_has_member(centre, string))
        return;
    bitmap_flip(REGION_ITEMS(&centre->is_member, lane), string);
    *REGION_PUSH(&centre->members, uint32_t) = string;
}

static void tally_member(struct centre *centre, uint32_t string)
{
    struct bag bag = corpus_bag(centre->corpus, string);
    uint64_t count = centre->corpus->strings[string].count;
    centre->occurrences += (double)count;
    centre->gram_occurrences += (double)count * bag.size;
    for (unsigned i = 0; i < bag.size; i++) {
        uint32_t *place = REGION_ITEMS(&centre->bar_of, uint32_t) + bag.grams[i];
        if (!*place) {
            *REGION_PUSH(&centre->histogram, struct bar) = (struct bar){.gram = bag.grams[i]};
            *place = (uint32_t)REGION_COUNT(&centre->histogram, struct bar);
        }
        REGION_ITEMS(&centre->histogram, struct bar)[*place - 1].count += count;
    }
}

/* By insertion: most bars are too low to enter, and cost one comparison. */
static unsigned pick_highest(const struct bar *bars, size_t count, unsigned wanted, struct bar *highest)
{
    unsigned size = 0;
    for (size_t i = 0; i < count && wanted; i++) {
        if (size > 0 && size == wanted && bars[i].count <= highest[size - 1].count)
            continue;
        unsigned at = size < wanted ? size : wanted - 1;
        size = at + 1;
        for (; at > 0 && highest[at - 1].count < bars[i].count; at--)
            highest[at] = highest[at - 1];
        highest[at] = bars[i];
    }
    return size;
}

void centre_update(struct centre *centre)
{
    if (centre->tallied == centre_member_count(centre))
        return;
    while (centre->tallied < centre_member_count(centre))
        tally_member(centre, REGION_ITEMS(&centre->members, uint32_t)[centre->tallied++]);

    bool *in_centre = REGION_ITEMS(&centre->in_centre, bool);
    for (unsigned i = 0; i < centre->size; i++)
        in_centre[centre->grams[i]] = false;
    struct bar highest[BAG_MAX];
    centre->size = pick_highest(REGION_ITEMS(&centre->histogram, struct bar),
                                REGION_COUNT(&centre->histogram, struct bar),
                                (unsigned)lround(centre->gram_occurrences / centre->occurrences), highest);
    for (unsigned i = 0; i < centre->size; i++) {
        centre->grams[i] = highest[i].gram;
        in_centre[highest[i].gram] = true;
    }
}

unsigned centre_overlap(const struct centre *centre, struct bag bag)
{
    unsigned overlap = 0;
    for (unsigned i = 0; i < bag.size; i++)
        overlap += REGION_ITEMS(&centre->in_centre, bool)[bag.grams[i]];
    return overlap;
}
