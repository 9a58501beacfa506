#include "daemon/cli/config_option.h"

#include "daemon/service/log.h"

void config_option_set_log(const struct config *config)
{
    static const enum log_level levels[] = {LOG_LEVEL_ERROR, LOG_LEVEL_WARNING, LOG_LEVEL_INFO,
                                            LOG_LEVEL_DEBUG};
    const char *secrets[] = {config->http.token, config->redis.password, config->records.registry.password};
    log_configure(levels[config->log.level], config->log.strings);
    for (size_t i = 0; i < sizeof secrets / sizeof *secrets; i++)
        if (secrets[i])
            log_hide_secret(secrets[i]);
}

struct config *config_option_load(const struct arguments *arguments)
{
    canond_error error;
    struct config *config = config_load(argument_text(arguments, "config", NULL), &error);
    if (config)
        config_option_set_log(config);
    else
        command_fail("%s", error.message);
    return config;
}
