/* JSON Lines: each line is a record as the daemon takes it, and comes back as on the output topic. */
#include <stdlib.h>

#include "connectors/error.h"
#include "connectors/files/format.h"
#include "connectors/files/path_check.h"
#include "connectors/records/records.h"

#define ONE_OBJECT_A_LINE " (JSON Lines has one whole object on each line)"

struct reader {
    struct record_field fields[2]; /* the second reads the extra */
    struct record_layout layout;
    record_batch *records;
    void *sink;
    struct buffer inputs;            /* of plain rows and records together */
    uint32_t inputs_end[BATCH_ROWS]; /* by row */
    size_t rows_written, records_written;
    struct path_check paths;
};

static void free_reader(void *context)
{
    struct reader *reader = context;
    record_batch_free(reader->records);
    buffer_free(&reader->inputs);
    path_check_free(&reader->paths);
    free(reader);
}

static bool start(struct table *table, canond_error *error)
{
    struct table_layout *layout = &table->layout;
    struct reader *reader = table->reader;
    if (table->out && table->marked)
        buffer_append_text(table->out, BYTE_ORDER_MARK);
    if (reader)
        return true;
    if (layout->field_count == 0)
        return error_set(error, "%s: choose a member with --field", table_name(table));
    for (size_t i = 0; layout->one_string_a_row && i < layout->field_count; i++)
        if (strstr(layout->fields[i], "[]"))
            return error_set(error, "%s: a row gives one string, so choose an element of \"%s\", as in [0]",
                             table_name(table), layout->fields[i]);
    reader = table->reader = calloc(1, sizeof *reader);
    if (!reader)
        return error_set(error, "out of memory");
    path_check_begin(&reader->paths, layout);
    struct text_list paths = {layout->fields, layout->field_count};
    reader->fields[0] = (struct record_field){.paths = paths, .scope = layout->scope_field};
    reader->fields[1] = (struct record_field){.paths = {layout->extras, 1}, .name = "", .dictionary = 1};
    reader->layout =
        (struct record_layout){.fields = reader->fields, .field_count = layout->extra_count ? 2 : 1};
    reader->records = record_batch_new(&reader->layout, error);
    return reader->records != NULL;
}

static void begin_batch(struct table *table)
{
    struct reader *reader = table->reader;
    record_batch_clear(reader->records);
    reader->rows_written = reader->records_written = 0;
}

static bool take_plain(struct table *table, canond_bytes text, size_t *size)
{
    struct reader *reader = table->reader;
    size_t bare = record_read_plain(reader->records, text, &table->row_inputs[table->row_count]);
    size_t last = bare + (table->newline == '\n' && bare < text.size && text.data[bare] == '\r');
    if (!bare || last >= text.size || text.data[last] != table->newline)
        return false;
    *size = last + 1;
    table->rows[table->row_count] = (struct row){.text = {text.data, bare},
                                                 .ending = {text.data + bare, *size - bare},
                                                 .line = table->line,
                                                 .kind = ROW_BARE};
    reader->paths.found = true;
    path_check_note(&reader->paths, (canond_bytes){text.data, bare});
    return true;
}

static enum take take(struct table *table, canond_bytes text, size_t *size, canond_error *error)
{
    struct reader *reader = table->reader;
    if (take_plain(table, text, size))
        return TAKE_DONE;
    enum take taken = table_cut_line(table, text, size, error);
    struct row *row = &table->rows[table->row_count];
    if (taken != TAKE_DONE)
        return taken;
    row->kind = ROW_VERBATIM;
    canond_bytes record = bytes_trim_start(row->text);
    if (record.size == 0)
        return TAKE_DONE;
    if (*record.data != '{') {
        error_set(error, "not a JSON object" ONE_OBJECT_A_LINE);
        return table_refuse(table, error);
    }
    struct record_fault fault;
    fault.cause = "";
    enum record_status status = record_batch_add(reader->records, row->text, 0, &fault);
    if (status == RECORD_ACCEPTED) {
        row->kind = ROW_DATA;
        path_check_note(&reader->paths, row->text);
        return TAKE_DONE;
    }
    if (status == RECORD_REJECTED && strcmp(fault.cause, "too_large") == 0 &&
        !table->layout.one_string_a_row) {
        table_note_too_long(table, row->line);
        return TAKE_DONE;
    }
    error_set(error, "%s", status == RECORD_NO_MEMORY ? "out of memory" : fault.message);
    if (status == RECORD_REJECTED && strcmp(fault.cause, "invalid_json") == 0)
        error_set(error, "%s" ONE_OBJECT_A_LINE, error->message);
    return table_refuse(table, error);
}

static void add_input(struct table *table, canond_input input)
{
    if (table->layout.scope.size)
        input.scope = table->layout.scope;
    buffer_append(&((struct reader *)table->reader)->inputs, &input, sizeof input);
}

static void gather_one_string_a_row(struct table *table)
{
    const struct reader *reader = table->reader;
    for (size_t row = 0, record = 0; row < table->row_count; row++) {
        bool data = table->rows[row].kind == ROW_DATA;
        if (table->rows[row].kind == ROW_BARE)
            add_input(table, table->row_inputs[row]);
        else
            add_input(table, data ? record_batch_input(reader->records, record, 0) : (canond_input){0});
        if (table->layout.extra_count)
            table->extras[row] =
                data ? record_batch_input(reader->records, record, 1).string : (canond_bytes){0};
        record += data;
    }
}

static void gather_all_strings(struct table *table, struct record_strings strings)
{
    struct reader *reader = table->reader;
    for (size_t row = 0, record = 0, next = 0; row < table->row_count; row++) {
        if (table->rows[row].kind == ROW_BARE)
            add_input(table, table->row_inputs[row]);
        if (table->rows[row].kind == ROW_DATA)
            for (size_t end = next + record_batch_string_count(reader->records, record++);
                 next < end && next < strings.count; next++)
                add_input(table, strings.inputs[next]);
        reader->inputs_end[row] = (uint32_t)BUFFER_COUNT(&reader->inputs, canond_input);
    }
}

static bool end_batch(struct table *table, struct table_batch *batch, canond_error *error)
{
    struct reader *reader = table->reader;
    struct record_strings strings = record_batch_strings(reader->records, 0);
    reader->sink = strings.sink;
    reader->paths.found |= strings.count > 0;
    if (batch->rows == 0 && !path_check_end(&reader->paths, table_name(table), error))
        return false;
    reader->inputs.size = 0;
    if (table->layout.one_string_a_row)
        gather_one_string_a_row(table);
    else
        gather_all_strings(table, strings);
    batch->inputs = BUFFER_ITEMS(&reader->inputs, canond_input);
    batch->count = BUFFER_COUNT(&reader->inputs, canond_input);
    return !reader->inputs.failed || error_set(error, "out of memory");
}

/* Writes the rows that need no more than the first `answered` inputs. A plain row never waits for this. */
static bool write_rows(struct table *table, size_t answered)
{
    struct reader *reader = table->reader;
    while (reader->rows_written < table->row_count && reader->inputs_end[reader->rows_written] <= answered) {
        const struct row *row = &table->rows[reader->rows_written++];
        struct record_output output = {.value = row->text};
        if (row->kind == ROW_DATA &&
            !record_batch_render(reader->records, reader->records_written++, &output))
            return false;
        buffer_append_bytes(table->out, output.value);
        table_append_ending(table, row);
    }
    return true;
}

static bool write_answer(struct table *table, size_t index, const canond_answer *answer)
{
    struct reader *reader = table->reader;
    if (!write_rows(table, index))
        return false;
    const struct row *row = &table->rows[reader->rows_written];
    if (row->kind != ROW_BARE)
        return record_answer_sink(reader->sink, index, answer);
    record_append_plain(reader->records, row->text, answer, table->out);
    table_append_ending(table, row);
    reader->rows_written++;
    return !table->out->failed;
}

static bool write_batch(struct table *table)
{
    return write_rows(table, SIZE_MAX);
}

const struct format jsonl_format = {start,     free_reader,  take,       begin_batch,
                                    end_batch, write_answer, write_batch};
