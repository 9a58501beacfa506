/* The pipeline as the HTTP server sees it. */
#include "daemon/pipeline/route.h"
#include "daemon/pipeline/shard.h"

#include <stdlib.h>
#include <string.h>

static unsigned route(void *context, unsigned dictionary, const canond_input *input)
{
    (void)dictionary;
    const struct pipeline *pipeline = context;
    return route_shard(pipeline->config->routing.by, pipeline->shard_count, input);
}

static struct host_shard describe(void *context, unsigned number)
{
    struct pipeline *pipeline = context;
    struct host_shard shard = {.role = pipeline->shards[number].role};
    pthread_mutex_lock(&pipeline->mutex);
    if (shard.role == HOST_WRITER || !pipeline->shards[number].elected)
        memcpy(shard.writer_url, pipeline->shards[number].writer_url, sizeof shard.writer_url);
    pthread_mutex_unlock(&pipeline->mutex);
    return shard;
}

static void unlock(void *context, unsigned number, unsigned dictionary)
{
    (void)dictionary;
    struct shard *shard = &((struct pipeline *)context)->shards[number];
    state_unlock(shard->state);
    pthread_rwlock_unlock(&shard->lifetime);
}

static bool answers(const struct shard *shard)
{
    enum host_role role = shard->role;
    return role == HOST_STANDBY || role == HOST_WRITER;
}

static canond_dictionary *lock(void *context, unsigned number, unsigned dictionary)
{
    struct shard *shard = &((struct pipeline *)context)->shards[number];
    pthread_rwlock_rdlock(&shard->lifetime);
    if (!answers(shard)) {
        pthread_rwlock_unlock(&shard->lifetime);
        return NULL;
    }
    state_lock(shard->state);
    canond_dictionary *engine = answers(shard) ? shard_engine(shard, dictionary) : NULL;
    if (!engine)
        unlock(context, number, dictionary);
    return engine;
}

static canond_status change(void *context, unsigned number, unsigned dictionary, host_change run,
                            void *run_context, canond_error *error)
{
    struct change request = {.dictionary = dictionary, .run = run, .context = run_context, .error = error};
    return change_submit(&((struct pipeline *)context)->shards[number], &request);
}

static void yield(void *context, unsigned number)
{
    struct state *state = ((struct pipeline *)context)->shards[number].state;
    state_unlock(state);
    state_lock(state);
}

bool host_init(struct pipeline *pipeline)
{
    const struct config *config = pipeline->config;
    const char **names = calloc(config->dictionary_count, sizeof *names);
    for (size_t i = 0; names && i < config->dictionary_count; i++)
        names[i] = config->dictionaries[i].name;
    pipeline->host = (struct host){
        .context = pipeline,
        .name = config->name,
        .dictionaries = names,
        .dictionary_count = (unsigned)config->dictionary_count,
        .shard_count = pipeline->shard_count,
        .route = route,
        .shard = describe,
        .lock = lock,
        .unlock = unlock,
        .change = change,
        .yield = yield,
    };
    return names != NULL;
}
