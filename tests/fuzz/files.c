/* The files that users write: the config, and lines, CSV and JSON Lines. */
#include "connectors/files/table.h"
#include "daemon/config/config.h"
#include "fuzz.h"

/* `{file: PATH}` would read whatever the fuzzer names; `profile` is let through. */
static bool may_name_a_file(canond_bytes text)
{
    for (size_t at = 0; at + 4 <= text.size; at++)
        if (strncasecmp(text.data + at, "file", 4) == 0 && (!at || text.data[at - 1] != 'o'))
            return true;
    return false;
}

void fuzz_config(canond_bytes input)
{
    canond_error error = {0};
    if (may_name_a_file(input))
        return;
    struct config *config = config_parse("c.yaml", input, &error);
    if (!config) {
        assert(strncmp(error.message, "c.yaml:", strlen("c.yaml:")) == 0);
        return;
    }
    record_batch *batch = record_batch_new(&config->records, &error);
    assert(batch && !config_needs_restart(config, config));
    record_batch_free(batch);
    config_free(config);
}

/* A byte of options, then the file. Its columns or members are `a`, `b` and `t`. */
void fuzz_table(canond_bytes input)
{
    unsigned options = take_byte(&input);
    static const enum table_format formats[] = {TABLE_LINES, TABLE_CSV, TABLE_CSV, TABLE_JSONL};
    struct table_layout layout = {.format = formats[options & 3],
                                  .separator = (options & 3) == 2 ? '\t' : 0,
                                  .details = true,
                                  .keep_unmatched = options & 4};
    if (layout.format != TABLE_LINES) {
        layout.no_header = options & 8 && layout.format != TABLE_JSONL;
        layout.fields[0] = layout.no_header ? "1" : "a";
        layout.fields[1] = layout.no_header ? "3" : "b";
        layout.field_count = options & 16 ? 2 : 1;
        layout.scope_field = options & 32 && !layout.no_header ? "t" : NULL;
    }
    canond_error error;
    struct buffer out = {0};
    struct table_batch batch;
    struct table *table = table_open(file_of(input), options & 128 ? "UTF-16LE" : NULL, false, &error);
    bool sound = table && table_start(table, &layout, &out, &error);
    while (sound && table_read(table, &batch, &error) && batch.rows) {
        for (size_t i = 0; i < batch.count; i++) {
            canond_answer answer = {0};
            if (batch.inputs[i].string.size && !canond_input_fault(&batch.inputs[i]))
                answer = (canond_answer){
                    .cluster = 1, .canonical = batch.inputs[i].string, .match = CANOND_MATCH_NEW};
            assert(table_answer(table, i, &answer));
        }
        sound = table_finish_batch(table, &error);
    }
    if (table)
        table_close(table);
    buffer_free(&out);
}
