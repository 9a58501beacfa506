#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "connectors/error.h"
#include "daemon/cli/batch.h"
#include "daemon/cli/input.h"
#include "daemon/cli/pass.h"
#include "daemon/state/state.h"

/* The command is the state's only thread, so it takes no lock. */
struct cleaning {
    const struct arguments *arguments;
    struct table *table;
    struct table_layout layout;
    struct progress progress;
    struct state *state;
    canond_dictionary *engine;
    struct batch *batch; /* with a paper's method */
    bool stream, stored;
};

static bool succeeded(canond_status status, canond_error *error)
{
    return status == CANOND_OK ||
           error_set(error, "%s", canond_status_text(status == CANOND_STOPPED ? CANOND_NO_MEMORY : status));
}

static bool learn(void *context, const struct table_batch *rows, canond_error *error)
{
    struct cleaning *cleaning = context;
    if (cleaning->batch)
        return succeeded(batch_add(cleaning->batch, rows->inputs, rows->count), error);
    canond_answer_sink sink = cleaning->stream ? table_answer : NULL;
    return succeeded(canond_learn(cleaning->engine, rows->inputs, rows->count, sink, cleaning->table), error);
}

static bool look_up(void *context, const struct table_batch *rows, canond_error *error)
{
    struct cleaning *cleaning = context;
    return succeeded(
        canond_lookup(cleaning->engine, rows->inputs, rows->count, table_answer, cleaning->table), error);
}

static bool save(void *context, bool durably, canond_error *error)
{
    struct cleaning *cleaning = context;
    return state_commit(cleaning->state, STATE_NO_POSITION, error) &&
           (!durably || state_flush(cleaning->state, error));
}

static bool show_grouping(void *context, size_t done)
{
    struct cleaning *cleaning = context;
    progress_show(&cleaning->progress, "grouping", done, batch_size(cleaning->batch));
    return true;
}

static bool run_pass(struct cleaning *cleaning, struct pass pass, canond_error *error)
{
    pass.context = cleaning;
    return pass_run(&pass, cleaning->table, &cleaning->layout, &cleaning->progress, error);
}

static bool run_passes(struct cleaning *cleaning, canond_error *error)
{
    struct pass learning = {"learning", cleaning->stream, learn, cleaning->stored ? save : NULL, NULL};
    if (cleaning->stream)
        return run_pass(cleaning, learning, error);
    /* A file that is refused must teach a folder nothing, or its mended copy would be counted twice. */
    if (cleaning->stored && !run_pass(cleaning, (struct pass){.label = "checking"}, error))
        return false;
    if (!run_pass(cleaning, learning, error))
        return false;
    if (cleaning->batch &&
        !succeeded(batch_place(cleaning->batch, cleaning->engine, show_grouping, cleaning), error))
        return false;
    progress_clear(&cleaning->progress);
    return save(cleaning, true, error) &&
           run_pass(cleaning, (struct pass){.label = "writing", .answers = true, .handle = look_up}, error);
}

static unsigned count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

static bool open_dictionary(struct cleaning *cleaning, canond_error *error)
{
    const struct arguments *arguments = cleaning->arguments;
    const struct table_layout *layout = &cleaning->layout;
    struct state_dictionary_options options = {
        .name = argument_text(arguments, "dictionary", NULL),
        .profile = argument_text(arguments, "profile", NULL),
        .engine = {.brief = layout->format == TABLE_LINES && !layout->details && layout->min_confidence == 0,
                   .closed = argument_given(arguments, "closed"),
                   .threads = (unsigned)argument_number(arguments, "threads", count_cores())}};
    struct state_dictionary *dictionary;
    if (state_dictionary_open(cleaning->state, &options, &dictionary, error) != CANOND_OK)
        return false;
    cleaning->engine = state_engine(dictionary);
    return true;
}

static void print_summary(const struct cleaning *cleaning)
{
    canond_statistics statistics = canond_statistics_get(cleaning->engine);
    input_print_summary(cleaning->table, &cleaning->progress);
    (void)fprintf(stderr, "; the dictionary has %" PRIu64 " spellings in %" PRIu64 " clusters\n",
                  statistics.strings, statistics.clusters);
}

static bool clean(struct cleaning *cleaning, canond_error *error)
{
    const struct arguments *arguments = cleaning->arguments;
    const char *path = arguments->operand_count ? arguments->operands[0] : NULL;
    cleaning->table = table_open(path, argument_text(arguments, "encoding", NULL), !cleaning->stream, error);
    struct state_options options = {
        .folder = argument_text(arguments, "state", NULL), .access = STATE_WRITE, .notice = command_notice};
    if (!cleaning->table || state_open(&options, &cleaning->state, error) != CANOND_OK)
        return false;
    if (batch_is_chosen(arguments) && !(cleaning->batch = batch_new(arguments)))
        return error_set(error, "out of memory");
    if (!input_choose_format(arguments, cleaning->table, &cleaning->layout, error) ||
        !open_dictionary(cleaning, error) || !run_passes(cleaning, error))
        return false;
    input_warn(cleaning->table);
    if (cleaning->progress.on_terminal)
        print_summary(cleaning);
    return true;
}

static int run(const struct arguments *arguments)
{
    struct cleaning cleaning = {.arguments = arguments,
                                .progress = progress_start(),
                                .stream = argument_given(arguments, "stream"),
                                .stored = argument_given(arguments, "state")};
    const char *misuse = batch_misuse(arguments);
    if (!cleaning.stored && argument_given(arguments, "closed"))
        misuse = "--closed needs --state DIR, with a master list imported into it";
    int status = misuse ? command_misuse(arguments, "%s", misuse) : input_layout(arguments, &cleaning.layout);
    if (status != EXIT_SUCCESS)
        return status;
    cleaning.layout.keep_unmatched = true;

    canond_error error;
    if (!clean(&cleaning, &error))
        status = command_fail("%s", error.message);
    if (cleaning.batch)
        batch_free(cleaning.batch);
    table_close(cleaning.table);
    if (!state_close(cleaning.state, &error) && status == EXIT_SUCCESS)
        status = command_fail("%s", error.message);
    return status;
}

const struct command clean_command = {
    .name = "clean",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Give each string of a file its canonical form",
    .details =
        "Learns the whole of FILE or standard input, then answers every row in order. A line comes back as "
        "input, canonical form and cluster, with tabs between. CSV and JSON Lines come back with the "
        "answers added.",
    .options =
        (const struct command_option[]){
            PROFILE_OPTION,
            {.name = "state", .value = "DIR", .help = "keep learning across runs in this folder"},
            DICTIONARY_OPTION,
            {.name = "stream", .help = "answer each row on arrival, as the daemon does"},
            {.name = "closed", .help = "match only the imported master list, and open no cluster"},
            INPUT_OPTIONS,
            ANSWER_OPTIONS,
            {.name = "threads",
             .value = "N",
             .help = "cores to use; the output is the same",
             .least = 1,
             .most = 1024},
            BATCH_OPTIONS,
            {0},
        },
    .run = run,
};
