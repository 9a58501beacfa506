#include "daemon/cli/target.h"

#include <stdlib.h>

#include "connectors/buffer.h"

int target_run(const struct arguments *arguments, enum target_use use, target_work work, void *context)
{
    struct client_options options = {
        .state = argument_text(arguments, "state", NULL),
        .server = argument_text(arguments, "server", NULL),
        .token_file = argument_text(arguments, "token-file", NULL),
        .dictionary = argument_text(arguments, "dictionary", NULL),
        .profile = argument_text(arguments, "profile", NULL),
        .write = use == TARGET_CHANGE || use == TARGET_CREATE,
        .few_lookups = use == TARGET_READ,
        .create = use == TARGET_CREATE,
        .notice = command_notice,
    };
    if (!options.state && !options.server)
        return command_misuse(arguments, "%s needs --state DIR or --server URL", arguments->command->name);
    canond_error error = {""};
    struct client *client = client_open(&options, &error);
    if (!client)
        return command_fail("%s", error.message);
    int status = EXIT_SUCCESS;
    if (!work(arguments, client, context, &error))
        status = *error.message ? command_fail("%s", error.message) : EXIT_FAILURE;
    if (!client_close(client, &error) && status == EXIT_SUCCESS)
        status = command_fail("%s", error.message);
    return status;
}

canond_input target_input(const struct arguments *arguments, size_t index)
{
    return (canond_input){.string = bytes_of(arguments->operands[index]),
                          .scope = bytes_of(argument_text(arguments, "scope", NULL))};
}
