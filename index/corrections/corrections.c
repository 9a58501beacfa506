/* Merge, separate and pin; undoing them; and erasure. */
#include "index/corrections/divide.h"
#include "index/corrections/masters.h"
#include "index/corrections/wording.h"
#include "index/decide/canonical.h"
#include "index/decide/learn.h"
#include "index/decide/moves.h"
#include "index/decide/revise.h"
#include "index/decide/workspace.h"
#include "index/state/rules.h"

static_assert((int)CANOND_RULE_MERGE == RULE_MERGE && (int)CANOND_RULE_SEPARATE == RULE_SEPARATE &&
                  (int)CANOND_RULE_PIN == RULE_PIN,
              "the kinds convert by casting");

/* A string that a rule names. */
struct party {
    canond_input input;
    struct arrival arrival;
    uint32_t spelling; /* 0 while the dictionary lacks it */
    uint32_t cluster;  /* where it is or would go; 0 for a new one */
    uint8_t room[READING_ROOM];
};

static const char *meet(canond_dictionary *d, struct party *party, canond_bytes scope, canond_bytes string)
{
    party->input = (canond_input){string, scope, 0};
    party->arrival = arrival_of(d, &party->input, party->room);
    const char *cause = arrival_unfit(d, &party->arrival);
    if (cause)
        return cause;
    party->cluster = spelling_at(d, party->arrival.spelling)->cluster;
    party->spelling = party->cluster ? party->arrival.spelling : 0;
    if (!party->cluster)
        party->cluster = placement_find(d, &party->arrival, INTENT_RULE).cluster;
    return NULL;
}

static void admit(canond_dictionary *d, struct party *party)
{
    if (!party->spelling) {
        struct placement placement = placement_find(d, &party->arrival, INTENT_RULE);
        party->spelling = placement_apply(d, &party->arrival, &placement, 0);
    }
    party->cluster = spelling_at(d, party->spelling)->cluster;
}

static uint32_t same_rule(const canond_dictionary *d, enum rule_kind kind, uint32_t a, uint32_t b)
{
    uint32_t rarer = b && rules_naming(d, b).count < rules_naming(d, a).count ? b : a;
    struct inverse_list list = rules_naming(d, rarer);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct rule *rule = rule_at(d, list.ids[i]);
        if (!rule->dropped && rule->kind == kind && rule_other(rule, rarer) == (rarer == a ? b : a))
            return list.ids[i];
    }
    return 0;
}

/* The string in the party's cluster that `rule` keeps from the other cluster; 0 if the party is that string
 * or merged with it by rule. Otherwise only the engine holds the two together. */
static uint32_t anchor_of(canond_dictionary *d, const struct party *party, uint32_t rule)
{
    const struct rule *barrier = rule_at(d, rule);
    uint32_t anchor = cluster_at(d, party->cluster)->canonical;
    if (barrier->kind == RULE_SEPARATE)
        anchor = spelling_at(d, barrier->a)->cluster == party->cluster ? barrier->a : barrier->b;
    return anchor == party->spelling || divide_obstacle(d, party->spelling, anchor) ? 0 : anchor;
}

/* Where a rule keeps the clusters apart, a variant may still change sides. Of two variants, none says which.
 */
static uint32_t merge_conflict(canond_dictionary *d, const struct party *a, const struct party *b)
{
    uint32_t rule = a->cluster == b->cluster ? 0 : rule_between(d, a->cluster, b->cluster);
    if (!rule || (anchor_of(d, a, rule) && anchor_of(d, b, rule)))
        return rule;
    return divide_rule_between(d, a->spelling, b->spelling);
}

static void merge(canond_dictionary *d, struct party *a, struct party *b)
{
    for (uint32_t rule; (rule = rule_between(d, a->cluster, b->cluster));) {
        struct party *variant = anchor_of(d, a, rule) ? a : b;
        divide(d, variant->spelling, anchor_of(d, variant, rule));
        variant->cluster = spelling_at(d, variant->spelling)->cluster;
    }
    clusters_merge(d, a->cluster, b->cluster, MARGIN_RULED);
}

static uint32_t conflict(canond_dictionary *d, enum rule_kind kind, const struct party *a,
                         const struct party *b)
{
    if (kind == RULE_MERGE)
        return merge_conflict(d, a, b);
    if (kind == RULE_SEPARATE)
        return a->spelling && b->spelling ? divide_obstacle(d, a->spelling, b->spelling) : 0;
    uint32_t pin = cluster_pin(d, a->cluster);
    return rule_at(d, pin)->a == a->spelling ? 0 : pin;
}

static void enforce(canond_dictionary *d, enum rule_kind kind, const struct party *a, const struct party *b)
{
    if (kind == RULE_PIN)
        canonical_set(d, a->cluster, a->spelling);
    else if (kind == RULE_SEPARATE && a->cluster == b->cluster)
        divide(d, a->spelling, b->spelling);
}

static canond_status add(canond_dictionary *d, canond_rule *rule, canond_error *error)
{
    DICTIONARY_ENTER(d);
    enum rule_kind kind = (enum rule_kind)rule->kind;
    struct party a, b = {.spelling = 0};
    const char *cause = meet(d, &a, rule->scope, rule->a);
    if (!cause && kind != RULE_PIN)
        cause = bytes_equal(rule->a, rule->b) ? "the two strings are the same"
                                              : meet(d, &b, rule->scope, rule->b);
    if (!cause &&
        (rule->note.size > CANOND_MAX_NOTE || canond_input_fault(&(canond_input){.string = rule->note})))
        cause = "the note is not UTF-8 of at most 1024 bytes";
    if (cause || kind >= RULE_MASTER)
        return refuse(CANOND_INVALID, cause ? cause : "there is no such kind of rule", error);

    uint32_t same =
        a.spelling && (b.spelling || kind == RULE_PIN) ? same_rule(d, kind, a.spelling, b.spelling) : 0;
    if (same) {
        rule->id = rule_at(d, same)->id;
        return CANOND_OK;
    }
    if (conflict(d, kind, &a, &b))
        return refuse_for_rule(d, conflict(d, kind, &a, &b), error);

    journal_advance(d);
    admit(d, &a);
    if (kind != RULE_PIN)
        admit(d, &b);
    if (conflict(d, kind, &a, &b)) /* the first of two new strings drew the second elsewhere */
        return refuse_for_rule(d, conflict(d, kind, &a, &b), error);
    if (!rule->id || rule_with_id(d, rule->id))
        rule->id = id_issue(d);
    id_reserve(d, rule->id);
    if (kind == RULE_MERGE &&
        a.cluster != b.cluster) /* first, or the new rule would tie down what is to move */
        merge(d, &a, &b);
    struct rule record = {
        .a = a.spelling, .b = b.spelling, .id = rule->id, .time_ms = rule->time_ms, .kind = (uint8_t)kind};
    rule_make(d, record, rule->note);
    enforce(d, kind, &a, &b);
    return CANOND_OK;
}

canond_status canond_rule_add(canond_dictionary *d, canond_rule *rule, canond_error *error)
{
    return with_failure(d, add(d, rule, error), error);
}

static bool is_marked(const canond_dictionary *d, uint32_t spelling)
{
    return form_at(d, spelling_at(d, spelling)->form)->margin == MARGIN_RULED;
}

/* Once no merge rule is left in a cluster, its forms are the engine's again. */
static void unmark(canond_dictionary *d, uint32_t cluster)
{
    struct region *marked = &d->workspace->leaving;
    marked->used = 0;
    EACH_FORM (form, d, cluster) {
        EACH_SPELLING (spelling, d, form)
            if (spelling_at(d, spelling)->ruled && rule_find(d, spelling, RULE_MERGE, VIEW_LIVE))
                return;
        if (form_at(d, form)->margin == MARGIN_RULED)
            slots_push(marked, form_at(d, form)->first_spelling);
    }
    EACH_ITEM (const uint32_t, spelling, marked) {
        uint32_t form = spelling_at(d, *spelling)->form;
        bool centre = cluster_centre(d, cluster) == form;
        form_set_margin(d, form, centre ? MARGIN_APART : MARGIN_JOINED + 50);
    }
}

/* A string that only a rule brought in goes with the last rule that names it. */
static void release(canond_dictionary *d, uint32_t spelling)
{
    if (!spelling)
        return;
    if (!spelling_at(d, spelling)->count && !spelling_at(d, spelling)->ruled)
        string_erase(d, spelling);
    else
        revise_form(d, spelling);
}

static canond_status undo(canond_dictionary *d, canond_id id, canond_error *error)
{
    DICTIONARY_ENTER(d);
    uint32_t slot = id ? rule_with_id(d, id) : 0;
    if (!slot)
        return refuse(CANOND_NOT_FOUND, "there is no rule with that id", error);
    journal_advance(d);
    struct rule rule = *rule_at(d, slot);
    rule_set_dropped(d, slot, true);
    uint32_t cluster = spelling_at(d, rule.a)->cluster;
    if (rule.kind == RULE_PIN)
        canonical_set(d, cluster, canonical_best(d, cluster));
    if (rule.kind == RULE_MERGE && !divide_obstacle(d, rule.a, rule.b)) {
        if (is_marked(d, rule.a) || is_marked(d, rule.b))
            divide(d, rule.a, rule.b);
        unmark(d, spelling_at(d, rule.a)->cluster);
        unmark(d, spelling_at(d, rule.b)->cluster);
    }
    release(d, rule.a);
    release(d, rule.b);
    return CANOND_OK;
}

canond_status canond_rule_undo(canond_dictionary *d, canond_id id, canond_error *error)
{
    return with_failure(d, undo(d, id, error), error);
}

static int rule_order(const canond_dictionary *d, uint32_t a, uint32_t b)
{
    return (rule_at(d, a)->id > rule_at(d, b)->id) - (rule_at(d, a)->id < rule_at(d, b)->id);
}

static canond_status list_rules(canond_dictionary *d, canond_rule_sink sink, void *context)
{
    struct region *list = &d->workspace->leaving;
    list->used = 0;
    struct inverse_list all = rules_by_users(d);
    for (uint32_t i = 0; i < all.count; i++)
        if (rule_shows(rule_at(d, all.ids[i]), VIEW_COMMITTED))
            slots_push(list, all.ids[i]);
    slots_sort(d, list, rule_order);
    EACH_ITEM (const uint32_t, slot, list) {
        const struct rule *rule = rule_at(d, *slot);
        canond_input a = spelling_input(d, rule->a);
        canond_rule shown = {rule->id,     (canond_rule_kind)rule->kind,      a.scope,
                             a.string,     spelling_input(d, rule->b).string, rule_note(d, rule),
                             rule->time_ms};
        if (!sink(context, &shown))
            return CANOND_STOPPED;
    }
    return CANOND_OK;
}

canond_status canond_rules(canond_dictionary *d, canond_rule_sink sink, void *context)
{
    DICTIONARY_ENTER(d);
    return d->settled ? list_rules(d, sink, context) : CANOND_INVALID;
}
