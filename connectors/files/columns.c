/* CSV and TSV: the string is in one or more columns, and each row comes back with more cells. */
#include <stdlib.h>

#include "connectors/error.h"
#include "connectors/files/format.h"
#include "connectors/files/header.h"

#define JOINT ", "
#define VALUES_SIZE ((size_t)512 << 10)
#define MOST_HEADER_SEARCH ((size_t)4 << 20)

_Static_assert(TABLE_MAX_FIELDS + TABLE_MAX_EXTRAS + 1 <= HEADER_MAX_NAMES, "every column can be named");

struct reader {
    struct header header; /* its columns are the fields, the extras and the scope */
    char separator;       /* for writing */
    size_t field_count;
    bool header_seen;
    struct buffer values; /* joined or unquoted; it never moves while the batch points into it */
    struct csv_row row;
};

static void free_reader(void *context)
{
    struct reader *reader = context;
    buffer_free(&reader->values);
    free(reader);
}

static void append_header_row(const struct reader *reader, const struct row *row, struct buffer *out)
{
    buffer_append_bytes(out, row->text);
    for (const char *const *name = header_added_columns; *name; name++) {
        buffer_append_byte(out, reader->separator);
        for (size_t i = 0; i < reader->header.clashes; i++)
            buffer_append_text(out, HEADER_PREFIX);
        buffer_append_text(out, *name);
    }
}

static bool find_header(struct table *table, struct reader *reader, canond_error *error)
{
    const struct table_layout *layout = &table->layout;
    const char *names[HEADER_MAX_NAMES];
    memcpy(names, layout->fields, layout->field_count * sizeof *names);
    memcpy(names + layout->field_count, layout->extras, layout->extra_count * sizeof *names);
    size_t count = layout->field_count + layout->extra_count;
    if (layout->scope_field)
        names[count++] = layout->scope_field;
    reader->field_count = count ? layout->field_count : 1;

    for (;;) {
        canond_bytes text = source_rest(&table->source);
        struct header_search search = {text,
                                       table->source.ended,
                                       text.size > MOST_HEADER_SEARCH,
                                       table->newline,
                                       layout->separator,
                                       layout->header_line,
                                       layout->no_header,
                                       layout->header_must_be_named,
                                       names,
                                       count};
        enum header_status status = header_find(&search, &reader->row, &reader->header, error);
        if (status == HEADER_FOUND)
            return true;
        /* A header in another encoding is the likelier cause. */
        if (status == HEADER_REFUSED)
            return table_check_text(table, table_whole_lines(table, text), error) &&
                   error_set(error, "%s: %s", table_name(table), error->message);
        if (!table_fill(table, error))
            return false;
    }
}

static bool start(struct table *table, canond_error *error)
{
    struct reader *reader = table->reader;
    if (!reader) {
        reader = table->reader = calloc(1, sizeof *reader);
        if (!reader)
            return error_set(error, "out of memory");
        if (source_rest(&table->source).size == 0)
            return true;
        if (!find_header(table, reader, error))
            return false;
        reader->separator = reader->header.dialect.separator;
        if (reader->header.column_count == 1) /* then a spreadsheet may have left commas unquoted */
            reader->header.dialect.separator = table->newline;
    }
    reader->header_seen = false;
    while (source_rest(&table->source).size < reader->header.offset + reader->header.size)
        if (!table_fill(table, error))
            return false;

    canond_bytes titles = {source_rest(&table->source).data, reader->header.offset};
    if (!table_check_text(table, titles, error))
        return false;
    for (size_t i = 0; i < titles.size; i++)
        table->line += titles.data[i] == table->newline;
    table->source.start += titles.size;
    if (table->out && table->marked)
        buffer_append_text(table->out, BYTE_ORDER_MARK);
    if (table->out)
        buffer_append_bytes(table->out, titles);
    return true;
}

static void begin_batch(struct table *table)
{
    ((struct reader *)table->reader)->values.size = 0;
}

static canond_bytes value_of(struct reader *reader, const size_t *columns, size_t count)
{
    const struct csv_row *row = &reader->row;
    if (count == 1 && *columns < row->count && !row->cells[*columns].doubled)
        return row->cells[*columns].text;
    char *first = reader->values.data + reader->values.size, *end = first;
    for (const size_t *column = columns; column < columns + count; column++) {
        if (*column >= row->count || row->cells[*column].text.size == 0)
            continue;
        if (end > first)
            end = mempcpy(end, JOINT, strlen(JOINT));
        end = csv_unquote(end, &row->cells[*column]);
    }
    reader->values.size += (size_t)(end - first);
    return (canond_bytes){first, (size_t)(end - first)};
}

static enum take refuse_syntax(const struct table *table, enum csv_status status, canond_error *error)
{
    if (status == CSV_UNCLOSED_QUOTE)
        error_set(error, "a quote opens a cell and is never closed");
    else if (status == CSV_STRAY_QUOTE)
        error_set(error, "text follows a cell's closing quote; write a quote inside a cell twice (\"\")");
    else
        error_set(error, "the row has more than %d cells", CSV_MAX_COLUMNS);
    return table_refuse(table, error);
}

/* Lines the row up with the header, which spare empty cells at its end do not prevent. */
static enum take fit_to_header(const struct table *table, struct row *row, canond_error *error)
{
    const struct reader *reader = table->reader;
    size_t count = reader->row.count, columns = reader->header.column_count;
    if (count <= columns) {
        row->missing_cells = columns - count;
        return TAKE_DONE;
    }
    for (size_t i = columns; i < count; i++) {
        if (reader->row.cells[i].text.size) {
            error_set(error,
                      "the row has %zu cells and the %s %zu; put quotes around a cell that holds \"%s\"",
                      count, table->layout.no_header ? "first row" : "header", columns,
                      reader->separator == '\t' ? "\\t" : (char[]){reader->separator, '\0'});
            return table_refuse(table, error);
        }
    }
    row->text.size = (size_t)(reader->row.cells[columns - 1].end - row->text.data);
    return TAKE_DONE;
}

/* Plain TSV has no quoting, so a cell that starts with a quote and a later one that ends with one would
 * swallow the rows between. They give themselves away by each having the header's width. */
static bool has_swallowed_rows(const struct reader *reader, canond_bytes text)
{
    const struct header *header = &reader->header;
    if (reader->row.extra_lines == 0 || !header->dialect.bare_quotes || header->column_count == 1)
        return false;
    size_t cells = 1;
    for (size_t i = 0; i < reader->row.size; i++) {
        cells += text.data[i] == reader->separator;
        if (text.data[i] != header->dialect.newline && i + 1 < reader->row.size)
            continue;
        if (cells != header->column_count)
            return false;
        cells = 1;
    }
    return true;
}

static enum csv_status scan_row(struct reader *reader, canond_bytes text, bool last)
{
    struct csv_dialect dialect = reader->header.dialect;
    enum csv_status status = csv_scan(text, last, dialect, &reader->row);
    dialect.no_quotes = status == CSV_ROW && has_swallowed_rows(reader, text);
    return dialect.no_quotes ? csv_scan(text, last, dialect, &reader->row) : status;
}

static enum take take(struct table *table, canond_bytes text, size_t *size, canond_error *error)
{
    struct reader *reader = table->reader;
    const struct table_layout *layout = &table->layout;
    enum csv_status status = scan_row(reader, text, table->source.ended);
    if (status != CSV_ROW)
        return status == CSV_INCOMPLETE ? TAKE_NEEDS_TEXT : refuse_syntax(table, status, error);
    *size = reader->row.size;
    size_t room = (*size + strlen(JOINT)) * (reader->field_count + layout->extra_count + 1);
    if (room >= reader->values.capacity - reader->values.size) {
        if (table->row_count > 0)
            return TAKE_NEEDS_ROOM;
        if (!buffer_reserve(&reader->values, room + VALUES_SIZE)) {
            error_set(error, "out of memory");
            return TAKE_REFUSED;
        }
    }
    struct row *row = &table->rows[table->row_count];
    if (table_cut_row(table, text.data, *size, error) != TAKE_DONE ||
        fit_to_header(table, row, error) != TAKE_DONE)
        return TAKE_REFUSED;

    const struct csv_cell *first = reader->row.cells;
    enum header_likeness likeness = header_compare(&reader->header, &reader->row);
    if (likeness == HEADER_REORDERED) {
        error_set(error,
                  "the header stands again with its columns in another order; give each file by itself");
        return table_refuse(table, error);
    }
    /* Where the header is one word, only the first can be told from a value. */
    if (!reader->header_seen ? reader->header.size > 0 : likeness == HEADER_ALIKE && reader->row.count > 1) {
        row->kind = ROW_HEADER;
        reader->header_seen = true;
        reader->row.count = 0;
    } else if (reader->row.count == 1 && !first->quoted) {
        row->kind = first->text.size == 0              ? ROW_VERBATIM
                    : reader->header.column_count == 1 ? ROW_BARE
                                                       : ROW_DATA;
    }
    const size_t *columns = reader->header.columns, *extras = columns + reader->field_count;
    table->row_inputs[table->row_count] = (canond_input){
        .string = value_of(reader, columns, reader->field_count),
        .scope = layout->scope_field ? value_of(reader, extras + layout->extra_count, 1) : layout->scope};
    for (size_t i = 0; i < layout->extra_count; i++)
        table->extras[table->row_count * layout->extra_count + i] = value_of(reader, extras + i, 1);
    table->line += reader->row.extra_lines;
    return TAKE_DONE;
}

static bool write_answer(struct table *table, size_t index, const canond_answer *answer)
{
    const struct reader *reader = table->reader;
    const struct row *row = &table->rows[index];
    struct buffer *out = table->out;
    if (row->kind == ROW_HEADER)
        append_header_row(reader, row, out);
    else if (row->kind == ROW_BARE && memchr(row->text.data, reader->separator, row->text.size))
        csv_append_quoted(out, row->text, reader->separator);
    else
        buffer_append_bytes(out, row->text);

    if (row->kind == ROW_DATA || row->kind == ROW_BARE) {
        for (size_t i = 0; i <= row->missing_cells; i++)
            buffer_append_byte(out, reader->separator);
        csv_append_safe(out, answer->canonical, reader->separator);
        answer_append_cells(out, answer, reader->separator, true);
        csv_append_safe(out, answer->reference, reader->separator);
    }
    table_append_ending(table, row);
    return !out->failed;
}

const struct format csv_format = {.start = start,
                                  .free = free_reader,
                                  .take = take,
                                  .begin_batch = begin_batch,
                                  .write_answer = write_answer};
