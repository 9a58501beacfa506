/* Parting two strings of one cluster, each with the variants that are nearer to it. */
#ifndef CANOND_DIVIDE_H
#define CANOND_DIVIDE_H

#include "index/state/model.h"

/* A merge rule that ties `a` to `b`, by itself or with others; 0 if none does. */
uint32_t divide_obstacle(canond_dictionary *d, uint32_t a, uint32_t b);
/* A rule that parts what merge rules tie to `a` from what they tie to `b`, or 0. The two are in different
 * clusters; 0 is a string that the dictionary lacks. */
uint32_t divide_rule_between(canond_dictionary *d, uint32_t a, uint32_t b);
/* The two must share a cluster and have no obstacle. */
void divide(canond_dictionary *d, uint32_t a, uint32_t b);

#endif
