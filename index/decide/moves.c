#include "index/decide/moves.h"

#include <stdlib.h>

#include "index/decide/canonical.h"
#include "index/decide/events.h"
#include "index/decide/listing.h"
#include "index/decide/workspace.h"

void form_set_margin(canond_dictionary *d, uint32_t form, uint8_t margin)
{
    struct link link = form_link(form_at(d, form));
    link.margin = margin;
    form_relink(d, form, link);
}

/* A form is linked to the new canonical form no more surely than its old cluster is. */
static uint8_t weaker(uint8_t own, uint8_t merge)
{
    return merge == MARGIN_RULED || own < MARGIN_JOINED || (own < MARGIN_PLACED && merge < own) ? merge : own;
}

static void list_forms(const canond_dictionary *d, uint32_t cluster, struct region *list)
{
    list->used = 0;
    EACH_FORM (form, d, cluster)
        slots_push(list, form_at(d, form)->first_spelling);
}

/* Retired ids follow their founder, so they must not be left pointing at an id that may be revived. */
static void announce(canond_dictionary *d, canond_event_kind kind, uint32_t spelling, uint32_t from,
                     uint32_t to)
{
    event_raise(d, kind, spelling, from, to);
    struct inverse_list retired = cluster_retired_of(d, spelling);
    for (uint32_t i = 0; i < retired.count; i++)
        event_raise(d, CANOND_EVENT_MERGED, 0, retired.ids[i], to);
}

static void announce_members(canond_dictionary *d, uint32_t from, uint32_t to)
{
    if (d->options.on_event)
        EACH_FORM (form, d, from)
            EACH_SPELLING (spelling, d, form)
                announce(d, CANOND_EVENT_MOVED, spelling, from, to);
}

uint32_t clusters_merge(canond_dictionary *d, uint32_t cluster, uint32_t other, uint8_t margin)
{
    uint32_t older = cluster_at(d, cluster)->id < cluster_at(d, other)->id ? cluster : other;
    uint32_t younger = older == cluster ? other : cluster;
    uint32_t canonical = cluster_at(d, younger)->canonical;
    bool younger_leads = canonical_order(d, canonical, cluster_at(d, older)->canonical) < 0;

    announce_members(d, younger, older);
    struct region *list = &d->workspace->staying;
    list_forms(d, younger_leads ? older : younger, list);
    EACH_ITEM (uint32_t, spelling, list) {
        uint32_t form = spelling_at(d, *spelling)->form;
        form_set_margin(d, form, weaker(form_at(d, form)->margin, margin));
    }
    for (uint32_t form; (form = cluster_at(d, younger)->first_form);)
        form_relink(d, form, (struct link){older, form_at(d, form)->listed, form_at(d, form)->margin});

    cluster_set_state(d, younger,
                      (struct cluster_state){cluster_at(d, younger)->founder, 0, CLUSTER_RETIRED, 0});
    if (younger_leads)
        canonical_set(d, older, canonical);
    event_raise(d, CANOND_EVENT_MERGED, 0, younger, older);
    listing_trim(d, older);
    return older;
}

static int slot_number_order(const canond_dictionary *d, uint32_t a, uint32_t b)
{
    (void)d;
    return (a > b) - (a < b);
}

static int compare_numbers(const void *a, const void *b)
{
    return slot_number_order(NULL, *(const uint32_t *)a, *(const uint32_t *)b);
}

static bool holds(const struct region *sorted, uint32_t slot)
{
    return bsearch(&slot, sorted->base, REGION_COUNT(sorted, uint32_t), sizeof slot, compare_numbers);
}

/* Of the two sides, the one without the founder is what really moves. */
static struct region *moving_side(canond_dictionary *d, uint32_t cluster)
{
    struct region *leaving = &d->workspace->leaving, *rest = &d->workspace->staying;
    slots_sort(d, leaving, slot_number_order);
    if (!holds(leaving, cluster_at(d, cluster)->founder))
        return leaving;
    rest->used = 0;
    EACH_FORM (form, d, cluster)
        EACH_SPELLING (spelling, d, form)
            if (!holds(leaving, spelling))
                slots_push(rest, spelling);
    return rest;
}

/* A cluster for these spellings: the oldest that one of them founded, or a new one. */
static uint32_t new_home(canond_dictionary *d, const struct region *spellings)
{
    uint32_t best = 0, revived = 0;
    EACH_ITEM (const uint32_t, spelling, spellings) {
        if (!best || canonical_order(d, *spelling, best) < 0)
            best = *spelling;
        struct inverse_list retired = cluster_retired_of(d, *spelling);
        for (uint32_t i = 0; i < retired.count; i++)
            if (!revived || cluster_at(d, retired.ids[i])->id < cluster_at(d, revived)->id)
                revived = retired.ids[i];
    }
    if (!revived)
        return cluster_make(d, 0, (struct cluster_state){best, best, CLUSTER_LIVE, 0});
    cluster_set_state(d, revived,
                      (struct cluster_state){cluster_at(d, revived)->founder, best, CLUSTER_LIVE, 0});
    return revived;
}

/* Mending reads the whole cluster, so it is done only if a moved form leaves a gap: a listed one where it
 * was, or an unlisted one where it is. */
static void mend_listing(canond_dictionary *d, const struct region *moved, uint32_t cluster, bool listed)
{
    EACH_ITEM (const uint32_t, spelling, moved) {
        uint32_t form = spelling_at(d, *spelling)->form;
        if (form_at(d, form)->listed == listed && !listing_covers(d, cluster, form)) {
            listing_mend(d, cluster);
            return;
        }
    }
}

static void transfer(canond_dictionary *d, struct region *spellings, uint32_t from, uint32_t to)
{
    slots_sort(d, spellings, spelling_order);
    EACH_ITEM (const uint32_t, spelling, spellings) {
        struct spelling_state state = spelling_state(d, *spelling);
        state.link.cluster = to;
        spelling_set_state(d, *spelling, state);
        announce(d, CANOND_EVENT_SPLIT, *spelling, from, to);
    }
    if (spelling_at(d, cluster_at(d, from)->canonical)->cluster != from)
        canonical_set(d, from, canonical_best(d, from));
    mend_listing(d, spellings, from, true);
    mend_listing(d, spellings, to, false);
    listing_trim(d, to);
}

void cluster_split(canond_dictionary *d)
{
    uint32_t cluster = spelling_at(d, *REGION_ITEMS(&d->workspace->leaving, uint32_t))->cluster;
    struct region *moving = moving_side(d, cluster);
    transfer(d, moving, cluster, new_home(d, moving));
}

/* Returns whether the founder of its cluster is among them. */
static bool set_leaving(canond_dictionary *d, uint32_t form)
{
    d->workspace->leaving.used = 0;
    EACH_SPELLING (spelling, d, form)
        slots_push(&d->workspace->leaving, spelling);
    return spelling_at(d, cluster_at(d, form_at(d, form)->cluster)->founder)->form == form;
}

void form_split_off(canond_dictionary *d, uint32_t spelling, uint8_t margin)
{
    set_leaving(d, spelling_at(d, spelling)->form);
    cluster_split(d);
    form_set_margin(d, spelling_at(d, spelling)->form, margin);
}

void form_move(canond_dictionary *d, uint32_t spelling, uint32_t cluster, uint8_t margin)
{
    if (set_leaving(d, spelling_at(d, spelling)->form)) {
        cluster_split(d);
        clusters_merge(d, spelling_at(d, spelling)->cluster, cluster, margin);
        return;
    }
    struct region *leaving = &d->workspace->leaving;
    transfer(d, leaving, spelling_at(d, spelling)->cluster, cluster);
    form_set_margin(d, spelling_at(d, spelling)->form, margin);
    uint32_t best = cluster_at(d, cluster)->canonical;
    EACH_ITEM (const uint32_t, moved, leaving)
        if (canonical_order(d, *moved, best) < 0)
            best = *moved;
    canonical_set(d, cluster, best);
}
