#include "daemon/pipeline/writer.h"

#include "connectors/error.h"
#include "daemon/mirror/mirror.h"
#include "daemon/pipeline/batch.h"
#include "daemon/pipeline/takeover.h"
#include "daemon/service/clock.h"
#include "daemon/service/log.h"

enum {
    IDLE_MS = 10, /* a correction waits this long for an idle writer */
    RETRY_MS = 100,
    MOST_RETRIES = 50, /* then a new producer may do better */
    TICK_EVERY_MS = 60 * 60 * 1000,
};

struct writer {
    struct term term;
    struct feed feeds[2];
    size_t feed_count;
    int64_t ticked_at_ms;
    unsigned doubts; /* about the topics, before this term */
    bool was_full, finished;
};

static bool open_feeds(struct writer *writer, canond_error *error)
{
    const struct pipeline *pipeline = writer->term.shard->pipeline;
    bool sharded = pipeline->shard_count > 1;
    writer->feed_count = sharded ? 2 : 1;
    if (!feed_open(&writer->feeds[0], &writer->term, sharded ? FEED_TO_ROUTE : FEED_DIRECT, error) ||
        (sharded && !feed_open(&writer->feeds[1], &writer->term, FEED_ROUTED, error)))
        return false;
    writer->term.batch = record_batch_new(&pipeline->config->records, error);
    return writer->term.batch != NULL;
}

static enum kafka_outcome discover(struct writer *writer)
{
    struct term *term = &writer->term;
    for (size_t i = 0; i < writer->feed_count; i++) {
        enum kafka_answer answer = feed_discover(&writer->feeds[i], term, &term->cause);
        if (answer == KAFKA_DENIED)
            pipeline_fail(term->shard->pipeline, "%s", term->cause.message);
        if (answer != KAFKA_ANSWERED)
            return answer == KAFKA_DENIED ? KAFKA_BROKEN : KAFKA_RETRY;
    }
    return KAFKA_DONE;
}

/* A term's first commit shows that the group is behind it, and its offset outranks every earlier writer's. */
static enum kafka_outcome take_office(struct writer *writer)
{
    struct term *term = &writer->term;
    struct shard *shard = term->shard;
    const struct config *config = shard->pipeline->config;
    transaction_begin(term);
    if (takeover_needs_seed(shard) && !takeover_seed(term))
        return transaction_fail(term, term->cause.message);
    enum kafka_outcome outcome = transaction_commit(term);
    if (outcome != KAFKA_DONE)
        return outcome;
    if (term->is_for_seed) {
        writer->finished = true;
        return KAFKA_DONE;
    }
    struct mirror_options options = {&config->redis, config->name, shard->state,
                                     (uint64_t)term->marker_offset + 1};
    if (config->redis.url && !(shard->events.mirror = mirror_start(&options, &term->cause))) {
        pipeline_fail(shard->pipeline, "%s", term->cause.message);
        return KAFKA_BROKEN;
    }
    changes_open(shard);
    shard->role = HOST_WRITER;
    writer->ticked_at_ms = clock_steady_ms();
    log_info("shard %u: writing", shard->number);
    return KAFKA_DONE;
}

static enum kafka_outcome run_change(struct term *term, struct change *change)
{
    struct shard *shard = term->shard;
    transaction_begin(term);
    state_lock(shard->state);
    canond_status status =
        change->run(change->context, shard_engine(shard, change->dictionary), change->error);
    state_unlock(shard->state);
    enum kafka_outcome outcome = status == CANOND_OK ? transaction_commit(term) : transaction_abort(term);
    if (status == CANOND_OK && outcome == KAFKA_BROKEN)
        status =
            error_status(change->error, CANOND_STOPPED,
                         "the commit failed, and may or may not have taken effect: %s", term->cause.message);
    else if (status == CANOND_OK && outcome != KAFKA_DONE)
        return KAFKA_RETRY;
    changes_finish_first(shard, status);
    return outcome == KAFKA_BROKEN ? KAFKA_BROKEN : KAFKA_DONE;
}

/* Keeps an idle pipeline's offsets from expiring, and its compacted topics compacting. */
static enum kafka_outcome tick(struct writer *writer)
{
    transaction_begin(&writer->term);
    outlet_send_ticks(&writer->term.outlet);
    enum kafka_outcome outcome = transaction_commit(&writer->term);
    if (outcome == KAFKA_DONE)
        writer->ticked_at_ms = clock_steady_ms();
    return outcome;
}

static void watch_size(struct writer *writer)
{
    struct shard *shard = writer->term.shard;
    const struct config *config = shard->pipeline->config;
    for (size_t i = 0; i < shard->marker.dictionary_count; i++) {
        uint64_t most = config->dictionaries[i].max_strings;
        if (most && shard->marker.dictionaries[i].strings >= most && !writer->was_full) {
            writer->was_full = true;
            log_error(
                "shard %u: the dictionary %s has reached max_strings and has stopped learning; it goes on "
                "answering",
                shard->number, config->dictionaries[i].name);
        }
    }
}

static enum kafka_outcome step(struct writer *writer)
{
    struct term *term = &writer->term;
    struct shard *shard = term->shard;
    if (shard->pipeline->topics.doubts != writer->doubts) {
        error_set(&term->cause, "a topic seems to have been deleted");
        return KAFKA_BROKEN; /* the next term checks its place in each */
    }
    enum kafka_outcome outcome = discover(writer);
    if (outcome != KAFKA_DONE)
        return outcome;
    if (shard->role != HOST_WRITER)
        return take_office(writer);
    if (clock_steady_ms() - writer->ticked_at_ms >= TICK_EVERY_MS) {
        writer->was_full = false; /* say it again */
        return tick(writer);
    }
    if (shard->changes.first)
        outcome = run_change(term, shard->changes.first);
    size_t first_feed = shard->pipeline->draining ? 1 : 0;
    for (size_t i = first_feed; outcome == KAFKA_DONE && i < writer->feed_count; i++) {
        bool busy = shard->changes.first || i + 1 < writer->feed_count;
        outcome = batch_run(term, &writer->feeds[i], busy ? 0 : IDLE_MS);
        feed_report_lag(&writer->feeds[i], &shard->marker);
    }
    if (first_feed == writer->feed_count)
        pipeline_pause(shard->pipeline, IDLE_MS);
    watch_size(writer);
    shard_watch_store(shard);
    return outcome;
}

static void write_on(struct writer *writer)
{
    struct shard *shard = writer->term.shard;
    for (unsigned retries = 0; shard_should_write(shard) && !writer->finished; shard->looped = true) {
        bool in_office = shard->role == HOST_WRITER;
        enum kafka_outcome outcome = step(writer);
        if (outcome == KAFKA_DONE) {
            if (in_office)
                shard->failing_since_ms = 0;
            retries = 0;
            continue;
        }
        if (shard->pipeline->failed)
            return;
        bool waits_for_registry = writer->feeds[0].registry_is_down || writer->feeds[1].registry_is_down;
        if (!waits_for_registry)
            shard_note_failure(shard, &writer->term.cause);
        if (outcome == KAFKA_BROKEN || (!waits_for_registry && ++retries > MOST_RETRIES)) {
            log_warning("shard %u: stepping down: %s", shard->number, writer->term.cause.message);
            return;
        }
        /* The first retry is routine: any member's joining may cost a transaction. */
        log_write(retries > 1 ? LOG_LEVEL_WARNING : LOG_LEVEL_DEBUG, "shard %u: trying again: %s",
                  shard->number, writer->term.cause.message);
        pipeline_pause(shard->pipeline, retries == 1 ? IDLE_MS : RETRY_MS);
    }
}

void writer_serve(struct shard *shard, struct follower *follower)
{
    struct writer writer = {.term.shard = shard, .doubts = shard->pipeline->topics.doubts};
    canond_error error;
    if (!open_feeds(&writer, &error))
        pipeline_fail(shard->pipeline, "%s", error.message);
    else if (takeover_run(&writer.term, follower))
        write_on(&writer);

    if (shard->role == HOST_WRITER) {
        shard->role = HOST_STANDBY;
        log_info("shard %u: no longer writing", shard->number);
    }
    changes_close(shard);
    mirror_stop(shard->events.mirror);
    shard->events.mirror = NULL;
    for (size_t i = 0; i < writer.feed_count; i++)
        feed_close(&writer.feeds[i]);
    record_batch_free(writer.term.batch);
    outlet_close(&writer.term.outlet);
    buffer_free(&writer.term.offsets);
    buffer_free(&writer.term.headers);
}
