/* Which spelling stands for a cluster: a pinned one, else the most frequent of the fullest. */
#ifndef CANOND_CANONICAL_H
#define CANOND_CANONICAL_H

#include "index/state/journal.h"

/* A total order that every replica agrees on. Negative if `a` is the better canonical form. */
int canonical_order(canond_dictionary *d, uint32_t a, uint32_t b);
/* Looks at every member. */
uint32_t canonical_best(canond_dictionary *d, uint32_t cluster);
/* Raises the event, if it is a change. */
void canonical_set(canond_dictionary *d, uint32_t cluster, uint32_t spelling);
/* For a spelling that has just arrived or been counted again. */
void canonical_challenge(canond_dictionary *d, uint32_t spelling);

#endif
