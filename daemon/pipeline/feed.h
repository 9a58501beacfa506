/* The records that a writer has read and not yet committed. They stay in memory, so that a batch can be run
 * again after an abort with no seek. */
#ifndef CANOND_PIPELINE_FEED_H
#define CANOND_PIPELINE_FEED_H

#include "daemon/pipeline/term.h"

enum feed_kind {
    FEED_DIRECT,   /* the input topics, for the only shard */
    FEED_TO_ROUTE, /* this shard's share of the input partitions, for their shards */
    FEED_ROUTED,   /* what was routed to this shard */
};

/* A record that only a first run showed to be at fault. */
struct verdict {
    size_t index;
    struct record_fault fault; /* `cause` is NULL if there is none */
};

struct feed {
    enum feed_kind kind;
    struct kafka_reader *reader;
    struct marker *marker;
    size_t rereading; /* of its inputs, how many are */
    struct buffer records;
    size_t first;     /* of `records`, the first that is not committed */
    size_t limit;     /* on the next batch, while a refused record is being narrowed down; else 0 */
    bool was_refused; /* the last batch */
    struct verdict verdict;
    bool registry_is_down;
    bool ended; /* after its records comes `failure` */
    canond_error failure;
    bool remade; /* it ended because this input of the marker is in another topic now */
    size_t remade_input;
    int64_t known_partitions, lag, lag_read_at_ms;
    struct key_memory *keys; /* only for routing by scope */
};

bool feed_open(struct feed *feed, struct term *term, enum feed_kind kind, canond_error *error);
void feed_close(struct feed *feed);

/* Starts on partitions that it does not read yet. KAFKA_NO_ANSWER: call it again. */
enum kafka_answer feed_discover(struct feed *feed, struct term *term, canond_error *error);
/* Returns whether any record arrived. */
bool feed_fill(struct feed *feed, int timeout_ms);
/* For a feed that has ended and is empty. False: it cannot go on, for the cause in `failure`. */
bool feed_resume(struct feed *feed, struct term *term);
/* Lets go of the first records, once they are committed. */
void feed_release(struct feed *feed, size_t count);
void feed_report_lag(struct feed *feed, const struct marker *marker);

static inline size_t feed_count(const struct feed *feed)
{
    return BUFFER_COUNT(&feed->records, struct kafka_record) - feed->first;
}

/* It may move at the next feed_fill. */
static inline struct kafka_record *feed_record(const struct feed *feed, size_t index)
{
    return BUFFER_ITEMS(&feed->records, struct kafka_record) + feed->first + index;
}

#endif
