#include "connectors/error.h"
#include "daemon/mirror/mirror.h"
#include "daemon/pipeline/term.h"
#include "daemon/service/clock.h"
#include "daemon/service/metrics.h"

void transaction_begin(struct term *term)
{
    term->tally = (struct tally){0};
    kafka_producer_begin(term->outlet.producer);
}

static enum kafka_outcome stop_pipeline(const struct term *term, const char *cause)
{
    pipeline_fail(term->shard->pipeline, "shard %u: %s", term->shard->number, cause);
    return KAFKA_BROKEN;
}

/* Kafka's abort rewinds nothing of ours. */
static bool undo(struct term *term)
{
    struct shard *shard = term->shard;
    canond_error error;
    state_lock(shard->state);
    bool undone = state_abort(shard->state, &error);
    state_unlock(shard->state);
    mirror_abort(shard->events.mirror);
    shard->events.entries.size = 0;
    marker_abort(&shard->marker);
    if (!undone)
        stop_pipeline(term, error.message);
    return undone;
}

enum kafka_outcome transaction_abort(struct term *term)
{
    metrics_add(METRIC_ABORTS, 1);
    return undo(term) && kafka_producer_abort(term->outlet.producer, &term->cause) ? KAFKA_RETRY
                                                                                   : KAFKA_BROKEN;
}

enum kafka_outcome transaction_fail(struct term *term, const char *cause)
{
    stop_pipeline(term, cause);
    transaction_abort(term);
    return KAFKA_BROKEN;
}

static bool send_changes(struct term *term, canond_error *error)
{
    struct shard *shard = term->shard;
    canond_event event;
    unsigned dictionary;
    for (size_t cursor = 0; event_log_next(&shard->events, &cursor, &dictionary, &event);)
        outlet_send_event(&term->outlet, shard->pipeline->config->dictionaries[dictionary].name, &event);
    bool sent = state_changed_facts(shard->state, outlet_send_fact, &term->outlet, error);
    state_lock(shard->state);
    if (sent)
        marker_describe(&shard->marker, shard->state);
    state_unlock(shard->state);
    outlet_send_marker(&term->outlet, &shard->marker, &term->marker_offset);
    if (outlet_failed(&term->outlet) || shard->events.entries.failed)
        return error_set(error, "out of memory");
    return sent;
}

/* The marker's offsets are the ones that count. The group gets them for its fencing, and for lag monitors. A
 * transaction that moves none sends them all, which also keeps them from expiring. */
static void list_offsets(struct term *term)
{
    const struct marker *marker = &term->shard->marker;
    term->offsets.size = 0;
    for (int all = 0; all <= 1 && term->offsets.size == 0; all++) {
        for (size_t i = 0; i < marker->input_count; i++) {
            const struct marker_input *input = &marker->inputs[i];
            struct kafka_position position = {input->topic, input->partition, input->next};
            if (input->reader && (all || input->next != input->committed))
                buffer_append(&term->offsets, &position, sizeof position);
        }
    }
}

static enum kafka_outcome make_visible(struct term *term)
{
    struct shard *shard = term->shard;
    canond_error error;
    if (term->marker_offset <= state_position(shard->state))
        return stop_pipeline(term, "the changelog has lost records, or was made anew");
    if (!state_commit(shard->state, term->marker_offset, &error))
        return stop_pipeline(term, error.message);
    mirror_commit(shard->events.mirror);
    shard->events.entries.size = 0;
    shard->marked = true;
    marker_commit(&shard->marker);
    metrics_add(METRIC_RECORDS, term->tally.records);
    metrics_add(METRIC_REJECTED, term->tally.rejected);
    for (unsigned match = 0; match <= CANOND_MATCH_RULE; match++)
        metrics_add(METRIC_ANSWERS + match, term->tally.answers[match]);
    return KAFKA_DONE;
}

enum kafka_outcome transaction_commit(struct term *term)
{
    canond_error error;
    if (!send_changes(term, &error))
        return transaction_fail(term, error.message);
    list_offsets(term);
    int64_t started = clock_steady_us();
    unsigned topic = 0;
    enum kafka_outcome outcome =
        kafka_producer_commit(term->outlet.producer, term->shard->pipeline->group,
                              BUFFER_ITEMS(&term->offsets, struct kafka_position),
                              BUFFER_COUNT(&term->offsets, struct kafka_position), &topic, &term->cause);
    if (outcome == KAFKA_DONE) {
        metrics_observe_commit(clock_steady_us() - started);
        return make_visible(term);
    }
    if (outcome == KAFKA_BROKEN) {
        undo(term); /* if it did commit, the changelog brings it back */
        return KAFKA_BROKEN;
    }
    term->refusing_topic = topic;
    if (outcome == KAFKA_REFUSED && topic != TOPIC_OUTPUT && topic != TOPIC_REJECTED && topic != TOPIC_ROUTED)
        return transaction_fail(term, term->cause.message);
    return transaction_abort(term) == KAFKA_BROKEN ? KAFKA_BROKEN : outcome;
}
