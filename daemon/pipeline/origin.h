/* Where a record came from, and sending it on from there. A routed record carries its origin in a last
 * header. */
#ifndef CANOND_PIPELINE_ORIGIN_H
#define CANOND_PIPELINE_ORIGIN_H

#include "daemon/pipeline/term.h"

struct origin {
    const struct kafka_record *record;
    bool routed;
    const char *topic;
    int32_t partition;
    int64_t offset, timestamp_ms;
};

/* A routed record that has no such header is its own origin. */
struct origin origin_of(const struct kafka_record *record, bool routed);

/* The record as it came in, addressed to its partition of the output topic. */
struct kafka_message origin_message(const struct origin *origin, const struct topics *topics);
void origin_route(struct term *term, const struct origin *origin, unsigned shard);
void origin_reject(struct term *term, const struct origin *origin, const struct record_fault *fault);

#endif
