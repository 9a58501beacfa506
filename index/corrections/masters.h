#ifndef CANOND_MASTERS_H
#define CANOND_MASTERS_H

#include "index/canond_corrections.h"
#include "index/decide/arrivals.h"

/* Makes the spelling a master entry and canonical. No other in its cluster may be pinned. */
void master_mark(canond_dictionary *d, uint32_t spelling, canond_bytes reference);

/* The pin or master entry that fixes the cluster's canonical form, or 0. */
uint32_t cluster_pin(const canond_dictionary *d, uint32_t cluster);
/* Why no rule can name this arrival, or NULL. */
const char *arrival_unfit(const canond_dictionary *d, const struct arrival *arrival);

#endif
