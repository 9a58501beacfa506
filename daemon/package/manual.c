/* Writes the man page at build time: its template from standard input, with the commands in their place. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/cli/command.h"

/* Starts at the beginning of a line. */
static void print_roff(const char *text)
{
    for (bool line_start = true; *text; line_start = *text++ == '\n') {
        if (line_start && (*text == '.' || *text == '\''))
            printf("\\&");
        if (*text == '\n')
            printf(line_start ? ".sp\n" : "\n.br\n");
        else if (*text == '-' || *text == '\\')
            printf("\\%c", *text == '-' ? '-' : 'e');
        else
            putchar(*text);
    }
}

static void print_option(const struct command_option *option)
{
    printf(".TP\n");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    printf("\\fB\\-\\-");
    print_roff(option->name);
    if (option->value) {
        printf(" \\fI");
        print_roff(option->value);
    }
    printf("\\fR\n");
    print_roff(option->help);
    putchar('\n');
}

static void print_command(const struct command *command)
{
    printf(".SS canond %s [OPTION]... %s\n", command->name, command->operands ? command->operands : "");
    print_roff(command->summary);
    if (command->details) {
        printf("\n.PP\n");
        print_roff(command->details);
    }
    putchar('\n');
    for (const struct command_option *option = command->options; option && option->name; option++)
        print_option(option);
}

int main(void)
{
    printf(".TH CANOND 1 \"\" \"canond %s\" \"User Commands\"\n", CANOND_VERSION);
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        if (strcmp(line, "@COMMANDS@\n") != 0) {
            printf("%s", line);
            continue;
        }
        for (const struct command *const *command = all_commands; *command; command++)
            print_command(*command);
    }
    return ferror(stdin) || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
