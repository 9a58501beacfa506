/* Search and the queue of close calls. Both scan a whole shard, in slices so short that the stream goes on.
 */
#include "daemon/http/cluster.h"
#include "daemon/http/handlers.h"
#include "daemon/http/ranking.h"
#include "daemon/service/clock.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SLICE_US = 400,
    LEAST_SLICE = 64, /* places */
    MOST_SLICE = 1 << 16,
    SEARCH_PAGE_US = 150000,
    USUAL_RESULTS = 50,
    MOST_RESULTS = 500,
    SUMMARY_MEMBERS = 6,
    SUMMARY_COUNTED = 1000,
    CLOSENESS_STEPS = 128, /* a call's weight is its records times this, plus its closeness */
};

struct scan {
    canond_status (*step)(struct scan *scan, canond_dictionary *dictionary);
    uint64_t cursor;
    size_t slice;
    struct ranking best;
    canond_bytes text;
    bool variants_only;
};

static canond_status scan_slice(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct scan *scan = context;
    int64_t start = clock_steady_us();
    canond_status status = scan->step(scan, dictionary);
    int64_t took = clock_steady_us() - start;
    if (took > SLICE_US && scan->slice > LEAST_SLICE)
        scan->slice /= 2;
    else if (took < SLICE_US / 2 && scan->slice < MOST_SLICE)
        scan->slice *= 2;
    return status == CANOND_STOPPED ? CANOND_NO_MEMORY : status;
}

static enum outcome scan_until(struct request *request, struct scan *scan, int64_t deadline_us)
{
    enum outcome outcome;
    scan->slice = LEAST_SLICE;
    do
        outcome = operation_read(request->site, scan_slice, scan, &request->error);
    while (outcome == OUTCOME_OK && scan->cursor != CANOND_SCAN_END && clock_steady_us() < deadline_us);
    return outcome;
}

static bool read_limit(struct request *request, struct scan *scan)
{
    uint64_t limit = USUAL_RESULTS;
    bool valid = request_shard(request) && request_number(request, "limit", 1, MOST_RESULTS, &limit);
    scan->best.most = limit;
    return valid;
}

/* ---- Search ---- */

static bool offer_hit(void *context, const canond_entry *entry)
{
    struct scan *scan = context;
    if (!entry->answer.cluster ||
        (scan->variants_only && bytes_equal(entry->string, entry->answer.canonical)))
        return true;
    return ranking_offer(
        &scan->best,
        &(struct ranked){.weight = entry->count, .key = entry->answer.cluster, .string = entry->string});
}

static canond_status search_step(struct scan *scan, canond_dictionary *dictionary)
{
    if (scan->text.size == 0)
        return canond_scan_strings(dictionary, &scan->cursor, scan->slice, offer_hit, scan);
    return canond_scan_containing(dictionary, &scan->cursor, scan->slice, scan->text, offer_hit, scan);
}

static enum outcome write_hits(struct request *request, const struct scan *scan)
{
    yajl_gen json = request->json;
    yajl_gen_map_open(json);
    json_open_array(json, "hits");
    for (size_t i = 0; i < scan->best.count; i++) {
        const struct ranked *hit = scan->best.entries[i];
        yajl_gen_map_open(json);
        json_put_bytes(json, "string", hit->string);
        json_put_integer(json, "count", (int64_t)hit->weight);
        struct cluster_view view = {json, "in", hit->key, SUMMARY_MEMBERS, SUMMARY_COUNTED};
        enum outcome outcome = operation_read(request->site, cluster_write_json, &view, &request->error);
        if (outcome != OUTCOME_OK && outcome != OUTCOME_NOT_FOUND) /* it may have been erased since */
            return outcome;
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    char rest[40];
    snprintf(rest, sizeof rest, "cursor=%" PRIu64, scan->cursor);
    request_put_next(request, scan->cursor == CANOND_SCAN_END ? NULL : rest);
    yajl_gen_map_close(json);
    return OUTCOME_OK;
}

enum outcome handle_search(struct request *request)
{
    struct scan scan = {.step = search_step, .text = request_parameter(request, "q")};
    if (!read_limit(request, &scan) || !request_flag(request, "variants", &scan.variants_only) ||
        !request_number(request, "cursor", 0, CANOND_SCAN_END - 1, &scan.cursor))
        return OUTCOME_INVALID;
    const char *fault = canond_input_fault(&(canond_input){.string = scan.text});
    if (fault)
        return request_fail(request, OUTCOME_INVALID, "%s", fault);
    enum outcome outcome = scan_until(request, &scan, clock_steady_us() + SEARCH_PAGE_US);
    if (outcome == OUTCOME_OK)
        outcome = write_hits(request, &scan);
    ranking_free(&scan.best);
    return outcome;
}

/* ---- Close calls ---- */

static bool offer_call(void *context, const canond_close_call *call)
{
    struct scan *scan = context;
    uint64_t records = call->records < UINT32_MAX ? call->records : UINT32_MAX;
    return ranking_offer(&scan->best,
                         &(struct ranked){.weight = records * CLOSENESS_STEPS + call->closeness,
                                          .scope = call->scope,
                                          .string = call->string,
                                          .call = {call->records, call->closeness, call->joined}});
}

static canond_status close_call_step(struct scan *scan, canond_dictionary *dictionary)
{
    return canond_scan_close_calls(dictionary, &scan->cursor, scan->slice,
                                   ranking_floor(&scan->best) / CLOSENESS_STEPS, offer_call, scan);
}

struct pair {
    canond_id one, other;
};

struct queue {
    yajl_gen json;
    const struct ranked *entry;
    struct pair apart[MOST_RESULTS]; /* clusters that are asked about already */
    size_t apart_count;
};

static const canond_neighbour *other_side(const canond_explanation *explanation, bool joined)
{
    for (size_t i = 0; i < explanation->neighbour_count; i++) {
        const canond_neighbour *neighbour = &explanation->neighbours[i];
        bool own = neighbour->cluster == explanation->answer.cluster;
        if (joined ? own : !own && !neighbour->refused)
            return neighbour;
    }
    return NULL;
}

/* One answer settles two clusters, whichever of their strings raised the question. */
static bool is_new_pair(struct queue *queue, canond_id one, canond_id other)
{
    struct pair pair = one < other ? (struct pair){one, other} : (struct pair){other, one};
    for (size_t i = 0; i < queue->apart_count; i++)
        if (queue->apart[i].one == pair.one && queue->apart[i].other == pair.other)
            return false;
    queue->apart[queue->apart_count++] = pair;
    return true;
}

static canond_status write_call(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct queue *queue = context;
    const struct ranked *entry = queue->entry;
    canond_explanation explanation;
    canond_status status = canond_explain(
        dictionary, &(canond_input){.string = entry->string, .scope = entry->scope}, &explanation);
    if (status != CANOND_OK || !explanation.known)
        return status;
    const canond_answer *answer = &explanation.answer;
    const canond_neighbour *neighbour = other_side(&explanation, entry->call.joined);
    canond_bytes other = neighbour ? neighbour->canonical : (canond_bytes){0};
    if (entry->call.joined)
        other = neighbour && bytes_equal(answer->canonical, entry->string) ? neighbour->nearest
                                                                           : answer->canonical;
    if (other.size == 0 || bytes_equal(other, entry->string) ||
        (!entry->call.joined && neighbour && !is_new_pair(queue, answer->cluster, neighbour->cluster)))
        return CANOND_OK;

    yajl_gen json = queue->json;
    yajl_gen_map_open(json);
    json_put_optional(json, "scope", entry->scope);
    json_put_bytes(json, "string", entry->string);
    json_put_id(json, "cluster", answer->cluster);
    json_put_bytes(json, "other", other);
    json_put_id(json, "other_cluster", neighbour ? neighbour->cluster : answer->cluster);
    json_put_flag(json, "joined", entry->call.joined);
    json_put_integer(json, "records", (int64_t)entry->call.records);
    json_put_integer(json, "closeness", entry->call.closeness);
    json_put_bytes(json, "reason",
                   neighbour && !entry->call.joined ? neighbour->reason : explanation.summary);
    yajl_gen_map_close(json);
    return CANOND_OK;
}

enum outcome handle_close_calls(struct request *request)
{
    struct scan scan = {.step = close_call_step};
    if (!read_limit(request, &scan))
        return OUTCOME_INVALID;
    enum outcome outcome = scan_until(request, &scan, INT64_MAX);
    struct queue queue = {.json = request->json};
    yajl_gen_map_open(request->json);
    json_open_array(request->json, "calls");
    for (size_t i = 0; outcome == OUTCOME_OK && i < scan.best.count; i++) {
        queue.entry = scan.best.entries[i];
        outcome = operation_read(request->site, write_call, &queue, &request->error);
    }
    yajl_gen_array_close(request->json);
    json_put_flag(request->json, "more", scan.best.count == scan.best.most);
    request_put_next(request, NULL);
    yajl_gen_map_close(request->json);
    ranking_free(&scan.best);
    return outcome;
}
