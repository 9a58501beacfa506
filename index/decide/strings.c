/* Strings coming and going. */
#include "index/decide/canonical.h"
#include "index/decide/events.h"
#include "index/decide/listing.h"
#include "index/decide/moves.h"
#include "index/decide/workspace.h"

static uint32_t store(canond_dictionary *d, const struct arrival *arrival, uint32_t count)
{
    uint32_t slot = arrival->spelling; /* set if it was erased since the last commit */
    if (!slot) {
        slot = pool_take(&d->spellings);
        spelling_store(d, slot, arrival->input, arrival->hash);
    }
    journal_spelling(d, slot);
    spelling_at(d, slot)->count = count;
    spelling_at(d, slot)->fullness = arrival->reading.fullness;
    d->strings++;
    return slot;
}

uint32_t string_open(canond_dictionary *d, struct arrival *arrival, uint32_t count, canond_id id,
                     uint8_t margin)
{
    uint32_t slot = store(d, arrival, count);
    uint32_t cluster = cluster_make(d, id, (struct cluster_state){slot, slot, CLUSTER_LIVE, 0});
    form_enter(d, slot, &arrival->reading, (struct link){cluster, true, margin});
    event_raise(d, CANOND_EVENT_OPENED, slot, 0, cluster);
    return slot;
}

uint32_t string_join(canond_dictionary *d, struct arrival *arrival, uint32_t count, uint32_t cluster,
                     uint8_t margin)
{
    uint32_t slot = store(d, arrival, count);
    bool listed = !arrival->reading.opaque && cluster_at(d, cluster)->listed < LISTED_MOST &&
                  listing_wanted(d, cluster, &arrival->reading.phrase);
    form_enter(d, slot, &arrival->reading, (struct link){cluster, listed, margin});
    event_raise(d, CANOND_EVENT_JOINED, slot, 0, cluster);
    return slot;
}

uint32_t string_join_form(canond_dictionary *d, struct arrival *arrival, uint32_t count, uint32_t form)
{
    uint32_t slot = store(d, arrival, count);
    form_admit(d, form, slot);
    event_raise(d, CANOND_EVENT_JOINED, slot, 0, form_at(d, form)->cluster);
    return slot;
}

static void close_cluster(canond_dictionary *d, uint32_t cluster, uint32_t last)
{
    event_raise(d, CANOND_EVENT_CLOSED, last, cluster, 0);
    cluster_erase(d, cluster);
}

static void pass_on_founding(canond_dictionary *d, uint32_t cluster, uint32_t heir)
{
    struct cluster_state state = cluster_state(d, cluster);
    state.founder = heir;
    cluster_set_state(d, cluster, state);
}

/* Returns whether its cluster may now lack a listed form that it needs. */
static bool erase(canond_dictionary *d, uint32_t spelling)
{
    const struct spelling *member = spelling_at(d, spelling);
    assert(!member->ruled);
    uint32_t cluster = member->cluster;
    bool unlists = !member->next && !member->previous && form_at(d, member->form)->listed;
    event_raise(d, CANOND_EVENT_FORGOTTEN, spelling, cluster, 0);
    spelling_set_state(d, spelling, (struct spelling_state){0});

    bool empty = !cluster_at(d, cluster)->first_form;
    if (empty)
        close_cluster(d, cluster, spelling);
    if (!empty && cluster_at(d, cluster)->canonical == spelling)
        canonical_set(d, cluster, canonical_best(d, cluster));
    if (!empty && cluster_at(d, cluster)->founder == spelling)
        pass_on_founding(d, cluster, cluster_at(d, cluster)->canonical);
    for (struct inverse_list retired; (retired = cluster_retired_of(d, spelling)).count;) {
        if (empty)
            close_cluster(d, retired.ids[retired.count - 1], spelling);
        else
            pass_on_founding(d, retired.ids[retired.count - 1], cluster_at(d, cluster)->founder);
    }
    spelling_erase(d, spelling);
    return unlists && !empty;
}

void string_erase(canond_dictionary *d, uint32_t spelling)
{
    uint32_t cluster = spelling_at(d, spelling)->cluster;
    if (erase(d, spelling))
        listing_mend(d, cluster);
}

/* By cluster, and a canonical form last: no string that is about to go may take its place and be announced.
 */
static int doom_order(const canond_dictionary *d, uint32_t a, uint32_t b)
{
    const struct cluster *left = cluster_at(d, spelling_at(d, a)->cluster);
    const struct cluster *right = cluster_at(d, spelling_at(d, b)->cluster);
    if (left != right)
        return left->id < right->id ? -1 : 1;
    int order = (left->canonical == a) - (left->canonical == b);
    return order ? order : spelling_order(d, a, b);
}

void strings_erase_doomed(canond_dictionary *d)
{
    struct region *doomed = &d->workspace->doomed;
    slots_sort(d, doomed, doom_order);
    const uint32_t *slots = REGION_ITEMS(doomed, uint32_t);
    bool unlisted = false;
    for (size_t i = 0, count = REGION_COUNT(doomed, uint32_t); i < count; i++) {
        uint32_t cluster = spelling_at(d, slots[i])->cluster;
        unlisted |= erase(d, slots[i]);
        if (i + 1 < count && spelling_at(d, slots[i + 1])->cluster == cluster)
            continue;
        if (unlisted && cluster_at(d, cluster)->life == CLUSTER_LIVE)
            listing_mend(d, cluster);
        unlisted = false;
    }
}
