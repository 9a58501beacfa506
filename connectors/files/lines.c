/* Each line is a string, and comes back as input, canonical form and cluster with tabs between. */

#include "connectors/files/format.h"

static enum take take(struct table *table, canond_bytes text, size_t *size, canond_error *error)
{
    enum take taken = table_cut_line(table, text, size, error);
    table->row_inputs[table->row_count] =
        (canond_input){.string = table->rows[table->row_count].text, .scope = table->layout.scope};
    return taken;
}

/* Tabs and line breaks become spaces, or they would shift the columns and rows. */
static void append_cell(struct buffer *out, canond_bytes text)
{
    size_t start = out->size;
    buffer_append_bytes(out, text);
    if (!bytes_hold_any(text, '\r' + 1, NULL, 0))
        return;
    for (size_t i = start; i < out->size; i++)
        if (out->data[i] == '\t' || out->data[i] == '\n' || out->data[i] == '\r')
            out->data[i] = ' ';
}

static bool write_answer(struct table *table, size_t index, const canond_answer *answer)
{
    struct buffer *out = table->out;
    append_cell(out, table->inputs[index].string);
    buffer_append_byte(out, '\t');
    append_cell(out, answer->canonical);
    answer_append_cells(out, answer, '\t', table->layout.details);
    if (table->layout.details)
        append_cell(out, answer->reference);
    buffer_append_byte(out, '\n');
    return !out->failed;
}

const struct format lines_format = {.take = take, .write_answer = write_answer};
