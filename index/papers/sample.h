/* GPC's approximation: the strings that overlap a centre by o are sought as those that have all of o grams
 * drawn from it at random. */
#ifndef CANOND_PAPERS_SAMPLE_H
#define CANOND_PAPERS_SAMPLE_H

#include "index/papers/corpus.h"

struct sampler {
    uint64_t seed, draws;
};

/* Fills `strings`, as uint32_t, with the intersection of the inverse strings of `tuple`, which has grams. */
void sample_intersect(const struct corpus *corpus, struct bag tuple, struct region *strings);

/* Draws `size` different grams of `bag` into `room`, which holds the whole bag. */
struct bag sample_draw(struct sampler *sampler, struct bag bag, unsigned size, uint32_t *room);

#endif
