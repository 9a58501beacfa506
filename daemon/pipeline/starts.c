#include "daemon/pipeline/starts.h"

#include "connectors/error.h"
#include "index/base/hash.h"

#include <stdlib.h>

unsigned starts_reader_of(const char *topic, int32_t partition, unsigned shards)
{
    return (unsigned)((hash_bytes(topic, strlen(topic), 0) % shards + (uint64_t)partition) % shards);
}

static int64_t start_time(const struct config_start *start)
{
    if (start->kind == CONFIG_START_TIME)
        return start->time_ms;
    return start->kind == CONFIG_START_LATEST ? KAFKA_LATEST : KAFKA_EARLIEST;
}

static void take_listed(const struct config_start *start, struct kafka_position *position)
{
    for (size_t i = 0; i < start->offset_count; i++)
        if (start->offsets[i].partition == position->partition &&
            strcmp(start->offsets[i].topic, position->topic) == 0)
            position->offset = start->offsets[i].offset;
}

enum kafka_answer starts_find(struct shard *shard, const struct kafka_position *partitions, size_t count,
                              canond_error *error)
{
    static const struct config_start earliest = {.kind = CONFIG_START_EARLIEST};
    struct pipeline *pipeline = shard->pipeline;
    struct kafka_position *fresh = calloc(count + 1, sizeof *fresh);
    size_t fresh_count = 0;
    for (size_t i = 0; fresh && i < count; i++)
        if (!marker_find(&shard->marker, partitions[i].topic, partitions[i].partition))
            fresh[fresh_count++] = partitions[i];
    bool is_input = count > 0 && topics_input_partitions(&pipeline->topics, partitions->topic) > 0;
    const struct config_start *start =
        is_input && !shard->marked ? &pipeline->config->input.start : &earliest;
    if (!kafka_admin_offsets(pipeline->cluster.admin, start_time(start), fresh, fresh_count, error)) {
        free(fresh);
        return KAFKA_NO_ANSWER;
    }
    bool added = fresh != NULL;
    for (size_t i = 0; added && i < fresh_count; i++) {
        take_listed(start, &fresh[i]);
        added = marker_add(&shard->marker, &fresh[i]) != NULL;
    }
    free(fresh);
    return added || error_set(error, "out of memory") ? KAFKA_ANSWERED : KAFKA_DENIED;
}

static void list_partitions(const struct topic *topic, struct buffer *list)
{
    for (struct kafka_position position = {topic->name, 0, 0}; position.partition < topic->partitions;
         position.partition++)
        buffer_append(list, &position, sizeof position);
}

/* Other shards may have begun already, but then each has committed an offset of the routed topic too. */
static bool has_history(const struct shard *shard, const struct kafka_position *committed, size_t count)
{
    const struct pipeline *pipeline = shard->pipeline;
    bool of_input = false, of_routed = false, of_this_shard = false;
    for (const struct kafka_position *each = committed; each < committed + count; each++) {
        if (each->offset < 0)
            continue;
        bool routed = each->topic == pipeline->topics.written[TOPIC_ROUTED].name;
        unsigned reader = routed ? (unsigned)each->partition
                                 : starts_reader_of(each->topic, each->partition, pipeline->shard_count);
        of_input |= !routed;
        of_routed |= routed;
        of_this_shard |= reader == shard->number;
    }
    return of_this_shard || (of_input && !of_routed);
}

/* Shards have folders of their own, so one that was filled offline would be passed over. */
static bool has_unsharded_backfill(const struct pipeline *pipeline)
{
    struct state *state;
    canond_error error;
    struct state_options options = {.folder = pipeline->config->state, .access = STATE_READ};
    if (pipeline->shard_count == 1 || state_open(&options, &state, &error) != CANOND_OK)
        return false;
    bool filled = !state_is_empty(state) && !state_pipeline(state)[0];
    state_close(state, &error);
    return filled;
}

enum kafka_answer starts_check_first(struct shard *shard, canond_error *error)
{
    struct pipeline *pipeline = shard->pipeline;
    if (has_unsharded_backfill(pipeline)) {
        error_set(error,
                  "%s holds a dictionary that was filled offline: deal it out with `canond reshard --from 1`",
                  pipeline->config->state);
        return KAFKA_DENIED;
    }
    struct buffer list = {0};
    for (size_t i = 0; i < pipeline->topics.input_count; i++)
        list_partitions(&pipeline->topics.inputs[i], &list);
    list_partitions(&pipeline->topics.written[TOPIC_ROUTED], &list);
    struct kafka_position *committed = BUFFER_ITEMS(&list, struct kafka_position);
    size_t count = BUFFER_COUNT(&list, struct kafka_position);
    enum kafka_answer answer = KAFKA_ANSWERED;
    if (!kafka_admin_committed(pipeline->cluster.admin, committed, count, error)) {
        answer = KAFKA_NO_ANSWER;
    } else if (count > 0 && has_history(shard, committed, count)) {
        answer = KAFKA_DENIED;
        error_set(
            error,
            "the group %s has read the input before, but %s is empty. If `shards` has changed, run "
            "`canond reshard`. To start afresh, with new cluster ids, delete the group or use a new name",
            pipeline->config->name, pipeline->topics.written[TOPIC_CHANGELOG].name);
    }
    buffer_free(&list);
    return answer;
}
