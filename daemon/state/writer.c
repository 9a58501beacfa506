#include "daemon/state/writer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "connectors/error.h"
#include "daemon/service/clock.h"

#define GATHER_MS 200 /* lets commits share one sync */
#define RETRY_MS 1000
#define WORTH_WRITING ((size_t)4 << 20)
#define QUEUE_LIMIT ((size_t)16 << 20)
#define MOST_WASTE 1.5

struct load {
    struct buffer batch, catalog; /* the catalog is empty when there is nothing to write */
    bool erases;
};

struct writer {
    struct store *store;
    const struct directory *folder;
    pthread_t thread;
    struct load taken; /* the thread's own */

    pthread_mutex_t mutex; /* for all below */
    pthread_cond_t changed;
    struct load queued;
    bool busy; /* with `taken` */
    bool hurry, stopping;
    bool cached, failing;
    bool abandoned; /* commits were dropped, so no later one may be stored */
    bool removed;
    canond_error failure;
};

static void load_free(struct load *load)
{
    buffer_free(&load->batch);
    buffer_free(&load->catalog);
    load->erases = false;
}

static bool is_idle(const struct writer *writer)
{
    return !writer->busy && writer->queued.catalog.size == 0;
}

static void wait_unless(struct writer *writer, const bool *hurry, int64_t milliseconds)
{
    int64_t end_ms = clock_steady_ms() + milliseconds;
    struct timespec end = {end_ms / 1000, end_ms % 1000 * 1000000};
    while (!*hurry && !writer->stopping)
        if (pthread_cond_clockwait(&writer->changed, &writer->mutex, CLOCK_MONOTONIC, &end) == ETIMEDOUT)
            return;
}

/* May be repeated after a failure. */
static bool store_load(struct store *store, struct load *load, canond_error *error)
{
    if (load->catalog.size &&
        !store_write(store, buffer_bytes(&load->batch), buffer_bytes(&load->catalog), load->erases, error))
        return false;
    load->batch.size = load->catalog.size = 0;
    if (store_holds_erased_text(store) && !store_rewrite(store, error))
        return false;
    load->erases = false;
    if (store_waste(store) > MOST_WASTE)
        (void)store_rewrite(store, error);
    return true;
}

/* Erased text must go even if the disk has no room for a rewrite. The changelog brings the rest back. */
static void remove_cache_if_erased(struct writer *writer)
{
    if (writer->cached && writer->failing && !writer->removed &&
        (writer->taken.erases || writer->queued.erases)) {
        writer->abandoned = true;
        writer->removed = store_remove(writer->folder, &(canond_error){0});
    }
}

static void *run(void *context)
{
    struct writer *writer = context;
    pthread_mutex_lock(&writer->mutex);
    while (!writer->stopping) {
        remove_cache_if_erased(writer);
        if (is_idle(writer) || writer->abandoned) {
            pthread_cond_wait(&writer->changed, &writer->mutex);
            continue;
        }
        wait_unless(writer, &writer->hurry, writer->failing ? RETRY_MS : GATHER_MS);
        if (writer->stopping || writer->abandoned)
            continue;
        if (!writer->busy) {
            struct load emptied = writer->taken;
            writer->taken = writer->queued;
            writer->queued = emptied;
            writer->busy = true;
        }
        writer->hurry = false;
        pthread_cond_broadcast(&writer->changed);

        pthread_mutex_unlock(&writer->mutex);
        canond_error error;
        bool stored = store_load(writer->store, &writer->taken, &error);
        pthread_mutex_lock(&writer->mutex);

        writer->busy = writer->failing = !stored;
        if (!stored)
            writer->failure = error;
        writer->abandoned |= !stored && !writer->cached;
        pthread_cond_broadcast(&writer->changed);
    }
    remove_cache_if_erased(writer);
    pthread_mutex_unlock(&writer->mutex);
    return NULL;
}

struct writer *writer_start(struct store *store, const struct directory *folder, canond_error *error)
{
    struct writer *writer = malloc(sizeof *writer);
    if (!writer) {
        error_set(error, "out of memory");
        return NULL;
    }
    *writer = (struct writer){.store = store,
                              .folder = folder,
                              .mutex = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    errno = pthread_create(&writer->thread, NULL, run, writer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!errno)
        return writer;
    error_set(error, "cannot start a thread: %m");
    free(writer);
    return NULL;
}

void writer_stop(struct writer *writer)
{
    if (!writer)
        return;
    pthread_mutex_lock(&writer->mutex);
    writer->stopping = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->mutex);
    pthread_join(writer->thread, NULL);
    load_free(&writer->taken);
    load_free(&writer->queued);
    free(writer);
}

static bool has_failed(const struct writer *writer, canond_error *cause)
{
    if (writer->failing || writer->abandoned)
        *cause = writer->failure;
    return writer->failing || writer->abandoned;
}

bool writer_add(struct writer *writer, const struct writer_commit *commit, canond_error *error)
{
    struct load *queued = &writer->queued;
    pthread_mutex_lock(&writer->mutex);
    writer->cached = commit->cached;
    while (queued->batch.size > QUEUE_LIMIT && !has_failed(writer, error)) {
        writer->hurry = true;
        pthread_cond_broadcast(&writer->changed);
        pthread_cond_wait(&writer->changed, &writer->mutex);
    }
    writer->abandoned |= queued->batch.size > QUEUE_LIMIT;
    bool wake = is_idle(writer) || commit->erases;
    queued->erases |= commit->erases;
    if (!writer->abandoned) {
        queued->catalog.size = 0;
        buffer_append_bytes(&queued->catalog, commit->catalog);
        buffer_append_bytes(&queued->batch, commit->batch);
        if (queued->catalog.failed || queued->batch.failed) {
            writer->abandoned = writer->failing = true;
            error_set(&writer->failure, "out of memory");
        }
    }
    writer->hurry |= !writer->failing && queued->batch.size > WORTH_WRITING;
    if (wake || writer->hurry)
        pthread_cond_broadcast(&writer->changed);
    bool failed = has_failed(writer, error);
    pthread_mutex_unlock(&writer->mutex);
    return !failed || commit->cached;
}

bool writer_flush(struct writer *writer, canond_error *error)
{
    pthread_mutex_lock(&writer->mutex);
    while (!is_idle(writer) && !has_failed(writer, error)) {
        if (!writer->hurry && writer->queued.catalog.size) {
            writer->hurry = true;
            pthread_cond_broadcast(&writer->changed);
        }
        pthread_cond_wait(&writer->changed, &writer->mutex);
    }
    bool failed = has_failed(writer, error);
    pthread_mutex_unlock(&writer->mutex);
    return !failed;
}

bool writer_in_trouble(struct writer *writer, canond_error *cause)
{
    pthread_mutex_lock(&writer->mutex);
    bool failed = has_failed(writer, cause);
    pthread_mutex_unlock(&writer->mutex);
    return failed;
}
