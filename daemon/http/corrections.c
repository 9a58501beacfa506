/* Rules and erasure. */
#include "connectors/error.h"
#include "daemon/client/wire.h"
#include "daemon/http/handlers.h"
#include "daemon/service/log.h"

#include <inttypes.h>

static void log_rule(const struct request *request, const char *deed, canond_id id, const char *detail)
{
    char text[CANOND_ID_SIZE];
    canond_id_format(id, text);
    log_info("%s: rule %s was %s%s", request->site.host->dictionaries[request->site.dictionary], text, deed,
             detail);
}

enum outcome handle_rule_add(struct request *request)
{
    struct item item;
    if (!json_member(request->body, "kind") ||
        (item_read_json(request->body, &item, &request->error) && item.kind != ITEM_RULE))
        return request_fail(request, OUTCOME_INVALID, "\"kind\" must be merge, separate or pin");
    if (request->error.message[0])
        return OUTCOME_INVALID;
    canond_input input = item_input(&item);
    request->site = site_of(request->site, &input);
    enum outcome outcome = operation_rule_add(request->site, &item.rule, &request->error);
    if (outcome == OUTCOME_OK) {
        canond_error detail;
        error_set(&detail, ": %s %s %s", canond_rule_kind_name(item.rule.kind), log_string(item.rule.a).text,
                  item.rule.b.size ? log_string(item.rule.b).text : "");
        log_rule(request, "added", item.rule.id, detail.message);
        item_write_json(request->json, &item);
    }
    return outcome;
}

static bool is_other_rule(void *id, const canond_rule *rule)
{
    return rule->id != *(canond_id *)id;
}

static canond_status find_rule(void *id, canond_dictionary *dictionary, canond_error *error)
{
    canond_status status = canond_rules(dictionary, is_other_rule, id);
    if (status == CANOND_OK)
        return error_status(error, CANOND_NOT_FOUND, "no such rule");
    return status == CANOND_STOPPED ? CANOND_OK : status;
}

enum outcome handle_rule_undo(struct request *request)
{
    canond_id id = canond_id_parse(request->id);
    if (!id)
        return request_fail(request, OUTCOME_NOT_FOUND, "no such rule");
    /* With one shard the writer decides: a standby may not have seen the rule yet. */
    enum outcome outcome =
        request->site.host->shard_count > 1 ? request_locate(request, find_rule, &id) : OUTCOME_OK;
    if (outcome == OUTCOME_OK)
        outcome = operation_rule_undo(request->site, id, &request->error);
    if (outcome == OUTCOME_OK) {
        log_rule(request, "undone", id, "");
        yajl_gen_map_open(request->json);
        json_put_id(request->json, "undone", id);
        yajl_gen_map_close(request->json);
    }
    return outcome;
}

enum outcome handle_forget(struct request *request)
{
    static const struct json_field shape[] = {
        {"string", JSON_STRING}, {"scope", JSON_STRING}, {"cluster", JSON_BOOLEAN}, {0}};
    if (!json_check_shape(request->body, shape, &request->error))
        return OUTCOME_INVALID;
    canond_input input = {.string = json_string(request->body, "string"),
                          .scope = json_string(request->body, "scope")};
    if (input.string.size == 0)
        return request_fail(request, OUTCOME_INVALID, "\"string\" is missing");
    request->site = site_of(request->site, &input);
    uint64_t erased;
    enum outcome outcome = operation_forget(request->site, &input, json_flag(request->body, "cluster"),
                                            &erased, &request->error);
    if (outcome == OUTCOME_OK) {
        log_info("%s: %" PRIu64 " strings were erased",
                 request->site.host->dictionaries[request->site.dictionary], erased);
        yajl_gen_map_open(request->json);
        json_put_integer(request->json, "erased", (int64_t)erased);
        yajl_gen_map_close(request->json);
    }
    return outcome;
}
