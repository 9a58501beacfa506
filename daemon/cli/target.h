/* The options by which a command names the dictionary that it works on. */
#ifndef CANOND_CLI_TARGET_H
#define CANOND_CLI_TARGET_H

#include "daemon/cli/command.h"
#include "daemon/client/client.h"

/* clang-format off */
#define DICTIONARY_OPTION \
    {.name = "dictionary", .value = "NAME", .help = "which dictionary, where there are several"}
#define SCOPE_OPTION \
    {.name = "scope", .value = "SCOPE", .help = "the tenant or country, where the dictionary has scopes"}
#define TOKEN_FILE_OPTION \
    {.name = "token-file", .value = "FILE", .help = "holds the daemon's token; by default $CANOND_TOKEN does"}
#define TARGET_OPTIONS \
    {.name = "state", .value = "DIR", .help = "a state folder"}, \
    {.name = "server", .value = "URL", .help = "a running daemon"}, \
    TOKEN_FILE_OPTION, \
    DICTIONARY_OPTION
/* clang-format on */

enum target_use {
    TARGET_READ,
    TARGET_READ_MUCH, /* then loading a folder whole beats unpacking what is touched */
    TARGET_CHANGE,
    TARGET_CREATE, /* with the command's --profile */
};

/* Returns false once it has filled `error`; an empty message is not printed. */
typedef bool (*target_work)(const struct arguments *arguments, struct client *client, void *context,
                            canond_error *error);

/* Opens the client, does the work, closes it and prints any failure. Returns the exit status. */
int target_run(const struct arguments *arguments, enum target_use use, target_work work, void *context);

/* Operand `index`, in the scope that --scope gives. */
canond_input target_input(const struct arguments *arguments, size_t index);

#endif
