#include "daemon/pipeline/starts.h"

#include "connectors/error.h"
#include "index/base/hash.h"

#include <inttypes.h>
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

static bool has_records(struct pipeline *pipeline, enum topic_role role, bool *found, canond_error *error)
{
    struct buffer list = {0};
    list_partitions(&pipeline->topics.written[role], &list);
    struct kafka_position *ends = BUFFER_ITEMS(&list, struct kafka_position);
    size_t count = BUFFER_COUNT(&list, struct kafka_position);
    bool answered = kafka_admin_offsets(pipeline->cluster.admin, KAFKA_LATEST, ends, count, error);
    *found = false;
    for (size_t i = 0; answered && i < count; i++)
        *found |= ends[i].offset > 0;
    buffer_free(&list);
    return answered;
}

/* The first commit makes the start final, so a slip must be found before it. */
static enum kafka_answer check_listed(struct pipeline *pipeline, canond_error *error)
{
    const struct config_start *start = &pipeline->config->input.start;
    for (size_t i = 0; i < start->offset_count; i++) {
        const struct config_offset *listed = &start->offsets[i];
        struct kafka_position low = {listed->topic, listed->partition, 0}, high = low;
        if (listed->partition >= topics_input_partitions(&pipeline->topics, listed->topic)) {
            error_set(error, "input.start: %s has no partition %d", listed->topic, listed->partition);
            return KAFKA_DENIED;
        }
        if (!kafka_admin_offsets(pipeline->cluster.admin, KAFKA_EARLIEST, &low, 1, error) ||
            !kafka_admin_offsets(pipeline->cluster.admin, KAFKA_LATEST, &high, 1, error))
            return KAFKA_NO_ANSWER;
        if (listed->offset < low.offset || listed->offset > high.offset) {
            error_set(error,
                      "input.start: %s partition %d runs from offset %" PRId64 " to %" PRId64
                      ", not %" PRId64,
                      listed->topic, listed->partition, low.offset, high.offset, listed->offset);
            return KAFKA_DENIED;
        }
    }
    return KAFKA_ANSWERED;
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
    /* A group's offsets expire, but the clusters topic stays. It is asked first, since other shards may
     * begin. */
    bool published = false, logged = false;
    bool answered = kafka_admin_committed(pipeline->cluster.admin, committed, count, error) &&
                    has_records(pipeline, TOPIC_CLUSTERS, &published, error) &&
                    has_records(pipeline, TOPIC_CHANGELOG, &logged, error);
    bool has_run =
        answered && ((published && !logged) || (count > 0 && has_history(shard, committed, count)));
    buffer_free(&list);
    if (!has_run)
        return answered ? check_listed(pipeline, error) : KAFKA_NO_ANSWER;
    error_set(error,
              "%s has read the input before, but %s is empty. If `shards` has changed, run `canond reshard`. "
              "To start afresh, with new cluster ids, use a new name, or delete the group and all of its own "
              "topics",
              pipeline->config->name, pipeline->topics.written[TOPIC_CHANGELOG].name);
    return KAFKA_DENIED;
}
