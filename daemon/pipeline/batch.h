/* One transaction's worth of a feed. */
#ifndef CANOND_PIPELINE_BATCH_H
#define CANOND_PIPELINE_BATCH_H

#include "daemon/pipeline/feed.h"

/* Waits up to `idle_ms` for a first record. KAFKA_RETRY: it is worth a pause before the next call. */
enum kafka_outcome batch_run(struct term *term, struct feed *feed, int idle_ms);

#endif
