#include "daemon/cli/command.h"

#define COMMAND(name) extern const struct command name##_command;
#include "daemon/cli/commands.def"
#undef COMMAND

const struct command *const all_commands[] = {
#define COMMAND(name) &name##_command,
#include "daemon/cli/commands.def"
    NULL,
};
