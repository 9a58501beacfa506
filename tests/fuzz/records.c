/* Paths, the JSON reader and its splice, checked against jansson; and the Avro reader. */
#include <jansson.h>
#include <stdlib.h>

#include "connectors/records/avro.h"
#include "fuzz.h"

#define MAX_PATHS 4

static json_t *load(canond_bytes text, json_error_t *error)
{
    return json_loadb(text.data, text.size, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL,
                      error);
}

/* jansson also refuses a byte order mark, huge numbers and some escapes, all of which JSON allows. */
static bool only_jansson_refuses(canond_bytes value, const json_error_t *error)
{
    return value.data[0] == '\xEF' || json_error_code(error) == json_error_numeric_overflow ||
           json_error_code(error) == json_error_null_byte_in_key || strstr(error->text, "invalid Unicode");
}

static void drop_answers(json_t *value)
{
    json_object_del(value, "canond");
    json_object_del(json_object_get(value, "payload"), "canond");
}

static void check_output(record_batch *batch, json_t *input, bool replaces)
{
    struct record_strings strings = record_batch_strings(batch, 0);
    for (size_t i = 0; i < strings.count; i++) {
        assert(!canond_input_fault(&strings.inputs[i]));
        canond_answer answer = {.cluster = i % 3,
                                .canonical = strings.inputs[0].string,
                                .reference = strings.inputs[i].scope,
                                .match = CANOND_MATCH_BORDER,
                                .differs = i % 4};
        record_answer_sink(strings.sink, i, &answer);
    }
    struct record_output output;
    assert(record_batch_render(batch, 0, &output));
    if (!input)
        return;
    json_error_t error;
    json_t *written = load(output.value, &error);
    assert(written);
    drop_answers(input);
    drop_answers(written);
    assert(replaces || json_equal(input, written));
    json_decref(written);
}

static void check_record(record_batch *batch, canond_bytes value, bool replaces)
{
    json_error_t error;
    struct record_fault fault;
    json_t *input = load(value, &error);
    record_batch_clear(batch);
    if (record_batch_add(batch, value, 0, &fault) == RECORD_ACCEPTED) {
        assert(input || only_jansson_refuses(value, &error));
        check_output(batch, input, replaces);
    } else {
        /* jansson passes over a NUL after a number or word. */
        assert(!input || memchr(value.data, '\0', value.size) ||
               (strcmp(fault.cause, "invalid_json") != 0 && strcmp(fault.cause, "invalid_utf8") != 0));
    }
    json_decref(input);
}

/* A byte of options, paths between spaces, and then a value on each line. */
void fuzz_json(canond_bytes input)
{
    unsigned options = take_byte(&input);
    canond_bytes line = take_until(&input, '\n');
    if (canond_input_fault(&(canond_input){.string = line})) /* paths come from YAML, which is UTF-8 */
        return;
    char *text = strndup(line.data, line.size), *rest = text;
    const char *paths[MAX_PATHS] = {0};
    struct record_field fields[MAX_PATHS];
    size_t count = 0;
    for (; rest && count < MAX_PATHS; count++) {
        paths[count] = strsep(&rest, " ");
        fields[count] =
            (struct record_field){.paths = {&paths[count], 1}, .replace = options & 1, .scope = NULL};
    }
    if (options & 2 && count > 1)
        fields[--count - 1].paths.count++;
    fields[0].scope = rest;
    struct record_layout layout = {.fields = fields,
                                   .field_count = count,
                                   .envelope = (options >> 2 & 3) % 3,
                                   .placement = options >> 4 & 1};
    canond_error error;
    record_batch *batch = record_batch_new(&layout, &error);
    while (batch && input.size)
        check_record(batch, take_until(&input, '\n'), options & 1);
    record_batch_free(batch);
    free(text);
}

static const char every_type[] =
    "{'type':'record','name':'R','fields':[{'name':'text','type':'string'},{'name':'next','type':['null','R']"
    "},"
    "{'name':'items','type':{'type':'array','items':['null','string','long','double','float','boolean','"
    "bytes',"
    "{'type':'enum','name':'E','symbols':['A','B']},{'type':'fixed','name':'F','size':3}]}},"
    "{'name':'tags','type':{'type':'map','values':['int','R']}},{'name':'nulls','type':{'type':'array','"
    "items':'null'}}]}";

/* One datum of that schema. */
void fuzz_avro(canond_bytes input)
{
    static const char *paths[] = {"text", "next.text", "items[]", "tags.a", "next.next.items[1]"};
    static struct record_field field = {.paths = {paths, sizeof paths / sizeof *paths}};
    static struct record_layout layout = {.fields = &field, .field_count = 1, .format = RECORD_REGISTRY};
    static struct plan plan;
    static avro_schema_t schema;
    if (!schema) {
        char text[sizeof every_type];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = every_type[i] == '\'' ? '"' : every_type[i];
        assert(avro_schema_from_json_length(text, sizeof text - 1, &schema) == 0);
        assert(plan_build(&plan, &layout, &(size_t){0}, &(canond_error){0}));
    }
    struct buffer text = {0};
    struct finds finds = {.plan = &plan, .text = &text};
    struct record_fault fault;
    finds_begin(&finds, &fault);
    assert(avro_datum_find(&finds, schema, input) == (finds.status == RECORD_ACCEPTED));
    assert(!canond_input_fault(&(canond_input){.string = buffer_bytes(&text)}) ||
           text.size > CANOND_MAX_STRING);
    finds_free(&finds);
    buffer_free(&text);
}
