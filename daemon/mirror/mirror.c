/* The mirror as the state's owner sees it: its life, and the way of changes to its thread. */
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

#include "connectors/error.h"
#include "connectors/redis/keys.h"
#include "daemon/mirror/courier.h"
#include "daemon/service/log.h"
#include "index/base/hash.h"

#define DRAIN_MS 500

struct mirror {
    struct mirror_options options;
    struct changes uncommitted;
    struct inbox inbox;
    struct fence fence;
    char *fence_key;
    pthread_t thread;
    LIST_ENTRY(mirror) link;
};

/* Metrics are the process's, while mirrors come and go with shards. */
static struct {
    pthread_mutex_t lock;
    LIST_HEAD(, mirror) running;
    struct mirror_figures stopped;
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *run(void *context)
{
    struct mirror *mirror = context;
    courier_run(&mirror->options, &mirror->fence, &mirror->inbox);
    pthread_mutex_lock(&mirror->inbox.lock);
    mirror->inbox.finished = true;
    pthread_cond_broadcast(&mirror->inbox.wake);
    pthread_mutex_unlock(&mirror->inbox.lock);
    return NULL;
}

static void mirror_free(struct mirror *mirror)
{
    changes_free(&mirror->uncommitted);
    changes_free(&mirror->inbox.queued);
    fence_free(&mirror->fence);
    free(mirror->fence_key);
    free(mirror);
}

struct mirror *mirror_start(const struct mirror_options *options, canond_error *error)
{
    struct mirror *mirror = calloc(1, sizeof *mirror);
    if (!mirror) {
        error_set(error, "out of memory");
        return NULL;
    }
    const char *changelog = state_pipeline(options->state);
    mirror->options = *options;
    mirror->inbox = (struct inbox){.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .wake = PTHREAD_COND_INITIALIZER,
                                   .socket = -1,
                                   .figures.refilling = 1};
    mirror->fence.key = mirror->fence_key =
        keys_fence(options->redis->prefix, options->pipeline, state_shard(options->state));
    mirror->fence.mark = (struct fence_mark){.lineage = hash_bytes(changelog, strlen(changelog), 0),
                                             .epoch = options->epoch,
                                             .started_us = (uint64_t)clock_read_us(CLOCK_REALTIME)};
    if (!mirror->fence_key || pthread_create(&mirror->thread, NULL, run, mirror) != 0) {
        error_set(error, "cannot start the Redis mirror's thread");
        mirror_free(mirror);
        return NULL;
    }
    pthread_setname_np(mirror->thread, "redis");
    pthread_mutex_lock(&all.lock);
    LIST_INSERT_HEAD(&all.running, mirror, link);
    pthread_mutex_unlock(&all.lock);
    return mirror;
}

void mirror_note(struct mirror *mirror, size_t dictionary, const canond_event *event)
{
    if (mirror && changes_size(&mirror->uncommitted) <= mirror->options.redis->max_backlog_bytes)
        changes_note(&mirror->uncommitted, dictionary, event);
}

void mirror_abort(struct mirror *mirror)
{
    if (mirror)
        changes_clear(&mirror->uncommitted);
}

void mirror_commit(struct mirror *mirror)
{
    size_t size = mirror ? changes_size(&mirror->uncommitted) : 0;
    if (!size)
        return;
    struct inbox *inbox = &mirror->inbox;
    size_t limit = mirror->options.redis->max_backlog_bytes;
    pthread_mutex_lock(&inbox->lock);
    bool fits = size + changes_size(&inbox->queued) + inbox->in_hand <= limit;
    if (fits)
        changes_append(&inbox->queued, &mirror->uncommitted);
    if (!fits || changes_size(&inbox->queued) > limit) {
        changes_clear(&inbox->queued);
        inbox->overflowed = true;
        inbox->figures.refilling = 1;
    }
    pthread_cond_broadcast(&inbox->wake);
    pthread_mutex_unlock(&inbox->lock);
    changes_clear(&mirror->uncommitted);
    if (!fits)
        log_warning("Redis is more than redis.max_backlog behind; a refill will bring it up to date");
}

static void add_counters(struct mirror_figures *sum, const struct mirror_figures *figures)
{
    sum->keys_written += figures->keys_written;
    sum->refills += figures->refills;
    sum->failures += figures->failures;
}

void mirror_stop(struct mirror *mirror)
{
    if (!mirror)
        return;
    struct inbox *inbox = &mirror->inbox;
    struct timespec deadline = deadline_in(DRAIN_MS);
    pthread_mutex_lock(&inbox->lock);
    inbox->draining = true;
    pthread_cond_broadcast(&inbox->wake);
    while (!inbox->finished &&
           pthread_cond_clockwait(&inbox->wake, &inbox->lock, CLOCK_MONOTONIC, &deadline) == 0)
        ;
    inbox->stopping = true;
    if (inbox->socket >= 0)
        shutdown(inbox->socket, SHUT_RDWR);
    pthread_mutex_unlock(&inbox->lock);
    pthread_join(mirror->thread, NULL);

    pthread_mutex_lock(&all.lock);
    LIST_REMOVE(mirror, link);
    add_counters(&all.stopped, &inbox->figures);
    pthread_mutex_unlock(&all.lock);
    mirror_free(mirror);
}

struct mirror_figures mirror_figures_get(void)
{
    pthread_mutex_lock(&all.lock);
    struct mirror_figures sum = all.stopped;
    for (struct mirror *mirror = LIST_FIRST(&all.running); mirror; mirror = LIST_NEXT(mirror, link)) {
        struct inbox *inbox = &mirror->inbox;
        pthread_mutex_lock(&inbox->lock);
        add_counters(&sum, &inbox->figures);
        sum.refilling += inbox->figures.refilling;
        sum.backlog_bytes += changes_size(&inbox->queued) + inbox->in_hand;
        pthread_mutex_unlock(&inbox->lock);
    }
    pthread_mutex_unlock(&all.lock);
    return sum;
}
