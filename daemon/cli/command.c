#include "daemon/cli/command.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/cli/help.h"

#define MAX_OPTIONS 32
#define FIRST_LONG_CODE 256 /* getopt's codes below this are letters */
#define PARSED (-1)

struct given_option {
    const struct command_option *option;
    const char *value;
};

void command_notice(const char *message)
{
    (void)fprintf(stderr, "canond: %s\n", message);
}

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list values)
{
    char message[2048];
    (void)vsnprintf(message, sizeof message, format, values);
    command_notice(message);
}

int command_fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    return EXIT_FAILURE;
}

int command_misuse(const struct arguments *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    complain(format, values);
    va_end(values);
    (void)fprintf(stderr, "See `canond %s --help`.\n", arguments->command->name);
    return EXIT_USAGE;
}

const char *argument_at(const struct arguments *arguments, const char *name, size_t index)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, name) == 0 && index-- == 0)
            return arguments->given[i].value;
    return NULL;
}

bool argument_given(const struct arguments *arguments, const char *name)
{
    return argument_at(arguments, name, 0) != NULL;
}

const char *argument_text(const struct arguments *arguments, const char *name, const char *fallback)
{
    const char *value = argument_at(arguments, name, 0);
    return value ? value : fallback;
}

uint64_t argument_number(const struct arguments *arguments, const char *name, uint64_t fallback)
{
    const char *value = argument_at(arguments, name, 0);
    return value ? strtoull(value, NULL, 10) : fallback;
}

static bool is_number_in_range(const struct command_option *option, const char *value)
{
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(value, &end, 10);
    return isdigit((unsigned char)*value) && !*end && !errno && number >= option->least &&
           number <= option->most;
}

static bool is_choice(const char *choices, const char *value)
{
    for (const char *word = choices; *word; word += *word == '|') {
        size_t size = strcspn(word, "|");
        if (strlen(value) == size && memcmp(word, value, size) == 0)
            return true;
        word += size;
    }
    return false;
}

static int take_option(struct arguments *arguments, const struct command_option *option, const char *value)
{
    if (!option->repeatable && argument_given(arguments, option->name))
        return command_misuse(arguments, "--%s is given twice", option->name);
    if (option->value && !*value)
        return command_misuse(arguments, "--%s needs a value", option->name);
    if (option->most && !is_number_in_range(option, value))
        return command_misuse(arguments,
                              "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                              option->name, option->least, option->most, value);
    if (option->value && strchr(option->value, '|') && !is_choice(option->value, value))
        return command_misuse(arguments, "--%s takes %s, not \"%s\"", option->name, option->value, value);
    arguments->given[arguments->given_count++] = (struct given_option){option, value};
    return PARSED;
}

static int check_complete(const struct arguments *arguments)
{
    const struct command *command = arguments->command;
    for (const struct command_option *option = command->options; option && option->name; option++)
        if (option->required && !argument_given(arguments, option->name))
            return command_misuse(arguments, "%s needs --%s %s", command->name, option->name, option->value);
    if (arguments->operand_count < command->least_operands)
        return command_misuse(arguments, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->most_operands)
        return command_misuse(arguments,
                              "\"%s\" is one argument too many; put quotes around a string with spaces",
                              arguments->operands[command->most_operands]);
    return PARSED;
}

/* Returns PARSED, or the status to exit with. */
static int parse(struct arguments *arguments, int argc, char **argv)
{
    const struct command_option *options = arguments->command->options;
    struct option names[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[(2 * MAX_OPTIONS) + 3] = ":h";
    for (int i = 0; options && options[i].name; i++) {
        assert(i < MAX_OPTIONS);
        int code = options[i].letter ? options[i].letter : FIRST_LONG_CODE + i;
        names[i + 1] = (struct option){options[i].name, options[i].value != NULL, NULL, code};
        if (options[i].letter)
            letters[strlen(letters)] = options[i].letter;
        if (options[i].letter && options[i].value)
            letters[strlen(letters)] = ':';
    }

    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == 'h') {
            help_print_command(stdout, arguments->command);
            return EXIT_SUCCESS;
        }
        if (code == ':')
            return command_misuse(arguments, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE)
            return command_misuse(
                arguments, "unknown option -%c; put -- before a string that starts with a dash", optopt);
        if (code == '?')
            return command_misuse(arguments, "unknown option %s", argv[optind - 1]);
        int status = PARSED;
        for (size_t i = 0; options && options[i].name; i++)
            if (names[i + 1].val == code)
                status = take_option(arguments, &options[i], optarg ? optarg : "");
        if (status != PARSED)
            return status;
    }
    arguments->operands = argv + optind;
    arguments->operand_count = (size_t)(argc - optind);
    return check_complete(arguments);
}

static int run(const struct command *command, int argc, char **argv)
{
    struct given_option *given = calloc((size_t)argc + MAX_OPTIONS, sizeof *given);
    if (!given)
        return command_fail("out of memory");
    struct arguments arguments = {.command = command, .given = given};
    int status = parse(&arguments, argc, argv);
    if (status == PARSED)
        status = command->run(&arguments);
    free(given);
    return status;
}

static int dispatch(const struct command *const *commands, int argc, char **argv)
{
    if (argc < 2) {
        help_print_commands(stderr, commands);
        return EXIT_USAGE;
    }
    if (is_choice("--version|-V|version", argv[1])) {
        (void)puts("canond " CANOND_VERSION);
        return EXIT_SUCCESS;
    }
    bool help = is_choice("--help|-h|help", argv[1]);
    if (help && argc == 2) {
        help_print_commands(stdout, commands);
        return EXIT_SUCCESS;
    }
    const char *name = argv[help ? 2 : 1];
    for (; *commands; commands++) {
        if (strcmp((*commands)->name, name) != 0)
            continue;
        if (!help)
            return run(*commands, argc - 1, argv + 1);
        help_print_command(stdout, *commands);
        return EXIT_SUCCESS;
    }
    (void)command_fail("\"%s\" is not a command; `canond --help` lists them", name);
    return EXIT_USAGE;
}

int command_main(const struct command *const *commands, int argc, char **argv)
{
    int status = dispatch(commands, argc, argv);
    /* A network file system may tell of a full disk only when the file is closed. */
    if ((fflush(stdout) != 0 || ferror(stdout) || close(dup(STDOUT_FILENO)) != 0) && status == EXIT_SUCCESS)
        return command_fail("cannot write the output: %m");
    return status;
}
