#include "daemon/pipeline/election.h"

#include "daemon/pipeline/shard.h"

enum {
    WARM_UP_POLL_MS = 10,
    POLL_MS = 50,
};

static void on_deal(void *context, int32_t partition, bool held)
{
    struct pipeline *pipeline = context;
    if ((unsigned)partition < pipeline->shard_count)
        pipeline->shards[partition].elected = held;
}

static void after_deal(void *context)
{
    struct pipeline *pipeline = context;
    pipeline->roster_is_stale = true;
    pipeline_wake(pipeline);
}

/* A member may be dealt a shard at any moment, and its stream would then stand still for the whole restore.
 */
static void warm_up(struct pipeline *pipeline)
{
    for (unsigned i = 0; i < pipeline->shard_count; i++) {
        while (pipeline->shards[i].role == HOST_RESTORING && !pipeline->stopping) {
            pipeline_pause(pipeline, WARM_UP_POLL_MS);
            pipeline->polled = true;
        }
    }
}

void *election_run(void *context)
{
    struct pipeline *pipeline = context;
    canond_error error;
    warm_up(pipeline);
    if (pipeline->stopping)
        return NULL;
    struct kafka_group_options options = {pipeline->topics.written[TOPIC_CHANGELOG].name,
                                          pipeline->member_name, on_deal, after_deal, pipeline};
    pipeline->group = kafka_group_join(&pipeline->cluster.settings, &options, &error);
    if (!pipeline->group)
        pipeline_fail(pipeline, "%s", error.message);
    /* It leaves only after the last commit, since a successor's first act is to fence. */
    while (pipeline->group && pipeline->threads > 0) {
        if (!kafka_group_poll(pipeline->group, POLL_MS, &error))
            pipeline_fail(pipeline, "%s", error.message);
        pipeline->polled = true;
    }
    kafka_group_leave(pipeline->group);
    return NULL;
}
