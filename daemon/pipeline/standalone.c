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
    struct event_source {
        struct standalone *standalone;
        size_t dictionary;
    } sources[STATE_MAX_DICTIONARIES];
};

static void on_event(void *context, const canond_event *event)
{
    const struct event_source *source = context;
    mirror_note(source->standalone->mirror, source->dictionary, event);
}

static bool start_mirror(struct standalone *standalone, const struct config *config, canond_error *error)
{
    struct mirror_options options = {
        .redis = &config->redis, .pipeline = config->name, .state = standalone->state};
    standalone->mirror = mirror_start(&options, error);
    folder_set_mirror(standalone->folder, standalone->mirror);
    return standalone->mirror != NULL;
}

static bool open_dictionaries(struct standalone *standalone, const struct config *config, canond_error *error)
{
    struct state *state = standalone->state;
    size_t count = config->dictionary_count;
    while (config->dictionary_count == 0 && state_stored_name(state, count))
        count++;
    for (size_t i = 0; i < count; i++) {
        struct state_dictionary *dictionary;
        struct state_dictionary_options options = {.name = state_stored_name(state, i)};
        if (config->dictionary_count > 0)
            options = dictionary_options(&config->dictionaries[i]);
        standalone->sources[i] = (struct event_source){standalone, i};
        options.engine.on_event = config->redis.url ? on_event : NULL;
        options.engine.event_context = &standalone->sources[i];
        if (state_dictionary_open(state, &options, &dictionary, error) != CANOND_OK)
            return false;
    }
    return count > 0 || error_set(error, "the state folder %s holds no dictionary, and the config names none",
                                  config->state);
}

struct standalone *standalone_open(const struct config *config, canond_error *error)
{
    struct standalone *standalone = calloc(1, sizeof *standalone);
    if (!standalone) {
        error_set(error, "out of memory");
        return NULL;
    }
    struct state_options options = {
        .folder = config->state, .access = STATE_WRITE, .notice = dictionary_notice};
    if (state_open(&options, &standalone->state, error) == CANOND_OK &&
        open_dictionaries(standalone, config, error)) {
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
