/* Reads strings out of lines, CSV or JSON Lines in batches, and writes the rows again with their answers.
 *
 *   table_open, table_start
 *   while table_read gives rows:  canond_learn(dictionary, batch.inputs, batch.count, table_answer, table);
 *                                 table_finish_batch
 */
#ifndef CANOND_FILES_TABLE_H
#define CANOND_FILES_TABLE_H

#include "connectors/buffer.h"

#define TABLE_MAX_ROW ((size_t)16 << 20) /* bytes */
#define TABLE_MAX_FIELDS 16
#define TABLE_MAX_EXTRAS 16

enum table_format {
    TABLE_LINES,
    TABLE_CSV,
    TABLE_JSONL,
};

struct table_layout {
    enum table_format format;
    const char *fields[TABLE_MAX_FIELDS]; /* columns or paths, joined into one string */
    size_t field_count;
    const char *extras[TABLE_MAX_EXTRAS]; /* further ones to read; JSON Lines takes one */
    size_t extra_count;
    const char *scope_field;
    canond_bytes scope;        /* of every row, where there is no scope field */
    bool one_string_a_row;     /* even in JSON Lines, where a path may lead to several or none */
    char separator;            /* of CSV; 0 to look for it */
    size_t header_line;        /* 0 to look for it */
    bool header_must_be_named; /* by `fields` or `header_line`, even over a single column */
    bool no_header;            /* columns go by number */

    double min_confidence; /* below it, the answer is `unmatched` */
    bool details;          /* lines get the columns that CSV gets */
    bool keep_unmatched;   /* a string with no cluster is its own canonical form */
};

struct table_batch {
    size_t rows;  /* 0 at the end */
    size_t count; /* of inputs: one a row, except in JSON Lines */
    const canond_input *inputs;
    const canond_bytes *extras; /* `extra_count` for each input */
    bool paused; /* no rows, but not the end: write out and empty `out`, for the next read waits */
};

struct table_progress {
    uint64_t bytes, total_bytes; /* the total is 0 while unknown */
    uint64_t answers, unmatched; /* of strings that are not empty */
    uint64_t too_long, first_too_long_line;
};

struct table;

/* Reads nothing yet. `path` and `encoding` are as for source_open. */
struct table *table_open(const char *path, const char *encoding, bool rewindable, canond_error *error);
/* Each string is a row of TABLE_LINES, whatever it holds. They are borrowed. */
struct table *table_of_strings(char *const *strings, size_t count, canond_error *error);
void table_close(struct table *table);
const char *table_name(const struct table *table);
/* Whether it comes from a terminal. */
bool table_is_typed(const struct table *table);

/* The first line that is not blank, and whatever has been read beyond it. */
bool table_peek(struct table *table, canond_bytes *text, canond_error *error);
/* Starts a reading, the first or, after the end, another. Rows go to `out` unless that is NULL. */
bool table_start(struct table *table, const struct table_layout *layout, struct buffer *out,
                 canond_error *error);

/* Gives what has arrived, and waits only if that is nothing. The batch is borrowed until the next call. */
bool table_read(struct table *table, struct table_batch *batch, canond_error *error);

/* Where row `index` of the batch starts. */
uint64_t table_line(const struct table *table, size_t index);

/* A canond_answer_sink for the batch's inputs; its context is the table. */
bool table_answer(void *context, size_t index, const canond_answer *answer);
bool table_finish_batch(struct table *table, canond_error *error);

/* Of the current reading. */
struct table_progress table_progress(const struct table *table);

#endif
