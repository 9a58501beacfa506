/* Look-ups and lists. */
#include "daemon/client/wire.h"
#include "daemon/http/cluster.h"
#include "daemon/http/handlers.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    USUAL_MEMBERS = 100,
    MOST_MEMBERS = 1000,
    EXPORT_PAGE_BYTES = 1 << 20,
};

static bool put_answer(void *json, size_t index, const canond_answer *answer)
{
    (void)index;
    return answer_write_json(json, answer, NULL);
}

enum outcome handle_lookup(struct request *request)
{
    canond_input input;
    if (!request_input(request, &input))
        return OUTCOME_INVALID;
    return operation_lookup(request->site, &input, 1, put_answer, request->json, &request->error);
}

enum outcome handle_explain(struct request *request)
{
    canond_input input;
    if (!request_input(request, &input))
        return OUTCOME_INVALID;
    return operation_explain(request->site, &input, request->json, &request->error);
}

enum outcome handle_cluster(struct request *request)
{
    uint64_t limit = USUAL_MEMBERS;
    if (!request_number(request, "limit", 1, MOST_MEMBERS, &limit))
        return OUTCOME_INVALID;
    struct cluster_view view = {request->json, NULL, canond_id_parse(request->id), limit, UINT64_MAX};
    if (!view.id)
        return request_fail(request, OUTCOME_NOT_FOUND, "no such cluster");
    return request_locate(request, cluster_write_json, &view);
}

static bool write_item(void *json, const struct item *item)
{
    item_write_json(json, item);
    return true;
}

static bool write_rule(void *json, const canond_rule *rule)
{
    return write_item(json, &(struct item){.kind = ITEM_RULE, .rule = *rule});
}

enum outcome handle_rules(struct request *request)
{
    if (!request_shard(request))
        return OUTCOME_INVALID;
    yajl_gen_map_open(request->json);
    json_open_array(request->json, "rules");
    enum outcome outcome = operation_rules(request->site, write_rule, request->json, &request->error);
    yajl_gen_array_close(request->json);
    request_put_next(request, NULL);
    yajl_gen_map_close(request->json);
    return outcome;
}

enum outcome handle_export(struct request *request)
{
    uint64_t part = EXPORT_STRINGS, cursor = 0;
    if (!request_shard(request) || !request_number(request, "part", 0, EXPORT_DONE - 1, &part) ||
        !request_number(request, "cursor", 0, CANOND_SCAN_END - 1, &cursor))
        return OUTCOME_INVALID;
    struct export_position position = {(enum export_part)part, cursor};
    yajl_gen_map_open(request->json);
    json_open_array(request->json, "items");
    while (position.part != EXPORT_DONE && json_written(request->json).size < EXPORT_PAGE_BYTES) {
        enum outcome outcome =
            operation_export(request->site, &position, write_item, request->json, &request->error);
        if (outcome != OUTCOME_OK)
            return outcome;
    }
    yajl_gen_array_close(request->json);
    char rest[64];
    snprintf(rest, sizeof rest, "part=%d&cursor=%" PRIu64, (int)position.part, position.cursor);
    request_put_next(request, position.part == EXPORT_DONE ? NULL : rest);
    yajl_gen_map_close(request->json);
    return OUTCOME_OK;
}
