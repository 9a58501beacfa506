#include "daemon/pipeline/takeover.h"

#include "connectors/error.h"
#include "daemon/pipeline/changelog.h"
#include "daemon/pipeline/route.h"
#include "daemon/pipeline/starts.h"
#include "daemon/service/log.h"

#include <stdio.h>

enum {
    FENCE_SLICE_MS = 2000,
    RETRY_MS = 200,
};

bool takeover_needs_seed(const struct shard *shard)
{
    return state_position(shard->state) < 0 && !state_is_empty(shard->state);
}

static bool fence(struct term *term)
{
    struct shard *shard = term->shard;
    struct pipeline *pipeline = shard->pipeline;
    canond_error error;
    /* A seed is one transaction, however large, so that no standby can take a part of it for the whole. */
    term->is_for_seed = takeover_needs_seed(shard);
    uint64_t timeout_ms =
        term->is_for_seed ? OUTLET_LONG_TIMEOUT_MS : pipeline->config->kafka.transaction_timeout_ms;
    if (!outlet_open(&term->outlet, &pipeline->cluster, &pipeline->topics, shard->number, timeout_ms, &error))
        return pipeline_fail(pipeline, "%s", error.message);
    for (; shard_should_write(shard); shard->looped = true) {
        enum kafka_outcome outcome = kafka_producer_fence(term->outlet.producer, FENCE_SLICE_MS, &error);
        if (outcome == KAFKA_DONE)
            return true;
        if (outcome == KAFKA_REFUSED)
            return pipeline_fail(pipeline, "%s", error.message);
        log_warning("shard %u: %s", shard->number, error.message);
        shard_note_failure(shard, &error);
        if (outcome == KAFKA_BROKEN)
            break;
    }
    return false;
}

/* A broker that is cut off from its cluster goes on answering as the leader, with an end that is out of date,
 * and a writer that believed it would repeat the last one's work. Such a broker can acknowledge no write,
 * though. */
static bool read_to_true_end(struct term *term, struct follower *follower)
{
    struct shard *shard = term->shard;
    struct kafka_producer *producer = term->outlet.producer;
    for (; shard_should_write(shard); shard->looped = true) {
        canond_error error;
        unsigned topic;
        kafka_producer_begin(producer);
        outlet_send_probe(&term->outlet, &term->marker_offset);
        enum kafka_outcome outcome = kafka_producer_commit(producer, NULL, NULL, 0, &topic, &error);
        if (outcome == KAFKA_DONE)
            return term->marker_offset == follower->next || follower_read_to(follower, term->marker_offset);
        if (outcome == KAFKA_REFUSED)
            return pipeline_fail(shard->pipeline, "shard %u: %s", shard->number, error.message);
        log_warning("shard %u: %s", shard->number, error.message);
        shard_note_failure(shard, &error);
        if (outcome == KAFKA_BROKEN || !kafka_producer_abort(producer, &error))
            break;
        pipeline_pause(shard->pipeline, RETRY_MS);
    }
    return false;
}

/* The pipeline would go live with an empty dictionary beside the one that was meant. */
static bool check_seed(struct shard *shard)
{
    const char *name;
    for (size_t i = 0; takeover_needs_seed(shard) && (name = state_stored_name(shard->state, i)); i++)
        if (!state_dictionary_find(shard->state, name))
            return pipeline_fail(
                shard->pipeline,
                "the state folder %s holds the dictionary %s, which the config does not name: "
                "fill it with the config's --dictionary and --profile",
                shard->folder, name);
    return true;
}

static bool found_shard(struct shard *shard)
{
    struct pipeline *pipeline = shard->pipeline;
    if (!check_seed(shard))
        return false;
    canond_error error;
    enum kafka_answer answer;
    while ((answer = starts_check_first(shard, &error)) == KAFKA_NO_ANSWER && shard_should_write(shard)) {
        log_warning("%s", error.message);
        pipeline_pause(pipeline, RETRY_MS);
        shard->looped = true;
    }
    if (answer == KAFKA_NO_ANSWER)
        return false;
    if (answer == KAFKA_DENIED || (!shard->identity && !shard_bind(shard, changelog_new_identity(), &error)))
        return pipeline_fail(pipeline, "%s", error.message);
    marker_clear(&shard->marker);
    snprintf(shard->marker.routing, sizeof shard->marker.routing, "%s",
             route_name(pipeline->config->routing.by));
    return true;
}

bool takeover_run(struct term *term, struct follower *follower)
{
    struct shard *shard = term->shard;
    if (!fence(term) || !follower_catch_up(follower))
        return false;
    if (shard->marked && !read_to_true_end(term, follower))
        return false;
    follower_stop(follower);
    if (!shard->marked && !found_shard(shard))
        return false;
    const char *dropped = marker_dropped_dictionary(&shard->marker, shard->state);
    if (dropped)
        log_warning(
            "shard %u: the config no longer names the dictionary %s; its strings stay in the changelog",
            shard->number, dropped);
    term->outlet.identity = shard->identity;
    return true;
}

static bool seed_fact(void *context, canond_bytes key, canond_bytes value)
{
    struct term *term = context;
    term->shard->looped = true;
    term->shard->pipeline->restored++;
    return outlet_send_fact(&term->outlet, key, value);
}

bool takeover_seed(struct term *term)
{
    struct shard *shard = term->shard;
    const struct config *config = shard->pipeline->config;
    log_info("shard %u: copying the state folder to the changelog", shard->number);
    if (!state_all_facts(shard->state, seed_fact, term, &term->cause))
        return false;
    canond_status status = CANOND_OK;
    state_lock(shard->state);
    for (size_t i = 0; status == CANOND_OK && i < config->dictionary_count; i++)
        status = outlet_send_clusters(&term->outlet, config->dictionaries[i].name, shard_engine(shard, i));
    state_unlock(shard->state);
    return status == CANOND_OK || error_set(&term->cause, "%s", canond_status_text(status));
}
