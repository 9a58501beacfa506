/* Batches of rows from a source: line ends, byte-order marks and the check for UTF-8. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "connectors/error.h"
#include "connectors/files/format.h"
#include "index/text/utf8.h"

#define LOOK_AHEAD ((size_t)64 << 10) /* on which the line end and the header are judged */

static struct table *table_new(canond_error *error)
{
    struct table *table = calloc(1, sizeof *table);
    if (!table)
        error_set(error, "out of memory");
    return table;
}

struct table *table_open(const char *path, const char *encoding, bool rewindable, canond_error *error)
{
    struct table *table = table_new(error);
    if (!table)
        return NULL;
    table->rewindable = rewindable;
    table->line = 1;
    if (source_open(&table->source, path, encoding, rewindable, error))
        return table;
    table_close(table);
    return NULL;
}

struct table *table_of_strings(char *const *strings, size_t count, canond_error *error)
{
    struct table *table = table_new(error);
    if (table) {
        table->source =
            (struct source){.name = "the arguments", .descriptor = -1, .spool = -1, .ended = true};
        table->strings = strings;
        table->string_count = count;
    }
    return table;
}

void table_close(struct table *table)
{
    if (!table)
        return;
    if (table->reader)
        table->format->free(table->reader);
    source_close(&table->source);
    free(table);
}

const char *table_name(const struct table *table)
{
    return table->source.name;
}

static bool fail_at(const struct table *table, uint64_t line, canond_error *error)
{
    return error_set(error, "%s, line %" PRIu64 ": %s", table_name(table), line, error->message);
}

enum take table_refuse(const struct table *table, canond_error *error)
{
    fail_at(table, table->line, error);
    return TAKE_REFUSED;
}

static uint64_t line_at(const struct table *table, canond_bytes text, size_t offset)
{
    uint64_t line = table->line;
    for (size_t i = 0; i < offset; i++)
        line += text.data[i] == (table->newline ? table->newline : '\n');
    return line;
}

bool table_check_text(const struct table *table, canond_bytes text, canond_error *error)
{
    size_t valid = utf8_valid_size(text);
    if (valid == text.size)
        return true;
    error_set(error, "the text is not UTF-8; name its encoding, as in --encoding windows-1252");
    return fail_at(table, line_at(table, text, valid), error);
}

bool table_fill(struct table *table, canond_error *error)
{
    canond_bytes rest = source_rest(&table->source);
    if (table->source.undecodable) {
        error_set(error, "the text is not %s, which --encoding names", table->source.encoding);
        return fail_at(table, line_at(table, rest, rest.size), error);
    }
    if (rest.size > TABLE_MAX_ROW) {
        error_set(error, "the row is longer than %zu MiB%s", TABLE_MAX_ROW >> 20,
                  table->format == &csv_format ? "; a quote may be left open" : "");
        return fail_at(table, table->line, error);
    }
    return source_fill(&table->source, error);
}

canond_bytes table_whole_lines(const struct table *table, canond_bytes text)
{
    const char *last = memrchr(text.data, table->newline, text.size);
    return table->source.ended ? text : (canond_bytes){text.data, last ? (size_t)(last - text.data) : 0};
}

static bool skip_mark(struct source *source)
{
    size_t size = bytes_mark_size(source_rest(source));
    source->start += size;
    return size > 0;
}

/* The last byte of the quoted cell that opens at `at`, or else `at`. */
static size_t skip_quoted(canond_bytes text, size_t at)
{
    if (text.data[at] != '"' || (at && !strchr(",;|\t\r\n\"", text.data[at - 1])))
        return at;
    const char *close = memchr(text.data + at + 1, '"', text.size - at - 1);
    return close ? (size_t)(close - text.data) : at;
}

/* Lines end in LF, with or without CRs before it, unless most end in a lone CR. 0: no line has ended yet.
 * Breaks inside quoted cells are often of the other kind, so they have no say. */
static char judge_newline(canond_bytes text, bool last)
{
    size_t feeds = 0, returns = 0, run = 0;
    for (size_t i = 0; i < text.size; i = skip_quoted(text, i) + 1) {
        feeds += text.data[i] == '\n';
        returns += text.data[i] != '\n' && text.data[i] != '\r' ? run : 0;
        run = text.data[i] == '\r' ? run + 1 : 0;
    }
    returns += last ? run : 0;
    if (returns > feeds && (feeds > 0 || returns > 1 || last))
        return '\r';
    return last || memchr(text.data, '\n', text.size) ? '\n' : '\0';
}

static bool check_is_text(const struct table *table, canond_bytes text, canond_error *error)
{
    if (bytes_start_with(text, "PK\3\4") || bytes_start_with(text, "\xD0\xCF\x11\xE0") ||
        bytes_start_with(text, "\x1F\x8B"))
        return error_set(error, "%s is a workbook or an archive, not text; save it as CSV, or unpack it",
                         table_name(table));
    if (bytes_start_with(text, "\xFF\xFE") || bytes_start_with(text, "\xFE\xFF") ||
        memchr(text.data, 0, text.size < 4 ? text.size : 4)) {
        error_set(error, "the text is not UTF-8; name its encoding, as in --encoding utf-16");
        return fail_at(table, 1, error);
    }
    return true;
}

/* Reads as much as can be had without waiting, and at least one line. */
static bool look_ahead(struct table *table, canond_error *error)
{
    struct source *source = &table->source;
    while (!table->newline) {
        if (!table_fill(table, error) || !check_is_text(table, source_rest(source), error))
            return false;
        if (source->ended || source->undecodable || source->text.size >= LOOK_AHEAD ||
            (!table->rewindable && source_would_wait(source)))
            table->newline = judge_newline(source_rest(source), source->ended);
        if (table->newline)
            table->marked = skip_mark(source);
    }
    return true;
}

bool table_peek(struct table *table, canond_bytes *text, canond_error *error)
{
    *text = (canond_bytes){0};
    if (table->strings)
        return true;
    if (!look_ahead(table, error))
        return false;
    *text = bytes_trim_start(source_rest(&table->source));
    return true;
}

static bool rewind_table(struct table *table, canond_error *error)
{
    struct source *source = &table->source;
    if (!source_rewind(source, error))
        return false;
    while (!source->ended && source->text.size < strlen(BYTE_ORDER_MARK))
        if (!source_fill(source, error))
            return false;
    skip_mark(source);
    return true;
}

bool table_start(struct table *table, const struct table_layout *layout, struct buffer *out,
                 canond_error *error)
{
    static const struct format *const formats[] = {
        [TABLE_LINES] = &lines_format, [TABLE_CSV] = &csv_format, [TABLE_JSONL] = &jsonl_format};
    bool again = table->format != NULL;
    table->format = formats[layout->format];
    table->layout = *layout;
    table->out = out;
    table->line = 1;
    table->progress = (struct table_progress){0};
    if (table->strings)
        return true;
    return (again ? rewind_table(table, error) : look_ahead(table, error)) &&
           (!table->format->start || table->format->start(table, error));
}

enum take table_cut_row(struct table *table, const char *text, size_t size, canond_error *error)
{
    size_t bare = size - (text[size - 1] == table->newline);
    while (bare && text[bare - 1] == '\r')
        bare--;
    table->rows[table->row_count] =
        (struct row){.text = {text, bare}, .ending = {text + bare, size - bare}, .line = table->line};
    return table->source.rewound || table_check_text(table, (canond_bytes){text, bare}, error) ? TAKE_DONE
                                                                                               : TAKE_REFUSED;
}

enum take table_cut_line(struct table *table, canond_bytes text, size_t *size, canond_error *error)
{
    const char *end = memchr(text.data, table->newline, text.size);
    if (!end && !table->source.ended)
        return TAKE_NEEDS_TEXT;
    *size = end ? (size_t)(end + 1 - text.data) : text.size;
    return table_cut_row(table, text.data, *size, error);
}

static enum take take_rows(struct table *table, canond_error *error)
{
    struct source *source = &table->source;
    for (; table->row_count < BATCH_ROWS; table->row_count++, table->line++) {
        skip_mark(source); /* files that were joined have several */
        canond_bytes text = source_rest(source);
        size_t size;
        enum take taken = text.size ? table->format->take(table, text, &size, error) : TAKE_NEEDS_TEXT;
        if (taken != TAKE_DONE)
            return taken;
        source->start += size;
    }
    return TAKE_NEEDS_ROOM;
}

static void take_strings(struct table *table)
{
    for (; table->row_count < BATCH_ROWS && table->line <= table->string_count; table->row_count++) {
        table->rows[table->row_count].line = table->line;
        table->row_inputs[table->row_count] = (canond_input){
            .string = bytes_of(table->strings[table->line++ - 1]), .scope = table->layout.scope};
    }
}

void table_note_too_long(struct table *table, uint64_t line)
{
    if (table->progress.too_long++ == 0)
        table->progress.first_too_long_line = line;
}

bool table_read(struct table *table, struct table_batch *batch, canond_error *error)
{
    table->row_count = 0;
    if (table->format->begin_batch)
        table->format->begin_batch(table);
    if (table->strings)
        take_strings(table);
    while (!table->strings) {
        /* The rows before a bad one are given first, and the next call meets it again. */
        enum take taken = take_rows(table, error);
        if (table->row_count > 0 || (taken == TAKE_NEEDS_TEXT && table->source.ended))
            break;
        if (taken == TAKE_NEEDS_TEXT && table->out && table->out->size && source_would_wait(&table->source)) {
            *batch = (struct table_batch){.paused = true};
            return true;
        }
        if (taken == TAKE_REFUSED || !table_fill(table, error))
            return false;
    }
    *batch =
        (struct table_batch){table->row_count, table->row_count, table->row_inputs, table->extras, false};
    if (table->format->end_batch) {
        if (!table->format->end_batch(table, batch, error))
            return false;
    } else {
        for (size_t i = 0; i < batch->count; i++)
            if (batch->inputs[i].string.size > CANOND_MAX_STRING ||
                batch->inputs[i].scope.size > CANOND_MAX_SCOPE)
                table_note_too_long(table, table->rows[i].line);
    }
    table->inputs = batch->inputs;
    return true;
}

uint64_t table_line(const struct table *table, size_t index)
{
    return table->rows[index].line;
}

bool table_answer(void *context, size_t index, const canond_answer *answer)
{
    struct table *table = context;
    canond_bytes string = table->inputs[index].string;
    table->progress.answers += string.size > 0;
    if (answer->cluster && answer->confidence + 0.001 >= table->layout.min_confidence)
        return table->format->write_answer(table, index, answer);
    table->progress.unmatched += string.size > 0;
    canond_answer none = {.version = answer->version};
    if (table->layout.keep_unmatched && table->layout.format != TABLE_JSONL)
        none.canonical = string;
    return table->format->write_answer(table, index, &none);
}

bool table_finish_batch(struct table *table, canond_error *error)
{
    bool written = !table->format->write_batch || table->format->write_batch(table);
    return (written && !table->out->failed) || error_set(error, "out of memory");
}

struct table_progress table_progress(const struct table *table)
{
    struct table_progress progress = table->progress;
    progress.bytes = table->source.done;
    progress.total_bytes = table->source.total;
    return progress;
}

bool table_is_typed(const struct table *table)
{
    return isatty(table->source.descriptor);
}
