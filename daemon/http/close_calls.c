/* The review queue: the engine's own narrow decisions, and clusters that are spelled almost alike. */
#include "daemon/http/handlers.h"
#include "daemon/http/ranking.h"
#include "daemon/http/scan.h"
#include "daemon/http/twins.h"

#include <search.h>
#include <stdlib.h>

enum {
    CLOSENESS_STEPS = 128, /* a call's weight is its records times this, plus its closeness */
    TWIN_CLOSENESS = 30,
    TWIN_CLUSTERS = 200000, /* the oldest, which are the most used as a rule */
    MOST_COUNTED = 1000,    /* spellings of a twin */
};

struct queue {
    struct request *request;
    struct ranking best;
    struct twins twins;
    void *settled; /* a tree of pairs of clusters about which no further question is needed */
    enum outcome outcome;
};

struct pair {
    canond_id low, high;
};

static int compare_pairs(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct pair));
}

static struct pair pair_of(canond_id one, canond_id other)
{
    return one < other ? (struct pair){one, other} : (struct pair){other, one};
}

static bool is_settled(struct queue *queue, struct pair pair)
{
    return tfind(&pair, &queue->settled, compare_pairs);
}

static canond_status settle(struct queue *queue, struct pair pair)
{
    if (is_settled(queue, pair))
        return CANOND_OK;
    struct pair *kept = malloc(sizeof *kept);
    if (kept)
        *kept = pair;
    if (kept && tsearch(kept, &queue->settled, compare_pairs))
        return CANOND_OK;
    free(kept);
    return CANOND_NO_MEMORY;
}

static bool offer(struct queue *queue, const canond_close_call *call, canond_id twin)
{
    uint64_t records = call->records < UINT32_MAX ? call->records : UINT32_MAX;
    return ranking_offer(&queue->best,
                         &(struct ranked){.weight = records * CLOSENESS_STEPS + call->closeness,
                                          .scope = call->scope,
                                          .string = call->string,
                                          .call = {call->records, twin, call->closeness, call->joined}});
}

/* ---- Pairs that a rule keeps apart ---- */

struct separation {
    uint16_t scope, a, b; /* sizes of the texts that follow */
};

static bool copy_separation(void *copies, const canond_rule *rule)
{
    if (rule->kind == CANOND_RULE_SEPARATE) {
        struct separation sizes = {(uint16_t)rule->scope.size, (uint16_t)rule->a.size,
                                   (uint16_t)rule->b.size};
        buffer_append(copies, &sizes, sizeof sizes);
        buffer_append_bytes(copies, rule->scope);
        buffer_append_bytes(copies, rule->a);
        buffer_append_bytes(copies, rule->b);
    }
    return true;
}

static bool take_cluster(void *clusters, size_t index, const canond_answer *answer)
{
    ((canond_id *)clusters)[index] = answer->cluster;
    return true;
}

static enum outcome settle_separations(struct queue *queue)
{
    struct request *request = queue->request;
    struct buffer copies = {0};
    enum outcome outcome = operation_rules(request->site, copy_separation, &copies, &request->error);
    for (size_t at = 0; outcome == OUTCOME_OK && !copies.failed && at < copies.size;) {
        struct separation sizes;
        memcpy(&sizes, copies.data + at, sizeof sizes);
        canond_bytes scope = {copies.data + at + sizeof sizes, sizes.scope};
        const char *a = scope.data + scope.size;
        canond_input inputs[] = {{{a, sizes.a}, scope, 0}, {{a + sizes.a, sizes.b}, scope, 0}};
        canond_id clusters[2] = {0};
        outcome = operation_lookup(request->site, inputs, 2, take_cluster, clusters, &request->error);
        copies.failed = settle(queue, pair_of(clusters[0], clusters[1])) != CANOND_OK;
        at += sizeof sizes + sizes.scope + sizes.a + sizes.b;
    }
    if (copies.failed)
        outcome = request_fail(request, OUTCOME_FAILED, "out of memory");
    buffer_free(&copies);
    return outcome;
}

/* ---- Finding questions ---- */

static bool offer_call(void *queue, const canond_close_call *call)
{
    return offer(queue, call, 0);
}

static canond_status call_step(void *context, canond_dictionary *dictionary, uint64_t *cursor, size_t limit)
{
    struct queue *queue = context;
    return canond_scan_close_calls(dictionary, cursor, limit, ranking_floor(&queue->best) / CLOSENESS_STEPS,
                                   offer_call, queue);
}

static canond_status twin_step(void *twins, canond_dictionary *dictionary, uint64_t *cursor, size_t limit)
{
    canond_status status = canond_scan_clusters(dictionary, cursor, limit, twins_add, twins);
    if (twins_count(twins) >= TWIN_CLUSTERS)
        *cursor = CANOND_SCAN_END;
    return status;
}

struct side {
    canond_id id;
    uint64_t records, spellings;
    bool master;
};

struct weighing {
    struct queue *queue;
    struct side sides[2];
};

static bool count_records(void *context, const canond_entry *entry)
{
    struct side *side = context;
    side->records += entry->count;
    side->master |= entry->master;
    return ++side->spellings < MOST_COUNTED;
}

/* The question is put for the smaller cluster, whose records a merge would change. */
static canond_status weigh_twins(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct weighing *weighing = context;
    struct side *sides = weighing->sides;
    for (size_t i = 0; i < 2; i++)
        if (canond_cluster_members(dictionary, sides[i].id, count_records, &sides[i]) == CANOND_NOT_FOUND)
            return CANOND_OK;
    size_t smaller = sides[1].records < sides[0].records;
    canond_cluster cluster;
    if ((sides[0].master && sides[1].master) ||
        canond_cluster_get(dictionary, sides[smaller].id, &cluster) != CANOND_OK)
        return CANOND_OK;
    canond_close_call call = {cluster.scope, cluster.canonical, sides[smaller].records, false,
                              TWIN_CLOSENESS};
    return offer(weighing->queue, &call, sides[!smaller].id) ? CANOND_OK : CANOND_NO_MEMORY;
}

static bool offer_twins(void *context, canond_id one, canond_id other)
{
    struct queue *queue = context;
    struct weighing weighing = {queue, {{.id = one}, {.id = other}}};
    if (!is_settled(queue, pair_of(one, other)))
        queue->outcome = operation_read(queue->request->site, weigh_twins, &weighing, &queue->request->error);
    return queue->outcome == OUTCOME_OK;
}

static enum outcome find_questions(struct queue *queue)
{
    uint64_t calls = 0, clusters = 0;
    if ((queue->outcome = settle_separations(queue)) == OUTCOME_OK &&
        (queue->outcome = scan_until(queue->request, twin_step, &queue->twins, &clusters, INT64_MAX)) ==
            OUTCOME_OK)
        twins_find(&queue->twins, offer_twins, queue);
    return queue->outcome == OUTCOME_OK ? scan_until(queue->request, call_step, queue, &calls, INT64_MAX)
                                        : queue->outcome;
}

/* ---- Putting them ---- */

struct question {
    struct queue *queue;
    const struct ranked *entry;
    canond_id cluster, other_cluster;
    canond_bytes other;
};

static void set_other_side(struct question *question, canond_id cluster, canond_bytes string)
{
    question->other_cluster = cluster;
    question->other = string;
}

static canond_status find_other_side(struct question *question, canond_dictionary *dictionary)
{
    const struct ranked *entry = question->entry;
    canond_input input = {.string = entry->string, .scope = entry->scope};
    if (entry->call.twin) {
        canond_cluster twin;
        if (canond_cluster_get(dictionary, entry->call.twin, &twin) == CANOND_OK)
            set_other_side(question, twin.current, twin.canonical);
        return canond_lookup(dictionary, &input, 1, take_cluster, &question->cluster);
    }
    canond_explanation explanation;
    canond_status status = canond_explain(dictionary, &input, &explanation);
    if (status != CANOND_OK || !explanation.known)
        return status;
    question->cluster = explanation.answer.cluster;
    /* Where the string has the canonical form's own words, the doubt is about its nearest fellow member. */
    bool central =
        explanation.answer.match == CANOND_MATCH_EXACT || explanation.answer.match == CANOND_MATCH_NORMALISED;
    if (entry->call.joined && !central)
        set_other_side(question, question->cluster, explanation.answer.canonical);
    for (size_t i = 0; i < explanation.neighbour_count; i++) {
        const canond_neighbour *neighbour = &explanation.neighbours[i];
        if (entry->call.joined && central && neighbour->chosen)
            set_other_side(question, question->cluster, neighbour->nearest);
        if (!entry->call.joined && !question->other_cluster && !neighbour->chosen && !neighbour->refused &&
            !is_settled(question->queue, pair_of(question->cluster, neighbour->cluster)))
            set_other_side(question, neighbour->cluster, neighbour->canonical);
    }
    return CANOND_OK;
}

static canond_status write_question(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct question *question = context;
    const struct ranked *entry = question->entry;
    canond_status status = find_other_side(question, dictionary);
    struct pair pair = pair_of(question->cluster, question->other_cluster);
    if (status != CANOND_OK || !pair.low || bytes_equal(question->other, entry->string) ||
        is_settled(question->queue, pair))
        return status;
    yajl_gen json = question->queue->request->json;
    yajl_gen_map_open(json);
    json_put_optional(json, "scope", entry->scope);
    json_put_bytes(json, "string", entry->string);
    json_put_id(json, "cluster", question->cluster);
    json_put_bytes(json, "other", question->other);
    json_put_id(json, "other_cluster", question->other_cluster);
    json_put_text(json, "kind", entry->call.twin ? "alike" : entry->call.joined ? "joined" : "apart");
    json_put_integer(json, "records", (int64_t)entry->call.records);
    json_put_integer(json, "closeness", entry->call.closeness);
    yajl_gen_map_close(json);
    /* One answer settles two clusters, whichever of their strings raised the question. */
    return entry->call.joined ? CANOND_OK : settle(question->queue, pair);
}

enum outcome handle_close_calls(struct request *request)
{
    struct queue queue = {.request = request};
    if (!scan_read_limit(request, &queue.best.most))
        return OUTCOME_INVALID;
    enum outcome outcome = find_questions(&queue);
    yajl_gen_map_open(request->json);
    json_open_array(request->json, "calls");
    for (size_t i = 0; outcome == OUTCOME_OK && i < queue.best.count; i++)
        outcome = operation_read(request->site, write_question,
                                 &(struct question){.queue = &queue, .entry = queue.best.entries[i]},
                                 &request->error);
    yajl_gen_array_close(request->json);
    json_put_flag(request->json, "more", queue.best.count == queue.best.most);
    request_put_next(request, NULL);
    yajl_gen_map_close(request->json);
    ranking_free(&queue.best);
    twins_free(&queue.twins);
    tdestroy(queue.settled, free);
    return outcome;
}
