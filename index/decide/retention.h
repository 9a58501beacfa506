/* Retention, by the inputs' own timestamps. */
#ifndef CANOND_RETENTION_H
#define CANOND_RETENTION_H

#include "index/state/model.h"

static inline bool retention_is_used(const canond_dictionary *d)
{
    return d->options.retention_seconds || d->seen.used;
}

/* Notes that the spelling was seen, unless it is 0, and drops whatever has expired by now. */
void retention_observe(canond_dictionary *d, uint32_t spelling, int64_t timestamp_ms);
uint32_t retention_seconds_of(int64_t timestamp_ms);

#endif
