#include "daemon/cli/input.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool input_has_fields(const struct table_layout *layout)
{
    return layout->field_count || layout->separator || layout->header_line || layout->no_header;
}

int input_layout(const struct arguments *arguments, struct table_layout *layout)
{
    *layout = (struct table_layout){.scope_field = argument_text(arguments, "scope-field", NULL),
                                    .scope = bytes_of(argument_text(arguments, "scope", NULL)),
                                    .header_line = argument_number(arguments, "header-line", 0),
                                    .no_header = argument_given(arguments, "no-header"),
                                    .details = argument_given(arguments, "details")};
    if (argument_at(arguments, "field", TABLE_MAX_FIELDS))
        return command_misuse(arguments, "--field may be given at most %d times", TABLE_MAX_FIELDS);
    for (const char *field; (field = argument_at(arguments, "field", layout->field_count));)
        layout->fields[layout->field_count++] = field;

    if (layout->scope_field && layout->scope.size)
        return command_misuse(arguments, "give --scope or --scope-field, not both");
    const char *fault = canond_input_fault(&(canond_input){.string = bytes_of("x"), .scope = layout->scope});
    if (fault)
        return command_misuse(arguments, "--scope: %s", fault);
    if (layout->field_count == 0 && (layout->scope_field || argument_given(arguments, "id")))
        return command_misuse(arguments, "--%s needs --field", layout->scope_field ? "scope-field" : "id");

    const char *separator = argument_text(arguments, "separator", "");
    if (strcmp(separator, "\\t") == 0 || strcasecmp(separator, "tab") == 0)
        separator = "\t";
    if (strlen(separator) > 1 || (*separator && *separator != '\t' &&
                                  (!ispunct((unsigned char)*separator) || strchr("\"'.+", *separator))))
        return command_misuse(arguments, "--separator takes one punctuation mark, such as ';', or tab");
    layout->separator = *separator;
    if (input_has_fields(layout) && strcmp(argument_text(arguments, "format", ""), "lines") == 0)
        return command_misuse(arguments, "lines have no fields; use --format csv, tsv or jsonl");

    char *end;
    const char *floor = argument_text(arguments, "min-confidence", "0");
    layout->min_confidence = strtod(floor, &end);
    if (*end || !(layout->min_confidence >= 0 && layout->min_confidence <= 1))
        return command_misuse(arguments, "--min-confidence takes a number from 0 to 1, not \"%s\"", floor);
    return EXIT_SUCCESS;
}

/* An array is no JSON Lines, but that reader has the better words for it. */
bool input_starts_like_json(canond_bytes text)
{
    size_t at = 0;
    while (at < text.size && (text.data[at] == '[' || isspace((unsigned char)text.data[at])))
        at++;
    return at < text.size && text.data[at] == '{';
}

bool input_choose_format(const struct arguments *arguments, struct table *table, struct table_layout *layout,
                         canond_error *error)
{
    static const struct {
        const char *name;
        enum table_format format;
    } formats[] = {{"lines", TABLE_LINES}, {"csv", TABLE_CSV},      {"tsv", TABLE_CSV},
                   {"jsonl", TABLE_JSONL}, {"ndjson", TABLE_JSONL}, {"json", TABLE_JSONL}};
    const char *dot = strrchr(table_name(table), '.');
    const char *name = argument_text(arguments, "format", dot ? dot + 1 : "");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (strcasecmp(name, formats[i].name) != 0)
            continue;
        /* A file's name promises less than the option does, so its separator is looked for. */
        if (strcmp(formats[i].name, "tsv") == 0 && !layout->separator &&
            (argument_given(arguments, "format") || layout->field_count == 0))
            layout->separator = '\t';
        layout->format = formats[i].format;
        return true;
    }
    canond_bytes text;
    if (!input_has_fields(layout))
        return true;
    if (!table_peek(table, &text, error))
        return false;
    layout->format = input_starts_like_json(text) ? TABLE_JSONL : TABLE_CSV;
    return true;
}

void input_warn(const struct table *table)
{
    struct table_progress progress = table_progress(table);
    if (progress.too_long)
        command_fail("%s, line %" PRIu64
                     ": a string over %d bytes, or with a scope over %d, gets no cluster (%" PRIu64
                     " in all)",
                     table_name(table), progress.first_too_long_line, CANOND_MAX_STRING, CANOND_MAX_SCOPE,
                     progress.too_long);
}

void input_print_summary(const struct table *table, const struct progress *progress)
{
    struct table_progress counts = table_progress(table);
    (void)fprintf(stderr, "%" PRIu64 " strings in %.1f s, %" PRIu64 " of them with no cluster",
                  counts.answers, progress_seconds(progress), counts.unmatched);
}
