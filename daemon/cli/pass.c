#include "daemon/cli/pass.h"

#include <unistd.h>

#include "connectors/descriptor.h"
#include "connectors/error.h"

/* A save waits for the disk, so it covers much more than a write does. */
#define ROWS_A_SAVE ((size_t)128 << 10)
#define BYTES_A_SAVE ((size_t)16 << 20)

bool output_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

bool output_flush(struct buffer *out, canond_error *error)
{
    size_t size = out->size;
    out->size = 0;
    if (out->failed)
        return error_set(error, "out of memory");
    return descriptor_write(STDOUT_FILENO, out->data, size) ||
           error_set(error, "cannot write the output: %m");
}

static bool deliver(const struct pass *pass, struct buffer *out, canond_error *error)
{
    return (!pass->save || pass->save(pass->context, out->size > 0, error)) && output_flush(out, error);
}

static bool handle(const struct pass *pass, struct table *table, const struct table_batch *batch,
                   canond_error *error)
{
    return (!pass->handle || pass->handle(pass->context, batch, error)) &&
           (!pass->answers || table_finish_batch(table, error));
}

static bool read_all(const struct pass *pass, struct table *table, struct buffer *out,
                     struct progress *progress, canond_error *error)
{
    bool shares_terminal = (pass->answers && output_is_terminal()) || table_is_typed(table);
    for (size_t rows = 0;;) {
        struct table_batch batch;
        if (!table_read(table, &batch, error)) {
            deliver(pass, out, error); /* the rows before the bad one */
            return false;
        }
        if (batch.rows == 0 && !batch.paused)
            return deliver(pass, out, error);
        if (!batch.paused && !handle(pass, table, &batch, error))
            return false;

        rows += batch.rows;
        bool due =
            pass->save ? rows >= ROWS_A_SAVE || out->size >= BYTES_A_SAVE : out->size >= OUTPUT_WORTH_WRITING;
        if (due || batch.paused) {
            if (!deliver(pass, out, error))
                return false;
            rows = 0;
        }
        if (!shares_terminal)
            progress_show(progress, pass->label, table_progress(table).bytes,
                          table_progress(table).total_bytes);
    }
}

bool pass_run(const struct pass *pass, struct table *table, const struct table_layout *layout,
              struct progress *progress, canond_error *error)
{
    struct buffer out = {0};
    bool done = table_start(table, layout, pass->answers ? &out : NULL, error) &&
                read_all(pass, table, &out, progress, error);
    progress_clear(progress);
    buffer_free(&out);
    return done;
}
