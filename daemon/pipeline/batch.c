#include "daemon/pipeline/batch.h"

#include "connectors/error.h"
#include "daemon/pipeline/chunk.h"
#include "daemon/pipeline/keys.h"
#include "daemon/pipeline/origin.h"
#include "daemon/service/clock.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    WAIT_SLICE_MS = 20
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static struct marker_input *input_of(const struct term *term, const struct kafka_record *record)
{
    return marker_find(&term->shard->marker, record->topic, record->partition);
}

/* The end of a partition is worth a transaction only where it lies past markers or aborted records: the
 * offset before those might leave retention, and seem to be a loss. */
static bool has_work(const struct term *term, struct feed *feed)
{
    while (feed_count(feed) > 0) {
        const struct kafka_record *record = feed_record(feed, 0);
        if (record->kind == KAFKA_RECORD || record->offset != input_of(term, record)->committed)
            return true;
        feed_release(feed, 1);
    }
    return false;
}

static void move_offsets(struct term *term, const struct feed *feed, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct kafka_record *record = feed_record(feed, i);
        if (i + 1 < count && record[1].kind == KAFKA_RECORD && record[1].partition == record->partition &&
            record[1].topic == record->topic)
            continue;
        struct marker_input *input = input_of(term, record);
        input->next = record->offset + (record->kind == KAFKA_RECORD);
        if (record->kind == KAFKA_RECORD)
            input->next_bookmark = bookmark_of(record);
    }
}

static bool wait_for_more(const struct term *term, struct feed *feed, int64_t until_ms)
{
    for (;;) {
        int64_t left = until_ms - clock_steady_ms();
        if (feed_fill(feed, left > 0 ? (int)least((size_t)left, WAIT_SLICE_MS) : 0))
            return true;
        if (left <= WAIT_SLICE_MS || feed->ended || term->shard->changes.first ||
            !shard_should_write(term->shard))
            return false;
    }
}

/* Takes records for as long as they are there, and for the config's wait in any case. */
static struct chunk_result gather(struct term *term, struct feed *feed)
{
    struct config_batch limits = pipeline_batch(term->shard->pipeline);
    size_t most = feed->limit ? least(feed->limit, limits.records) : limits.records;
    int64_t started = clock_steady_ms();
    int64_t longest = (int64_t)term->shard->pipeline->config->kafka.transaction_timeout_ms / 4;
    struct chunk_result total = {CHUNK_WHOLE, 0, 0};
    do {
        size_t count = least(least(feed_count(feed), most) - total.count, CHUNK_RECORDS);
        struct chunk_result chunk = chunk_run(term, feed, total.count, count);
        total = (struct chunk_result){chunk.end, total.count + chunk.count, total.bytes + chunk.bytes};
    } while (total.end == CHUNK_WHOLE && total.count < most && total.bytes < limits.bytes &&
             shard_should_write(term->shard) && clock_steady_ms() - started < longest &&
             (total.count < feed_count(feed) ||
              wait_for_more(term, feed, started + (int64_t)least(limits.wait_ms, (size_t)longest))));
    return total;
}

/* A broker refuses a whole batch for one record's fault, so batches are halved until that one is alone. */
static enum kafka_outcome narrow_down(struct term *term, struct feed *feed, size_t count)
{
    feed->was_refused = true;
    feed->limit = count > 1 ? count / 2 : 1;
    if (count > 1)
        return KAFKA_DONE;
    if (term->refusing_topic != TOPIC_REJECTED) {
        feed->verdict = (struct verdict){.fault.cause = "refused_by_broker"};
        snprintf(feed->verdict.fault.message, sizeof feed->verdict.fault.message, "%.300s",
                 term->cause.message);
        return KAFKA_DONE;
    }
    struct origin origin = origin_of(feed_record(feed, 0), feed->kind == FEED_ROUTED);
    pipeline_fail(term->shard->pipeline,
                  "the record at offset %" PRId64
                  " of %s partition %d can be neither processed nor rejected (%s); "
                  "nothing is lost: let that topic take it, for instance with a higher max.message.bytes",
                  origin.offset, origin.topic, origin.partition, term->cause.message);
    return KAFKA_BROKEN;
}

static void widen(struct feed *feed, size_t count)
{
    if (!feed->was_refused)
        feed->limit = count < feed->limit ? 0 : feed->limit * 2;
    feed->was_refused = false;
}

enum kafka_outcome batch_run(struct term *term, struct feed *feed, int idle_ms)
{
    if (feed_count(feed) == 0)
        feed_fill(feed, idle_ms);
    if (!has_work(term, feed)) {
        if (!feed->ended || feed_resume(feed, term))
            return KAFKA_DONE;
        pipeline_fail(term->shard->pipeline, "%s", feed->failure.message);
        return KAFKA_BROKEN;
    }
    if (feed->keys && !key_memory_may_go_on(feed->keys, term->shard->pipeline))
        return KAFKA_DONE;

    transaction_begin(term);
    struct chunk_result taken = gather(term, feed);
    if (taken.end == CHUNK_FAILED)
        return transaction_fail(term, term->cause.message);
    if (taken.end == CHUNK_VERDICT) {
        feed->limit = feed->verdict.index + 1; /* a second such record would replace the verdict */
        return transaction_abort(term) == KAFKA_BROKEN ? KAFKA_BROKEN : KAFKA_DONE;
    }
    if (taken.count == 0) {
        if (!kafka_producer_abort(term->outlet.producer, &term->cause))
            return KAFKA_BROKEN;
        error_set(&term->cause, "the schema registry is out of reach");
        return feed->registry_is_down ? KAFKA_RETRY : KAFKA_DONE;
    }
    move_offsets(term, feed, taken.count);
    enum kafka_outcome outcome = transaction_commit(term);
    if (outcome != KAFKA_DONE && feed->keys)
        key_memory_forget(feed->keys);
    if (outcome == KAFKA_REFUSED)
        return narrow_down(term, feed, taken.count);
    if (outcome == KAFKA_DONE) {
        feed_release(feed, taken.count);
        widen(feed, taken.count);
    }
    return outcome;
}
