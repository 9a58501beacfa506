#include "daemon/pipeline/feed.h"

#include "connectors/error.h"
#include "daemon/pipeline/keys.h"
#include "daemon/pipeline/starts.h"
#include "daemon/service/clock.h"
#include "daemon/service/metrics.h"

enum {
    LAG_EVERY_MS = 200
};

bool feed_open(struct feed *feed, struct term *term, enum feed_kind kind, canond_error *error)
{
    const struct pipeline *pipeline = term->shard->pipeline;
    *feed = (struct feed){.kind = kind, .known_partitions = -1};
    if (kind == FEED_TO_ROUTE && pipeline->config->routing.by == CONFIG_ROUTE_SCOPE &&
        !(feed->keys = key_memory_new()))
        return error_set(error, "out of memory");
    bool skip_lost = pipeline->config->input.lost_offsets == CONFIG_LOST_OFFSETS_CONTINUE;
    feed->reader = kafka_reader_new(&pipeline->cluster.settings, skip_lost, error);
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

static bool assign(struct feed *feed, struct marker *marker, const struct buffer *share, canond_error *error)
{
    for (size_t i = 0; i < BUFFER_COUNT(share, struct kafka_position); i++) {
        struct kafka_position position = BUFFER_ITEMS(share, struct kafka_position)[i];
        struct marker_input *input = marker_find(marker, position.topic, position.partition);
        position.offset = input->committed;
        if (!input->reader && !kafka_reader_add(feed->reader, &position, error))
            return false;
        input->reader = feed->reader;
    }
    return true;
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
    enum kafka_answer answer = KAFKA_DENIED;
    if (share.failed)
        error_set(error, "out of memory");
    else
        answer = starts_find(shard, BUFFER_ITEMS(&share, struct kafka_position),
                             BUFFER_COUNT(&share, struct kafka_position), error);
    if (answer == KAFKA_ANSWERED && !assign(feed, &shard->marker, &share, error))
        answer = KAFKA_DENIED;
    if (answer == KAFKA_ANSWERED)
        feed->known_partitions = partitions;
    buffer_free(&share);
    return answer;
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
    feed->records.size += poll.count * sizeof(struct kafka_record);
    feed->ended = poll.failed;
    if (poll.lost)
        error_set(&feed->failure,
                  "%s. Records were deleted before canond read them, or the topic was made anew; "
                  "`input.lost_offsets: continue` goes on from the earliest that is left",
                  feed->failure.message);
    return poll.count > 0;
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
