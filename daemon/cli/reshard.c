#include "daemon/pipeline/reshard.h"
#include "daemon/cli/config_option.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int move_to_more(const struct config *config, unsigned from)
{
    if (config->input.topics.count == 0 || config->shards <= from)
        return command_fail("%s must name an input, and more shards than the %u of --from", config->path,
                            from);
    struct reshard_summary summary = {0};
    canond_error error;
    if (!reshard(config, from, &summary, &error))
        return command_fail("%s", error.message);
    printf("Dealt %" PRIu64 " strings out to %" PRIu64 " shards; %" PRIu64
           " of them had to leave their clusters.\n",
           summary.strings, config->shards, summary.strays);
    if (from == 1)
        printf("Delete the topic %s.changelog", config->name);
    else
        printf("Delete the topics %s.changelog-%u and %s.routed-%u", config->name, from, config->name, from);
    printf(", and empty %s on every instance: nothing erases forgotten text from them any more.\n",
           config->state);
    return EXIT_SUCCESS;
}

static int run(const struct arguments *arguments)
{
    struct config *config = config_option_load(arguments);
    int status =
        config ? move_to_more(config, (unsigned)argument_number(arguments, "from", 1)) : EXIT_FAILURE;
    config_free(config);
    return status;
}

const struct command reshard_command = {
    .name = "reshard",
    .summary = "Move a stopped pipeline to more shards, keeping its cluster ids",
    .details = "Stop every instance, raise `shards` in the config, run this once, and start them again.",
    .options =
        (const struct command_option[]){
            CONFIG_OPTION,
            {.name = "from",
             .value = "N",
             .required = true,
             .least = 1,
             .most = CANOND_MAX_SHARDS,
             .help = "the number of shards so far"},
            {0},
        },
    .run = run,
};
