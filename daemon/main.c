#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/cli/command.h"

int main(int argc, char **argv)
{
    /* A standard stream that was left closed must not become a file of ours. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return EXIT_FAILURE;
    /* A closed pipe or a file size limit then fails the write, and is reported like any other error. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return command_main(all_commands, argc, argv);
}
