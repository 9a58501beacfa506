#include "daemon/pipeline/chunk.h"

#include "connectors/error.h"
#include "daemon/pipeline/keys.h"
#include "daemon/pipeline/origin.h"
#include "daemon/pipeline/route.h"
#include "daemon/service/health.h"
#include "daemon/service/log.h"

#include <stdio.h>

/* Strings learned at one hold of the lock, which look-ups wait for. */
enum {
    LEARN_SLICE = 64
};

enum {
    RECORDS_WATCHED = 100
};

struct accepted {
    struct origin origin;
    size_t index; /* in the feed */
};

struct chunk {
    struct term *term;
    struct feed *feed;
    struct accepted accepted[CHUNK_RECORDS];
    size_t count;
};

static bool fits(const struct term *term, size_t size, const char *when, struct record_fault *fault)
{
    const struct topic *output = &term->outlet.topics->written[TOPIC_OUTPUT];
    if (size <= output->max_bytes)
        return true;
    fault->cause = "too_large";
    snprintf(fault->message, sizeof fault->message,
             "the record%s is larger than the output topic's max.message.bytes of %zu", when,
             output->max_bytes);
    return false;
}

static enum record_status admit(const struct chunk *chunk, const struct accepted *each,
                                struct record_fault *fault)
{
    const struct verdict *verdict = &chunk->feed->verdict;
    if (verdict->fault.cause && verdict->index == each->index) {
        *fault = verdict->fault;
        return RECORD_REJECTED;
    }
    const struct kafka_record *record = each->origin.record;
    if (!record->key.data && chunk->term->outlet.topics->written[TOPIC_OUTPUT].needs_keys) {
        *fault =
            (struct record_fault){"missing_key", "the record has no key, and the output topic is compacted"};
        return RECORD_REJECTED;
    }
    if (!fits(chunk->term, record->key.size + record->value.size, "", fault))
        return RECORD_REJECTED;
    return record_batch_add(chunk->term->batch, record->value, each->origin.timestamp_ms, fault);
}

static bool has_strings(const struct term *term, size_t record)
{
    for (size_t field = 0; field < term->shard->pipeline->config->records.field_count; field++)
        if (record_batch_input(term->batch, record, field).string.size > 0)
            return true;
    return false;
}

/* A wrong path or envelope is no fault of any one record, so nothing else would show it. */
static void watch_for_fields(struct term *term)
{
    if (term->records_watched == RECORDS_WATCHED)
        return;
    if (has_strings(term, record_batch_count(term->batch) - 1))
        term->records_watched = RECORDS_WATCHED;
    else if (++term->records_watched == RECORDS_WATCHED)
        log_warning("none of the first %d records holds a field, so they pass unchanged; check each `path` "
                    "and input.envelope",
                    RECORDS_WATCHED);
}

/* Returns false if the record has to wait. */
static bool route(const struct chunk *chunk, const struct origin *origin)
{
    struct term *term = chunk->term;
    const struct pipeline *pipeline = term->shard->pipeline;
    struct key_memory *keys = chunk->feed->keys;
    size_t record = record_batch_count(term->batch) - 1;
    canond_input input = record_batch_input(term->batch, record, 0);
    unsigned shard = route_shard(pipeline->config->routing.by, pipeline->shard_count, &input);
    enum key_advice advice = KEY_FOLLOW;
    if (!(keys && input.scope.size > 0) && !has_strings(term, record))
        advice = keys ? key_memory_advise(keys, origin->record->key, &shard) : KEY_FREE;
    if (advice == KEY_FOLLOW) {
        origin_route(term, origin, shard);
        if (keys)
            key_memory_note(keys, origin->record->key, shard);
    } else if (advice == KEY_FREE) {
        struct kafka_message unchanged = origin_message(origin, term->outlet.topics);
        kafka_producer_send(term->outlet.producer, &unchanged);
        term->tally.records++;
    }
    return advice != KEY_WAIT;
}

static enum chunk_end take(struct chunk *chunk, size_t index)
{
    struct term *term = chunk->term;
    struct accepted *each = &chunk->accepted[chunk->count];
    *each = (struct accepted){origin_of(feed_record(chunk->feed, index), chunk->feed->kind == FEED_ROUTED),
                              index};
    struct record_fault fault;
    switch (admit(chunk, each, &fault)) {
    case RECORD_ACCEPTED:
        watch_for_fields(term);
        if (chunk->feed->kind == FEED_TO_ROUTE)
            return route(chunk, &each->origin) ? CHUNK_WHOLE : CHUNK_CUT;
        chunk->count++;
        return CHUNK_WHOLE;
    case RECORD_REJECTED:
        origin_reject(term, &each->origin, &fault);
        return CHUNK_WHOLE;
    case RECORD_TRY_AGAIN:
        chunk->feed->registry_is_down = true;
        health_report(HEALTH_REGISTRY, fault.message);
        log_warning("the stream waits: %s", fault.message);
        return CHUNK_CUT;
    default:
        error_set(&term->cause, "out of memory");
        return CHUNK_FAILED;
    }
}

struct slice {
    struct tally *tally;
    void *sink;
    size_t first;
};

static bool take_answer(void *context, size_t index, const canond_answer *answer)
{
    const struct slice *slice = context;
    slice->tally->answers[answer->match]++;
    return record_answer_sink(slice->sink, slice->first + index, answer);
}

static bool learn(struct term *term)
{
    struct shard *shard = term->shard;
    for (unsigned dictionary = 0; dictionary < shard->pipeline->config->dictionary_count; dictionary++) {
        struct record_strings strings = record_batch_strings(term->batch, dictionary);
        for (struct slice slice = {&term->tally, strings.sink, 0}; slice.first < strings.count;
             slice.first += LEARN_SLICE) {
            size_t left = strings.count - slice.first;
            state_lock(shard->state);
            canond_status status = canond_learn(shard_engine(shard, dictionary), strings.inputs + slice.first,
                                                left < LEARN_SLICE ? left : LEARN_SLICE, take_answer, &slice);
            state_unlock(shard->state);
            if (status != CANOND_OK)
                return error_set(&term->cause, "cannot learn: %s",
                                 canond_status_text(status == CANOND_STOPPED ? CANOND_NO_MEMORY : status));
        }
    }
    return true;
}

static enum chunk_end publish(const struct chunk *chunk)
{
    struct term *term = chunk->term;
    for (size_t i = 0; i < chunk->count; i++) {
        struct record_output output;
        bool rendered = record_batch_render(term->batch, i, &output);
        term->headers.size = 0;
        for (size_t k = 0; rendered && k < output.header_count; k++)
            buffer_append(&term->headers,
                          &(struct kafka_header){output.headers[k].name, output.headers[k].value},
                          sizeof(struct kafka_header));
        if (!rendered || term->headers.failed) {
            error_set(&term->cause, "out of memory");
            return CHUNK_FAILED;
        }
        struct kafka_message message = origin_message(&chunk->accepted[i].origin, term->outlet.topics);
        message.value = output.value;
        message.headers = BUFFER_ITEMS(&term->headers, struct kafka_header);
        message.header_count = output.header_count;
        if (!fits(term, kafka_message_size(&message), " with its answers", &chunk->feed->verdict.fault)) {
            chunk->feed->verdict.index = chunk->accepted[i].index;
            return CHUNK_VERDICT;
        }
        kafka_producer_send(term->outlet.producer, &message);
    }
    term->tally.records += (int64_t)chunk->count;
    return CHUNK_WHOLE;
}

struct chunk_result chunk_run(struct term *term, struct feed *feed, size_t first, size_t count)
{
    struct chunk chunk; /* too large to zero each time */
    chunk.term = term;
    chunk.feed = feed;
    chunk.count = 0;
    struct chunk_result result = {CHUNK_WHOLE, 0, 0};
    record_batch_clear(term->batch);
    for (; result.count < count; result.count++) {
        const struct kafka_record *record = feed_record(feed, first + result.count);
        if (record->kind == KAFKA_RECORD && (result.end = take(&chunk, first + result.count)) != CHUNK_WHOLE)
            break;
        result.bytes += record->key.size + record->value.size;
    }
    if (result.end == CHUNK_WHOLE && feed->registry_is_down) {
        feed->registry_is_down = false;
        health_report(HEALTH_REGISTRY, NULL);
    }
    if (result.end == CHUNK_FAILED || chunk.count == 0)
        return result;
    enum chunk_end end = learn(term) ? publish(&chunk) : CHUNK_FAILED;
    if (end != CHUNK_WHOLE)
        result.end = end;
    return result;
}
