/* Requests that carry many strings. Each gets a result: its own, or the location of the instance to ask. */
#include "connectors/error.h"
#include "daemon/client/wire.h"
#include "daemon/http/handlers.h"

#include <stdlib.h>

static bool check_batch(struct request *request, const struct json_field *shape, const struct json **list)
{
    if (!json_check_shape(request->body, shape, &request->error))
        return false;
    *list = json_member(request->body, shape[0].key);
    if (!*list)
        return error_set(&request->error, "\"%s\" is missing", shape[0].key);
    if ((*list)->count <= WIRE_MAX_BATCH)
        return true;
    request->status = 413;
    return error_set(&request->error, "a batch holds at most %d %s", WIRE_MAX_BATCH, shape[0].key);
}

static void write_note(struct request *request, const char *error, const char *location)
{
    yajl_gen_map_open(request->json);
    if (error)
        request_put_error(request, error);
    if (location)
        json_put_text(request->json, "location", location);
    yajl_gen_map_close(request->json);
}

/* ---- Look-ups ---- */

static bool read_inputs(struct request *request, const struct json *list, canond_input *inputs)
{
    static const struct json_field shape[] = {{"string", JSON_STRING}, {"scope", JSON_STRING}, {0}};
    canond_bytes scope = json_string(request->body, "scope");
    size_t index = 0;
    for (const struct json *value = json_first(list); value; value = json_next(value), index++) {
        if (value->type == JSON_STRING || value->type == JSON_NULL)
            inputs[index] = (canond_input){.string = value->text, .scope = scope};
        else if (json_check_shape(value, shape, &request->error))
            inputs[index] =
                (canond_input){.string = json_string(value, "string"),
                               .scope = json_member(value, "scope") ? json_string(value, "scope") : scope};
        else
            return error_set(&request->error, "strings[%zu]: %s", index, request->error.message);
    }
    return true;
}

struct answering {
    struct request *request;
    const canond_input *inputs;
    size_t answered;
};

static bool write_answer(void *context, size_t index, const canond_answer *answer)
{
    (void)index;
    struct answering *answering = context;
    const char *fault = answer->cluster ? NULL : canond_input_fault(&answering->inputs[answering->answered]);
    answering->answered++;
    return answer_write_json(answering->request->json, answer, fault);
}

static enum outcome answer_inputs(struct request *request, const canond_input *inputs, size_t count)
{
    struct answering answering = {.request = request, .inputs = inputs};
    struct buffer location = {0};
    enum outcome outcome = OUTCOME_OK;
    while (outcome == OUTCOME_OK && answering.answered < count) {
        size_t first = answering.answered, end = first + 1;
        request->site = site_of(request->site, &inputs[first]);
        while (end < count && site_of(request->site, &inputs[end]).shard == request->site.shard)
            end++;
        outcome = operation_lookup(request->site, inputs + first, end - first, write_answer, &answering,
                                   &request->error);
        if (outcome == OUTCOME_ELSEWHERE && end - first < count &&
            request_location(request, request->site.shard, &location)) {
            for (; answering.answered < end; answering.answered++)
                write_note(request, NULL, location.data);
            outcome = OUTCOME_OK;
        }
    }
    buffer_free(&location);
    return outcome;
}

enum outcome handle_lookup_batch(struct request *request)
{
    static const struct json_field shape[] = {{"strings", JSON_ARRAY}, {"scope", JSON_STRING}, {0}};
    const struct json *list = NULL;
    if (!check_batch(request, shape, &list))
        return OUTCOME_INVALID;
    canond_input *inputs = calloc(list->count + 1, sizeof *inputs);
    if (!inputs)
        return request_fail(request, OUTCOME_FAILED, "out of memory");
    yajl_gen_map_open(request->json);
    json_open_array(request->json, "results");
    enum outcome outcome =
        read_inputs(request, list, inputs) ? answer_inputs(request, inputs, list->count) : OUTCOME_INVALID;
    yajl_gen_array_close(request->json);
    yajl_gen_map_close(request->json);
    free(inputs);
    return outcome;
}

/* ---- Imports: one commit for each shard ---- */

struct row {
    struct item item;
    unsigned shard;
    bool elsewhere;
    char *refusal;
};

struct importing {
    struct row *rows;
    size_t count;
    struct item *share; /* the items of one shard */
    size_t *share_rows;
    bool out_of_memory;
};

static bool read_rows(struct request *request, const struct json *list, struct importing *importing)
{
    size_t index = 0;
    for (const struct json *value = json_first(list); value; value = json_next(value), index++) {
        struct row *row = &importing->rows[index];
        if (!item_read_json(value, &row->item, &request->error))
            return error_set(&request->error, "items[%zu]: %s", index, request->error.message);
        canond_input input = item_input(&row->item);
        row->shard = row->item.kind == ITEM_ISSUED
                         ? (unsigned)(row->item.last_id % CANOND_MAX_SHARDS) % request->site.host->shard_count
                         : site_of(request->site, &input).shard;
    }
    return true;
}

static void keep_refusal(void *context, size_t index, const char *cause)
{
    struct importing *importing = context;
    if (!(importing->rows[importing->share_rows[index]].refusal = strdup(cause)))
        importing->out_of_memory = true;
}

static canond_status check_empty(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)context;
    return canond_statistics_get(dictionary).strings == 0
               ? CANOND_OK
               : error_status(error, CANOND_CONFLICT,
                              ITEMS_NEED_EMPTY_DICTIONARY "; send its later batches with restore=true");
}

static enum outcome import_share(struct request *request, struct importing *importing, bool restoring)
{
    size_t count = 0;
    for (size_t i = 0; i < importing->count; i++) {
        if (importing->rows[i].shard == request->site.shard) {
            importing->share_rows[count] = i;
            importing->share[count++] = importing->rows[i].item;
        }
    }
    enum outcome outcome = OUTCOME_OK;
    if (!restoring && items_name_clusters(importing->share, count))
        outcome = operation_read(request->site, check_empty, NULL, &request->error);
    if (outcome == OUTCOME_OK && count > 0)
        outcome = operation_import(request->site, importing->share, count, keep_refusal, importing,
                                   &request->error);
    if (outcome == OUTCOME_OK || count == importing->count)
        return outcome;
    /* Other shards may have taken theirs, so the request as a whole cannot fail any more. */
    for (size_t i = 0; i < count; i++) {
        importing->rows[importing->share_rows[i]].elsewhere = outcome == OUTCOME_ELSEWHERE;
        keep_refusal(importing, i, request->error.message);
    }
    return OUTCOME_OK;
}

static void write_verdicts(struct request *request, const struct importing *importing)
{
    struct buffer location = {0};
    yajl_gen_map_open(request->json);
    json_open_array(request->json, "results");
    for (const struct row *row = importing->rows; row < importing->rows + importing->count; row++) {
        bool known = row->elsewhere && request_location(request, row->shard, &location);
        write_note(request, known ? NULL : row->refusal,
                   row->elsewhere && !location.failed ? location.data : NULL);
    }
    yajl_gen_array_close(request->json);
    yajl_gen_map_close(request->json);
    buffer_free(&location);
}

static enum outcome import_rows(struct request *request, struct importing *importing, bool restoring)
{
    for (request->site.shard = 0; request->site.shard < request->site.host->shard_count;
         request->site.shard++) {
        enum outcome outcome = import_share(request, importing, restoring);
        if (outcome != OUTCOME_OK)
            return outcome;
    }
    if (importing->out_of_memory)
        return request_fail(request, OUTCOME_FAILED, "out of memory");
    write_verdicts(request, importing);
    return OUTCOME_OK;
}

enum outcome handle_import(struct request *request)
{
    static const struct json_field shape[] = {{"items", JSON_ARRAY}, {0}};
    const struct json *list = NULL;
    bool restoring = false;
    if (!request_flag(request, "restore", &restoring) || !check_batch(request, shape, &list))
        return OUTCOME_INVALID;
    struct importing importing = {.count = list->count,
                                  .rows = calloc(list->count + 1, sizeof *importing.rows),
                                  .share = calloc(list->count + 1, sizeof *importing.share),
                                  .share_rows = calloc(list->count + 1, sizeof *importing.share_rows)};
    enum outcome outcome;
    if (!importing.rows || !importing.share || !importing.share_rows)
        outcome = request_fail(request, OUTCOME_FAILED, "out of memory");
    else
        outcome = read_rows(request, list, &importing) ? import_rows(request, &importing, restoring)
                                                       : OUTCOME_INVALID;
    for (size_t i = 0; importing.rows && i < importing.count; i++)
        free(importing.rows[i].refusal);
    free(importing.rows);
    free(importing.share);
    free(importing.share_rows);
    return outcome;
}
