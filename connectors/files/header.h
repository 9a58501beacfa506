/* Finds a CSV file's header row and separator by looking for the columns that the user named. */
#ifndef CANOND_FILES_HEADER_H
#define CANOND_FILES_HEADER_H

#include "connectors/files/csv.h"

#define HEADER_MAX_NAMES 40
#define HEADER_LAST_LINE 50 /* on which it is looked for */
#define HEADER_PREFIX "canond_"

/* The columns that take an answer, then NULL. */
extern const char *const header_added_columns[];

struct header_search {
    canond_bytes text; /* the start of the file */
    bool last;         /* it is the whole file */
    bool final;        /* do not ask for more */
    char newline;
    char separator; /* 0 to look for it */
    size_t line;    /* of the header; 0 to look for it */
    bool numbered;  /* there is no header, and the names are column numbers */
    bool must_be_named;
    const char *const *names;
    size_t name_count; /* with none, the file must have one column */
};

/* Of its names, without regard to quotes or letter case. */
struct header_print {
    size_t bytes;
    uint64_t in_order, in_any_order;
};

struct header {
    struct csv_dialect dialect;
    size_t offset, size; /* of the header row in the text, with its line end */
    size_t column_count;
    struct header_print print;
    size_t columns[HEADER_MAX_NAMES]; /* of the names */
    size_t clashes;                   /* how often HEADER_PREFIX must go before the added columns */
};

enum header_status {
    HEADER_FOUND,
    HEADER_NEEDS_TEXT,
    HEADER_REFUSED,
};

/* `row` is scratch space. */
enum header_status header_find(const struct header_search *search, struct csv_row *row, struct header *header,
                               canond_error *error);

enum header_likeness {
    HEADER_UNLIKE,
    HEADER_ALIKE,
    HEADER_REORDERED,
};

/* Files that were joined repeat the header, though not always to the byte. */
enum header_likeness header_compare(const struct header *header, const struct csv_row *row);

#endif
