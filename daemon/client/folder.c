#include "daemon/client/folder.h"

#include <pthread.h>
#include <stdlib.h>

struct folder {
    struct host host;
    struct state *state;
    pthread_mutex_t owner; /* makes one thread at a time the state's owner */
    bool flushes_deferred;
    struct mirror *mirror;
    const char *names[STATE_MAX_DICTIONARIES];
};

static struct host_shard describe(void *context, unsigned shard)
{
    (void)context, (void)shard;
    return (struct host_shard){.role = HOST_WRITER};
}

static canond_dictionary *lock(void *context, unsigned shard, unsigned dictionary)
{
    (void)shard;
    struct folder *folder = context;
    state_lock(folder->state);
    return state_engine(state_dictionary_at(folder->state, dictionary));
}

static void unlock(void *context, unsigned shard, unsigned dictionary)
{
    (void)shard, (void)dictionary;
    state_unlock(((struct folder *)context)->state);
}

static void yield(void *context, unsigned shard)
{
    unlock(context, shard, 0);
    lock(context, shard, 0);
}

static canond_status apply(void *context, unsigned shard, unsigned dictionary, host_change change,
                           void *change_context, canond_error *error)
{
    struct folder *folder = context;
    pthread_mutex_lock(&folder->owner);
    canond_status status = change(change_context, lock(folder, shard, dictionary), error);
    bool stored = status == CANOND_OK || state_abort(folder->state, error);
    unlock(folder, shard, dictionary);
    if (status == CANOND_OK)
        stored = state_commit(folder->state, STATE_NO_POSITION, error);
    if (stored && status == CANOND_OK)
        mirror_commit(folder->mirror);
    else
        mirror_abort(folder->mirror);
    if (stored && status == CANOND_OK && !folder->flushes_deferred)
        stored = state_flush(folder->state, error);
    pthread_mutex_unlock(&folder->owner);
    return stored ? status : CANOND_STOPPED;
}

struct folder *folder_new(struct state *state, const char *name)
{
    struct folder *folder = calloc(1, sizeof *folder);
    if (!folder)
        return NULL;
    unsigned count = 0;
    for (; count < STATE_MAX_DICTIONARIES && state_dictionary_at(state, count); count++)
        folder->names[count] = state_dictionary_name(state_dictionary_at(state, count));
    folder->state = state;
    pthread_mutex_init(&folder->owner, NULL);
    folder->host = (struct host){.context = folder,
                                 .name = name,
                                 .dictionaries = folder->names,
                                 .dictionary_count = count,
                                 .shard_count = 1,
                                 .shard = describe,
                                 .lock = lock,
                                 .unlock = unlock,
                                 .change = apply,
                                 .yield = yield};
    return folder;
}

void folder_free(struct folder *folder)
{
    if (folder)
        pthread_mutex_destroy(&folder->owner);
    free(folder);
}

const struct host *folder_host(const struct folder *folder)
{
    return &folder->host;
}

void folder_defer_flushes(struct folder *folder)
{
    folder->flushes_deferred = true;
}

void folder_set_mirror(struct folder *folder, struct mirror *mirror)
{
    folder->mirror = mirror;
}
