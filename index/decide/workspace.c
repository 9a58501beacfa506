#include "index/decide/workspace.h"

#include <stdlib.h>

#include "index/decide/lookahead.h"

static void each_region(struct workspace *workspace, struct memory *memory)
{
    struct region *regions[] = {
        &workspace->survey.candidates,
        &workspace->survey.neighbours,
        &workspace->reverse.candidates,
        &workspace->reverse.neighbours,
        &workspace->leaving,
        &workspace->staying,
        &workspace->unlisted,
        &workspace->doomed,
        &workspace->seeds,
        &workspace->foreseen,
        &workspace->unsettled,
        &workspace->seed_places,
        &workspace->words,
        &workspace->reasons,
    };
    for (size_t i = 0; i < sizeof regions / sizeof(struct region *); i++) {
        region_free(regions[i]);
        *regions[i] = region_empty(memory);
    }
}

void workspace_init(struct workspace *workspace, struct memory *memory)
{
    each_region(workspace, memory);
}

void workspace_free(struct workspace *workspace)
{
    lookahead_free(workspace->lookahead);
    each_region(workspace, NULL);
}

struct sorting {
    const canond_dictionary *d;
    slot_order order;
};

static int compare_slots(const void *a, const void *b, void *context)
{
    const struct sorting *sorting = context;
    return sorting->order(sorting->d, *(const uint32_t *)a, *(const uint32_t *)b);
}

void slots_sort(const canond_dictionary *d, struct region *list, slot_order order)
{
    if (list->used)
        qsort_r(list->base, REGION_COUNT(list, uint32_t), sizeof(uint32_t), compare_slots,
                &(struct sorting){d, order});
}
