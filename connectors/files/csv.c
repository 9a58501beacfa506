#include "connectors/files/csv.h"

struct scan {
    const char *at, *line_end, *end;
    bool last;
    struct csv_dialect dialect;
    size_t extra_lines;
};

static bool is_padding(char byte)
{
    return byte == ' ' || byte == '\r';
}

static bool find_line_end(struct scan *scan, const char *from)
{
    const char *found = memchr(from, scan->dialect.newline, (size_t)(scan->end - from));
    scan->line_end = found ? found : scan->end;
    return found || scan->last;
}

static enum csv_status scan_quoted(struct scan *scan, const char *open, struct csv_cell *cell)
{
    const char *close = open + 1;
    bool doubled = false;
    for (;; close += 2, doubled = true) {
        close = memchr(close, '"', (size_t)(scan->end - close));
        if (!close)
            return scan->last ? CSV_UNCLOSED_QUOTE : CSV_INCOMPLETE;
        if (close + 1 == scan->end || close[1] != '"')
            break;
    }
    for (; scan->line_end < close; scan->extra_lines++)
        if (!find_line_end(scan, scan->line_end + 1))
            return CSV_INCOMPLETE;
    const char *after = close + 1;
    while (after < scan->line_end && is_padding(*after))
        after++;
    if (after < scan->line_end && *after != scan->dialect.separator)
        return CSV_STRAY_QUOTE;
    *cell = (struct csv_cell){{open + 1, (size_t)(close - open - 1)}, after, true, doubled};
    return CSV_ROW;
}

static enum csv_status scan_cell(struct scan *scan, struct csv_cell *cell)
{
    const char *first = scan->at;
    while (first < scan->line_end && *first == ' ')
        first++;
    if (first < scan->line_end && *first == '"' && !scan->dialect.no_quotes) {
        const char *line_end = scan->line_end;
        size_t extra_lines = scan->extra_lines;
        enum csv_status status = scan_quoted(scan, first, cell);
        if (status == CSV_ROW || status == CSV_INCOMPLETE || !scan->dialect.bare_quotes)
            return status;
        scan->line_end = line_end;
        scan->extra_lines = extra_lines;
    }
    const char *end = memchr(first, scan->dialect.separator, (size_t)(scan->line_end - first));
    end = end ? end : scan->line_end;
    size_t size = (size_t)(end - first);
    while (size && is_padding(first[size - 1]))
        size--;
    *cell = (struct csv_cell){{first, size}, end, false, false};
    return CSV_ROW;
}

enum csv_status csv_scan(canond_bytes text, bool last, struct csv_dialect dialect, struct csv_row *row)
{
    struct scan scan = {.at = text.data, .end = text.data + text.size, .last = last, .dialect = dialect};
    if (!find_line_end(&scan, text.data))
        return CSV_INCOMPLETE;
    for (size_t count = 0; count < CSV_MAX_COLUMNS; count++) {
        struct csv_cell *cell = &row->cells[count];
        enum csv_status status = scan_cell(&scan, cell);
        if (status != CSV_ROW)
            return status;
        if (cell->end == scan.line_end) {
            row->count = count + 1;
            row->extra_lines = scan.extra_lines;
            row->size = (size_t)(scan.line_end - text.data) + (scan.line_end < scan.end);
            return CSV_ROW;
        }
        scan.at = cell->end + 1;
    }
    return CSV_TOO_WIDE;
}

char *csv_unquote(char *to, const struct csv_cell *cell)
{
    if (!cell->doubled)
        return mempcpy(to, cell->text.data, cell->text.size);
    for (size_t i = 0; i < cell->text.size; i += cell->text.data[i] == '"' ? 2 : 1)
        *to++ = cell->text.data[i];
    return to;
}

/* Every separator counts, since a spreadsheet may split at another than ours. */
static bool needs_quotes(canond_bytes text, char separator)
{
    const char marks[] = {'"', ';', separator, separator == '\t' ? ';' : ','};
    return *text.data == ' ' || text.data[text.size - 1] == ' ' ||
           bytes_hold_any(text, '\r' + 1, marks, sizeof marks);
}

/* Apostrophes are skipped, so that text which looks guarded already gets a guard too. */
static bool needs_guard(canond_bytes text)
{
    size_t i = 0;
    while (i < text.size && (text.data[i] == '\'' || text.data[i] == ' ' || text.data[i] == '\n'))
        i++;
    char first = i < text.size ? text.data[i] : '\0';
    return first == '=' || first == '+' || first == '-' || first == '@' || first == '\t' || first == '\r';
}

static void append_cell(struct buffer *out, canond_bytes text, char separator, bool guard)
{
    char *to = buffer_reserve(out, 2 * text.size + 3);
    if (!to || text.size == 0)
        return;
    bool quoted = needs_quotes(text, separator);
    if (quoted)
        *to++ = '"';
    if (guard)
        *to++ = '\'';
    for (const char *quote; quoted && (quote = memchr(text.data, '"', text.size)); *to++ = '"') {
        size_t size = (size_t)(quote + 1 - text.data);
        to = mempcpy(to, text.data, size);
        text = (canond_bytes){quote + 1, text.size - size};
    }
    to = mempcpy(to, text.data, text.size);
    if (quoted)
        *to++ = '"';
    out->size = (size_t)(to - out->data);
}

void csv_append_quoted(struct buffer *out, canond_bytes text, char separator)
{
    append_cell(out, text, separator, false);
}

void csv_append_safe(struct buffer *out, canond_bytes text, char separator)
{
    append_cell(out, text, separator, needs_guard(text));
}

canond_bytes csv_without_guard(canond_bytes text)
{
    if (text.size && text.data[0] == '\'' && needs_guard(text))
        return (canond_bytes){text.data + 1, text.size - 1};
    return text;
}
