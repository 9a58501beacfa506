#include <signal.h>

#include "daemon/cli/command.h"

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit then fails the write, and is reported like any other error. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return command_main(all_commands, argc, argv);
}
