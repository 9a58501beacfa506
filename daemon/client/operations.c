#include "daemon/client/operations.h"

#include "connectors/buffer.h"
#include "connectors/error.h"
#include "daemon/explain/json.h"
#include "daemon/service/clock.h"

/* What one hold of the lock takes on. */
enum {
    LOOKUP_SLICE = 256,
    EXPORT_SLICE = 1024,
    IMPORT_SLICE = 256,
};

struct site site_of(struct site site, const canond_input *input)
{
    const struct host *host = site.host;
    site.shard = host->shard_count > 1 && !canond_input_fault(input)
                     ? host->route(host->context, site.dictionary, input)
                     : 0;
    return site;
}

static enum outcome outcome_of(canond_status status, canond_error *error)
{
    static const enum outcome outcomes[] = {[CANOND_OK] = OUTCOME_OK,
                                            [CANOND_INVALID] = OUTCOME_INVALID,
                                            [CANOND_NOT_FOUND] = OUTCOME_NOT_FOUND,
                                            [CANOND_CONFLICT] = OUTCOME_CONFLICT,
                                            [CANOND_STOPPED] = OUTCOME_STOPPED,
                                            [CANOND_DAMAGED] = OUTCOME_FAILED,
                                            [CANOND_NO_MEMORY] = OUTCOME_FAILED};
    if (status != CANOND_OK && status != CANOND_STOPPED && !error->message[0])
        error_set(error, "%s", canond_status_text(status));
    return outcomes[status];
}

enum outcome operation_read(struct site site, operation_work read, void *context, canond_error *error)
{
    const struct host *host = site.host;
    canond_dictionary *dictionary = host->lock(host->context, site.shard, site.dictionary);
    if (!dictionary) {
        error_set(error, "shard %u is not ready on this instance; try again", site.shard);
        return OUTCOME_ELSEWHERE;
    }
    error->message[0] = '\0';
    canond_status status = read(context, dictionary, error);
    host->unlock(host->context, site.shard, site.dictionary);
    return outcome_of(status, error);
}

static enum outcome operation_change(struct site site, operation_work work, void *context,
                                     canond_error *error)
{
    const struct host *host = site.host;
    if (host->shard(host->context, site.shard).role != HOST_WRITER) {
        error_set(
            error,
            "nothing changed: shard %u has no writer at the moment, or none whose http.advertise leads to it",
            site.shard);
        return OUTCOME_ELSEWHERE;
    }
    error->message[0] = '\0';
    canond_status status = host->change(host->context, site.shard, site.dictionary, work, context, error);
    return status == CANOND_STOPPED ? OUTCOME_IN_DOUBT : outcome_of(status, error);
}

static enum outcome refuse(const char *cause, canond_error *error)
{
    error_set(error, "%s", cause);
    return OUTCOME_INVALID;
}

/* ---- Reading ---- */

struct lookup {
    const canond_input *inputs;
    size_t done, count;
    canond_answer_sink sink;
    void *context;
};

static bool pass_answer(void *context, size_t index, const canond_answer *answer)
{
    struct lookup *lookup = context;
    return lookup->sink(lookup->context, lookup->done + index, answer);
}

static canond_status lookup_slice(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct lookup *lookup = context;
    size_t count = lookup->count - lookup->done < LOOKUP_SLICE ? lookup->count - lookup->done : LOOKUP_SLICE;
    canond_status status =
        canond_lookup(dictionary, lookup->inputs + lookup->done, count, pass_answer, lookup);
    lookup->done += count;
    return status;
}

enum outcome operation_lookup(struct site site, const canond_input *inputs, size_t count,
                              canond_answer_sink sink, void *context, canond_error *error)
{
    struct lookup lookup = {.inputs = inputs, .count = count, .sink = sink, .context = context};
    enum outcome outcome = OUTCOME_OK;
    while (outcome == OUTCOME_OK && lookup.done < count)
        outcome = operation_read(site, lookup_slice, &lookup, error);
    return outcome;
}

struct explaining {
    const canond_input *input;
    yajl_gen json;
};

static canond_status explain(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct explaining *explaining = context;
    canond_explanation explanation;
    canond_status status = canond_explain(dictionary, explaining->input, &explanation);
    if (status == CANOND_OK)
        explanation_write_json(explaining->json, explaining->input, &explanation);
    return status;
}

enum outcome operation_explain(struct site site, const canond_input *input, yajl_gen json,
                               canond_error *error)
{
    const char *fault = canond_input_fault(input);
    return fault ? refuse(fault, error)
                 : operation_read(site, explain, &(struct explaining){input, json}, error);
}

struct listing {
    canond_rule_sink sink;
    void *context;
};

static canond_status list_rules(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct listing *listing = context;
    return canond_rules(dictionary, listing->sink, listing->context);
}

enum outcome operation_rules(struct site site, canond_rule_sink sink, void *context, canond_error *error)
{
    return operation_read(site, list_rules, &(struct listing){sink, context}, error);
}

struct exporting {
    struct export_position *position;
    item_sink sink;
    void *context;
};

static bool export_entry(void *context, const canond_entry *entry)
{
    struct exporting *exporting = context;
    return exporting->sink(exporting->context, &(struct item){.kind = ITEM_STRING, .entry = *entry});
}

static bool export_retired(void *context, const canond_cluster *cluster)
{
    struct exporting *exporting = context;
    return cluster->id == cluster->current || !cluster->current ||
           exporting->sink(exporting->context, &(struct item){.kind = ITEM_RETIRED, .retired = *cluster});
}

static bool export_rule(void *context, const canond_rule *rule)
{
    struct exporting *exporting = context;
    return exporting->sink(exporting->context, &(struct item){.kind = ITEM_RULE, .rule = *rule});
}

static canond_status export_ending(struct exporting *exporting, canond_dictionary *dictionary)
{
    struct item issued = {.kind = ITEM_ISSUED, .last_id = canond_statistics_get(dictionary).last_id};
    canond_status status = canond_rules(dictionary, export_rule, exporting);
    return status == CANOND_OK && issued.last_id && !exporting->sink(exporting->context, &issued)
               ? CANOND_STOPPED
               : status;
}

static canond_status export_slice(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct export_position *position = ((struct exporting *)context)->position;
    canond_status status;
    if (position->part == EXPORT_STRINGS)
        status = canond_scan_strings(dictionary, &position->cursor, EXPORT_SLICE, export_entry, context);
    else if (position->part == EXPORT_RETIRED)
        status = canond_scan_clusters(dictionary, &position->cursor, EXPORT_SLICE, export_retired, context);
    else
        status = export_ending(context, dictionary);
    if (position->part == EXPORT_RULES || position->cursor == CANOND_SCAN_END)
        *position = (struct export_position){.part = position->part + 1};
    return status;
}

enum outcome operation_export(struct site site, struct export_position *position, item_sink sink,
                              void *context, canond_error *error)
{
    return operation_read(site, export_slice, &(struct exporting){position, sink, context}, error);
}

/* ---- Changing ---- */

/* As item_fault, and for a rule whose strings no one writer holds. */
static const char *fault_at(struct site site, const struct item *item)
{
    const char *fault = item_fault(item);
    if (fault || item->kind != ITEM_RULE || item->rule.kind == CANOND_RULE_PIN)
        return fault;
    canond_input other = {.string = item->rule.b, .scope = item->rule.scope};
    return site_of(site, &other).shard == site.shard
               ? NULL
               : "the two strings belong to different shards, which never share a cluster";
}

static canond_status import_item(canond_dictionary *dictionary, struct item item, canond_error *error)
{
    canond_id cluster;
    canond_status status;
    switch (item.kind) {
    case ITEM_STRING:
        status = canond_place(dictionary, &item.entry, &cluster);
        return status == CANOND_CONFLICT
                   ? error_status(error, status, "the string is there already, so only its count was added")
                   : status;
    case ITEM_ISSUED:
        return canond_carry_on(dictionary, &(canond_statistics){.last_id = item.last_id});
    case ITEM_RETIRED:
        return canond_place_retired(dictionary, &item.retired);
    default:
        return canond_rule_add(dictionary, &item.rule, error);
    }
}

struct importing {
    struct site site;
    const struct item *items;
    size_t count;
    size_t done;
    struct buffer refusals; /* for each: its index, and its cause with a NUL */
};

static void note_refusal(void *context, size_t past_done, const char *cause)
{
    struct importing *importing = context;
    size_t index = importing->done + past_done;
    buffer_append(&importing->refusals, &index, sizeof index);
    buffer_append(&importing->refusals, cause, strlen(cause) + 1);
}

/* Takes a run of master entries, or one item of another kind. */
static canond_status import_next(struct importing *importing, canond_dictionary *dictionary,
                                 canond_error *error)
{
    const struct item *items = importing->items + importing->done;
    canond_master masters[IMPORT_SLICE];
    size_t run = 0;
    for (; run < IMPORT_SLICE && importing->done + run < importing->count && items[run].kind == ITEM_MASTER;
         run++)
        masters[run] = items[run].master;
    if (run) {
        canond_status status = canond_master_import_all(dictionary, masters, run, note_refusal, importing);
        importing->done += run;
        return status;
    }
    const char *fault = fault_at(importing->site, items);
    error->message[0] = '\0';
    canond_status status = fault ? CANOND_INVALID : import_item(dictionary, *items, error);
    if (outcome_of(status, error) == OUTCOME_FAILED)
        return status;
    if (status != CANOND_OK)
        note_refusal(importing, 0, fault ? fault : error->message);
    importing->done++;
    return CANOND_OK;
}

static canond_status import_items(void *context, canond_dictionary *dictionary, canond_error *error)
{
    struct importing *importing = context;
    struct site site = importing->site;
    importing->refusals.size = importing->done = 0;
    for (size_t yielded_at = 0; importing->done < importing->count;) {
        if (importing->done - yielded_at >= IMPORT_SLICE) {
            site.host->yield(site.host->context, site.shard);
            yielded_at = importing->done;
        }
        canond_status status = import_next(importing, dictionary, error);
        if (status != CANOND_OK)
            return status;
    }
    error->message[0] = '\0';
    return importing->refusals.failed ? CANOND_NO_MEMORY : CANOND_OK;
}

enum outcome operation_import(struct site site, const struct item *items, size_t count,
                              item_refusal_sink refused, void *context, canond_error *error)
{
    struct importing importing = {.site = site, .items = items, .count = count};
    enum outcome outcome = operation_change(site, import_items, &importing, error);
    for (size_t at = 0; outcome == OUTCOME_OK && at < importing.refusals.size;) {
        size_t index;
        memcpy(&index, importing.refusals.data + at, sizeof index);
        const char *cause = importing.refusals.data + at + sizeof index;
        refused(context, index, cause);
        at += sizeof index + strlen(cause) + 1;
    }
    buffer_free(&importing.refusals);
    return outcome;
}

static canond_status add_rule(void *context, canond_dictionary *dictionary, canond_error *error)
{
    canond_rule *rule = context;
    rule->id = 0;
    return canond_rule_add(dictionary, rule, error);
}

enum outcome operation_rule_add(struct site site, canond_rule *rule, canond_error *error)
{
    const char *fault = fault_at(site, &(struct item){.kind = ITEM_RULE, .rule = *rule});
    rule->time_ms = clock_wall_ms();
    return fault ? refuse(fault, error) : operation_change(site, add_rule, rule, error);
}

static canond_status undo_rule(void *id, canond_dictionary *dictionary, canond_error *error)
{
    return canond_rule_undo(dictionary, *(canond_id *)id, error);
}

enum outcome operation_rule_undo(struct site site, canond_id id, canond_error *error)
{
    return operation_change(site, undo_rule, &id, error);
}

struct forgetting {
    const canond_input *input;
    bool whole_cluster;
    uint64_t *erased;
    bool matches;
};

static bool note_match(void *matches, size_t index, const canond_answer *answer)
{
    (void)index;
    *(bool *)matches = answer->cluster != 0;
    return true;
}

static canond_status forget(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct forgetting *forgetting = context;
    canond_status status = canond_lookup(dictionary, forgetting->input, 1, note_match, &forgetting->matches);
    return status == CANOND_OK
               ? canond_forget(dictionary, forgetting->input, forgetting->whole_cluster, forgetting->erased)
               : status;
}

enum outcome operation_forget(struct site site, const canond_input *input, bool whole_cluster,
                              uint64_t *erased, canond_error *error)
{
    const char *fault = canond_input_fault(input);
    struct forgetting forgetting = {input, whole_cluster, erased, false};
    *erased = 0;
    enum outcome outcome = fault ? refuse(fault, error) : operation_change(site, forget, &forgetting, error);
    if (outcome != OUTCOME_OK || *erased)
        return outcome;
    error_set(error, "the dictionary does not hold that %s",
              forgetting.matches ? "exact spelling, but it holds others like it: look it up, and forget the "
                                   "canonical form with its cluster"
                                 : "string");
    return OUTCOME_NOT_FOUND;
}
