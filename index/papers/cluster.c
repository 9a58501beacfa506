/* The outer loops of both methods: from the cluster around each string to one group for every string. */
#include <stdlib.h>

#include "index/papers/closs.h"
#include "index/papers/gpc.h"

#define DEFAULT_Q 2
#define UNCLUSTERED UINT32_MAX
#define CENTRES_PER_REPORT 64

_Static_assert(CANOND_PAPERS_MAX_Q <= QGRAM_MAX_Q, "every q can be split");

struct batch {
    canond_papers_options options;
    struct memory memory;
    struct corpus corpus;
    struct gpc gpc;
    struct overlaps overlaps; /* for CLOSS, as are the next two */
    struct region order, members;
    struct region parents; /* uint32_t by string: a forest with a tree for each cluster, or UNCLUSTERED */
    size_t clustered, centres;
};

static uint32_t *parents_of(struct batch *batch)
{
    return REGION_ITEMS(&batch->parents, uint32_t);
}

static uint32_t find_root(uint32_t *parents, uint32_t string)
{
    while (parents[string] != string)
        string = parents[string] = parents[parents[string]];
    return string;
}

/* Returns false for a string that an earlier cluster holds. */
static bool claim(struct batch *batch, uint32_t string, uint32_t centre)
{
    if (parents_of(batch)[string] != UNCLUSTERED)
        return false;
    parents_of(batch)[string] = centre;
    batch->clustered++;
    return true;
}

static bool report_progress(struct batch *batch)
{
    return !batch->options.progress || batch->centres++ % CENTRES_PER_REPORT ||
           batch->options.progress(batch->options.progress_context, batch->clustered);
}

/* Clusters that share a string are merged. */
static bool run_gpc(struct batch *batch)
{
    gpc_init(&batch->gpc, &batch->corpus, &batch->options, &batch->memory);
    uint32_t *parents = parents_of(batch);
    for (uint32_t centre = 0; centre < batch->corpus.count; centre++) {
        if (!claim(batch, centre, centre))
            continue;
        struct found_cluster cluster = gpc_find_cluster(&batch->gpc, centre);
        for (uint32_t i = 0; i < cluster.count; i++)
            if (!claim(batch, cluster.strings[i], centre))
                parents[find_root(parents, cluster.strings[i])] = find_root(parents, centre);
        if (!report_progress(batch))
            return false;
    }
    return true;
}

static int compare_longest_first(const void *a, const void *b, void *corpus)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    unsigned left_size = corpus_bag(corpus, left).size, right_size = corpus_bag(corpus, right).size;
    if (left_size != right_size)
        return left_size > right_size ? -1 : 1;
    return (left > right) - (left < right);
}

/* CLOSS merges nothing. A string that lies inside several borders stays with the first. */
static bool run_closs(struct batch *batch)
{
    struct corpus *corpus = &batch->corpus;
    overlaps_init(&batch->overlaps, corpus, &batch->memory);
    uint32_t *order = region_append(&batch->order, corpus->count * sizeof *order);
    for (uint32_t string = 0; string < corpus->count; string++)
        order[string] = string;
    qsort_r(order, corpus->count, sizeof *order, compare_longest_first, corpus);

    for (uint32_t next = 0; next < corpus->count; next++) {
        uint32_t centre = order[next];
        struct bag bag = corpus_bag(corpus, centre);
        if (!claim(batch, centre, centre) || !bag.size)
            continue;
        uint32_t size[BAG_MAX + 1];
        overlaps_count(&batch->overlaps, bag);
        overlaps_graph(&batch->overlaps, size);
        overlaps_list(&batch->overlaps, closs_border(size, bag.size, &batch->options),
                      corpus_bitmap(corpus, 0), SIZE_MAX, &batch->members);
        for (size_t i = 0; i < REGION_COUNT(&batch->members, uint32_t); i++)
            claim(batch, REGION_ITEMS(&batch->members, uint32_t)[i], centre);
        if (!report_progress(batch))
            return false;
    }
    return true;
}

/* Each root's grouping gathers the answer for its tree, and the other strings then copy it. */
static void write_groupings(struct batch *batch, canond_grouping *groupings)
{
    const struct corpus *corpus = &batch->corpus;
    for (uint32_t string = 0; string < corpus->count; string++)
        groupings[string].group = UNCLUSTERED;
    uint32_t groups = 0;
    for (uint32_t string = 0; string < corpus->count; string++) {
        canond_grouping *root = &groupings[find_root(parents_of(batch), string)];
        if (root->group == UNCLUSTERED)
            *root = (canond_grouping){groups++, string};
        else if (corpus->strings[string].count > corpus->strings[root->canonical].count)
            root->canonical = string;
    }
    for (uint32_t string = 0; string < corpus->count; string++)
        groupings[string] = groupings[find_root(parents_of(batch), string)];
}

static canond_status run(struct batch *batch, const canond_counted *strings, uint32_t count,
                         canond_grouping *groupings)
{
    if (setjmp(batch->memory.exhausted))
        return CANOND_NO_MEMORY;
    batch->order = batch->members = batch->parents = region_empty(&batch->memory);
    memset(region_append(&batch->parents, count * sizeof(uint32_t)), 0xFF, count * sizeof(uint32_t));
    corpus_build(&batch->corpus, &batch->memory, strings, count, batch->options.q);
    if (!(batch->options.method == CANOND_METHOD_GPC ? run_gpc(batch) : run_closs(batch)))
        return CANOND_STOPPED;
    write_groupings(batch, groupings);
    return CANOND_OK;
}

static bool is_valid(const canond_papers_options *options, const canond_counted *strings, size_t count)
{
    if (count >= UNCLUSTERED)
        return false;
    for (size_t i = 0; i < count; i++)
        if (strings[i].string.size > CANOND_MAX_STRING || !strings[i].count)
            return false;
    return options->method <= CANOND_METHOD_CLOSS && options->q <= CANOND_PAPERS_MAX_Q &&
           options->degree != 1 && options->degree <= CANOND_PAPERS_MAX_DEGREE &&
           options->margin <= CANOND_PAPERS_MAX_RANGE && options->smoothing_range <= CANOND_PAPERS_MAX_RANGE;
}

canond_status canond_papers_cluster(const canond_papers_options *options, const canond_counted *strings,
                                    size_t count, canond_grouping *groupings)
{
    if (!is_valid(options, strings, count))
        return CANOND_INVALID;
    struct batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return CANOND_NO_MEMORY;
    batch->options = *options;
    batch->options.q = options->q ? options->q : DEFAULT_Q;
    batch->options.degree = options->degree ? options->degree : CLOSS_DEGREE;
    batch->options.margin = options->margin ? options->margin : CLOSS_MARGIN;

    canond_status status = run(batch, strings, (uint32_t)count, groupings);
    corpus_free(&batch->corpus);
    gpc_free(&batch->gpc);
    overlaps_free(&batch->overlaps);
    region_free(&batch->order);
    region_free(&batch->members);
    region_free(&batch->parents);
    free(batch);
    return status;
}
