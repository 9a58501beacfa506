#include "index/state/rules.h"

#include "index/state/clusters.h"
#include "index/state/journal.h"
#include "index/state/spellings.h"

#define MOST_KEYS 4

static uint64_t spelling_key(uint32_t spelling)
{
    return hash_mix(REFERENCE_RULES, spelling);
}

static uint64_t reference_key(uint64_t scope, canond_bytes reference)
{
    return hash_bytes(reference.data, reference.size, scope);
}

struct inverse_list rules_naming(const canond_dictionary *d, uint32_t spelling)
{
    return inverse_get(&d->references, spelling_key(spelling));
}

static uint64_t id_key(canond_id id)
{
    return hash_mix(REFERENCE_RULE_ID, id);
}

struct inverse_list rules_by_users(const canond_dictionary *d)
{
    return inverse_get(&d->references, id_key(0));
}

uint32_t rule_with_id(const canond_dictionary *d, canond_id id)
{
    struct inverse_list list = inverse_get(&d->references, id_key(id));
    for (uint32_t i = 0; i < list.count; i++)
        if (rule_at(d, list.ids[i])->id == id && !rule_at(d, list.ids[i])->dropped)
            return list.ids[i];
    return 0;
}

uint32_t rule_older(const canond_dictionary *d, uint32_t rule, uint32_t other)
{
    return !rule || (other && rule_at(d, other)->id < rule_at(d, rule)->id) ? other : rule;
}

uint32_t rule_find(const canond_dictionary *d, uint32_t spelling, enum rule_kind kind, enum view view)
{
    if (!spelling_at(d, spelling)->ruled && !d->journal.rules.used)
        return 0;
    uint32_t found = 0;
    struct inverse_list list = rules_naming(d, spelling);
    bool only_one = kind == RULE_MASTER || kind == RULE_PIN;
    for (uint32_t i = 0; i < list.count && !(found && only_one); i++)
        if (rule_at(d, list.ids[i])->kind == kind && rule_shows(rule_at(d, list.ids[i]), view))
            found = rule_older(d, found, list.ids[i]);
    return found;
}

uint32_t rule_find_master(const canond_dictionary *d, uint64_t scope, canond_bytes reference)
{
    struct inverse_list list = inverse_get(&d->references, reference_key(scope, reference));
    for (uint32_t i = 0; i < list.count; i++) {
        const struct rule *rule = rule_at(d, list.ids[i]);
        if (!rule->dropped && bytes_equal(rule_note(d, rule), reference))
            return list.ids[i];
    }
    return 0;
}

void rule_prefetch_master(const canond_dictionary *d, uint32_t spelling, uint64_t scope,
                          canond_bytes reference)
{
    inverse_prefetch(&d->references, spelling_key(spelling));
    if (reference.size)
        inverse_prefetch(&d->references, reference_key(scope, reference));
}

static uint32_t separation(const canond_dictionary *d, uint32_t spelling, uint32_t cluster)
{
    uint32_t found = 0;
    struct inverse_list list = rules_naming(d, spelling);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct rule *rule = rule_at(d, list.ids[i]);
        if (rule->kind == RULE_SEPARATE && !rule->dropped &&
            spelling_at(d, rule_other(rule, spelling))->cluster == cluster)
            found = rule_older(d, found, list.ids[i]);
    }
    return found;
}

uint32_t rule_between(const canond_dictionary *d, uint32_t cluster, uint32_t other)
{
    if (!cluster_at(d, cluster)->ruled || !cluster_at(d, other)->ruled)
        return 0;
    if (cluster_is_pinned(d, cluster) && cluster_is_pinned(d, other)) {
        uint32_t pinned = cluster_at(d, other)->canonical;
        return rule_find(d, pinned, spelling_at(d, pinned)->master ? RULE_MASTER : RULE_PIN, VIEW_LIVE);
    }
    uint32_t found = 0;
    bool fewer = cluster_at(d, cluster)->ruled <= cluster_at(d, other)->ruled;
    EACH_FORM (form, d, fewer ? cluster : other)
        EACH_SPELLING (spelling, d, form)
            if (spelling_at(d, spelling)->ruled)
                found = rule_older(d, found, separation(d, spelling, fewer ? other : cluster));
    return found;
}

/* `kinds` has a bit for each kind of rule that names the spelling. */
static void set_flags(canond_dictionary *d, uint32_t slot, unsigned kinds)
{
    struct spelling *spelling = spelling_at(d, slot);
    int64_t weight = spelling_weight(spelling);
    if (spelling->form)
        cluster_at(d, spelling->cluster)->ruled += (uint32_t)((kinds != 0) - spelling->ruled);
    spelling->ruled = kinds != 0;
    spelling->master = kinds >> RULE_MASTER & 1;
    spelling->pinned = (kinds >> RULE_MASTER | kinds >> RULE_PIN) & 1;
    if (spelling->form)
        form_add_weight(d, spelling->form, spelling_weight(spelling) - weight);
}

static void add_flags(canond_dictionary *d, uint32_t slot, unsigned kind)
{
    const struct spelling *spelling = spelling_at(d, slot);
    if (slot)
        set_flags(d, slot,
                  1U << kind | (unsigned)spelling->master << RULE_MASTER |
                      (unsigned)spelling->pinned << RULE_PIN);
}

static void refresh_flags(canond_dictionary *d, uint32_t slot)
{
    if (!slot)
        return;
    unsigned kinds = 0;
    struct inverse_list list = rules_naming(d, slot);
    for (uint32_t i = 0; i < list.count; i++)
        if (!rule_at(d, list.ids[i])->dropped)
            kinds |= 1U << rule_at(d, list.ids[i])->kind;
    set_flags(d, slot, kinds);
}

static size_t keys_of(const canond_dictionary *d, const struct rule *rule, uint64_t keys[MOST_KEYS])
{
    size_t count = 0;
    keys[count++] = spelling_key(rule->a);
    if (rule->b)
        keys[count++] = spelling_key(rule->b);
    if (rule->kind == RULE_MASTER && rule->note_size)
        keys[count++] = reference_key(rule->scope, rule_note(d, rule));
    if (rule->kind != RULE_MASTER) {
        keys[count++] = id_key(0);
        keys[count++] = id_key(rule->id);
    }
    return count;
}

void rule_store(canond_dictionary *d, uint32_t slot, struct rule rule, canond_bytes note)
{
    rule.note_size = (uint16_t)note.size;
    rule.note = note.size ? heap_allocate(&d->texts, note.size) : 0;
    if (note.size)
        memcpy(heap_at(&d->texts, rule.note), note.data, note.size);
    *rule_at(d, slot) = rule;
    uint64_t keys[MOST_KEYS];
    for (size_t i = keys_of(d, &rule, keys); i-- > 0;)
        inverse_add(&d->references, keys[i], slot, 0);
    add_flags(d, rule.a, rule.kind);
    add_flags(d, rule.b, rule.kind);
}

void rule_release(canond_dictionary *d, uint32_t slot)
{
    struct rule rule = *rule_at(d, slot);
    uint64_t keys[MOST_KEYS];
    for (size_t i = keys_of(d, &rule, keys); i-- > 0;)
        inverse_remove(&d->references, keys[i], slot);
    if (rule.note_size)
        heap_release(&d->texts, rule.note, rule.note_size);
    *rule_at(d, slot) = (struct rule){0};
    pool_release(&d->rules, slot);
    refresh_flags(d, rule.a);
    refresh_flags(d, rule.b);
}

uint32_t rule_make(canond_dictionary *d, struct rule rule, canond_bytes note)
{
    uint32_t slot = pool_take(&d->rules);
    rule.fresh = d->journal.recording;
    rule_store(d, slot, rule, note);
    journal_rule(d, slot);
    return slot;
}

void rule_set_dropped(canond_dictionary *d, uint32_t slot, bool dropped)
{
    struct rule *rule = rule_at(d, slot);
    if (dropped && !d->journal.recording) {
        rule_release(d, slot);
        return;
    }
    if (!rule->fresh)
        journal_rule(d, slot);
    rule->dropped = dropped;
    refresh_flags(d, rule->a);
    refresh_flags(d, rule->b);
}
