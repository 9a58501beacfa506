#include "index/corrections/divide.h"

#include "index/decide/canonical.h"
#include "index/decide/moves.h"
#include "index/decide/workspace.h"
#include "index/state/rules.h"

/* A spelling whose side is settled. */
struct seed {
    uint32_t spelling;
    uint32_t rule; /* the merge rule that led to it */
    bool leaves;
};

static void seeds_clear(canond_dictionary *d)
{
    d->workspace->seeds.used = 0;
    region_reserve(&d->workspace->seed_places, pool_slots(&d->spellings) * sizeof(uint32_t));
}

static const struct seed *seed_of(const canond_dictionary *d, uint32_t spelling)
{
    const struct seed *seeds = REGION_ITEMS(&d->workspace->seeds, struct seed);
    uint32_t at = REGION_ITEMS(&d->workspace->seed_places, uint32_t)[spelling];
    return at < REGION_COUNT(&d->workspace->seeds, struct seed) && seeds[at].spelling == spelling ? &seeds[at]
                                                                                                  : NULL;
}

static void seed_add(canond_dictionary *d, struct seed seed)
{
    struct region *seeds = &d->workspace->seeds;
    REGION_ITEMS(&d->workspace->seed_places, uint32_t)
    [seed.spelling] = (uint32_t)REGION_COUNT(seeds, struct seed);
    *REGION_PUSH(seeds, struct seed) = seed;
}

/* Seeds the spelling and all that merge rules tie to it. */
static void plant(canond_dictionary *d, uint32_t spelling, bool leaves)
{
    struct region *seeds = &d->workspace->seeds;
    size_t at = REGION_COUNT(seeds, struct seed);
    seed_add(d, (struct seed){spelling, 0, leaves});
    for (; at < REGION_COUNT(seeds, struct seed); at++) {
        uint32_t from = REGION_ITEMS(seeds, struct seed)[at].spelling;
        struct inverse_list list = rules_naming(d, from);
        for (uint32_t i = 0; i < list.count; i++) {
            const struct rule *rule = rule_at(d, list.ids[i]);
            if (rule->kind == RULE_MERGE && !rule->dropped && !seed_of(d, rule_other(rule, from)))
                seed_add(d, (struct seed){rule_other(rule, from), list.ids[i], leaves});
        }
    }
}

uint32_t divide_obstacle(canond_dictionary *d, uint32_t a, uint32_t b)
{
    if (spelling_at(d, a)->cluster != spelling_at(d, b)->cluster || !spelling_at(d, a)->ruled ||
        !spelling_at(d, b)->ruled)
        return 0;
    seeds_clear(d);
    plant(d, a, false);
    const struct seed *reached = seed_of(d, b);
    return reached ? reached->rule : 0;
}

static uint32_t remoteness(canond_dictionary *d, uint32_t form, uint32_t seed)
{
    if (form == seed)
        return 0;
    struct comparison comparison = forms_compare(d, form, seed);
    uint32_t cost = 1 + (comparison.distance < HORIZON ? comparison.distance : HORIZON);
    cost += (uint32_t)comparison.verdict * HORIZON;
    /* What a user's merge brought in goes out again together. */
    bool across = form_at(d, form)->margin == MARGIN_RULED && form_at(d, seed)->margin != MARGIN_RULED;
    return across ? cost + 4 * HORIZON : cost;
}

static bool is_nearer_leavers(canond_dictionary *d, uint32_t form)
{
    uint32_t nearest = UINT32_MAX;
    EACH_ITEM (const struct seed, seed, &d->workspace->seeds) {
        uint32_t cost = seed->leaves ? remoteness(d, form, spelling_at(d, seed->spelling)->form) : UINT32_MAX;
        nearest = cost < nearest ? cost : nearest;
    }
    EACH_ITEM (const struct seed, seed, &d->workspace->seeds)
        if (!seed->leaves && remoteness(d, form, spelling_at(d, seed->spelling)->form) <= nearest)
            return false;
    return true;
}

void divide(canond_dictionary *d, uint32_t a, uint32_t b)
{
    struct workspace *workspace = d->workspace;
    uint32_t cluster = spelling_at(d, a)->cluster;
    bool a_leaves = canonical_order(d, a, b) > 0; /* so that what fits both stays with the better known */
    seeds_clear(d);
    workspace->leaving.used = 0;
    plant(d, a, a_leaves);
    plant(d, b, !a_leaves);

    EACH_FORM (form, d, cluster)
        EACH_SPELLING (spelling, d, form)
            if (spelling_at(d, spelling)->ruled)
                slots_push(&workspace->leaving, spelling);
    slots_sort(d, &workspace->leaving, spelling_order);
    EACH_ITEM (const uint32_t, ruled, &workspace->leaving)
        if (!seed_of(d, *ruled))
            plant(d, *ruled, is_nearer_leavers(d, spelling_at(d, *ruled)->form));

    workspace->leaving.used = 0;
    EACH_FORM (form, d, cluster) {
        bool unsettled = false;
        EACH_SPELLING (spelling, d, form)
            unsettled |= !seed_of(d, spelling);
        bool leaves = unsettled && is_nearer_leavers(d, form);
        EACH_SPELLING (spelling, d, form) {
            const struct seed *seed = seed_of(d, spelling);
            if (seed ? seed->leaves : leaves)
                slots_push(&workspace->leaving, spelling);
        }
    }
    cluster_split(d);
}

uint32_t divide_rule_between(canond_dictionary *d, uint32_t a, uint32_t b)
{
    seeds_clear(d);
    if (a)
        plant(d, a, false);
    if (b)
        plant(d, b, true);
    uint32_t pins[2] = {0}, separation = 0;
    EACH_ITEM (const struct seed, seed, &d->workspace->seeds) {
        struct inverse_list list = rules_naming(d, seed->spelling);
        for (const uint32_t *slot = list.ids; list.count--; slot++) {
            const struct rule *rule = rule_at(d, *slot);
            if (rule->dropped || rule->kind == RULE_MERGE)
                continue;
            if (rule->kind != RULE_SEPARATE)
                pins[seed->leaves] = rule_older(d, pins[seed->leaves], *slot);
            else if (seed_of(d, rule_other(rule, seed->spelling)))
                separation = rule_older(d, separation, *slot);
        }
    }
    return separation || !pins[false] ? separation : pins[true];
}
