/* The records as they were at the last commit. Call journal_* before changing one. What a batch erases keeps
 * its slot and text until the commit, so that committed reads still show it. */
#ifndef CANOND_JOURNAL_H
#define CANOND_JOURNAL_H

#include "index/state/clusters.h"
#include "index/state/spellings.h"

struct spelling_change {
    uint32_t slot;
    struct spelling_state before;
};

struct cluster_change {
    uint32_t slot;
    struct cluster_state before;
};

#define EACH_ITEM(type, item, region)                                                                     \
    for (type *item = REGION_ITEMS(region, type); item && (char *)item < (region)->base + (region)->used; \
         item++)

static inline void journal_spelling(canond_dictionary *d, uint32_t slot)
{
    if (!d->journal.recording || spelling_at(d, slot)->change)
        return;
    struct region *changes = &d->journal.spellings;
    *REGION_PUSH(changes, struct spelling_change) = (struct spelling_change){slot, spelling_state(d, slot)};
    spelling_at(d, slot)->change = (uint32_t)REGION_COUNT(changes, struct spelling_change);
}

static inline void journal_cluster(canond_dictionary *d, uint32_t slot)
{
    if (!d->journal.recording || cluster_at(d, slot)->change)
        return;
    struct region *changes = &d->journal.clusters;
    *REGION_PUSH(changes, struct cluster_change) = (struct cluster_change){slot, cluster_state(d, slot)};
    cluster_at(d, slot)->change = (uint32_t)REGION_COUNT(changes, struct cluster_change);
}

static inline void journal_rule(canond_dictionary *d, uint32_t slot)
{
    if (d->journal.recording)
        *REGION_PUSH(&d->journal.rules, uint32_t) = slot;
}

/* For a walk through a large batch's changes, which touches spellings and forms all over memory. */
static inline void journal_prefetch(const canond_dictionary *d, const struct spelling_change *change)
{
    enum {
        AHEAD = 12
    };
    const struct region *changes = &d->journal.spellings;
    if ((size_t)(changes->base + changes->used - (const char *)change) > sizeof *change * 2 * AHEAD) {
        memory_prefetch(spelling_at(d, change[(ptrdiff_t)2 * AHEAD].slot));
        memory_prefetch(form_at(d, spelling_at(d, change[AHEAD].slot)->form));
    }
}

/* NULL where the view is the record itself. */
static inline const struct spelling_state *spelling_before(const canond_dictionary *d, uint32_t slot,
                                                           enum view view)
{
    uint32_t change = view == VIEW_COMMITTED ? spelling_at(d, slot)->change : 0;
    return change ? &REGION_ITEMS(&d->journal.spellings, struct spelling_change)[change - 1].before : NULL;
}

static inline struct spelling_state spelling_view(const canond_dictionary *d, uint32_t slot, enum view view)
{
    const struct spelling_state *before = spelling_before(d, slot, view);
    return before ? *before : spelling_state(d, slot);
}

/* 0 if the spelling does not exist in this view. */
static inline uint32_t spelling_cluster(const canond_dictionary *d, uint32_t slot, enum view view)
{
    const struct spelling_state *before = spelling_before(d, slot, view);
    return before ? before->link.cluster : spelling_at(d, slot)->cluster;
}

static inline struct cluster_state cluster_view(const canond_dictionary *d, uint32_t slot, enum view view)
{
    uint32_t change = view == VIEW_COMMITTED ? cluster_at(d, slot)->change : 0;
    return change ? REGION_ITEMS(&d->journal.clusters, struct cluster_change)[change - 1].before
                  : cluster_state(d, slot);
}

static inline uint64_t version_view(const canond_dictionary *d, enum view view)
{
    return view == VIEW_COMMITTED && d->options.transactional ? d->journal.head.version : d->head.version;
}

/* Call it before each change that users ask for. */
static inline void journal_advance(canond_dictionary *d)
{
    d->head.version++;
    d->digest_stale |= !d->journal.recording;
}

static inline bool journal_is_empty(const canond_dictionary *d)
{
    return version_view(d, VIEW_COMMITTED) == d->head.version;
}

/* Makes the present state the committed one. The journal must hold no record. */
void journal_restart(canond_dictionary *d);

/* Take a record out of existence, and free it as soon as that is committed. */
void spelling_erase(canond_dictionary *d, uint32_t slot);
void cluster_erase(canond_dictionary *d, uint32_t slot);

#endif
