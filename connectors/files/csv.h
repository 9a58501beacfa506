/* The syntax of CSV. libcsv copies each byte through a state machine, which alone takes a file of mostly
 * known strings past 1.5 times the cost of plain lines. Here cells are found with memchr, and stay where they
 * are. */
#ifndef CANOND_FILES_CSV_H
#define CANOND_FILES_CSV_H

#include "connectors/buffer.h"

#define CSV_MAX_COLUMNS 16384 /* as in Excel */

struct csv_dialect {
    char separator; /* equal to `newline` where rows have one cell */
    char newline;
    bool bare_quotes; /* as in TSV: a cell that is not properly quoted stands for itself */
    bool no_quotes;   /* every cell does */
};

struct csv_cell {
    canond_bytes text; /* without its quotes, or else without the spaces around it */
    const char *end;   /* of the cell as written */
    bool quoted;
    bool doubled; /* `text` holds doubled quotes */
};

struct csv_row {
    size_t size;        /* with its line end */
    size_t extra_lines; /* inside quotes */
    size_t count;
    struct csv_cell cells[CSV_MAX_COLUMNS];
};

enum csv_status {
    CSV_ROW,
    CSV_INCOMPLETE, /* only if more text may follow */
    CSV_UNCLOSED_QUOTE,
    CSV_STRAY_QUOTE,
    CSV_TOO_WIDE,
};

/* Reads the first row of `text`. `last`: no text follows. */
enum csv_status csv_scan(canond_bytes text, bool last, struct csv_dialect dialect, struct csv_row *row);
/* Writes at most `cell->text.size` bytes, and returns their end. */
char *csv_unquote(char *to, const struct csv_cell *cell);

/* Quoted where needed. */
void csv_append_quoted(struct buffer *out, canond_bytes text, char separator);
/* Likewise, with an apostrophe before text that a spreadsheet would run as a formula. */
void csv_append_safe(struct buffer *out, canond_bytes text, char separator);
/* Takes off the apostrophe that csv_append_safe added. */
canond_bytes csv_without_guard(canond_bytes text);

#endif
