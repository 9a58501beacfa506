/* Reading the committed dictionary by cluster, or all of it a slice at a time. */
#include "index/canond_corrections.h"
#include "index/decide/answer.h"
#include "index/state/rules.h"

#define TORN_CLOSENESS 50 /* worth a look, though no more evidence could settle it */
#define LEAST_CLOSENESS 40

/* The live cluster that the slot is or leads to, or 0. */
static uint32_t current_of(const canond_dictionary *d, uint32_t slot)
{
    return spelling_cluster(d, cluster_view(d, slot, VIEW_COMMITTED).founder, VIEW_COMMITTED);
}

static canond_cluster describe(const canond_dictionary *d, uint32_t slot)
{
    uint32_t current = current_of(d, slot), canonical = cluster_view(d, current, VIEW_COMMITTED).canonical;
    canond_input input = spelling_input(d, canonical);
    return (canond_cluster){cluster_at(d, slot)->id,
                            cluster_at(d, current)->id,
                            input.scope,
                            input.string,
                            answer_reference(d, canonical, VIEW_COMMITTED),
                            spelling_input(d, cluster_view(d, slot, VIEW_COMMITTED).founder).string};
}

static canond_status readiness(const canond_dictionary *d)
{
    return d->failure || d->settled ? d->failure : CANOND_INVALID;
}

canond_status canond_cluster_get(canond_dictionary *d, canond_id id, canond_cluster *cluster)
{
    if (readiness(d))
        return readiness(d);
    uint32_t slot = cluster_find(d, id);
    if (!current_of(d, slot))
        return CANOND_NOT_FOUND;
    *cluster = describe(d, slot);
    return CANOND_OK;
}

static bool give_entry(const canond_dictionary *d, uint32_t slot, canond_entry_sink sink, void *context)
{
    struct spelling_state state = spelling_view(d, slot, VIEW_COMMITTED);
    canond_input input = spelling_input(d, slot);
    canond_entry entry = {.scope = input.scope,
                          .string = input.string,
                          .count = state.count,
                          .margin = state.link.margin,
                          .timestamp_ms = state.seen * 1000LL,
                          .founder = cluster_view(d, state.link.cluster, VIEW_COMMITTED).founder == slot};
    entry.master = rule_find(d, slot, RULE_MASTER, VIEW_COMMITTED);
    answer_member(d, slot, VIEW_COMMITTED, &entry.answer);
    return sink(context, &entry);
}

canond_status canond_cluster_members(canond_dictionary *d, canond_id id, canond_entry_sink sink,
                                     void *context)
{
    if (readiness(d))
        return readiness(d);
    uint32_t cluster = current_of(d, cluster_find(d, id));
    if (!cluster)
        return CANOND_NOT_FOUND;
    EACH_FORM (form, d, cluster)
        EACH_SPELLING (slot, d, form)
            if (spelling_cluster(d, slot, VIEW_COMMITTED) == cluster && !give_entry(d, slot, sink, context))
                return CANOND_STOPPED;
    EACH_ITEM (const struct spelling_change, change, &d->journal.spellings)
        if (change->before.link.cluster == cluster && spelling_at(d, change->slot)->cluster != cluster &&
            !give_entry(d, change->slot, sink, context))
            return CANOND_STOPPED;
    return CANOND_OK;
}

struct slice {
    uint32_t first, end;
};

static struct slice advance(const struct pool *pool, uint64_t *cursor, size_t limit)
{
    uint32_t slots = pool_slots(pool), first = *cursor < slots ? (uint32_t)*cursor : slots;
    uint32_t end = limit < slots - first ? first + (uint32_t)limit : slots;
    *cursor = end == slots ? CANOND_SCAN_END : end;
    return (struct slice){first, end};
}

canond_status canond_scan_clusters(canond_dictionary *d, uint64_t *cursor, size_t limit,
                                   canond_cluster_sink sink, void *context)
{
    if (readiness(d))
        return readiness(d);
    for (struct slice slice = advance(&d->clusters, cursor, limit); slice.first < slice.end; slice.first++) {
        if (!current_of(d, slice.first))
            continue;
        canond_cluster cluster = describe(d, slice.first);
        if (!sink(context, &cluster))
            return CANOND_STOPPED;
    }
    return CANOND_OK;
}

canond_status canond_scan_members(canond_dictionary *d, canond_id id, uint64_t *cursor, size_t limit,
                                  canond_entry_sink sink, void *context)
{
    if (readiness(d))
        return readiness(d);
    uint32_t cluster = current_of(d, cluster_find(d, id));
    if (!cluster)
        return CANOND_NOT_FOUND;
    for (struct slice slice = advance(&d->spellings, cursor, limit); slice.first < slice.end; slice.first++)
        if (spelling_cluster(d, slice.first, VIEW_COMMITTED) == cluster &&
            !give_entry(d, slice.first, sink, context))
            return CANOND_STOPPED;
    return CANOND_OK;
}

static char lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static bool contains(canond_bytes string, canond_bytes text)
{
    if (!text.size)
        return true;
    char first = lower(text.data[0]) | ' ';
    for (size_t at = 0; at + text.size <= string.size; at++) {
        if ((string.data[at] | ' ') != first)
            continue;
        size_t same = 0;
        while (same < text.size && lower(string.data[at + same]) == lower(text.data[same]))
            same++;
        if (same == text.size)
            return true;
    }
    return false;
}

canond_status canond_scan_containing(canond_dictionary *d, uint64_t *cursor, size_t limit, canond_bytes text,
                                     canond_entry_sink sink, void *context)
{
    if (readiness(d))
        return readiness(d);
    for (struct slice slice = advance(&d->spellings, cursor, limit); slice.first < slice.end; slice.first++)
        if (spelling_cluster(d, slice.first, VIEW_COMMITTED) &&
            contains(spelling_input(d, slice.first).string, text) &&
            !give_entry(d, slice.first, sink, context))
            return CANOND_STOPPED;
    return CANOND_OK;
}

canond_status canond_scan_strings(canond_dictionary *d, uint64_t *cursor, size_t limit,
                                  canond_entry_sink sink, void *context)
{
    return canond_scan_containing(d, cursor, limit, (canond_bytes){0}, sink, context);
}

static unsigned closeness_of(uint8_t margin)
{
    if (margin == MARGIN_TORN)
        return TORN_CLOSENESS;
    if (margin < MARGIN_JOINED)
        return margin;
    return margin <= MARGIN_JOINED + 100 ? MARGIN_JOINED + 100U - margin : 0;
}

/* Its most frequent committed spelling, or 0 if a rule names one. */
static uint32_t open_spelling(const canond_dictionary *d, uint32_t form, uint64_t *records)
{
    uint32_t best = 0, best_count = 0;
    EACH_SPELLING (slot, d, form) {
        struct spelling_state state = spelling_view(d, slot, VIEW_COMMITTED);
        if (rule_find(d, slot, RULE_MERGE, VIEW_LIVE) || rule_find(d, slot, RULE_SEPARATE, VIEW_LIVE))
            return 0;
        *records += state.count;
        if (state.link.cluster && (!best || state.count > best_count)) {
            best = slot;
            best_count = state.count;
        }
    }
    return best;
}

canond_status canond_scan_close_calls(canond_dictionary *d, uint64_t *cursor, size_t limit,
                                      uint64_t least_records, canond_close_call_sink sink, void *context)
{
    if (readiness(d))
        return readiness(d);
    for (struct slice slice = advance(&d->forms, cursor, limit); slice.first < slice.end; slice.first++) {
        const struct form *form = form_at(d, slice.first);
        canond_close_call call = {.joined = form->margin >= MARGIN_JOINED,
                                  .closeness = closeness_of(form->margin)};
        /* A weight is more than half of its records. */
        if (call.closeness < LEAST_CLOSENESS || 2ULL * form->weight <= least_records ||
            (call.joined && form->next == slice.first))
            continue;
        uint32_t spelling = open_spelling(d, slice.first, &call.records);
        if (!spelling || call.records < least_records)
            continue;
        canond_input input = spelling_input(d, spelling);
        call.scope = input.scope;
        call.string = input.string;
        if (!sink(context, &call))
            return CANOND_STOPPED;
    }
    return CANOND_OK;
}
