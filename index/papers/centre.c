#include "index/papers/centre.h"

#include <math.h>

struct bar {
    uint64_t count;
    uint32_t gram;
};

void centre_init(struct centre *centre, const struct corpus *corpus, struct memory *memory)
{
    centre->corpus = corpus;
    centre->members = centre->is_member = centre->histogram = centre->met = centre->in_centre =
        region_empty(memory);
    region_append(&centre->is_member, corpus->lanes * sizeof(lane));
    region_append(&centre->histogram, corpus_gram_count(corpus) * sizeof(uint64_t));
    region_append(&centre->in_centre, corpus_gram_count(corpus) * sizeof(bool));
}

void centre_free(struct centre *centre)
{
    region_free(&centre->members);
    region_free(&centre->is_member);
    region_free(&centre->histogram);
    region_free(&centre->met);
    region_free(&centre->in_centre);
}

void centre_start(struct centre *centre, uint32_t string)
{
    for (uint32_t i = 0; i < centre_member_count(centre); i++)
        bitmap_flip(REGION_ITEMS(&centre->is_member, lane), REGION_ITEMS(&centre->members, uint32_t)[i]);
    for (size_t i = 0; i < REGION_COUNT(&centre->met, uint32_t); i++)
        REGION_ITEMS(&centre->histogram, uint64_t)[REGION_ITEMS(&centre->met, uint32_t)[i]] = 0;
    centre->members.used = centre->met.used = centre->tallied = 0;
    centre->occurrences = centre->gram_occurrences = 0;
    centre_admit(centre, string);
    centre_update(centre);
}

void centre_admit(struct centre *centre, uint32_t string)
{
    if (bitmap_has(REGION_ITEMS(&centre->is_member, lane), string))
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
    uint64_t *histogram = REGION_ITEMS(&centre->histogram, uint64_t);
    for (unsigned i = 0; i < bag.size; i++) {
        if (!histogram[bag.grams[i]])
            *REGION_PUSH(&centre->met, uint32_t) = bag.grams[i];
        histogram[bag.grams[i]] += count;
    }
}

/* By insertion: most bars are too low to enter, and cost one comparison. */
static unsigned pick_highest(const struct centre *centre, unsigned wanted, struct bar *highest)
{
    unsigned size = 0;
    for (size_t i = 0; i < REGION_COUNT(&centre->met, uint32_t) && wanted; i++) {
        uint32_t gram = REGION_ITEMS(&centre->met, uint32_t)[i];
        struct bar bar = {REGION_ITEMS(&centre->histogram, uint64_t)[gram], gram};
        if (size > 0 && size == wanted && bar.count <= highest[size - 1].count)
            continue;
        unsigned at = size < wanted ? size : wanted - 1;
        size = at + 1;
        for (; at > 0 && highest[at - 1].count < bar.count; at--)
            highest[at] = highest[at - 1];
        highest[at] = bar;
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
    centre->size =
        pick_highest(centre, (unsigned)lround(centre->gram_occurrences / centre->occurrences), highest);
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
