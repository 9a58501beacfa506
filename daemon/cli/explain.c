/* canond explain: why a string gets its answer. */
#include "daemon/cli/target.h"
#include "daemon/explain/drawing.h"

static bool explain(const struct arguments *arguments, struct client *client, void *context,
                    canond_error *error)
{
    (void)context;
    canond_input input = target_input(arguments, 0);
    canond_bytes json;
    if (!client_explain(client, &input, &json, error))
        return false;
    if (!argument_given(arguments, "json"))
        return explanation_draw(stdout, json, error);
    bool has_line_end = json.size && json.data[json.size - 1] == '\n';
    printf("%.*s%s", (int)json.size, json.data, has_line_end ? "" : "\n");
    return true;
}

static int run_explain(const struct arguments *arguments)
{
    return target_run(arguments, TARGET_READ, explain, NULL);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "STRING",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Show why a string gets its answer",
    .details = "Shows the string's normalised words, its proximity graph with the border, and the nearest "
               "clusters with the reason against each. It learns nothing.",
    .options =
        (const struct command_option[]){
            TARGET_OPTIONS,
            SCOPE_OPTION,
            {.name = "json", .help = "print the same as JSON"},
            {0},
        },
    .run = run_explain,
};
