#include <signal.h>

#include "daemon/cli/command.h"

#define COMMAND(name) extern const struct command name##_command;
#include "daemon/cli/commands.def"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "daemon/cli/commands.def"
    NULL,
};

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit then fails the write, and is reported like any other error. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return command_main(commands, argc, argv);
}
