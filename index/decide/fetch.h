/* Asks for memory before it is needed. Else most of the time would go to cache misses, one after another:
 * table, spelling, cluster, canonical form. The whole group takes each step together, in loops that do little
 * else, so that the misses overlap. These are only hints: a wrong guess changes no answer. */
#ifndef CANOND_FETCH_H
#define CANOND_FETCH_H

#include "index/decide/arrivals.h"

/* Guesses each arrival's spelling, and reads those that have none. Returns how many those are. */
size_t group_fetch(canond_dictionary *d, struct group *group, enum view view);

#endif
