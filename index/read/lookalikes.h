/* The search never fetches "16 Main St" for "14 Main St", but a person who asks why expects to hear of it. */
#ifndef CANOND_LOOKALIKES_H
#define CANOND_LOOKALIKES_H

#include "index/decide/arrivals.h"

#define MOST_LOOKALIKES 6

struct lookalike {
    uint32_t form;
    unsigned overlap; /* the share of q-grams in common, from 0 to CANOND_GRAPH_LEVELS */
};

/* Forms that look much like the arrival, whatever the guards say: the likest first. Returns how many. */
size_t lookalikes_find(canond_dictionary *d, struct arrival *arrival,
                       struct lookalike found[MOST_LOOKALIKES]);

#endif
