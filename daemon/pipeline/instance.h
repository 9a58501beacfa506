/* Private to this folder: what the threads of a pipeline share. */
#ifndef CANOND_PIPELINE_INSTANCE_H
#define CANOND_PIPELINE_INSTANCE_H

#include "connectors/kafka/group.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/pipeline/topics.h"

#include <pthread.h>
#include <stdatomic.h>

struct shard;

struct pipeline {
    const struct config *config;
    struct cluster cluster;
    struct topics topics;
    struct host host;
    struct shard *shards;
    unsigned shard_count;
    char member_name[HOST_URL_SIZE + 32];
    int folder_lock;
    bool draining; /* read no input, and finish what has been routed */

    pthread_t survey, election;
    bool started;
    struct kafka_group *group; /* set before any shard is elected, and freed after their threads end */
    atomic_uint threads;       /* of shards, still running */
    atomic_bool running, stopping, stopped, failed;
    atomic_bool surveyed, polled; /* signs of life, cleared by pipeline_status */
    atomic_bool roster_is_stale;
    _Atomic uint64_t restored;

    pthread_mutex_t mutex; /* guards what follows, and each shard's URL, cause of failure and changes */
    pthread_cond_t changed;
    struct config_batch batch;
    canond_error failure;
};

/* Stops the whole instance with the first cause given. Returns false. */
__attribute__((format(printf, 2, 3))) bool pipeline_fail(struct pipeline *pipeline, const char *format, ...);
/* Waits that long, or until the pipeline is stopping or a shard has been dealt. */
void pipeline_pause(struct pipeline *pipeline, int milliseconds);
void pipeline_wake(struct pipeline *pipeline);
struct config_batch pipeline_batch(struct pipeline *pipeline);

bool host_init(struct pipeline *pipeline);
/* Tries until it succeeds, or the pipeline fails or stops. */
bool pipeline_prepare_topics(struct pipeline *pipeline);
void *pipeline_survey(void *pipeline);

#endif
