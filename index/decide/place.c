/* Clusters that were found elsewhere. */
#include "index/corrections/masters.h"
#include "index/decide/canonical.h"
#include "index/decide/events.h"
#include "index/decide/moves.h"
#include "index/decide/retention.h"

static uint32_t live_cluster(const canond_dictionary *d, canond_id id)
{
    const struct cluster *cluster = cluster_at(d, cluster_find(d, id));
    return cluster->life == CLUSTER_NONE ? 0 : spelling_at(d, cluster->founder)->cluster;
}

static uint32_t add(canond_dictionary *d, struct arrival *arrival, const canond_entry *entry,
                    uint32_t cluster)
{
    uint32_t count = entry->count < UINT32_MAX ? (uint32_t)entry->count : UINT32_MAX;
    uint8_t margin = entry->answer.match == CANOND_MATCH_UNMATCHED ? MARGIN_PLACED : entry->margin;
    if (!cluster) {
        id_reserve(d, entry->answer.cluster);
        return string_open(d, arrival, count, entry->answer.cluster, margin);
    }
    uint32_t form = form_find(d, &arrival->reading);
    uint32_t spelling = form_at(d, form)->cluster == cluster && form_at(d, form)->margin == margin
                            ? string_join_form(d, arrival, count, form)
                            : string_join(d, arrival, count, cluster, margin);
    if (entry->founder) {
        struct cluster_state state = cluster_state(d, cluster);
        state.founder = spelling;
        cluster_set_state(d, cluster, state);
    }
    if (!entry->answer.canonical.size)
        canonical_challenge(d, spelling);
    else if (bytes_equal(entry->answer.canonical, entry->string) && !cluster_is_pinned(d, cluster))
        canonical_set(d, cluster, spelling);
    return spelling;
}

static canond_status place(canond_dictionary *d, const canond_entry *entry, canond_id *placed)
{
    uint8_t room[READING_ROOM];
    canond_input input = {entry->string, entry->scope, entry->timestamp_ms};
    struct arrival arrival = arrival_of(d, &input, room);
    const struct spelling *known = spelling_at(d, arrival.spelling);
    if (known->cluster) {
        journal_advance(d);
        uint64_t count = entry->count < UINT32_MAX ? known->count + entry->count : UINT32_MAX;
        spelling_set_count(d, arrival.spelling, count < UINT32_MAX ? (uint32_t)count : UINT32_MAX);
        canonical_challenge(d, arrival.spelling);
        *placed = cluster_at(d, known->cluster)->id;
        return CANOND_CONFLICT;
    }
    uint32_t cluster = live_cluster(d, entry->answer.cluster);
    if (!arrival.usable || entry->answer.reference.size > CANOND_MAX_REFERENCE ||
        (entry->master && cluster_is_pinned(d, cluster)) ||
        (cluster && !bytes_equal(spelling_input(d, cluster_at(d, cluster)->founder).scope, entry->scope)))
        return CANOND_INVALID;

    journal_advance(d);
    uint32_t spelling = add(d, &arrival, entry, cluster);
    spelling_set_seen(d, spelling, retention_seconds_of(entry->timestamp_ms));
    if (entry->master)
        master_mark(d, spelling, entry->answer.reference);
    *placed = cluster_at(d, spelling_at(d, spelling)->cluster)->id;
    return CANOND_OK;
}

canond_status canond_place(canond_dictionary *d, const canond_entry *entry, canond_id *placed)
{
    DICTIONARY_ENTER(d);
    return place(d, entry, placed);
}

canond_status canond_place_retired(canond_dictionary *d, const canond_cluster *retired)
{
    DICTIONARY_ENTER(d);
    uint32_t cluster = live_cluster(d, retired->current);
    if (!cluster || !retired->id)
        return CANOND_NOT_FOUND;
    if (live_cluster(d, retired->id))
        return CANOND_CONFLICT;
    journal_advance(d);
    id_reserve(d, retired->id);
    uint32_t founder = spelling_find_live(d, &(canond_input){retired->founder, retired->scope, 0});
    struct cluster_state state = {
        spelling_at(d, founder)->cluster == cluster ? founder : cluster_at(d, cluster)->founder, 0,
        CLUSTER_RETIRED, 0};
    event_raise(d, CANOND_EVENT_MERGED, 0, cluster_make(d, retired->id, state), cluster);
    return CANOND_OK;
}

canond_status canond_carry_on(canond_dictionary *d, const canond_statistics *earlier)
{
    if (d->failure)
        return d->failure;
    id_reserve(d, earlier->last_id);
    if (d->head.version < earlier->version)
        d->head.version = earlier->version;
    journal_advance(d);
    return CANOND_OK;
}
