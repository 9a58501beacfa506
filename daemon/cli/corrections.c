/* merge, separate, pin, rules and forget. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "connectors/buffer.h"
#include "daemon/cli/target.h"
#include "daemon/service/terminal.h"

static const struct command_option rule_options[] = {
    TARGET_OPTIONS,
    SCOPE_OPTION,
    {.name = "note", .value = "TEXT", .help = "why, for `canond rules` to show"},
    {0},
};

static bool print_rule(void *context, const canond_rule *rule)
{
    (void)context;
    char id[CANOND_ID_SIZE], when[32] = "";
    canond_id_format(rule->id, id);
    struct tm parts;
    if (rule->time_ms && gmtime_r(&(time_t){rule->time_ms / 1000}, &parts))
        (void)strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", &parts);
    printf("%s\t%s\t%s", id, when, canond_rule_kind_name(rule->kind));
    const canond_bytes cells[] = {rule->a, rule->b, rule->note, rule->scope};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        putchar('\t');
        terminal_print(stdout, cells[i]);
    }
    putchar('\n');
    return true;
}

static bool add_rule(const struct arguments *arguments, struct client *client, void *context,
                     canond_error *error)
{
    canond_rule *rule = context;
    rule->scope = target_input(arguments, 0).scope;
    rule->a = target_input(arguments, 0).string;
    rule->b = bytes_of(arguments->operand_count > 1 ? arguments->operands[1] : NULL);
    rule->note = bytes_of(argument_text(arguments, "note", NULL));
    return client_rule_add(client, rule, error);
}

static int run_rule(const struct arguments *arguments)
{
    canond_rule rule = {0};
    rule_kind_of_name(bytes_of(arguments->command->name), &rule.kind);
    int status = target_run(arguments, TARGET_CHANGE, add_rule, &rule);
    if (status == 0)
        print_rule(NULL, &rule);
    return status;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Put two strings in one cluster for good",
    .details = "Their clusters merge, and later variants follow. Prints the new rule as `canond rules` does.",
    .options = rule_options,
    .run = run_rule,
};

const struct command separate_command = {
    .name = "separate",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Keep two strings apart for good",
    .details = "A cluster that holds both is split. Prints the new rule as `canond rules` does.",
    .options = rule_options,
    .run = run_rule,
};

const struct command pin_command = {
    .name = "pin",
    .operands = "STRING",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Make a string its cluster's canonical form for good",
    .details = "The string may be one that no one has sent yet. Prints the new rule as `canond rules` does.",
    .options = rule_options,
    .run = run_rule,
};

static bool list_rules(const struct arguments *arguments, struct client *client, void *context,
                       canond_error *error)
{
    (void)arguments;
    return client_rules(client, print_rule, context, error);
}

static bool undo_rule(const struct arguments *arguments, struct client *client, void *id, canond_error *error)
{
    (void)arguments;
    return client_rule_undo(client, *(canond_id *)id, error);
}

static int run_rules(const struct arguments *arguments)
{
    const char *undo = argument_text(arguments, "undo", NULL);
    if (!undo)
        return target_run(arguments, TARGET_READ, list_rules, NULL);
    canond_id id = canond_id_parse(bytes_of(undo));
    if (!id)
        return command_fail("\"%s\" is no rule's id; `canond rules` lists them", undo);
    int status = target_run(arguments, TARGET_CHANGE, undo_rule, &id);
    if (status == 0)
        printf("undid rule %s\n", undo);
    return status;
}

const struct command rules_command = {
    .name = "rules",
    .summary = "List the corrections, or undo one",
    .details = "Writes id, time, kind, first string, second string, note and scope, with tabs between, "
               "oldest first.",
    .options =
        (const struct command_option[]){
            TARGET_OPTIONS,
            {.name = "undo",
             .value = "ID",
             .help = "drop this rule, and let the engine decide its strings again"},
            {0}},
    .run = run_rules,
};

static bool forget(const struct arguments *arguments, struct client *client, void *erased,
                   canond_error *error)
{
    canond_input input = target_input(arguments, 0);
    return client_forget(client, &input, argument_given(arguments, "cluster"), erased, error);
}

static int run_forget(const struct arguments *arguments)
{
    uint64_t erased = 0;
    int status = target_run(arguments, TARGET_CHANGE, forget, &erased);
    if (status == 0)
        printf("erased %" PRIu64 " string%s\n", erased, erased == 1 ? "" : "s");
    return status;
}

const struct command forget_command = {
    .name = "forget",
    .operands = "STRING",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Erase a string, or its whole cluster",
    .details =
        "The text leaves the dictionary, its rules and the state folder's files. This cannot be undone.",
    .options = (const struct command_option[]){TARGET_OPTIONS,
                                               SCOPE_OPTION,
                                               {.name = "cluster",
                                                .help = "erase every spelling in the string's cluster"},
                                               {0}},
    .run = run_forget,
};
