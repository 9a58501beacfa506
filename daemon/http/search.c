/* The most frequent strings that hold some text, with their clusters. */
#include "daemon/http/cluster.h"
#include "daemon/http/handlers.h"
#include "daemon/http/ranking.h"
#include "daemon/http/scan.h"
#include "daemon/service/clock.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PAGE_US = 150000,
    SUMMARY_MEMBERS = 6,
    SUMMARY_COUNTED = 1000,
};

struct search {
    canond_bytes text;
    bool variants_only;
    struct ranking best;
};

static bool offer_hit(void *context, const canond_entry *entry)
{
    struct search *search = context;
    if (search->variants_only && bytes_equal(entry->string, entry->answer.canonical))
        return true;
    return ranking_offer(
        &search->best,
        &(struct ranked){.weight = entry->count, .key = entry->answer.cluster, .string = entry->string});
}

static canond_status search_step(void *search, canond_dictionary *dictionary, uint64_t *cursor, size_t limit)
{
    return canond_scan_containing(dictionary, cursor, limit, ((struct search *)search)->text, offer_hit,
                                  search);
}

static enum outcome write_hits(struct request *request, const struct search *search, uint64_t cursor)
{
    yajl_gen json = request->json;
    yajl_gen_map_open(json);
    json_open_array(json, "hits");
    for (size_t i = 0; i < search->best.count; i++) {
        const struct ranked *hit = search->best.entries[i];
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
    snprintf(rest, sizeof rest, "cursor=%" PRIu64, cursor);
    request_put_next(request, cursor == CANOND_SCAN_END ? NULL : rest);
    yajl_gen_map_close(json);
    return OUTCOME_OK;
}

enum outcome handle_search(struct request *request)
{
    struct search search = {.text = request_parameter(request, "q")};
    uint64_t cursor = 0;
    if (!scan_read_limit(request, &search.best.most) ||
        !request_flag(request, "variants", &search.variants_only) ||
        !request_number(request, "cursor", 0, CANOND_SCAN_END - 1, &cursor))
        return OUTCOME_INVALID;
    const char *fault = canond_input_fault(&(canond_input){.string = search.text});
    if (fault)
        return request_fail(request, OUTCOME_INVALID, "%s", fault);
    enum outcome outcome = scan_until(request, search_step, &search, &cursor, clock_steady_us() + PAGE_US);
    if (outcome == OUTCOME_OK)
        outcome = write_hits(request, &search, cursor);
    ranking_free(&search.best);
    return outcome;
}
