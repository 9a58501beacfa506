#include "daemon/pipeline/dictionaries.h"

#include "daemon/service/log.h"

struct state_dictionary_options dictionary_options(const struct config_dictionary *dictionary)
{
    return (struct state_dictionary_options){
        .name = dictionary->name,
        .profile = dictionary->profile,
        .engine = {.closed = dictionary->closed,
                   .max_strings = dictionary->max_strings,
                   .retention_seconds = (dictionary->retention_ms + 999) / 1000},
    };
}

void dictionary_notice(const char *message)
{
    log_info("%s", message);
}
