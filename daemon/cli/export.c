#include "connectors/error.h"
#include "daemon/cli/export_csv.h"
#include "daemon/cli/pass.h"
#include "daemon/cli/target.h"
#include "daemon/client/wire.h"

struct exporting {
    struct buffer out;
    yajl_gen json; /* NULL for CSV */
    struct progress progress;
    uint64_t written;
    canond_error failure;
};

static bool write_item(void *context, const struct item *item)
{
    struct exporting *exporting = context;
    if (exporting->json) {
        item_write_json(exporting->json, item);
        buffer_append_bytes(&exporting->out, json_written(exporting->json));
        buffer_append_byte(&exporting->out, '\n');
        yajl_gen_clear(exporting->json);
        yajl_gen_reset(exporting->json, NULL);
    } else {
        export_csv_append(&exporting->out, item);
    }
    if (exporting->out.size < OUTPUT_WORTH_WRITING)
        return true;
    exporting->written += exporting->out.size;
    if (!output_is_terminal())
        progress_show(&exporting->progress, "writing", exporting->written, 0);
    return output_flush(&exporting->out, &exporting->failure);
}

static bool export(const struct arguments *arguments, struct client *client, void *context,
                   canond_error *error)
{
    (void)context;
    struct exporting exporting = {.progress = progress_start()};
    if (strcmp(argument_text(arguments, "format", "csv"), "csv") == 0)
        export_csv_append_header(&exporting.out);
    else if (!(exporting.json = yajl_gen_alloc(NULL)))
        return error_set(error, "out of memory");
    bool done = client_export(client, write_item, &exporting, error) && output_flush(&exporting.out, error);
    if (*exporting.failure.message)
        *error = exporting.failure;
    progress_clear(&exporting.progress);
    if (exporting.json)
        yajl_gen_free(exporting.json);
    buffer_free(&exporting.out);
    return done;
}

static int run(const struct arguments *arguments)
{
    return target_run(arguments, TARGET_READ_MUCH, export, NULL);
}

const struct command export_command = {
    .name = "export",
    .summary = "Write out a dictionary",
    .details =
        "Writes every string, retired id and rule to standard output. `canond import` takes the result back "
        "into an empty dictionary with ids, counts and rules intact.",
    .options =
        (const struct command_option[]){
            TARGET_OPTIONS, {.name = "format", .value = "csv|jsonl", .help = "csv by default"}, {0}},
    .run = run,
};
