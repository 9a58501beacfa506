#include "daemon/pipeline/feed.h"

#include "connectors/error.h"
#include "daemon/pipeline/keys.h"
#include "daemon/pipeline/starts.h"
#include "daemon/service/clock.h"
#include "daemon/service/log.h"
#include "daemon/service/metrics.h"

#include <inttypes.h>

enum {
    LAG_EVERY_MS = 200
};

#define HOW_TO_GO_ON "`input.lost_offsets: continue` goes on from the earliest that is left"

static bool skips_lost(const struct pipeline *pipeline)
{
    return pipeline->config->input.lost_offsets == CONFIG_LOST_OFFSETS_CONTINUE;
}

bool feed_open(struct feed *feed, struct term *term, enum feed_kind kind, canond_error *error)
{
    const struct pipeline *pipeline = term->shard->pipeline;
    *feed = (struct feed){.kind = kind, .marker = &term->shard->marker, .known_partitions = -1};
    if (kind == FEED_TO_ROUTE && pipeline->config->routing.by == CONFIG_ROUTE_SCOPE &&
        !(feed->keys = key_memory_new()))
        return error_set(error, "out of memory");
    feed->reader = kafka_reader_new(&pipeline->cluster.settings, skips_lost(pipeline), error);
    return feed->reader != NULL;
}

void feed_close(struct feed *feed)
{
    feed_release(feed, feed_count(feed));
    kafka_reader_free(feed->reader);
    buffer_free(&feed->records);
    key_memory_free(feed->keys);
    metrics_add(METRIC_LAG, -feed->lag);
    *feed = (struct feed){0};
}

/* Input partitions go round the shards, each topic starting at another. */
static void list_share(const struct feed *feed, const struct shard *shard, struct buffer *share)
{
    const struct topics *topics = &shard->pipeline->topics;
    if (feed->kind == FEED_ROUTED) {
        struct kafka_position position = {topics->written[TOPIC_ROUTED].name, (int32_t)shard->number, 0};
        buffer_append(share, &position, sizeof position);
        return;
    }
    for (size_t i = 0; i < topics->input_count; i++) {
        const struct topic *topic = &topics->inputs[i];
        for (struct kafka_position position = {topic->name, 0, 0}; position.partition < topic->partitions;
             position.partition++)
            if (starts_reader_of(topic->name, position.partition, shard->pipeline->shard_count) ==
                shard->number)
                buffer_append(share, &position, sizeof position);
    }
}

static enum kafka_answer assign(struct feed *feed, struct kafka_admin *admin, struct kafka_position *share,
                                size_t count, canond_error *error)
{
    if (!kafka_admin_offsets(admin, KAFKA_EARLIEST, share, count, error))
        return KAFKA_NO_ANSWER;
    for (size_t i = 0; i < count; i++) {
        struct marker_input *input = marker_find(feed->marker, share[i].topic, share[i].partition);
        if (input->reader)
            continue;
        const struct bookmark *bookmark = &input->bookmark;
        input->rereading =
            bookmark->hash && bookmark->offset >= share[i].offset && bookmark->offset < input->committed;
        feed->rereading += input->rereading;
        share[i].offset = input->rereading ? bookmark->offset : input->committed;
        if (!kafka_reader_add(feed->reader, &share[i], error))
            return KAFKA_DENIED;
        input->reader = feed->reader;
    }
    return KAFKA_ANSWERED;
}

enum kafka_answer feed_discover(struct feed *feed, struct term *term, canond_error *error)
{
    struct shard *shard = term->shard;
    int64_t partitions = 0;
    for (size_t i = 0; i < shard->pipeline->topics.input_count; i++)
        partitions += shard->pipeline->topics.inputs[i].partitions;
    if (partitions == feed->known_partitions)
        return KAFKA_ANSWERED;
    struct buffer share = {0};
    list_share(feed, shard, &share);
    struct kafka_position *positions = BUFFER_ITEMS(&share, struct kafka_position);
    size_t count = BUFFER_COUNT(&share, struct kafka_position);
    enum kafka_answer answer = KAFKA_DENIED;
    if (share.failed)
        error_set(error, "out of memory");
    else
        answer = starts_find(shard, positions, count, error);
    if (answer == KAFKA_ANSWERED)
        answer = assign(feed, shard->pipeline->cluster.admin, positions, count, error);
    if (answer == KAFKA_ANSWERED)
        feed->known_partitions = partitions;
    buffer_free(&share);
    return answer;
}

static bool is_unread(struct feed *feed, const struct kafka_record *record)
{
    struct marker_input *input = marker_find(feed->marker, record->topic, record->partition);
    enum bookmark_finding finding =
        input->rereading ? bookmark_judge(&input->bookmark, input->committed, record) : BOOKMARK_UNREAD;
    if (finding == BOOKMARK_UNREAD) {
        feed->rereading -= input->rereading;
        input->rereading = false;
    } else if (finding == BOOKMARK_OTHER_TOPIC) {
        feed->ended = true;
        feed->remade = true;
        feed->remade_input = (size_t)(input - feed->marker->inputs);
        error_set(&feed->failure,
                  "%s was made anew, or lost records: partition %d holds another record at offset %" PRId64
                  " than canond read there; " HOW_TO_GO_ON,
                  record->topic, record->partition, record->offset);
    }
    return finding == BOOKMARK_UNREAD;
}

static size_t keep_unread(struct feed *feed, struct kafka_record *records, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!feed->remade && is_unread(feed, &records[i]))
            records[kept++] = records[i];
        else
            kafka_record_release(&records[i]);
    }
    return kept;
}

bool feed_fill(struct feed *feed, int timeout_ms)
{
    if (feed->ended)
        return false;
    void *room = buffer_reserve(&feed->records, KAFKA_POLL_MOST * sizeof(struct kafka_record));
    if (!room) {
        feed->ended = true;
        return error_set(&feed->failure, "out of memory");
    }
    struct kafka_poll poll = kafka_reader_poll(feed->reader, timeout_ms, room, &feed->failure);
    feed->ended = poll.failed;
    if (poll.lost)
        error_set(
            &feed->failure,
            "%s. Records were deleted before canond read them, or the topic was made anew; " HOW_TO_GO_ON,
            feed->failure.message);
    size_t count = feed->rereading ? keep_unread(feed, room, poll.count) : poll.count;
    feed->records.size += count * sizeof(struct kafka_record);
    return count > 0;
}

bool feed_resume(struct feed *feed, struct term *term)
{
    const struct pipeline *pipeline = term->shard->pipeline;
    if (!feed->remade || !skips_lost(pipeline))
        return false;
    struct marker_input *remade = &feed->marker->inputs[feed->remade_input];
    log_warning("%s was made anew: reading partition %d from its start", remade->topic, remade->partition);
    remade->bookmark = remade->next_bookmark = (struct bookmark){0};
    remade->committed = remade->next = 0;
    for (size_t i = 0; i < feed->marker->input_count; i++)
        if (feed->marker->inputs[i].reader == feed->reader)
            feed->marker->inputs[i].reader = NULL;
    enum feed_kind kind = feed->kind;
    feed_close(feed);
    return feed_open(feed, term, kind, &feed->failure);
}

void feed_release(struct feed *feed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        kafka_record_release(feed_record(feed, i));
    feed->first += count;
    if (feed->first > 0 && feed->first >= feed_count(feed)) {
        feed->records.size = feed_count(feed) * sizeof(struct kafka_record);
        memmove(feed->records.data, feed_record(feed, 0), feed->records.size);
        feed->first = 0;
    }
    if (feed->verdict.index < count)
        feed->verdict = (struct verdict){0};
    else
        feed->verdict.index -= count;
}

void feed_report_lag(struct feed *feed, const struct marker *marker)
{
    int64_t now = clock_steady_ms(), lag = 0;
    if (now - feed->lag_read_at_ms < LAG_EVERY_MS)
        return;
    for (size_t i = 0; i < marker->input_count; i++) {
        const struct marker_input *input = &marker->inputs[i];
        if (input->reader == feed->reader)
            lag += (int64_t)kafka_reader_lag(
                feed->reader, &(struct kafka_position){input->topic, input->partition, input->committed});
    }
    metrics_add(METRIC_LAG, lag - feed->lag);
    feed->lag = lag;
    feed->lag_read_at_ms = now;
}
