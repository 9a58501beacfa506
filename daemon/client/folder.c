#include "daemon/client/folder.h"

#include "connectors/error.h"
#include "daemon/state/state.h"

#include <stdlib.h>
#include <unistd.h>

struct folder {
    struct host host;
    struct state *state;
    struct state_dictionary *dictionary;
    const char *name;
};

static struct host_shard describe(void *context, unsigned shard)
{
    (void)context, (void)shard;
    return (struct host_shard){.role = HOST_WRITER};
}

static canond_dictionary *lock(void *context, unsigned shard, unsigned dictionary)
{
    (void)shard, (void)dictionary;
    struct folder *folder = context;
    state_lock(folder->state);
    return state_engine(folder->dictionary);
}

static void unlock(void *context, unsigned shard)
{
    (void)shard;
    state_unlock(((struct folder *)context)->state);
}

static enum host_result apply(void *context, unsigned shard, unsigned dictionary, host_change change,
                              void *change_context, canond_error *error)
{
    struct folder *folder = context;
    enum host_result result;
    if (change(change_context, lock(folder, shard, dictionary)))
        result = state_commit(folder->state, STATE_NO_POSITION, error) ? HOST_COMMITTED : HOST_IN_DOUBT;
    else
        result = state_abort(folder->state, error) ? HOST_DECLINED : HOST_IN_DOUBT;
    unlock(folder, shard);
    return result;
}

struct folder *folder_open(const struct client_options *options, canond_error *error)
{
    if (!options->create && access(options->state, F_OK) != 0) {
        error_set(error, "cannot open the state folder %s: %m", options->state);
        return NULL;
    }
    struct folder *folder = calloc(1, sizeof *folder);
    if (!folder) {
        error_set(error, "out of memory");
        return NULL;
    }
    struct state_options state = {.folder = options->state,
                                  .access = options->write ? STATE_WRITE : STATE_READ};
    struct state_dictionary_options dictionary = {
        .name = options->dictionary, .profile = options->profile, .existing = !options->create};
    if (state_open(&state, &folder->state, error) != CANOND_OK ||
        state_dictionary_open(folder->state, &dictionary, &folder->dictionary, error) != CANOND_OK) {
        folder_close(folder, &(canond_error){0});
        return NULL;
    }
    folder->name = state_dictionary_name(folder->dictionary);
    folder->host = (struct host){.context = folder,
                                 .name = options->state,
                                 .dictionaries = &folder->name,
                                 .dictionary_count = 1,
                                 .shard_count = 1,
                                 .shard = describe,
                                 .lock = lock,
                                 .unlock = unlock,
                                 .change = apply};
    return folder;
}

bool folder_close(struct folder *folder, canond_error *error)
{
    bool closed = !folder || state_close(folder->state, error);
    free(folder);
    return closed;
}

const struct host *folder_host(const struct folder *folder)
{
    return &folder->host;
}
