#include "daemon/pipeline/reshard.h"

#include "connectors/error.h"
#include "daemon/pipeline/changelog.h"
#include "daemon/pipeline/deal.h"
#include "daemon/pipeline/drain.h"
#include "daemon/pipeline/roster.h"
#include "daemon/pipeline/route.h"
#include "daemon/pipeline/starts.h"
#include "daemon/service/log.h"

#include <stdio.h>
#include <unistd.h>

enum {
    PAUSE_MS = 50,
    PATIENCE_MS = 30000,
};

struct move {
    struct pipeline *old, *new;
    struct outlet outlet;
    struct reshard_summary *summary;
    int64_t marker_offset;
};

static bool check_stopped(struct pipeline *pipeline, canond_error *error)
{
    unsigned members = 0;
    return roster_count(pipeline, &members, error) &&
           (members == 0 ||
            error_set(error, "an instance of %s is running: stop them all first", pipeline->config->name));
}

/* Running it would create the topics of a pipeline that never was. One shard may be a folder filled offline.
 */
static bool check_exists(struct pipeline *old, canond_error *error)
{
    const char *changelog = old->topics.written[TOPIC_CHANGELOG].name;
    int32_t partitions = 0;
    return kafka_admin_partitions(old->cluster.admin, changelog, &partitions, error) == KAFKA_ANSWERED &&
           (partitions > 0 || old->shard_count == 1 ||
            error_set(error, "there is no topic %s, so the pipeline has not had %u shards", changelog,
                      old->shard_count));
}

/* As the old pipeline's only instance, it restores every shard and finishes what was routed. */
static bool drain_old(struct pipeline *old, canond_error *error)
{
    old->draining = true;
    if (!check_exists(old, error) || !check_stopped(old, error) || !pipeline_start(old, error))
        return false;
    struct drain drain = {0};
    while (!old->failed &&
           !(pipeline_status(old).writing == old->shard_count && drain_is_finished(&drain, old)))
        pipeline_pause(old, PAUSE_MS);
    pipeline_stop(old);
    while (!old->stopped)
        usleep(PAUSE_MS * 1000);
    return !old->failed || error_set(error, "%s", old->failure.message);
}

/* First of all, so that an old instance that starts meanwhile waits for the outcome. */
static void retire_old(struct move *move)
{
    struct outlet *outlet = &move->outlet;
    outlet->changelog =
        kafka_producer_topic(outlet->producer, move->old->topics.written[TOPIC_CHANGELOG].name, false);
    for (unsigned i = 0; i < move->old->shard_count; i++) {
        struct shard *shard = &move->old->shards[i];
        shard->marker.moved_to = move->new->shard_count;
        outlet->shard = i;
        outlet->identity = shard->identity;
        outlet_send_marker(outlet, &shard->marker, &move->marker_offset);
    }
    outlet->changelog = TOPIC_CHANGELOG;
}

static bool inherit_offsets(const struct move *move, struct shard *shard)
{
    const char *routed = move->old->topics.written[TOPIC_ROUTED].name;
    for (unsigned i = 0; i < move->old->shard_count; i++) {
        const struct marker *marker = &move->old->shards[i].marker;
        for (const struct marker_input *input = marker->inputs; input < marker->inputs + marker->input_count;
             input++) {
            if (strcmp(input->topic, routed) == 0 ||
                starts_reader_of(input->topic, input->partition, move->new->shard_count) != shard->number)
                continue;
            struct marker_input *heir = marker_add(
                &shard->marker, &(struct kafka_position){input->topic, input->partition, input->committed});
            if (!heir)
                return false;
            heir->bookmark = heir->next_bookmark = input->bookmark;
        }
    }
    return true;
}

static bool fill_dictionary(struct move *move, struct shard *shard, size_t dictionary, canond_error *error)
{
    const struct config *config = move->new->config;
    struct deal deal = {config, &move->outlet, config->dictionaries[dictionary].name,
                        .to = shard_engine(shard, dictionary), .events = &shard->events};
    bool ok = true;
    for (unsigned i = 0; ok && i < move->old->shard_count; i++) {
        canond_statistics earlier = canond_statistics_get(shard_engine(&move->old->shards[i], dictionary));
        ok = canond_carry_on(deal.to, &earlier) == CANOND_OK || error_set(error, "out of memory");
    }
    for (unsigned i = 0; ok && i < move->old->shard_count; i++)
        ok = deal_out(&deal, shard_engine(&move->old->shards[i], dictionary), error);
    move->summary->strings += deal.strings;
    move->summary->strays += deal.strays;
    return ok;
}

/* No other thread is left, so no lock is taken. */
static bool write_shard(struct move *move, struct shard *shard, canond_error *error)
{
    const struct config *config = move->new->config;
    move->outlet.shard = shard->number;
    move->outlet.identity = changelog_new_identity();
    bool ok = shard_open(shard, NULL, false, error) == CANOND_OK;
    for (size_t i = 0; ok && i < config->dictionary_count; i++)
        ok = fill_dictionary(move, shard, i, error);
    ok = ok && state_changed_facts(shard->state, outlet_send_fact, &move->outlet, error);
    if (ok) {
        snprintf(shard->marker.routing, sizeof shard->marker.routing, "%s", route_name(config->routing.by));
        marker_describe(&shard->marker, shard->state);
        ok = inherit_offsets(move, shard) || error_set(error, "out of memory");
        outlet_send_marker(&move->outlet, &shard->marker, &move->marker_offset);
    }
    shard_close(shard, &(canond_error){0});
    return ok && (!outlet_failed(&move->outlet) || error_set(error, "out of memory"));
}

static bool write_new(struct move *move, canond_error *error)
{
    struct pipeline *new = move->new;
    if (!pipeline_prepare_topics(new))
        return error_set(error, "%s", new->failure.message);
    if (!outlet_open(&move->outlet, &new->cluster, &new->topics, 0, OUTLET_LONG_TIMEOUT_MS, error) ||
        kafka_producer_fence(move->outlet.producer, PATIENCE_MS, error) != KAFKA_DONE)
        return false;
    kafka_producer_begin(move->outlet.producer);
    retire_old(move);
    bool ok = true;
    for (unsigned i = 0; ok && i < new->shard_count; i++)
        ok = write_shard(move, &new->shards[i], error);
    unsigned topic;
    if (ok && check_stopped(new, error) &&
        kafka_producer_commit(move->outlet.producer, NULL, NULL, 0, &topic, error) == KAFKA_DONE)
        return true;
    kafka_producer_abort(move->outlet.producer, &(canond_error){0});
    return false;
}

bool reshard(const struct config *config, unsigned from, struct reshard_summary *summary, canond_error *error)
{
    struct config old_config = *config;
    old_config.shards = from;
    old_config.routing.by = from > 1 ? config->routing.by : CONFIG_ROUTE_NONE;
    old_config.redis.url = NULL;
    old_config.http = (struct config_http){0};

    struct move move = {.summary = summary, .new = pipeline_new(config, error)};
    move.old = move.new ? pipeline_new(&old_config, error) : NULL;
    bool ok = move.old && drain_old(move.old, error) && write_new(&move, error);
    outlet_close(&move.outlet);
    canond_error unsaved;
    if (move.old && !pipeline_free(move.old, &unsaved))
        log_warning("%s", unsaved.message);
    if (move.new)
        pipeline_free(move.new, &unsaved);
    return ok;
}
