/* Questions about the cluster, and creating topics. Any thread may call; each call waits a few seconds at
 * most.
 */
#ifndef CANOND_KAFKA_ADMIN_H
#define CANOND_KAFKA_ADMIN_H

#include "connectors/kafka/kafka.h"

enum kafka_answer {
    KAFKA_ANSWERED,
    KAFKA_NO_ANSWER, /* it may come another time */
    KAFKA_DENIED,
};

struct kafka_admin;

struct kafka_admin *kafka_admin_new(const struct kafka_settings *settings, canond_error *error);
void kafka_admin_free(struct kafka_admin *admin);

/* `*partitions` is 0 for a topic that does not exist. Only one thread at a time may call this one. */
enum kafka_answer kafka_admin_partitions(struct kafka_admin *admin, const char *topic, int32_t *partitions,
                                         canond_error *error);
/* For a new topic that must be as safe as the one last counted: its replication, and at least 3 where there
 * are that many brokers. Where that comes to 1, it is 0, the broker's default. */
int32_t kafka_admin_safe_replication(const struct kafka_admin *admin);

struct kafka_topic_settings {
    char cleanup_policy[32];
    int64_t max_message_bytes, retention_ms, max_compaction_lag_ms, timestamp_after_max_ms;
    int64_t segment_ms; /* only for creating */
};

/* Call it after kafka_admin_partitions, on the same thread. */
enum kafka_answer kafka_admin_describe(struct kafka_admin *admin, const char *topic,
                                       struct kafka_topic_settings *settings, canond_error *error);

struct kafka_new_topic {
    const char *name;
    int32_t partitions, replication;      /* 0 is the broker's default */
    struct kafka_topic_settings settings; /* likewise for each */
};

/* That it exists already is no failure. */
enum kafka_answer kafka_admin_create(struct kafka_admin *admin, const struct kafka_new_topic *topic,
                                     canond_error *error);

#define KAFKA_EARLIEST (-2)
#define KAFKA_LATEST (-1) /* past open transactions too */

/* Sets each offset to that of the first record at or after `time_ms`, which may be one of the two above. */
bool kafka_admin_offsets(struct kafka_admin *admin, int64_t time_ms, struct kafka_position *positions,
                         size_t count, canond_error *error);
/* Sets each offset to the one that the group has committed, or below 0 where there is none. */
bool kafka_admin_committed(struct kafka_admin *admin, struct kafka_position *positions, size_t count,
                           canond_error *error);

/* Called for each member with partition -1, and then once for each partition that it holds. */
typedef void (*kafka_member_sink)(void *context, const char *member_name, int32_t partition);
/* It asks every broker, so call it seldom. False too while the group is between two deals. */
bool kafka_admin_members(struct kafka_admin *admin, kafka_member_sink sink, void *context,
                         canond_error *error);

#endif
