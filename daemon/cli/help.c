#include "daemon/cli/help.h"

#include <string.h>

#define WIDTH 80
#define OPTION_COLUMN 28

/* Prints a paragraph whose first line starts at `column` and whose others start at `indent`. */
static void print_wrapped(FILE *stream, const char *text, int column, int indent)
{
    for (bool first = true; *text; first = false) {
        int size = (int)strcspn(text, " \n");
        if (!first && column + 1 + size > WIDTH)
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        else if (!first && text[-1] == ' ')
            column += fprintf(stream, " ");
        column += fprintf(stream, "%.*s", size, text);
        text += size;
        if (*text == '\n')
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        text += *text != '\0';
    }
    (void)fputc('\n', stream);
}

static void print_option(FILE *stream, const struct command_option *option)
{
    int column = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "      ");
    column += fprintf(stream, "--%s", option->name);
    if (option->value)
        column += fprintf(stream, " %s", option->value);
    if (column + 2 > OPTION_COLUMN)
        column = fprintf(stream, "\n") - 1;
    (void)fprintf(stream, "%*s", OPTION_COLUMN - column, "");
    print_wrapped(stream, option->help, OPTION_COLUMN, OPTION_COLUMN);
}

void help_print_command(FILE *stream, const struct command *command)
{
    (void)fprintf(stream, "Usage: canond %s [OPTION]...%s%s\n\n", command->name, command->operands ? " " : "",
                  command->operands ? command->operands : "");
    print_wrapped(stream, command->summary, 0, 0);
    if (command->details) {
        (void)fputc('\n', stream);
        print_wrapped(stream, command->details, 0, 0);
    }
    (void)fputs("\nOptions:\n", stream);
    for (const struct command_option *option = command->options; option && option->name; option++)
        print_option(stream, option);
    print_option(stream, &(struct command_option){.name = "help", .letter = 'h', .help = "show this help"});
}

void help_print_commands(FILE *stream, const struct command *const *commands)
{
    (void)fputs("Usage: canond COMMAND [OPTION]...\n\n"
                "Give every spelling of an address, name or title one canonical form.\n\nCommands:\n",
                stream);
    for (; *commands; commands++)
        (void)fprintf(stream, "  %-10s%s\n", (*commands)->name, (*commands)->summary);
    (void)fputs("\n`canond COMMAND --help` lists a command's options, and `canond --version` the version.\n",
                stream);
}
