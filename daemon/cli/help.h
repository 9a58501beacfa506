#ifndef CANOND_CLI_HELP_H
#define CANOND_CLI_HELP_H

#include <stdio.h>

#include "daemon/cli/command.h"

void help_print_commands(FILE *stream, const struct command *const *commands);
void help_print_command(FILE *stream, const struct command *command);

#endif
