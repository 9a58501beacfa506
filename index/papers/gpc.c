#include "index/papers/gpc.h"

#include <limits.h>

#include "index/base/proximity.h"

/* Checking one string in this many against the centre costs about as much as counting all overlaps anew. */
#define RECOUNT_ONE_IN 1024

void gpc_init(struct gpc *gpc, const struct corpus *corpus, const canond_papers_options *options,
              struct memory *memory)
{
    gpc->sample = options->sample;
    gpc->sampler = (struct sampler){.seed = options->seed};
    gpc->pool = region_empty(memory);
    centre_init(&gpc->centre, corpus, memory);
    overlaps_init(&gpc->overlaps, corpus, memory);
}

void gpc_free(struct gpc *gpc)
{
    centre_free(&gpc->centre);
    overlaps_free(&gpc->overlaps);
    region_free(&gpc->pool);
}

static void count_from_centre(struct gpc *gpc)
{
    struct bag bag = centre_bag(&gpc->centre);
    memcpy(gpc->counted, bag.grams, bag.size * sizeof *bag.grams);
    overlaps_count(&gpc->overlaps, bag);
    gpc->pool_least = UINT_MAX;
}

/* The pool reaches a little lower than `least`, to serve the next few overlaps too. */
static bool fill_pool(struct gpc *gpc, unsigned least, size_t limit)
{
    if (least >= gpc->pool_least)
        return true;
    gpc->pool_least = least - least / 8 - least / 16 * 2;
    return overlaps_list(&gpc->overlaps, gpc->pool_least, REGION_ITEMS(&gpc->centre.is_member, lane), limit,
                         &gpc->pool);
}

static void admit_exactly(struct gpc *gpc, unsigned overlap)
{
    struct centre *centre = &gpc->centre;
    unsigned shared = centre_overlap(centre, (struct bag){gpc->counted, gpc->overlaps.top});
    unsigned gained = centre->size - shared;
    bool moved = gained || shared < gpc->overlaps.top;
    size_t limit = 64 + centre->corpus->count / RECOUNT_ONE_IN;
    if (moved && (gained >= overlap || !fill_pool(gpc, overlap - gained, limit))) {
        count_from_centre(gpc);
        gained = 0;
        moved = false;
    }
    fill_pool(gpc, overlap - gained, SIZE_MAX);

    bool has_slack = gpc->pool_least + gained < overlap;
    const uint32_t *pool = REGION_ITEMS(&gpc->pool, uint32_t);
    for (size_t i = 0; i < REGION_COUNT(&gpc->pool, uint32_t); i++) {
        if (has_slack && overlaps_of(&gpc->overlaps, pool[i]) + gained < overlap)
            continue;
        if (!moved || centre_overlap(centre, corpus_bag(centre->corpus, pool[i])) >= overlap)
            centre_admit(centre, pool[i]);
    }
}

static void admit_by_sample(struct gpc *gpc, unsigned overlap)
{
    struct bag bag = centre_bag(&gpc->centre);
    uint32_t room[BAG_MAX];
    for (unsigned draw = 0; draw < gpc->sample && overlap <= bag.size; draw++) {
        sample_intersect(gpc->centre.corpus, sample_draw(&gpc->sampler, bag, overlap, room), &gpc->pool);
        for (size_t i = 0; i < REGION_COUNT(&gpc->pool, uint32_t); i++)
            centre_admit(&gpc->centre, REGION_ITEMS(&gpc->pool, uint32_t)[i]);
    }
}

/* Whether the overlaps below `reached` can no longer move the border. They hold most of the strings. */
static bool is_settled(const uint32_t *size, unsigned reached, struct plateau widest)
{
    /* A rival can begin where the latest plateau does or, if that is the widest, just below it. */
    unsigned rival_high = reached - 1;
    if (widest.low != reached)
        for (rival_high = reached; size[rival_high + 1] == size[reached];)
            rival_high++;
    return rival_high <= widest.high - widest.low + 1;
}

struct found_cluster gpc_find_cluster(struct gpc *gpc, uint32_t string)
{
    struct centre *centre = &gpc->centre;
    centre_start(centre, string);
    unsigned top = centre->size;
    if (top < 2)
        return (struct found_cluster){REGION_ITEMS(&centre->members, uint32_t), 1, top};
    if (!gpc->sample)
        count_from_centre(gpc);

    uint32_t size[BAG_MAX + 1];
    size[top] = 0;
    struct plateau widest;
    unsigned overlap = top;
    do {
        overlap--;
        centre_update(centre);
        (gpc->sample ? admit_by_sample : admit_exactly)(gpc, overlap);
        size[overlap] = centre_member_count(centre);
        widest = proximity_widest_plateau(size, overlap, top - 1);
    } while (overlap > 1 && !is_settled(size, overlap, widest));
    return (struct found_cluster){REGION_ITEMS(&centre->members, uint32_t), size[widest.high], widest.high};
}
