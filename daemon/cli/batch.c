#include "daemon/cli/batch.h"

#include <stdlib.h>

#include "connectors/buffer.h"
#include "index/base/hash.h"
#include "index/base/tally.h"

struct gathered {
    size_t start; /* in the text: its scope, then its string */
    uint32_t scope_size, size;
    uint64_t count;
    int64_t timestamp_ms;
};

struct batch {
    canond_papers_options options;
    struct memory memory;
    struct region text, gathered;
    struct tally places;                        /* hash -> index in `gathered` + 1 */
    struct region strings, groupings, clusters; /* of the scope under way */
    size_t done;                                /* in earlier scopes */
    bool (*progress)(void *context, size_t done);
    void *progress_context;
};

static bool method_is(const struct arguments *arguments, const char *method)
{
    return strcmp(argument_text(arguments, "method", "auto"), method) == 0;
}

bool batch_is_chosen(const struct arguments *arguments)
{
    return !method_is(arguments, "auto");
}

const char *batch_misuse(const struct arguments *arguments)
{
    if (batch_is_chosen(arguments) && argument_given(arguments, "stream"))
        return "--stream needs --method auto: gpc and closs read the whole input first";
    if (!batch_is_chosen(arguments) && argument_given(arguments, "q"))
        return "--q needs --method gpc or closs";
    if (!method_is(arguments, "gpc") && argument_given(arguments, "sample"))
        return "--sample needs --method gpc";
    if (argument_given(arguments, "seed") && !argument_given(arguments, "sample"))
        return "--seed needs --sample: nothing else is random";
    if (!method_is(arguments, "closs") &&
        (argument_given(arguments, "smoothing") || argument_given(arguments, "degree") ||
         argument_given(arguments, "margin")))
        return "--smoothing, --degree and --margin need --method closs";
    return NULL;
}

struct batch *batch_new(const struct arguments *arguments)
{
    struct batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->options = (canond_papers_options){
        .method = method_is(arguments, "gpc") ? CANOND_METHOD_GPC : CANOND_METHOD_CLOSS,
        .q = (unsigned)argument_number(arguments, "q", 0),
        .sample = (unsigned)argument_number(arguments, "sample", 0),
        .seed = argument_number(arguments, "seed", 0),
        .smoothing =
            argument_given(arguments, "smoothing") ? CANOND_SMOOTHING_FIXED : CANOND_SMOOTHING_ADAPTIVE,
        .smoothing_range = (unsigned)argument_number(arguments, "smoothing", 0),
        .degree = (unsigned)argument_number(arguments, "degree", 0),
        .margin = (unsigned)argument_number(arguments, "margin", 0),
    };
    batch->text = batch->gathered = batch->strings = batch->groupings = batch->clusters =
        region_empty(&batch->memory);
    return batch;
}

void batch_free(struct batch *batch)
{
    if (!batch)
        return;
    region_free(&batch->text);
    region_free(&batch->gathered);
    region_free(&batch->places.table.region);
    region_free(&batch->strings);
    region_free(&batch->groupings);
    region_free(&batch->clusters);
    free(batch);
}

size_t batch_size(const struct batch *batch)
{
    return REGION_COUNT(&batch->gathered, struct gathered);
}

static canond_bytes scope_of(const struct batch *batch, const struct gathered *item)
{
    return (canond_bytes){batch->text.base + item->start, item->scope_size};
}

static canond_bytes string_of(const struct batch *batch, const struct gathered *item)
{
    return (canond_bytes){batch->text.base + item->start + item->scope_size, item->size};
}

static void keep_text(struct batch *batch, canond_bytes text)
{
    if (text.size)
        memcpy(region_append(&batch->text, text.size), text.data, text.size);
}

static struct gathered *find_or_gather(struct batch *batch, const canond_input *input)
{
    uint64_t hash = hash_bytes(input->string.data, input->string.size,
                               hash_bytes(input->scope.data, input->scope.size, 0));
    for (uint32_t place; (place = tally_get(&batch->places, hash)); hash++) {
        struct gathered *item = REGION_ITEMS(&batch->gathered, struct gathered) + place - 1;
        if (bytes_equal(string_of(batch, item), input->string) &&
            bytes_equal(scope_of(batch, item), input->scope))
            return item;
    }
    if (batch_size(batch) == UINT32_MAX - 1)
        memory_exhausted(&batch->memory);
    struct gathered *item = REGION_PUSH(&batch->gathered, struct gathered);
    *item = (struct gathered){.start = batch->text.used,
                              .scope_size = (uint32_t)input->scope.size,
                              .size = (uint32_t)input->string.size};
    keep_text(batch, input->scope);
    keep_text(batch, input->string);
    tally_add(&batch->places, hash, (int64_t)batch_size(batch));
    return item;
}

static void gather(struct batch *batch, const canond_input *inputs, size_t count)
{
    if (!batch->places.table.region.base)
        tally_init(&batch->places, &batch->memory);
    for (const canond_input *input = inputs; input < inputs + count; input++) {
        if (!input->string.size || canond_input_fault(input))
            continue;
        struct gathered *item = find_or_gather(batch, input);
        item->count++;
        if (item->timestamp_ms < input->timestamp_ms)
            item->timestamp_ms = input->timestamp_ms;
    }
}

canond_status batch_add(struct batch *batch, const canond_input *inputs, size_t count)
{
    if (setjmp(batch->memory.exhausted))
        return CANOND_NO_MEMORY;
    gather(batch, inputs, count);
    return CANOND_OK;
}

/* Within a scope, strings keep the order of their first appearance. */
static int compare_by_scope(const void *a, const void *b, void *batch)
{
    const struct gathered *left = a, *right = b;
    if (left->scope_size != right->scope_size)
        return left->scope_size < right->scope_size ? -1 : 1;
    int order = memcmp(scope_of(batch, left).data, scope_of(batch, right).data, left->scope_size);
    return order ? order : (left->start > right->start) - (left->start < right->start);
}

static bool report_progress(void *context, size_t done)
{
    struct batch *batch = context;
    return batch->progress(batch->progress_context, batch->done + done);
}

static void *cleared_array(struct region *region, size_t count, size_t size)
{
    region->used = 0;
    return memset(region_append(region, count * size), 0, count * size);
}

/* A string that the dictionary knows stays where it is, and a placeholder stays out. */
static canond_status place_string(const struct batch *batch, canond_dictionary *dictionary,
                                  const struct gathered *item, canond_bytes canonical, canond_id *cluster)
{
    canond_entry entry = {.scope = scope_of(batch, item),
                          .string = string_of(batch, item),
                          .count = item->count,
                          .timestamp_ms = item->timestamp_ms,
                          .founder = !*cluster,
                          .answer = {.cluster = *cluster, .canonical = canonical}};
    canond_id placed = 0;
    canond_status status = canond_place(dictionary, &entry, &placed);
    if (!*cluster)
        *cluster = placed;
    return status == CANOND_CONFLICT || status == CANOND_INVALID ? CANOND_OK : status;
}

static canond_status place_scope(struct batch *batch, canond_dictionary *dictionary,
                                 const struct gathered *items, size_t count)
{
    canond_counted *strings = cleared_array(&batch->strings, count, sizeof *strings);
    canond_grouping *groupings = cleared_array(&batch->groupings, count, sizeof *groupings);
    canond_id *clusters = cleared_array(&batch->clusters, count, sizeof *clusters);
    for (size_t i = 0; i < count; i++)
        strings[i] = (canond_counted){string_of(batch, &items[i]), items[i].count};
    canond_status status = canond_papers_cluster(&batch->options, strings, count, groupings);

    /* Canonical forms go first, and found the clusters. */
    for (int founding = 1; founding >= 0; founding--)
        for (size_t i = 0; i < count && status == CANOND_OK; i++)
            if ((groupings[i].canonical == i) == founding)
                status = place_string(batch, dictionary, &items[i], strings[groupings[i].canonical].string,
                                      &clusters[groupings[i].group]);
    return status;
}

static canond_status place_scopes(struct batch *batch, canond_dictionary *dictionary)
{
    struct gathered *items = REGION_ITEMS(&batch->gathered, struct gathered);
    size_t count = batch_size(batch);
    if (count)
        qsort_r(items, count, sizeof *items, compare_by_scope, batch);
    canond_status status = CANOND_OK;
    for (size_t end = 0; end < count && status == CANOND_OK; batch->done = end) {
        while (end < count && bytes_equal(scope_of(batch, &items[end]), scope_of(batch, &items[batch->done])))
            end++;
        status = place_scope(batch, dictionary, items + batch->done, end - batch->done);
    }
    return status;
}

canond_status batch_place(struct batch *batch, canond_dictionary *dictionary,
                          bool (*progress)(void *context, size_t done), void *context)
{
    batch->progress = progress;
    batch->progress_context = context;
    batch->options.progress = report_progress;
    batch->options.progress_context = batch;
    if (setjmp(batch->memory.exhausted))
        return CANOND_NO_MEMORY;
    return place_scopes(batch, dictionary);
}
