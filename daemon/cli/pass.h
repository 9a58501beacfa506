/* One reading of a table from start to end, with its rows written to standard output. */
#ifndef CANOND_CLI_PASS_H
#define CANOND_CLI_PASS_H

#include "connectors/files/table.h"
#include "daemon/cli/progress.h"

struct pass {
    const char *label; /* for the progress bar */
    bool answers;      /* `handle` gives each answer to table_answer, and the rows are written */
    /* May be NULL, to check the input only. */
    bool (*handle)(void *context, const struct table_batch *batch, canond_error *error);
    /* Called now and then and at the end, and always before rows are written. May be NULL. */
    bool (*save)(void *context, bool durably, canond_error *error);
    void *context;
};

bool pass_run(const struct pass *pass, struct table *table, const struct table_layout *layout,
              struct progress *progress, canond_error *error);

bool output_is_terminal(void);
/* Writes the buffer to standard output and empties it. */
bool output_flush(struct buffer *out, canond_error *error);
#define OUTPUT_WORTH_WRITING ((size_t)128 << 10)

#endif
