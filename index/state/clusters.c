#include "index/state/clusters.h"

#include "index/base/hash.h"
#include "index/base/slot_index.h"
#include "index/state/journal.h"

static uint64_t id_hash(canond_id id)
{
    return hash_mix(0, id);
}

static canond_id id_of(const canond_dictionary *d, uint64_t serial)
{
    return serial * CANOND_MAX_SHARDS + d->options.shard;
}

canond_id id_issue(canond_dictionary *d)
{
    uint64_t serial = ++d->head.last_serial;
    slot_index_prefetch(&d->cluster_by_id, id_hash(id_of(d, serial + 2)));
    return id_of(d, serial);
}

void id_reserve(canond_dictionary *d, canond_id id)
{
    if (d->head.last_serial < ID_SERIAL(id))
        d->head.last_serial = ID_SERIAL(id);
}

uint32_t cluster_find(const canond_dictionary *d, canond_id id)
{
    EACH_SLOT (entry, &d->cluster_by_id, id_hash(id))
        if (cluster_at(d, entry->slot)->id == id)
            return entry->slot;
    return 0;
}

void cluster_store(canond_dictionary *d, uint32_t slot, canond_id id)
{
    cluster_at(d, slot)->id = id;
    slot_index_add(&d->cluster_by_id, id_hash(id), slot);
}

void cluster_release(canond_dictionary *d, uint32_t slot)
{
    struct cluster *cluster = cluster_at(d, slot);
    slot_index_remove(&d->cluster_by_id, id_hash(cluster->id), slot);
    cluster->id = 0;
    cluster->founder = 0;
    pool_release(&d->clusters, slot);
}

uint32_t cluster_make(canond_dictionary *d, canond_id id, struct cluster_state state)
{
    uint32_t slot = id ? cluster_find(d, id) : 0;
    if (!slot) {
        slot = pool_take(&d->clusters);
        cluster_store(d, slot, id ? id : id_issue(d));
    }
    cluster_set_state(d, slot, state);
    return slot;
}

static uint64_t retired_key(uint32_t founder)
{
    return hash_mix(REFERENCE_RETIRED, founder);
}

struct inverse_list cluster_retired_of(const canond_dictionary *d, uint32_t founder)
{
    return inverse_get(&d->references, retired_key(founder));
}

void cluster_set_state(canond_dictionary *d, uint32_t slot, struct cluster_state state)
{
    journal_cluster(d, slot);
    struct cluster *cluster = cluster_at(d, slot);
    if (cluster->life == CLUSTER_RETIRED)
        inverse_remove(&d->references, retired_key(cluster->founder), slot);
    if (state.life == CLUSTER_RETIRED)
        inverse_add(&d->references, retired_key(state.founder), slot, 0);
    d->live_clusters -= cluster->life == CLUSTER_LIVE;
    d->live_clusters += state.life == CLUSTER_LIVE;
    if (state.life != CLUSTER_NONE) /* else the old founder marks the slot as taken until it is released */
        cluster->founder = state.founder;
    cluster->canonical = state.canonical;
    cluster->life = state.life & 3U;
    cluster->takeovers = state.takeovers;
}
