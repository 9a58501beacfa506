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

static const struct seed *seed_of(const canond_dictionary *d, uint32_t spelling)
{
    EACH_ITEM (const struct seed, seed, &d->workspace->seeds)
        if (seed->spelling == spelling)
            return seed;
    return NULL;
}

/* Seeds the spelling and all that merge rules tie to it. */
static void plant(canond_dictionary *d, uint32_t spelling, bool leaves)
{
    struct region *seeds = &d->workspace->seeds;
    size_t at = REGION_COUNT(seeds, struct seed);
    *REGION_PUSH(seeds, struct seed) = (struct seed){spelling, 0, leaves};
    for (; at < REGION_COUNT(seeds, struct seed); at++) {
        uint32_t from = REGION_ITEMS(seeds, struct seed)[at].spelling;
        struct inverse_list list = rules_naming(d, from);
        for (uint32_t i = 0; i < list.count; i++) {
            const struct rule *rule = rule_at(d, list.ids[i]);
            if (rule->kind == RULE_MERGE && !rule->dropped && !seed_of(d, rule_other(rule, from)))
                *REGION_PUSH(seeds, struct seed) = (struct seed){rule_other(rule, from), list.ids[i], leaves};
        }
    }
}

uint32_t divide_obstacle(canond_dictionary *d, uint32_t a, uint32_t b)
{
    d->workspace->seeds.used = 0;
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
    uint32_t nearest[2] = {UINT32_MAX, UINT32_MAX};
    EACH_ITEM (const struct seed, seed, &d->workspace->seeds) {
        uint32_t cost = remoteness(d, form, spelling_at(d, seed->spelling)->form);
        if (cost < nearest[seed->leaves])
            nearest[seed->leaves] = cost;
    }
    return nearest[true] < nearest[false];
}

void divide(canond_dictionary *d, uint32_t a, uint32_t b)
{
    struct workspace *workspace = d->workspace;
    uint32_t cluster = spelling_at(d, a)->cluster;
    bool a_leaves = canonical_order(d, a, b) > 0; /* so that what fits both stays with the better known */
    workspace->seeds.used = workspace->leaving.used = 0;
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
        bool leaves = is_nearer_leavers(d, form);
        EACH_SPELLING (spelling, d, form) {
            const struct seed *seed = seed_of(d, spelling);
            if (seed ? seed->leaves : leaves)
                slots_push(&workspace->leaving, spelling);
        }
    }
    cluster_split(d);
}
