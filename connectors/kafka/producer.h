/* A transactional producer. One thread uses it. */
#ifndef CANOND_KAFKA_PRODUCER_H
#define CANOND_KAFKA_PRODUCER_H

#include "connectors/kafka/group.h"
#include "connectors/kafka/reader.h"

#define KAFKA_PARTITION_BY_KEY (-1) /* as Java clients place it */

enum kafka_outcome {
    KAFKA_DONE,
    KAFKA_RETRY,   /* nothing is committed: abort, and the same records may pass next time */
    KAFKA_REFUSED, /* likewise, but the broker will never take one of these records */
    KAFKA_BROKEN,  /* fenced or in doubt: free the producer, and let the log say what was committed */
};

struct kafka_header {
    canond_bytes name, value;
};

struct kafka_message {
    unsigned topic; /* from kafka_producer_topic */
    int32_t partition;
    int64_t timestamp_ms; /* 0 is now */
    canond_bytes key, value;
    const struct kafka_record *headers_of; /* its headers come first; may be NULL */
    bool without_last_header;              /* of those */
    const struct kafka_header *headers;
    size_t header_count;
    int64_t *offset; /* gets the message's offset by the time of the commit; may be NULL */
};

/* At least what it takes on a topic, as a batch of its own with no compression. */
size_t kafka_message_size(const struct kafka_message *message);

struct kafka_producer_options {
    const char *transactional_id;
    uint64_t transaction_timeout_ms;
    size_t batch_bytes; /* the most that every topic takes at once */
};

struct kafka_producer;

struct kafka_producer *kafka_producer_new(const struct kafka_settings *settings,
                                          const struct kafka_producer_options *options, canond_error *error);
void kafka_producer_free(struct kafka_producer *producer);

#define KAFKA_MAX_TOPICS 8
/* Topics are numbered from 0 in the order of these calls. */
unsigned kafka_producer_topic(struct kafka_producer *producer, const char *name, bool compress);

/* Fences whoever had the transactional id, and ends their transaction. KAFKA_RETRY: call it again.
 * KAFKA_REFUSED: the broker will never allow it. */
enum kafka_outcome kafka_producer_fence(struct kafka_producer *producer, int timeout_ms, canond_error *error);

/* After a failure in these two, later sends are dropped and the commit tells of it. */
void kafka_producer_begin(struct kafka_producer *producer);
void kafka_producer_send(struct kafka_producer *producer, const struct kafka_message *message);

/* Commits `offsets` for the group too, unless the group has gone on without this member. Where the outcome is
 * KAFKA_REFUSED, `*refusing_topic` gets the topic. */
enum kafka_outcome kafka_producer_commit(struct kafka_producer *producer, struct kafka_group *group,
                                         const struct kafka_position *offsets, size_t count,
                                         unsigned *refusing_topic, canond_error *error);
/* False: the producer is broken. */
bool kafka_producer_abort(struct kafka_producer *producer, canond_error *error);

#endif
