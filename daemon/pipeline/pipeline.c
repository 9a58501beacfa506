#include "connectors/error.h"
#include "connectors/store/directory.h"
#include "daemon/pipeline/shard.h"
#include "daemon/service/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Shards lock their own folders only while they are held, so the instance has a lock of its own. */
static bool lock_folder(struct pipeline *pipeline, canond_error *error)
{
    const char *folder = pipeline->config->state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/run.lock", folder);
    struct directory made;
    if (directory_open(&made, folder, true, error) != CANOND_OK)
        return false;
    directory_close(&made);
    pipeline->folder_lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (pipeline->folder_lock >= 0 && lockf(pipeline->folder_lock, F_TLOCK, 0) == 0)
        return true;
    if (pipeline->folder_lock >= 0 && (errno == EAGAIN || errno == EACCES))
        return error_set(error, "the state folder %s is in use by another canond process", folder);
    return error_set(error, "cannot lock the state folder %s: %m", folder);
}

static bool make_shards(struct pipeline *pipeline, canond_error *error)
{
    pipeline->shards = calloc(pipeline->config->shards, sizeof *pipeline->shards);
    if (!pipeline->shards)
        return error_set(error, "out of memory");
    pipeline->shard_count = (unsigned)pipeline->config->shards;
    for (unsigned i = 0; i < pipeline->shard_count; i++)
        shard_init(&pipeline->shards[i], pipeline, i);
    return host_init(pipeline) || error_set(error, "out of memory");
}

struct pipeline *pipeline_new(const struct config *config, canond_error *error)
{
    struct pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline) {
        error_set(error, "out of memory");
        return NULL;
    }
    pipeline->config = config;
    pipeline->batch = config->batch;
    pipeline->folder_lock = -1;
    pthread_mutex_init(&pipeline->mutex, NULL);
    pthread_cond_init(&pipeline->changed, NULL);
    if (cluster_open(&pipeline->cluster, config, error) && topics_init(&pipeline->topics, config, error) &&
        lock_folder(pipeline, error) && make_shards(pipeline, error))
        return pipeline;
    pipeline_free(pipeline, error);
    return NULL;
}

bool pipeline_start(struct pipeline *pipeline, canond_error *error)
{
    errno = pthread_create(&pipeline->survey, NULL, pipeline_survey, pipeline);
    pipeline->started = errno == 0;
    return pipeline->started || error_set(error, "cannot start a thread: %m");
}

void pipeline_stop(struct pipeline *pipeline)
{
    pipeline->stopping = true;
    pipeline_wake(pipeline);
}

bool pipeline_free(struct pipeline *pipeline, canond_error *error)
{
    if (pipeline->started)
        pthread_join(pipeline->survey, NULL);
    bool saved = true;
    for (unsigned i = 0; i < pipeline->shard_count; i++)
        saved &= shard_close(&pipeline->shards[i], error);
    free(pipeline->shards);
    free((void *)pipeline->host.dictionaries);
    topics_free(&pipeline->topics);
    cluster_close(&pipeline->cluster);
    if (pipeline->folder_lock >= 0)
        close(pipeline->folder_lock);
    free(pipeline);
    return saved;
}

bool pipeline_fail(struct pipeline *pipeline, const char *format, ...)
{
    pthread_mutex_lock(&pipeline->mutex);
    if (!pipeline->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(pipeline->failure.message, sizeof pipeline->failure.message, format, arguments);
        va_end(arguments);
        pipeline->failed = true;
    }
    pthread_mutex_unlock(&pipeline->mutex);
    pipeline_stop(pipeline);
    return false;
}

void pipeline_pause(struct pipeline *pipeline, int milliseconds)
{
    int64_t until_us = clock_steady_us() + (int64_t)milliseconds * 1000;
    struct timespec until = {.tv_sec = until_us / 1000000, .tv_nsec = until_us % 1000000 * 1000};
    pthread_mutex_lock(&pipeline->mutex);
    if (!pipeline->stopping)
        pthread_cond_clockwait(&pipeline->changed, &pipeline->mutex, CLOCK_MONOTONIC, &until);
    pthread_mutex_unlock(&pipeline->mutex);
}

void pipeline_wake(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->mutex);
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->mutex);
}

void pipeline_set_batch(struct pipeline *pipeline, const struct config_batch *batch)
{
    pthread_mutex_lock(&pipeline->mutex);
    pipeline->batch = *batch;
    pthread_mutex_unlock(&pipeline->mutex);
}

struct config_batch pipeline_batch(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->mutex);
    struct config_batch batch = pipeline->batch;
    pthread_mutex_unlock(&pipeline->mutex);
    return batch;
}

const struct host *pipeline_host(const struct pipeline *pipeline)
{
    return &pipeline->host;
}

struct pipeline_status pipeline_status(struct pipeline *pipeline)
{
    bool running = pipeline->running;
    struct pipeline_status status = {
        .stopped = pipeline->stopped,
        .failure = pipeline->failed ? pipeline->failure.message : NULL,
        .progressed = pipeline->surveyed && (!running || pipeline->polled),
        .ready = running,
        .restored = pipeline->restored,
    };
    for (unsigned i = 0; i < pipeline->shard_count; i++) {
        status.ready &= pipeline->shards[i].placed;
        enum host_role role = pipeline->shards[i].role;
        status.ready &= role != HOST_RESTORING;
        status.writing += role == HOST_WRITER;
        status.standing_by += role == HOST_STANDBY;
        status.restoring += role == HOST_RESTORING;
        status.progressed &= !running || pipeline->shards[i].looped;
    }
    if (status.progressed) {
        pipeline->surveyed = pipeline->polled = false;
        for (unsigned i = 0; i < pipeline->shard_count; i++)
            pipeline->shards[i].looped = false;
    }
    return status;
}
