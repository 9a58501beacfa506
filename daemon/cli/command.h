/* A command declares its options once, and gets parsing, checks and --help from that. */
#ifndef CANOND_CLI_COMMAND_H
#define CANOND_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXIT_USAGE 2
#define OPERANDS_UNLIMITED SIZE_MAX

struct command_option {
    const char *name;  /* without its dashes; NULL ends a list */
    const char *value; /* "DIR"; NULL for a flag. With bars, as in "csv|jsonl", only those words are taken. */
    const char *help;
    char letter; /* of a short form, if any */
    bool required, repeatable;
    uint64_t least, most; /* with `most` set, the value is a whole number in this range */
};

struct arguments {
    const struct command *command;
    char **operands;
    size_t operand_count;
    struct given_option *given;
    size_t given_count;
};

struct command {
    const char *name;
    const char *operands; /* for the usage line: "[FILE]" */
    size_t least_operands, most_operands;
    const char *summary; /* one line, for the list of commands */
    const char *details; /* for --help; may be NULL */
    const struct command_option *options;
    int (*run)(const struct arguments *arguments); /* returns the exit status */
};

/* Those of commands.def, then NULL. */
extern const struct command *const all_commands[];

/* `commands` ends with NULL. Returns the exit status. */
int command_main(const struct command *const *commands, int argc, char **argv);

/* Each of these takes the name of an option that the command declares. */
bool argument_given(const struct arguments *arguments, const char *name);
const char *argument_text(const struct arguments *arguments, const char *name, const char *fallback);
uint64_t argument_number(const struct arguments *arguments, const char *name, uint64_t fallback);
/* The values of a repeatable option in order, then NULL. */
const char *argument_at(const struct arguments *arguments, const char *name, size_t index);

/* Prints "canond: MESSAGE" on standard error. */
void command_notice(const char *message);
/* Likewise, and returns EXIT_FAILURE. */
__attribute__((format(printf, 1, 2))) int command_fail(const char *format, ...);
/* Likewise with a pointer to --help, and returns EXIT_USAGE. */
__attribute__((format(printf, 2, 3))) int command_misuse(const struct arguments *arguments,
                                                         const char *format, ...);

#endif
