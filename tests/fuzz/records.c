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

static canond_answer answer_to(const canond_input *inputs, size_t index)
{
    return (canond_answer){.cluster = (index + 1) % 3,
                           .canonical = inputs[0].string,
                           .reference = inputs[index].scope,
                           .match = CANOND_MATCH_BORDER,
                           .differs = index % 4};
}

static canond_bytes render(record_batch *batch)
{
    struct record_strings strings = record_batch_strings(batch, 0);
    for (size_t i = 0; i < strings.count; i++) {
        assert(!canond_input_fault(&strings.inputs[i]));
        canond_answer answer = answer_to(strings.inputs, i);
        record_answer_sink(strings.sink, i, &answer);
    }
    struct record_output output;
    assert(record_batch_render(batch, 0, &output));
    return output.value;
}

static void check_output(canond_bytes output, json_t *input, bool replaces)
{
    json_error_t error;
    json_t *written = load(output, &error);
    assert(written);
    drop_answers(input);
    drop_answers(written);
    assert(replaces || json_equal(input, written));
    json_decref(written);
}

/* `used` knows the shapes of earlier records, and must do as the parser did. `output` is NULL for a fault. */
static void check_shapes(record_batch *used, canond_bytes value, const canond_bytes *output,
                         const char *message)
{
    canond_input input;
    if (value.size && record_read_plain(used, value, &input) == value.size) {
        struct buffer plain = {0};
        canond_answer answer = answer_to(&input, 0);
        record_append_plain(used, value, &answer, &plain);
        assert(output && bytes_equal(buffer_bytes(&plain), *output));
        buffer_free(&plain);
    }
    struct record_fault fault;
    record_batch_clear(used);
    if (record_batch_add(used, value, 0, &fault) == RECORD_ACCEPTED)
        assert(output && bytes_equal(render(used), *output));
    else
        assert(!output && strcmp(fault.message, message) == 0);
}

static void check_record(const struct record_layout *layout, record_batch *used, canond_bytes value)
{
    json_error_t error;
    struct record_fault fault;
    json_t *input = load(value, &error);
    record_batch *fresh = record_batch_new(layout, &(canond_error){0});
    if (record_batch_add(fresh, value, 0, &fault) == RECORD_ACCEPTED) {
        assert(input || only_jansson_refuses(value, &error));
        canond_bytes output = render(fresh);
        if (input)
            check_output(output, input, layout->fields->replace);
        check_shapes(used, value, &output, NULL);
    } else {
        /* jansson passes over a NUL after a number or word. */
        assert(!input || memchr(value.data, '\0', value.size) ||
               (strcmp(fault.cause, "invalid_json") != 0 && strcmp(fault.cause, "invalid_utf8") != 0));
        check_shapes(used, value, NULL, fault.message);
    }
    record_batch_free(fresh);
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
        check_record(&layout, batch, take_until(&input, '\n'));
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
