/* Cluster records and their ids. An id is a serial number with the shard in its low bits, so a lower id is
 * an older one. */
#ifndef CANOND_CLUSTERS_H
#define CANOND_CLUSTERS_H

#include "index/state/model.h"

#define ID_SERIAL(id) ((id) / CANOND_MAX_SHARDS)

/* The next unused id, for a cluster or a rule. */
canond_id id_issue(canond_dictionary *d);
/* Keeps an id from elsewhere from being issued here. */
void id_reserve(canond_dictionary *d, canond_id id);

/* Also finds one that was closed since the last commit. */
uint32_t cluster_find(const canond_dictionary *d, canond_id id);
/* Gives the taken `slot` its id. It exists once it has a state. */
void cluster_store(canond_dictionary *d, uint32_t slot, canond_id id);
void cluster_release(canond_dictionary *d, uint32_t slot);
/* `id` is 0 for a new one. Reuses the slot of a cluster with this id that was closed since the last commit.
 */
uint32_t cluster_make(canond_dictionary *d, canond_id id, struct cluster_state state);

static inline struct cluster_state cluster_state(const canond_dictionary *d, uint32_t slot)
{
    const struct cluster *cluster = cluster_at(d, slot);
    if (cluster->life == CLUSTER_NONE)
        return (struct cluster_state){0};
    return (struct cluster_state){cluster->founder, cluster->canonical, (uint8_t)cluster->life,
                                  (uint8_t)cluster->takeovers};
}

void cluster_set_state(canond_dictionary *d, uint32_t slot, struct cluster_state state);

/* The retired clusters that this spelling founded. */
struct inverse_list cluster_retired_of(const canond_dictionary *d, uint32_t founder);

static inline bool cluster_is_pinned(const canond_dictionary *d, uint32_t slot)
{
    return cluster_at(d, slot)->ruled && spelling_at(d, cluster_at(d, slot)->canonical)->pinned;
}

#endif
