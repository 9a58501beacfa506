/* The proximity graph: how many strings overlap the centre by o or more, for each o from 0 to `top`.
 *
 *   size  6 |#
 *         3 |# # # # #            the widest plateau runs from 1 to 4,
 *         1 |# # # # # # #        so the border is 4
 *            0 1 2 3 4 5 6  overlap
 */
#ifndef CANOND_PROXIMITY_H
#define CANOND_PROXIMITY_H

#include <stdint.h>

struct plateau {
    unsigned low, high; /* overlaps, both included; `high` is the border */
};

/* Turns the numbers of strings at exactly each overlap into the graph, in place. */
void proximity_accumulate(uint32_t *size, unsigned top);

/* The widest run of equal sizes among the overlaps `low` to `high`. Of equals, the one with most overlap. */
struct plateau proximity_widest_plateau(const uint32_t *size, unsigned low, unsigned high);

#endif
