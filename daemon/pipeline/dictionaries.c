#include "daemon/pipeline/dictionaries.h"

#include "connectors/error.h"
#include "daemon/service/log.h"

static struct state_dictionary_options options_of(const struct config_dictionary *dictionary)
{
    return (struct state_dictionary_options){
        .name = dictionary->name,
        .profile = dictionary->profile,
        .engine = {.closed = dictionary->closed,
                   .max_strings = dictionary->max_strings,
                   .retention_seconds = (dictionary->retention_ms + 999) / 1000},
    };
}

static void pass_on(void *context, const canond_event *event)
{
    const struct event_source *source = context;
    source->relay->hear(source->relay->context, source->dictionary, event);
}

canond_status dictionaries_open(struct state *state, const struct config *config, struct event_relay *relay,
                                canond_error *error)
{
    size_t count = config->dictionary_count;
    while (config->dictionary_count == 0 && state_stored_name(state, count))
        count++;
    if (count == 0)
        return error_status(error, CANOND_NOT_FOUND,
                            "%s holds no dictionary yet: fill it with `canond clean --state %s FILE`",
                            config->state, config->state);
    canond_status status = CANOND_OK;
    for (unsigned i = 0; status == CANOND_OK && i < count; i++) {
        struct state_dictionary_options options =
            config->dictionary_count > 0
                ? options_of(&config->dictionaries[i])
                : (struct state_dictionary_options){.name = state_stored_name(state, i)};
        relay->sources[i] = (struct event_source){relay, i};
        options.engine.transactional = true;
        options.engine.on_event = relay->hear ? pass_on : NULL;
        options.engine.event_context = &relay->sources[i];
        struct state_dictionary *dictionary;
        status = state_dictionary_open(state, &options, &dictionary, error);
    }
    return status;
}

void dictionary_notice(const char *message)
{
    log_info("%s", message);
}
