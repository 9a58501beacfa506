/* The options that say how a command's input is laid out. */
#ifndef CANOND_CLI_INPUT_H
#define CANOND_CLI_INPUT_H

#include "connectors/files/table.h"
#include "daemon/cli/progress.h"
#include "daemon/cli/target.h"

/* clang-format off */
#define PROFILE_OPTION \
    {.name = "profile", .value = "PROFILE", .letter = 'p', \
     .help = "text (the default), address, name or a YAML file; a state folder remembers it"}
#define INPUT_OPTIONS \
    {.name = "format", .value = "lines|csv|tsv|jsonl", .help = "of the input; by default its name or --field tells"}, \
    {.name = "field", .value = "NAME", .letter = 'f', .repeatable = true, \
     .help = "the column or JSON path of the string; several are joined into one"}, \
    {.name = "scope-field", .value = "NAME", .help = "the column or path of a tenant or country that keeps strings apart"}, \
    SCOPE_OPTION, \
    {.name = "separator", .value = "MARK", .help = "of the CSV, where the header does not show it"}, \
    {.name = "header-line", .value = "N", .least = 1, .most = 10000, \
     .help = "of the CSV, where the titles above it are many or look like rows"}, \
    {.name = "no-header", .help = "the CSV has no header row, so columns go by number"}, \
    {.name = "encoding", .value = "NAME", .help = "of the input, such as windows-1252 or utf-16; the output is UTF-8"}
#define ANSWER_OPTIONS \
    {.name = "min-confidence", .value = "FLOOR", .help = "give no answer that is less sure than this, from 0 to 1"}, \
    {.name = "details", .help = "add match, confidence, differing parts and the master list's id to each line"}
/* clang-format on */

/* Returns EXIT_SUCCESS, or the status of a misuse that it has reported. */
int input_layout(const struct arguments *arguments, struct table_layout *layout);
/* Whether an option was given that plain lines have no use for. */
bool input_has_fields(const struct table_layout *layout);
/* Sets the format from --format, the file's name or, with --field, its first character. */
bool input_choose_format(const struct arguments *arguments, struct table *table, struct table_layout *layout,
                         canond_error *error);
/* Warns of strings past the engine's limit, which got no cluster. */
void input_warn(const struct table *table);
/* Leaves the line open. */
void input_print_summary(const struct table *table, const struct progress *progress);

bool input_starts_like_json(canond_bytes text);

#endif
