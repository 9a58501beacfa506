#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/cli/input.h"
#include "daemon/cli/pass.h"

#define LARGE_INPUT (1 << 20) /* bytes */

struct looking {
    struct table_layout layout;
    struct table *table;
    struct client *client;
};

static bool look_up(void *context, const struct table_batch *batch, canond_error *error)
{
    struct looking *looking = context;
    return client_lookup(looking->client, batch->inputs, batch->count, table_answer, looking->table, error);
}

static bool work(const struct arguments *arguments, struct client *client, void *context, canond_error *error)
{
    struct looking *looking = context;
    looking->client = client;
    looking->table = arguments->operand_count
                         ? table_of_strings(arguments->operands, arguments->operand_count, error)
                         : table_open(NULL, argument_text(arguments, "encoding", NULL), false, error);
    struct pass pass = {.label = "writing", .answers = true, .handle = look_up, .context = looking};
    struct progress progress = progress_start();
    bool done = looking->table && input_choose_format(arguments, looking->table, &looking->layout, error) &&
                pass_run(&pass, looking->table, &looking->layout, &progress, error);
    if (done)
        input_warn(looking->table);
    if (done && progress.on_terminal && arguments->operand_count == 0) {
        input_print_summary(looking->table, &progress);
        (void)fputc('\n', stderr);
    }
    table_close(looking->table);
    return done;
}

/* A pipe counts as small: that costs a long one a fifth more, and saves a short one seconds. */
static bool has_large_input(const struct arguments *arguments)
{
    struct stat input;
    return arguments->operand_count == 0 && fstat(STDIN_FILENO, &input) == 0 && input.st_size > LARGE_INPUT;
}

static int run(const struct arguments *arguments)
{
    struct looking looking = {0};
    int status = input_layout(arguments, &looking.layout);
    if (status != EXIT_SUCCESS)
        return status;
    if (arguments->operand_count &&
        (input_has_fields(&looking.layout) || argument_given(arguments, "encoding") ||
         strcmp(argument_text(arguments, "format", "lines"), "lines") != 0))
        return command_misuse(arguments,
                              "--format, --field and --encoding are for standard input, not for STRING");
    for (size_t i = 0; i < arguments->operand_count; i++) {
        canond_input input = target_input(arguments, i);
        if (input.string.size <= CANOND_MAX_STRING && canond_input_fault(&input))
            return command_fail("argument %zu: %s", i + 1, canond_input_fault(&input));
    }
    return target_run(arguments, has_large_input(arguments) ? TARGET_READ_MUCH : TARGET_READ, work, &looking);
}

const struct command lookup_command = {
    .name = "lookup",
    .operands = "[STRING]...",
    .most_operands = OPERANDS_UNLIMITED,
    .summary = "Answer strings, and learn nothing",
    .details =
        "Writes input, canonical form and cluster, with tabs between; the last two are empty for a string "
        "that matches nothing. With no STRING, it answers each row of standard input on arrival.",
    .options = (const struct command_option[]){TARGET_OPTIONS, INPUT_OPTIONS, ANSWER_OPTIONS, {0}},
    .run = run,
};
