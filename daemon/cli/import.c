/* Reads the list twice: a file with a fault in it changes nothing. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "connectors/error.h"
#include "connectors/files/header.h"
#include "daemon/cli/export_csv.h"
#include "daemon/cli/import_ids.h"
#include "daemon/cli/input.h"
#include "daemon/cli/pass.h"
#include "daemon/client/wire.h"

#define MOST_REFUSALS_SHOWN 20
#define MOST_JSON_VALUES 64

enum list_kind {
    LIST_MASTERS,
    LIST_CSV_EXPORT,
    LIST_JSON_ITEMS,
};

struct importing {
    enum list_kind kind;
    struct table_layout layout;
    struct table *table;
    struct client *client;
    struct progress progress;
    struct buffer items, lines, documents; /* of one batch */
    struct import_ids ids;
    uint64_t rows, refused;
};

static canond_bytes trim(canond_bytes text)
{
    return bytes_trim_start(bytes_trim_end(text));
}

static bool read_json_item(struct importing *importing, canond_bytes line, struct item *item,
                           canond_error *error)
{
    struct json_document *document = BUFFER_PUSH(&importing->documents, struct json_document);
    if (!document)
        return error_set(error, "out of memory");
    *document = (struct json_document){0};
    return (json_parse(line, MOST_JSON_VALUES, document, error) &&
            item_read_json(document->root, item, error)) ||
           error_set(error,
                     "%s; for a list of your own, name the member with --field, or give --format lines",
                     error->message);
}

static bool read_item(struct importing *importing, const struct table_batch *batch, size_t row,
                      struct item *item, canond_error *error)
{
    const canond_bytes *extras = batch->extras + row * importing->layout.extra_count;
    if (importing->kind == LIST_CSV_EXPORT)
        return export_csv_read(extras, item, error);
    canond_master master = {batch->inputs[row].scope, trim(batch->inputs[row].string),
                            importing->layout.extra_count ? trim(*extras) : (canond_bytes){0}};
    *item = (struct item){.kind = ITEM_MASTER, .master = master};
    return importing->kind == LIST_MASTERS || master.string.size == 0 ||
           read_json_item(importing, master.string, item, error);
}

static void drop_documents(struct importing *importing)
{
    for (size_t i = 0; i < BUFFER_COUNT(&importing->documents, struct json_document); i++)
        json_free(&BUFFER_ITEMS(&importing->documents, struct json_document)[i]);
    importing->documents.size = 0;
}

static bool read_items(struct importing *importing, const struct table_batch *batch, canond_error *error)
{
    drop_documents(importing);
    importing->items.size = importing->lines.size = 0;
    for (size_t row = 0; row < batch->count; row++) {
        struct item item;
        uint64_t line = table_line(importing->table, row);
        if (!read_item(importing, batch, row, &item, error))
            return error_set(error, "%s, line %" PRIu64 ": %s", table_name(importing->table), line,
                             error->message);
        if (item.kind == ITEM_MASTER && item.master.string.size == 0 && item.master.reference.size == 0)
            continue;
        buffer_append(&importing->items, &item, sizeof item);
        buffer_append(&importing->lines, &line, sizeof line);
    }
    return !(importing->items.failed || importing->lines.failed) || error_set(error, "out of memory");
}

static bool check_batch(void *context, const struct table_batch *batch, canond_error *error)
{
    struct importing *importing = context;
    if (!read_items(importing, batch, error))
        return false;
    for (size_t i = 0; i < BUFFER_COUNT(&importing->items, struct item); i++) {
        const struct item *item = &BUFFER_ITEMS(&importing->items, struct item)[i];
        if (item->kind == ITEM_MASTER)
            import_ids_note(&importing->ids, &item->master, BUFFER_ITEMS(&importing->lines, uint64_t)[i]);
    }
    return true;
}

static void report_refusal(void *context, size_t index, const char *cause)
{
    struct importing *importing = context;
    progress_clear(&importing->progress);
    if (importing->refused++ < MOST_REFUSALS_SHOWN)
        command_fail("%s, line %" PRIu64 ": %s", table_name(importing->table),
                     BUFFER_ITEMS(&importing->lines, uint64_t)[index], cause);
}

/* Returns how many items are left. */
static size_t leave_out_repeats(struct importing *importing)
{
    struct item *items = BUFFER_ITEMS(&importing->items, struct item);
    uint64_t *lines = BUFFER_ITEMS(&importing->lines, uint64_t);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&importing->items, struct item); i++) {
        uint64_t earlier = import_ids_earlier_line(&importing->ids, lines[i]);
        if (earlier) {
            canond_error cause;
            error_set(&cause, "line %" PRIu64 " gives the same string another id", earlier);
            report_refusal(importing, i, cause.message);
        } else {
            items[kept] = items[i];
            lines[kept++] = lines[i];
        }
    }
    return kept;
}

static bool import_batch(void *context, const struct table_batch *batch, canond_error *error)
{
    struct importing *importing = context;
    if (!read_items(importing, batch, error))
        return false;
    importing->rows += BUFFER_COUNT(&importing->items, struct item);
    size_t count = leave_out_repeats(importing);
    return count == 0 || client_import(importing->client, BUFFER_ITEMS(&importing->items, struct item), count,
                                       report_refusal, importing, error);
}

/* Spreadsheets give tab-separated files the ending .txt, and titles may stand above the columns. */
static bool starts_with_columns(canond_bytes text)
{
    for (size_t lines = 0; text.size && lines < HEADER_LAST_LINE; lines++) {
        size_t size = 0;
        while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r')
            size++;
        if (bytes_hold_any(trim((canond_bytes){text.data, size}), 0, "\t", 1))
            return true;
        text = bytes_trim_start(bytes_after(text, size));
    }
    return false;
}

static bool choose_kind(const struct arguments *arguments, struct importing *importing, canond_error *error)
{
    struct table_layout *layout = &importing->layout;
    canond_bytes text;
    if (!input_choose_format(arguments, importing->table, layout, error) ||
        !table_peek(importing->table, &text, error))
        return false;
    bool named_lines = strcmp(argument_text(arguments, "format", ""), "lines") == 0;
    layout->header_must_be_named =
        true; /* or a bare list would lose its first entry, with no output to show it */
    if (layout->field_count) {
        layout->extras[0] = argument_text(arguments, "id", NULL);
        layout->extra_count = layout->extras[0] != NULL;
        layout->one_string_a_row = true;
    } else if (layout->format == TABLE_JSONL || (!named_lines && input_starts_like_json(text))) {
        importing->kind = LIST_JSON_ITEMS;
        layout->format = TABLE_LINES;
    } else if (!named_lines && export_csv_has_header(text)) {
        importing->kind = LIST_CSV_EXPORT;
        export_csv_layout(layout);
    } else if (!named_lines && layout->format == TABLE_LINES && starts_with_columns(text)) {
        return error_set(
            error,
            "%s: one of its first lines holds a tab; choose a column with --field, or give --format lines",
            table_name(importing->table));
    }
    return importing->kind == LIST_MASTERS || layout->scope.size == 0 ||
           error_set(error, "--scope does not go with an export, whose rows have their own");
}

static bool run_pass(struct importing *importing, struct pass pass, canond_error *error)
{
    pass.context = importing;
    return pass_run(&pass, importing->table, &importing->layout, &importing->progress, error);
}

static bool check(const struct arguments *arguments, struct importing *importing, canond_error *error)
{
    importing->table =
        table_open(arguments->operands[0], argument_text(arguments, "encoding", NULL), true, error);
    return importing->table && choose_kind(arguments, importing, error) &&
           run_pass(importing, (struct pass){.label = "checking", .handle = check_batch}, error) &&
           import_ids_check(&importing->ids, table_name(importing->table), error);
}

static bool import(const struct arguments *arguments, struct client *client, void *context,
                   canond_error *error)
{
    (void)arguments;
    struct importing *importing = context;
    importing->client = client;
    if (!run_pass(importing, (struct pass){.label = "importing", .handle = import_batch}, error))
        return false;
    /* An empty list still creates the dictionary. */
    if (importing->rows == 0 &&
        !client_import(client, &(struct item){0}, 0, report_refusal, importing, error))
        return false;
    return !importing->refused ||
           error_set(error, "%" PRIu64 " of %" PRIu64 " rows were left out; the rest are imported",
                     importing->refused, importing->rows);
}

static int run(const struct arguments *arguments)
{
    struct importing importing = {.progress = progress_start()};
    int status = input_layout(arguments, &importing.layout);
    if (status != EXIT_SUCCESS)
        return status;
    canond_error error;
    status = check(arguments, &importing, &error) ? target_run(arguments, TARGET_CREATE, import, &importing)
                                                  : command_fail("%s", error.message);
    if (status == EXIT_SUCCESS)
        printf("imported %" PRIu64 " row%s\n", importing.rows, importing.rows == 1 ? "" : "s");
    drop_documents(&importing);
    buffer_free(&importing.documents);
    buffer_free(&importing.items);
    buffer_free(&importing.lines);
    import_ids_free(&importing.ids);
    table_close(importing.table);
    return status;
}

const struct command import_command = {
    .name = "import",
    .operands = "LIST",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Load a master list, or an export",
    .details =
        "Each string of LIST (- for standard input) becomes the canonical form of a cluster of its own. A "
        "newer list with the same ids updates them. What `canond export` wrote is recognised, and goes into "
        "an empty dictionary.",
    .options =
        (const struct command_option[]){
            TARGET_OPTIONS,
            PROFILE_OPTION,
            INPUT_OPTIONS,
            {.name = "id",
             .value = "NAME",
             .help = "the column or path of your own id, which answers then carry"},
            {0},
        },
    .run = run,
};
