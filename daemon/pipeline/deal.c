#include "daemon/pipeline/deal.h"

#include "connectors/error.h"
#include "daemon/pipeline/route.h"
#include "index/canond_corrections.h"

struct dealing {
    struct deal *deal;
    canond_error *error;
    bool failed;
};

static bool is_here(const struct deal *deal, canond_bytes scope, canond_bytes string)
{
    canond_input input = {.string = string, .scope = scope};
    return route_shard(deal->config->routing.by, (unsigned)deal->config->shards, &input) ==
           deal->outlet->shard;
}

static bool note(struct dealing *dealing, canond_status status)
{
    if (status != CANOND_OK && !dealing->failed) {
        dealing->failed = true;
        error_set(dealing->error, "cannot deal out %s: %s", dealing->deal->name, canond_status_text(status));
    }
    return !dealing->failed;
}

static bool deal_string(void *context, const canond_entry *entry)
{
    struct dealing *dealing = context;
    struct deal *deal = dealing->deal;
    if (!is_here(deal, entry->scope, entry->string))
        return true;
    deal->strings++;
    canond_event split = {CANOND_EVENT_SPLIT, .scope = entry->scope, .string = entry->string,
                          .from = entry->answer.cluster, .canonical = entry->string};
    if (is_here(deal, entry->scope, entry->answer.canonical))
        return note(dealing, canond_place(deal->to, entry, &split.cluster));
    canond_entry stray = *entry;
    stray.answer = (canond_answer){.canonical = entry->string};
    if (!note(dealing, canond_place(deal->to, &stray, &split.cluster)))
        return false;
    deal->strays++;
    split.version = canond_statistics_pending(deal->to).version;
    outlet_send_event(deal->outlet, deal->name, &split);
    return true;
}

static bool deal_retired(void *context, const canond_cluster *cluster)
{
    struct dealing *dealing = context;
    return cluster->id == cluster->current || !is_here(dealing->deal, cluster->scope, cluster->canonical) ||
           note(dealing, canond_place_retired(dealing->deal->to, cluster));
}

static bool deal_rule(void *context, const canond_rule *rule)
{
    struct dealing *dealing = context;
    if (!is_here(dealing->deal, rule->scope, rule->a))
        return true;
    char id[CANOND_ID_SIZE];
    canond_id_format(rule->id, id);
    canond_rule copy = *rule;
    canond_error cause = {"its strings belong to different shards: undo it first"};
    bool together = rule->kind == CANOND_RULE_PIN || is_here(dealing->deal, rule->scope, rule->b);
    if (together ? canond_rule_add(dealing->deal->to, &copy, &cause) == CANOND_OK
                 : rule->kind == CANOND_RULE_SEPARATE)
        return true;
    dealing->failed = true;
    return error_set(dealing->error, "cannot keep the rule %s of %s: %s", id, dealing->deal->name,
                     cause.message);
}

/* A rule may join strays again, which is news; that the strings were placed is not. */
static bool deal_rules(struct dealing *dealing, canond_dictionary *from)
{
    struct deal *deal = dealing->deal;
    deal->events->entries.size = 0;
    note(dealing, canond_rules(from, deal_rule, dealing));
    canond_event event;
    unsigned dictionary;
    for (size_t cursor = 0; event_log_next(deal->events, &cursor, &dictionary, &event);)
        outlet_send_event(deal->outlet, deal->name, &event);
    return note(dealing, deal->events->entries.failed ? CANOND_NO_MEMORY : CANOND_OK);
}

bool deal_out(struct deal *deal, canond_dictionary *from, canond_error *error)
{
    struct dealing dealing = {deal, error, false};
    for (uint64_t cursor = 0; !dealing.failed && cursor != CANOND_SCAN_END;)
        note(&dealing, canond_scan_strings(from, &cursor, UINT32_MAX, deal_string, &dealing));
    for (uint64_t cursor = 0; !dealing.failed && cursor != CANOND_SCAN_END;)
        note(&dealing, canond_scan_clusters(from, &cursor, UINT32_MAX, deal_retired, &dealing));
    return !dealing.failed && deal_rules(&dealing, from);
}
