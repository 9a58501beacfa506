#include "index/decide/lookahead.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "index/decide/workspace.h"

#define SPAN_GROUPS 128
#define FEWEST_GROUPS 4 /* fewer take less time than waking a thread */
#define SHARE_SCALE 1024
#define MOST_REGIONS 32

struct lookahead {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool working, quitting; /* under the lock */

    const canond_dictionary *dictionary;
    const canond_input *inputs;
    size_t count, groups;
    struct pages ahead[MOST_REGIONS]; /* clearing fresh memory is work that it can take over too */
    size_t ahead_count;
    size_t taken; /* by the deciding thread alone */

    _Alignas(CACHE_LINE) atomic_size_t claimed;
    _Alignas(CACHE_LINE) atomic_bool ready[SPAN_GROUPS];
    struct group span[SPAN_GROUPS];
};

/* A group goes from one core's cache to the other's and back, a line at a time unless all are asked for. */
static void prefetch_group(const canond_dictionary *d, const struct group *group, size_t count, size_t room)
{
    size_t used = offsetof(struct arrival, reading.probe) + d->matcher->probe_size;
    for (size_t i = 0; i < count; i++)
        memory_prefetch_all(&group->arrivals[i], used);
    memory_prefetch_all(group->room, room);
}

static void read_span(struct lookahead *lookahead)
{
    for (size_t index; (index = atomic_fetch_add(&lookahead->claimed, 1)) < lookahead->groups;) {
        struct group *group = &lookahead->span[index];
        size_t left = lookahead->count - index * GROUP_SIZE;
        size_t count = left < GROUP_SIZE ? left : GROUP_SIZE;
        const canond_input *inputs = lookahead->inputs + index * GROUP_SIZE;
        for (size_t i = 0; i < count; i++)
            memory_prefetch(inputs[i].string.data);
        prefetch_group(lookahead->dictionary, group, count, count * USUAL_TEXT);
        group_start(group, inputs, count);
        EACH_ARRIVAL (arrival, group) {
            group_read(lookahead->dictionary, group, arrival);
            if (arrival->usable && !arrival->reading.opaque)
                reading_probe(lookahead->dictionary, &arrival->reading);
        }
        atomic_store_explicit(&lookahead->ready[index], true, memory_order_release);
    }
}

static void *work(void *context)
{
    struct lookahead *lookahead = context;
    pthread_mutex_lock(&lookahead->lock);
    while (!lookahead->quitting) {
        if (!lookahead->working) {
            pthread_cond_wait(&lookahead->changed, &lookahead->lock);
            continue;
        }
        pthread_mutex_unlock(&lookahead->lock);
        read_span(lookahead);
        for (size_t i = 0; i < lookahead->ahead_count; i++)
            pages_populate(lookahead->ahead[i]);
        pthread_mutex_lock(&lookahead->lock);
        lookahead->working = false;
        pthread_cond_broadcast(&lookahead->changed);
    }
    pthread_mutex_unlock(&lookahead->lock);
    return NULL;
}

static struct lookahead *launch(const canond_dictionary *d)
{
    struct lookahead *lookahead = aligned_alloc(_Alignof(struct lookahead), sizeof *lookahead);
    if (!lookahead)
        return NULL;
    lookahead->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    lookahead->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    lookahead->working = lookahead->quitting = false;
    lookahead->dictionary = d;
    if (pthread_create(&lookahead->thread, NULL, work, lookahead) == 0)
        return lookahead;
    free(lookahead);
    return NULL;
}

void lookahead_note(canond_dictionary *d, size_t unknown, size_t count)
{
    d->workspace->unknown_share = (7 * d->workspace->unknown_share + SHARE_SCALE * unknown / count) / 8;
}

static void note_pages_ahead(void *context, struct region *region)
{
    struct lookahead *lookahead = context;
    struct pages pages = region_pages_ahead(region);
    if (pages.size && lookahead->ahead_count < MOST_REGIONS)
        lookahead->ahead[lookahead->ahead_count++] = pages;
}

size_t lookahead_start(canond_dictionary *d, const canond_input *inputs, size_t count)
{
    struct workspace *workspace = d->workspace;
    if (d->options.threads < 2 || count < (size_t)FEWEST_GROUPS * GROUP_SIZE ||
        workspace->unknown_share < SHARE_SCALE / 3)
        return 0;
    if (!workspace->lookahead && !(workspace->lookahead = launch(d)))
        return 0;
    struct lookahead *lookahead = workspace->lookahead;
    lookahead->inputs = inputs;
    lookahead->count = count < (size_t)SPAN_GROUPS * GROUP_SIZE ? count : (size_t)SPAN_GROUPS * GROUP_SIZE;
    lookahead->groups = (lookahead->count + GROUP_SIZE - 1) / GROUP_SIZE;
    lookahead->taken = lookahead->ahead_count = 0;
    dictionary_regions(d, note_pages_ahead, lookahead);
    atomic_store(&lookahead->claimed, 0);
    for (size_t i = 0; i < lookahead->groups; i++)
        atomic_store_explicit(&lookahead->ready[i], false, memory_order_relaxed);
    pthread_mutex_lock(&lookahead->lock);
    lookahead->working = true;
    pthread_mutex_unlock(&lookahead->lock);
    pthread_cond_broadcast(&lookahead->changed);
    return lookahead->count;
}

struct group *lookahead_take(canond_dictionary *d)
{
    struct lookahead *lookahead = d->workspace->lookahead;
    size_t index = lookahead->taken++, unclaimed = index;
    if (atomic_compare_exchange_strong(&lookahead->claimed, &unclaimed, index + 1))
        return NULL;
    while (!atomic_load_explicit(&lookahead->ready[index], memory_order_acquire))
        sched_yield();
    struct group *group = &lookahead->span[index];
    prefetch_group(d, group, group->count, group->room_used);
    return group;
}

void lookahead_stop(canond_dictionary *d)
{
    struct lookahead *lookahead = d->workspace->lookahead;
    if (!lookahead)
        return;
    atomic_store(&lookahead->claimed, SPAN_GROUPS);
    pthread_mutex_lock(&lookahead->lock);
    while (lookahead->working)
        pthread_cond_wait(&lookahead->changed, &lookahead->lock);
    pthread_mutex_unlock(&lookahead->lock);
}

void lookahead_free(struct lookahead *lookahead)
{
    if (!lookahead)
        return;
    pthread_mutex_lock(&lookahead->lock);
    lookahead->quitting = true;
    pthread_cond_broadcast(&lookahead->changed);
    pthread_mutex_unlock(&lookahead->lock);
    pthread_join(lookahead->thread, NULL);
    free(lookahead);
}
