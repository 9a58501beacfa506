#include "daemon/pipeline/standalone.h"

#include "connectors/error.h"
#include "daemon/client/folder.h"
#include "daemon/pipeline/dictionaries.h"

#include <stdlib.h>

struct standalone {
    struct state *state;
    struct folder *folder;
};

static bool open_dictionaries(struct state *state, const struct config *config, canond_error *error)
{
    size_t count = config->dictionary_count;
    while (config->dictionary_count == 0 && state_stored_name(state, count))
        count++;
    for (size_t i = 0; i < count; i++) {
        struct state_dictionary *dictionary;
        struct state_dictionary_options options = {.name = state_stored_name(state, i)};
        if (config->dictionary_count > 0)
            options = dictionary_options(&config->dictionaries[i]);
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
        open_dictionaries(standalone->state, config, error)) {
        standalone->folder = folder_new(standalone->state, config->name);
        if (standalone->folder)
            return standalone;
        error_set(error, "out of memory");
    }
    standalone_close(standalone, &(canond_error){0});
    return NULL;
}

bool standalone_close(struct standalone *standalone, canond_error *error)
{
    if (!standalone)
        return true;
    folder_free(standalone->folder);
    bool saved = state_close(standalone->state, error);
    free(standalone);
    return saved;
}

const struct host *standalone_host(const struct standalone *standalone)
{
    return folder_host(standalone->folder);
}
