/* What table.c shares with the three formats. */
#ifndef CANOND_FILES_FORMAT_H
#define CANOND_FILES_FORMAT_H

#include "connectors/files/source.h"
#include "connectors/files/table.h"

#define BATCH_ROWS 8192

struct row {
    canond_bytes text, ending;
    uint64_t line;
    size_t missing_cells;
    enum {
        ROW_DATA,
        ROW_BARE,     /* one cell with no quotes, whatever it holds; or a plain JSON record */
        ROW_VERBATIM, /* it holds no record, and goes out as it came */
        ROW_HEADER,
    } kind;
};

enum take {
    TAKE_DONE,
    TAKE_NEEDS_TEXT,
    TAKE_NEEDS_ROOM, /* the batch is full */
    TAKE_REFUSED,
};

/* Only `take` and `write_answer` must be set. */
struct format {
    bool (*start)(struct table *table, canond_error *error);
    void (*free)(void *reader);
    /* Adds the first row of `text` to the batch as `rows[row_count]`, and sets how many bytes it took. */
    enum take (*take)(struct table *table, canond_bytes text, size_t *size, canond_error *error);
    void (*begin_batch)(struct table *table);
    bool (*end_batch)(struct table *table, struct table_batch *batch, canond_error *error);
    bool (*write_answer)(struct table *table, size_t index, const canond_answer *answer);
    bool (*write_batch)(struct table *table);
};

extern const struct format lines_format, csv_format, jsonl_format;

struct table {
    struct source source;
    char *const *strings; /* or else these */
    size_t string_count;

    struct table_layout layout;
    const struct format *format;
    void *reader; /* the format's own */
    struct buffer *out;
    bool rewindable;
    bool marked; /* the text starts with a byte-order mark */

    char newline;      /* 0 until known */
    bool ends_in_crlf; /* the last row that was written did */
    uint64_t line;
    struct table_progress progress;

    size_t row_count;
    struct row rows[BATCH_ROWS];
    canond_input row_inputs[BATCH_ROWS];
    canond_bytes extras[BATCH_ROWS * TABLE_MAX_EXTRAS];
    const canond_input *inputs; /* of the batch */
};

/* Reads on, or says why it cannot. */
bool table_fill(struct table *table, canond_error *error);
/* Fills the next row with `size` bytes of `text`, line end and all. */
enum take table_cut_row(struct table *table, const char *text, size_t size, canond_error *error);
/* Likewise for the first line of `text`. */
enum take table_cut_line(struct table *table, canond_bytes text, size_t *size, canond_error *error);
/* Checks text that starts at the current line. */
bool table_check_text(const struct table *table, canond_bytes text, canond_error *error);
canond_bytes table_whole_lines(const struct table *table, canond_bytes text);
void table_note_too_long(struct table *table, uint64_t line);
/* Prefixes the message with the file and the current line. */
enum take table_refuse(const struct table *table, canond_error *error);

/* A last row that has no ending gets that of the row before. */
static inline void table_append_ending(struct table *table, const struct row *row)
{
    if (row->ending.size)
        table->ends_in_crlf = row->ending.size > 1;
    if (row->ending.size > 1)
        buffer_append_bytes(table->out, row->ending);
    else if (table->ends_in_crlf && table->newline == '\n')
        buffer_append_text(table->out, "\r\n");
    else
        buffer_append_byte(table->out, table->newline);
}

/* answers.c: a separator and the cluster; with `details`, all up to the separator before the reference. */
void answer_append_cells(struct buffer *out, const canond_answer *answer, char separator, bool details);

#endif
