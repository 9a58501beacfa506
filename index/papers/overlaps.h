/* The exact overlap of every string with one bag, held as bit planes.
 *
 *   string    0 1 2 3 4
 *   plane 0   0 0 1 0 1
 *   plane 1   1 0 1 0 0
 *   plane 2   1 1 0 0 0
 *   overlap   6 4 3 0 1
 *
 * Adding a gram's bitmap to the planes is binary addition, for 512 strings at once. */
#ifndef CANOND_PAPERS_OVERLAPS_H
#define CANOND_PAPERS_OVERLAPS_H

#include "index/papers/corpus.h"

struct overlaps {
    const struct corpus *corpus;
    struct region planes; /* lane */
    unsigned depth;       /* planes in use */
    unsigned top;         /* the size of the bag */
};

void overlaps_init(struct overlaps *overlaps, const struct corpus *corpus, struct memory *memory);
void overlaps_free(struct overlaps *overlaps);

void overlaps_count(struct overlaps *overlaps, struct bag bag);
unsigned overlaps_of(const struct overlaps *overlaps, uint32_t string);
/* Fills `strings`, as uint32_t, with those that overlap by `least` (1 or more) and are not in the bitmap
 * `except`. Gives up, returning false, once there are more than `limit`. */
bool overlaps_list(const struct overlaps *overlaps, unsigned least, const lane *except, size_t limit,
                   struct region *strings);
/* The proximity graph, for overlaps 0 to `top`. */
void overlaps_graph(const struct overlaps *overlaps, uint32_t *size);

#endif
