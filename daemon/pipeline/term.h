/* One term as a shard's writer: from fencing the last one, to losing the shard or stopping. */
#ifndef CANOND_PIPELINE_TERM_H
#define CANOND_PIPELINE_TERM_H

#include "daemon/pipeline/outlet.h"
#include "daemon/pipeline/shard.h"

/* What a transaction adds to the metrics, if it commits. */
struct tally {
    int64_t records, rejected;
    int64_t answers[CANOND_MATCH_RULE + 1];
};

struct term {
    struct shard *shard;
    struct outlet outlet;
    record_batch *batch;
    struct tally tally;
    struct buffer offsets, headers; /* scratch */
    bool is_for_seed;               /* its transactions may stay open for long, so it ends after the seed */
    unsigned records_watched;       /* for one that holds a field */
    int64_t marker_offset;
    enum topic_role refusing_topic; /* after KAFKA_REFUSED */
    canond_error cause;             /* after any outcome but KAFKA_DONE */
};

/* A transaction holds output, events, facts, a marker and input offsets. Between these calls, send output
 * through the outlet, change the dictionaries, and move the marker's `next` offsets. */
void transaction_begin(struct term *term);
/* With any outcome but KAFKA_DONE, all that it did has been undone. KAFKA_BROKEN ends the term. */
enum kafka_outcome transaction_commit(struct term *term);
/* Returns KAFKA_RETRY or KAFKA_BROKEN. */
enum kafka_outcome transaction_abort(struct term *term);
/* Aborts, stops the pipeline with `cause`, and returns KAFKA_BROKEN. */
enum kafka_outcome transaction_fail(struct term *term, const char *cause);

#endif
