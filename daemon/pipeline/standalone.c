#include "daemon/pipeline/standalone.h"

#include "connectors/error.h"
#include "daemon/client/folder.h"
#include "daemon/mirror/mirror.h"
#include "daemon/pipeline/dictionaries.h"

#include <stdlib.h>

struct standalone {
    struct state *state;
    struct folder *folder;
    struct mirror *mirror;
    struct event_relay relay;
};

static void tell_mirror(void *context, unsigned dictionary, const canond_event *event)
{
    const struct standalone *standalone = context;
    mirror_note(standalone->mirror, dictionary, event);
}

static bool start_mirror(struct standalone *standalone, const struct config *config, canond_error *error)
{
    struct mirror_options options = {
        .redis = &config->redis, .pipeline = config->name, .state = standalone->state};
    standalone->mirror = mirror_start(&options, error);
    folder_set_mirror(standalone->folder, standalone->mirror);
    return standalone->mirror != NULL;
}

struct standalone *standalone_open(const struct config *config, canond_error *error)
{
    struct standalone *standalone = calloc(1, sizeof *standalone);
    if (!standalone) {
        error_set(error, "out of memory");
        return NULL;
    }
    standalone->relay =
        (struct event_relay){.hear = config->redis.url ? tell_mirror : NULL, .context = standalone};
    struct state_options options = {
        .folder = config->state, .access = STATE_WRITE, .notice = dictionary_notice};
    if (state_open(&options, &standalone->state, error) == CANOND_OK &&
        dictionaries_open(standalone->state, config, &standalone->relay, error) == CANOND_OK) {
        standalone->folder = folder_new(standalone->state, config->name);
        if (!standalone->folder)
            error_set(error, "out of memory");
        else if (!config->redis.url || start_mirror(standalone, config, error))
            return standalone;
    }
    standalone_close(standalone, &(canond_error){0});
    return NULL;
}

bool standalone_close(struct standalone *standalone, canond_error *error)
{
    if (!standalone)
        return true;
    mirror_stop(standalone->mirror);
    folder_free(standalone->folder);
    bool saved = state_close(standalone->state, error);
    free(standalone);
    return saved;
}

const struct host *standalone_host(const struct standalone *standalone)
{
    return folder_host(standalone->folder);
}
