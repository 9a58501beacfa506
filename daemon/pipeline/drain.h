/* Waiting until the shards have finished all that has been routed to them so far, by anyone. */
#ifndef CANOND_PIPELINE_DRAIN_H
#define CANOND_PIPELINE_DRAIN_H

#include "daemon/pipeline/instance.h"

/* Zero `has_ends` to begin a wait. */
struct drain {
    bool has_ends;
    struct kafka_position ends[CANOND_MAX_SHARDS], reached[CANOND_MAX_SHARDS];
};

/* Asks the brokers once. */
bool drain_is_finished(struct drain *drain, struct pipeline *pipeline);

#endif
