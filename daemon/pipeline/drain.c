#include "daemon/pipeline/drain.h"

bool drain_is_finished(struct drain *drain, struct pipeline *pipeline)
{
    canond_error error;
    unsigned shards = pipeline->shard_count > 1 ? pipeline->shard_count : 0;
    if (!drain->has_ends) {
        for (unsigned i = 0; i < shards; i++)
            drain->ends[i] = drain->reached[i] =
                (struct kafka_position){pipeline->topics.written[TOPIC_ROUTED].name, (int32_t)i, 0};
        drain->has_ends =
            kafka_admin_offsets(pipeline->cluster.admin, KAFKA_LATEST, drain->ends, shards, &error);
    }
    bool finished =
        drain->has_ends && kafka_admin_committed(pipeline->cluster.admin, drain->reached, shards, &error);
    for (unsigned i = 0; finished && i < shards; i++)
        finished = drain->ends[i].offset == 0 || drain->reached[i].offset >= drain->ends[i].offset;
    return finished;
}
