/* The option of the commands that work from the daemon's config. */
#ifndef CANOND_CLI_CONFIG_OPTION_H
#define CANOND_CLI_CONFIG_OPTION_H

#include "daemon/cli/command.h"
#include "daemon/config/config.h"

#define CONFIG_OPTION                                                                                     \
    {                                                                                                     \
        .name = "config", .letter = 'c', .value = "FILE", .required = true, .help = "the config, in YAML" \
    }

/* Loads the config and sets the log up by it. On failure it prints the cause and returns NULL. */
struct config *config_option_load(const struct arguments *arguments);
void config_option_set_log(const struct config *config);

#endif
