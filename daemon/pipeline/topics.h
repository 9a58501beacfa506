/* The topics of a pipeline: their names, the settings that they need, and what they have. */
#ifndef CANOND_PIPELINE_TOPICS_H
#define CANOND_PIPELINE_TOPICS_H

#include "daemon/pipeline/cluster.h"

#include <stdatomic.h>

/* Those that canond writes, numbered as its producers number them. */
enum topic_role {
    TOPIC_OUTPUT,
    TOPIC_REJECTED,
    TOPIC_CHANGELOG,
    TOPIC_CLUSTERS,
    TOPIC_EVENTS,
    TOPIC_ROUTED, /* only with several shards */
    TOPIC_ROLE_COUNT,
};

struct topic {
    char name[KAFKA_TOPIC_SIZE];
    _Atomic int32_t partitions; /* 0 while it does not exist */
    size_t max_bytes;           /* of a batch */
    bool needs_keys;
    unsigned times_short; /* refreshes in a row that found fewer partitions, or none */
};

struct topics {
    const struct config *config;
    struct topic written[TOPIC_ROLE_COUNT];
    unsigned written_count;
    struct topic *inputs;
    size_t input_count;
    atomic_uint doubts; /* rises when a topic seems to have been deleted */
};

bool topics_init(struct topics *topics, const struct config *config, canond_error *error);
void topics_free(struct topics *topics);

enum topic_finding {
    TOPIC_FINE,
    TOPIC_DOUBTFUL, /* it works, but an operator should know */
    TOPIC_MISSING,  /* an input */
    TOPIC_WRONG,
};

typedef void (*topic_report)(void *context, enum topic_finding finding, const char *message);

/* Looks at every topic and reports on each; with `create`, makes those that the config lets it.
 * KAFKA_DENIED: `error` holds the first that was wrong. */
enum kafka_answer topics_prepare(struct topics *topics, struct cluster *cluster, bool create,
                                 topic_report report, void *context, canond_error *error);
/* Notices added partitions, and inputs that have come to exist. KAFKA_DENIED: a topic has shrunk. */
enum kafka_answer topics_refresh(struct topics *topics, struct cluster *cluster, canond_error *error);

/* 0 for a topic that is no input. */
int32_t topics_input_partitions(const struct topics *topics, const char *name);
/* The largest batch that every topic takes. */
size_t topics_batch_bytes(const struct topics *topics);

#endif
