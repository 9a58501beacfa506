/* Master lists. */
#include "index/corrections/masters.h"

#include "index/corrections/divide.h"
#include "index/corrections/wording.h"
#include "index/decide/canonical.h"
#include "index/decide/events.h"
#include "index/decide/learn.h"
#include "index/decide/moves.h"
#include "index/decide/revise.h"
#include "index/state/rules.h"

void master_mark(canond_dictionary *d, uint32_t spelling, canond_bytes reference)
{
    uint64_t scope = scope_hash(spelling_input(d, spelling).scope);
    rule_make(d, (struct rule){.a = spelling, .scope = scope, .kind = RULE_MASTER}, reference);
    uint32_t cluster = spelling_at(d, spelling)->cluster;
    if (cluster_at(d, cluster)->canonical != spelling)
        canonical_set(d, cluster, spelling);
    else if (reference.size) /* whatever mirrors the cluster has to learn of its reference */
        event_raise(d, CANOND_EVENT_CANONICAL, 0, 0, cluster);
}

uint32_t cluster_pin(const canond_dictionary *d, uint32_t cluster)
{
    if (!cluster_is_pinned(d, cluster))
        return 0;
    uint32_t pinned = cluster_at(d, cluster)->canonical, pin = rule_find(d, pinned, RULE_PIN, VIEW_LIVE);
    return pin ? pin : rule_find(d, pinned, RULE_MASTER, VIEW_LIVE);
}

const char *arrival_unfit(const canond_dictionary *d, const struct arrival *arrival)
{
    if (spelling_at(d, arrival->spelling)->cluster || arrival->usable)
        return NULL;
    const char *fault = canond_input_fault(arrival->input);
    return fault ? fault : "the string is blank or a placeholder";
}

/* The rule that keeps a known string from being a master entry, or 0. `replaced` is on its way out. */
static uint32_t obstacle(canond_dictionary *d, uint32_t spelling, uint32_t replaced)
{
    uint32_t pin = cluster_pin(d, spelling_at(d, spelling)->cluster), pinned = rule_at(d, pin)->a;
    if (!pin || pin == replaced || pinned == spelling)
        return 0;
    return rule_at(d, pin)->kind == RULE_PIN ? pin : divide_obstacle(d, spelling, pinned);
}

static uint32_t enter(canond_dictionary *d, struct arrival *arrival, canond_bytes reference)
{
    uint32_t spelling = arrival->spelling, cluster = spelling_at(d, spelling)->cluster;
    if (!cluster) {
        struct placement placement = placement_find(d, arrival, INTENT_MASTER);
        spelling = placement_apply(d, arrival, &placement, 0);
        master_mark(d, spelling, reference);
        if (placement.survey)
            revise_around(d, spelling, placement.survey);
        return spelling;
    }
    uint32_t own = rule_find(d, spelling, RULE_MASTER, VIEW_LIVE);
    if (own)
        rule_set_dropped(d, own, true);
    else if (cluster_is_pinned(d, cluster) && cluster_at(d, cluster)->canonical != spelling)
        divide(d, spelling, cluster_at(d, cluster)->canonical);
    master_mark(d, spelling, reference);
    revise_form(d, spelling);
    return spelling;
}

/* An entry that is respelled or renamed keeps its variants. One that now contradicts its old string, as after
 * a move to another house, does not: they would be given an address that they never meant.
 * Nor does one that takes the string of another id. */
static void follow_replacement(canond_dictionary *d, uint32_t old, uint32_t spelling, bool renamed)
{
    uint32_t from = spelling_at(d, old)->cluster, to = spelling_at(d, spelling)->cluster;
    if (from != to && renamed && clusters_fit(d, from, to) != FIT_CONTRADICTORY && !rule_between(d, from, to))
        clusters_merge(d, from, to, MARGIN_RULED);
    else if (from != to && !spelling_at(d, old)->count && !spelling_at(d, old)->ruled)
        string_erase(d, old);
}

static canond_status import_arrival(canond_dictionary *d, struct arrival *arrival,
                                    const canond_master *master, canond_id *cluster, canond_error *error)
{
    const char *unfit = arrival_unfit(d, arrival);
    if (unfit)
        return refuse(CANOND_INVALID, unfit, error);
    if (master->reference.size > CANOND_MAX_REFERENCE ||
        canond_input_fault(&(canond_input){.string = master->reference}))
        return refuse(CANOND_INVALID, "the id is not UTF-8 of at most 255 bytes", error);

    uint32_t spelling = spelling_at(d, arrival->spelling)->cluster ? arrival->spelling : 0;
    uint32_t replaced =
        master->reference.size ? rule_find_master(d, scope_hash(master->scope), master->reference) : 0;
    uint32_t old = rule_at(d, replaced)->a;
    bool unchanged =
        spelling && (master->reference.size ? old == spelling : spelling_at(d, spelling)->master);
    if (!unchanged) {
        uint32_t rule = spelling ? obstacle(d, spelling, replaced) : 0;
        if (!rule && old)
            rule = rule_find(d, old, RULE_PIN, VIEW_LIVE);
        if (rule)
            return refuse_for_rule(d, rule, error);
        bool taken = spelling && rule_at(d, rule_find(d, spelling, RULE_MASTER, VIEW_LIVE))->note_size;
        journal_advance(d);
        if (replaced) {
            rule_set_dropped(d, replaced, true);
            event_raise(d, CANOND_EVENT_CANONICAL, 0, 0, spelling_at(d, old)->cluster);
        }
        spelling = enter(d, arrival, master->reference);
        if (old)
            follow_replacement(d, old, spelling, !taken);
    }
    if (cluster)
        *cluster = cluster_at(d, spelling_at(d, spelling)->cluster)->id;
    return CANOND_OK;
}

static canond_status import(canond_dictionary *d, const canond_master *master, canond_id *cluster,
                            canond_error *error)
{
    DICTIONARY_ENTER(d);
    uint8_t room[READING_ROOM];
    canond_input input = {master->string, master->scope, 0};
    struct arrival arrival = arrival_of(d, &input, room);
    return import_arrival(d, &arrival, master, cluster, error);
}

canond_status canond_master_import(canond_dictionary *d, const canond_master *master, canond_id *cluster,
                                   canond_error *error)
{
    return with_failure(d, import(d, master, cluster, error), error);
}

/* A group at a time, which is too few for a second thread to read ahead. */
struct listed {
    const canond_master *masters;
    canond_input inputs[GROUP_SIZE];
    size_t first;
    canond_refusal_sink refused;
    void *context;
};

static bool import_listed(canond_dictionary *d, struct arrival *arrival, void *context)
{
    const struct listed *listed = context;
    size_t index = listed->first + (size_t)(arrival->input - listed->inputs);
    canond_error error;
    if (import_arrival(d, arrival, &listed->masters[index], NULL, &error) != CANOND_OK)
        listed->refused(listed->context, index, error.message);
    return true;
}

static void import_groups(canond_dictionary *d, struct listed *listed, size_t count)
{
    for (; listed->first < count; listed->first += GROUP_SIZE) {
        size_t size = count - listed->first < GROUP_SIZE ? count - listed->first : GROUP_SIZE;
        for (size_t i = 0; i < size; i++) {
            const canond_master *master = &listed->masters[listed->first + i];
            listed->inputs[i] = (canond_input){master->string, master->scope, 0};
            rule_prefetch_master(d, pool_slots(&d->spellings) + (uint32_t)i, scope_hash(master->scope),
                                 master->reference);
        }
        arrivals_handle(d, listed->inputs, size, VIEW_LIVE, import_listed, listed);
    }
}

canond_status canond_master_import_all(canond_dictionary *d, const canond_master *masters, size_t count,
                                       canond_refusal_sink refused, void *context)
{
    DICTIONARY_ENTER(d);
    import_groups(d, &(struct listed){.masters = masters, .refused = refused, .context = context}, count);
    return CANOND_OK;
}
