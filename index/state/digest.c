#include "index/state/digest.h"

#include "index/state/journal.h"
#include "index/state/rules.h"

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

uint64_t digest_text(const canond_dictionary *d, uint32_t slot)
{
    if (!pool_holds(&d->spellings, slot))
        return 0;
    canond_input input = spelling_input(d, slot);
    return hash_mix(input_hash(&input), slot);
}

uint64_t digest_spelling(uint32_t slot, struct spelling_state state)
{
    if (!state.link.cluster)
        return 0;
    uint64_t hash = hash_mix(pair(slot, state.link.cluster), pair(state.count, state.seen));
    return hash_mix(hash, pair(state.link.listed, state.link.margin));
}

uint64_t digest_cluster(const canond_dictionary *d, uint32_t slot, struct cluster_state state)
{
    if (state.life == CLUSTER_NONE)
        return 0;
    uint64_t hash = hash_mix(cluster_at(d, slot)->id, pair(state.founder, state.canonical));
    return hash_mix(hash, pair(slot, (uint32_t)state.life << 8 | state.takeovers));
}

uint64_t digest_rule(const canond_dictionary *d, uint32_t slot)
{
    if (!pool_holds(&d->rules, slot))
        return 0;
    const struct rule *rule = rule_at(d, slot);
    uint64_t hash = hash_mix(hash_mix(rule->id, rule->scope), pair(rule->a, rule->b));
    canond_bytes note = rule_note(d, rule);
    return hash_bytes(note.data, note.size, hash_mix(hash, pair(slot, rule->kind)));
}

uint64_t digest_of_batch(const canond_dictionary *d)
{
    uint64_t sum = 0;
    EACH_ITEM (struct spelling_change, change, &d->journal.spellings) {
        journal_prefetch(d, change);
        struct spelling_state now = spelling_state(d, change->slot);
        sum += digest_spelling(change->slot, now) - digest_spelling(change->slot, change->before);
        if (now.link.cluster && !change->before.link.cluster)
            sum += digest_text(d, change->slot);
        if (!now.link.cluster && change->before.link.cluster)
            sum -= digest_text(d, change->slot);
    }
    EACH_ITEM (struct cluster_change, change, &d->journal.clusters)
        sum += digest_cluster(d, change->slot, cluster_state(d, change->slot)) -
               digest_cluster(d, change->slot, change->before);
    EACH_ITEM (uint32_t, slot, &d->journal.rules) {
        if (rule_at(d, *slot)->fresh)
            sum += digest_rule(d, *slot);
        if (rule_at(d, *slot)->dropped)
            sum -= digest_rule(d, *slot);
    }
    return sum;
}

void digest_refresh(canond_dictionary *d)
{
    if (!d->digest_stale)
        return;
    uint64_t sum = 0;
    for (uint32_t slot = 1; slot < pool_slots(&d->spellings); slot++)
        sum += digest_text(d, slot) + digest_spelling(slot, spelling_state(d, slot));
    for (uint32_t slot = 1; slot < pool_slots(&d->clusters); slot++)
        sum += digest_cluster(d, slot, cluster_state(d, slot));
    for (uint32_t slot = 1; slot < pool_slots(&d->rules); slot++)
        sum += digest_rule(d, slot);
    d->head.digest = sum;
    d->digest_stale = false;
}
