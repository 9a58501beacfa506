#include <criterion/criterion.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "connectors/buffer.h"
#include "connectors/records/records.h"

#define PATHS(...) \
    .paths = {(const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)}
#define LAYOUT(settings, ...)                                                                            \
    (&(struct record_layout){.fields = (struct record_field[]){__VA_ARGS__},                             \
                             sizeof((struct record_field[]){__VA_ARGS__}) / sizeof(struct record_field), \
                             settings})
#define FIELD(...) LAYOUT(NULL, {__VA_ARGS__})
#define TAIL(canonical)           \
    "{\"canonical\":\"" canonical \
    "\",\"cluster\":\"k3f\",\"match\":\"border\",\"confidence\":0.90,\"differs\":[],\"version\":7"
#define ANSWER(canonical) TAIL(canonical) "}"

/* Answers each string with itself in capitals, after its scope and a slash if it has one. */
static void answer_all(record_batch *batch, unsigned dictionary)
{
    struct record_strings strings = record_batch_strings(batch, dictionary);
    for (size_t i = 0; i < strings.count; i++) {
        struct buffer text = {0};
        buffer_append_bytes(&text, strings.inputs[i].scope);
        buffer_append(&text, "/", text.size != 0);
        for (size_t at = 0; at < strings.inputs[i].string.size; at++)
            buffer_append_byte(&text, (char)toupper((unsigned char)strings.inputs[i].string.data[at]));
        canond_answer answer = {.cluster = canond_id_parse(bytes_of("k3f")),
                                .canonical = buffer_bytes(&text),
                                .match = CANOND_MATCH_BORDER,
                                .confidence = 0.9f,
                                .version = 7};
        cr_assert(record_answer_sink(strings.sink, i, &answer));
        buffer_free(&text);
    }
}

/* `expected` is the value and then a line for each header; or a rejection's cause. */
static void expect_in(record_batch *batch, canond_bytes value, const char *expected)
{
    struct record_fault fault;
    struct record_output output;
    size_t count = record_batch_count(batch);
    if (record_batch_add(batch, value, 0, &fault) != RECORD_ACCEPTED) {
        cr_expect(strcmp(fault.cause, expected) == 0, "%.60s: %s: %s", value.data, fault.cause,
                  fault.message);
        cr_expect_eq(record_batch_count(batch), count);
        return;
    }
    answer_all(batch, 0);
    answer_all(batch, 1);
    cr_assert(record_batch_render(batch, count, &output));
    struct buffer shown = {0};
    buffer_append_bytes(&shown, output.value);
    for (size_t i = 0; i < output.header_count; i++) {
        buffer_append_byte(&shown, '\n');
        buffer_append_bytes(&shown, output.headers[i].name);
        buffer_append_byte(&shown, '=');
        buffer_append_bytes(&shown, output.headers[i].value);
    }
    cr_expect(shown.data && bytes_equal(buffer_bytes(&shown), bytes_of(expected)),
              "wanted %.900s\n   got %.*s", expected, (int)shown.size, shown.data);
    buffer_free(&shown);
}

static record_batch *open_batch(const struct record_layout *layout)
{
    canond_error error;
    record_batch *batch = record_batch_new(layout, &error);
    cr_assert(batch, "%s", error.message);
    return batch;
}

static void expect(const struct record_layout *layout, const char *value, const char *expected)
{
    record_batch *batch = open_batch(layout);
    expect_in(batch, bytes_of(value), expected);
    record_batch_free(batch);
}

Test(records, the_input_stays_byte_for_byte)
{
    expect(
        FIELD(PATHS("s.a")),
        "\xEF\xBB\xBF { \"n\": 1.10e999, \"a\":\"no\", \"s\" : {\"\\u0061\":\"\\u00e9\\\"\\n\\\\\"}\n}\r\n",
        "\xEF\xBB\xBF { \"n\": 1.10e999, \"a\":\"no\", \"s\" : "
        "{\"\\u0061\":\"\\u00e9\\\"\\n\\\\\"}\n,\"canond\":{\"s.a\":" ANSWER(
            "\xC3\xA9\\\"\\u000a\\\\") "}}\r\n");
}

Test(records, a_record_with_no_string_passes_unchanged)
{
    static const char *const values[] = {NULL,
                                         "{}",
                                         "{\"s\":null}",
                                         "{\"s\":{\"a\":null}}",
                                         "{\"s\":{\"a\":\"\"}}",
                                         "{\"s\":\"a\"}",
                                         "{\"s\":[{\"a\":\"x\"}]}",
                                         "[{\"s\":{\"a\":\"x\"}}]",
                                         "12",
                                         "null",
                                         "\"text\"",
                                         "{\"x\":1,\"x\":\"\\ud800\"}"};
    const struct record_layout *layout = FIELD(PATHS("s.a"));
    record_batch *batch = open_batch(layout);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        expect_in(batch, bytes_of(values[i]), values[i]);
    struct record_output output;
    cr_expect(record_batch_render(batch, 0, &output) && !output.value.data, "a tombstone stays one");
    record_batch_free(batch);
}

Test(records, a_bad_record_is_named_and_harms_no_other)
{
    static const char *const cases[][2] = {
        {"", "invalid_json"},
        {" ", "invalid_json"},
        {"{\"a\":\"x\"", "invalid_json"},
        {"{\"a\":\"x", "invalid_json"},
        {"{\"a\":\"x\"} {}", "invalid_json"},
        {"{\"a\":\"x\"} tru", "invalid_json"},
        {"{\"a\":\"x\",}", "invalid_json"},
        {"{\"a\":\v\"x\"}", "invalid_json"},
        {"{\"a\":\"x\ty\"}", "invalid_json"},
        {"{\"n\":01}", "invalid_json"},
        {"{\"n\":NaN}", "invalid_json"},
        {"1 2", "invalid_json"},
        {"1.", "invalid_json"},
        {"tru", "invalid_json"},
        {"{\"n\":\"\xC0\xAF\"}", "invalid_utf8"},
        {"{\"n\":\"\xED\xA0\x80\"}", "invalid_utf8"},
        {"{\"a\":\"\\ud800\"}", "invalid_utf8"},
        {"{\"a\":\"\\ud800\\u0041\"}", "invalid_utf8"},
        {"{\"a\":\"\\uDC00\"}", "invalid_utf8"},
        {"{\"a\":\"x\",\"\\u0061\":null}", "duplicate_key"},
        {"{\"a\":true}", "invalid_field"},
        {"{\"a\":[\"x\"]}", "invalid_field"},
        {"{\"a\":\"x\",\"canond\":5}", "invalid_field"},
        {"\x1F\x8B\x08", "unsupported_framing"},
        {"Obj\x01", "unsupported_framing"},
    };
    const struct record_layout *layout = FIELD(PATHS("a"));
    record_batch *batch = open_batch(layout);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_in(batch, bytes_of(cases[i][0]), cases[i][1]);
        expect_in(batch, bytes_of("{\"a\":\"\\ud83d\\ude00\"}"),
                  "{\"a\":\"\\ud83d\\ude00\",\"canond\":{\"a\":" ANSWER("\xF0\x9F\x98\x80") "}}");
    }
    expect_in(batch, (canond_bytes){"\0\0\0\0\1{}", 7}, "unsupported_framing");
    cr_expect_eq(record_batch_strings(batch, 0).count, sizeof cases / sizeof *cases);
    record_batch_free(batch);
}

static void describe(record_batch *batch, canond_bytes value, struct buffer *out)
{
    struct record_fault fault;
    struct record_output output;
    record_batch_clear(batch);
    if (record_batch_add(batch, value, 0, &fault) != RECORD_ACCEPTED) {
        buffer_append_text(out, fault.message);
        return;
    }
    answer_all(batch, 0);
    cr_assert(record_batch_render(batch, 0, &output));
    buffer_append_bytes(out, output.value);
}

static const char *pick(const char *const *texts, size_t count, unsigned *seed)
{
    return texts[(size_t)rand_r(seed) % count];
}

#define PICK(texts, seed) pick(texts, sizeof texts / sizeof *texts, seed)

/* A batch parses the first record of a shape, and only compares the rest with it. */
Test(records, a_record_is_read_alike_whatever_came_before_it)
{
    static const char *const shapes[] = {"{\"n\":_,\"a\":_}",
                                         "{\"n\":_,\"a\":_} \n",
                                         "{\"a\": _, \"t\": _, \"n\": [_, {}]}",
                                         "{\"s\":[{\"a\":_},_,{\"a\":_}]}",
                                         "{\"payload\":{\"a\":_ },\"schema\":{\"long enough\":_}}",
                                         "{\"payload\":_,\"canond\":_,\"a\":_}",
                                         "{\"n\":_,\"a\":_}}",
                                         "[_]",
                                         "_"};
    static const char *const sound[] = {"\"x\"",       "\"\"",    "\"more than sixteen bytes, caf\xC3\xA9\"",
                                        "0",           "-1.5E+3", "null",
                                        "true",        "false",   "\"\\u00e9\\\"\\\\\"",
                                        "\"\\ud800\"", "\"\x7F\""};
    static const char *const doubtful[] = {"",
                                           "01",
                                           "-",
                                           "1.",
                                           ".5",
                                           "1e",
                                           "1e+",
                                           "+1",
                                           "1.e1",
                                           "nul",
                                           "True",
                                           "nulll",
                                           "\"",
                                           "\"\\x\"",
                                           "\"\\u12g4\"",
                                           "\"\\\"",
                                           "\"a tab after sixteen\t bytes or more of it\"",
                                           "\"\xC3\"",
                                           "\"\xED\xA0\x80\"",
                                           "1,\"a\":2",
                                           "{}",
                                           "[]",
                                           " 1"};
    const struct record_layout *layouts[] = {FIELD(PATHS("a"), .scope = "t", .replace = true),
                                             FIELD(PATHS("s[].a")),
                                             LAYOUT(.envelope = RECORD_ENVELOPE_CONNECT, {PATHS("a")})};
    unsigned seed = 1;
    for (size_t round = 0; round < 60; round++) {
        record_batch *used = open_batch(layouts[round % 3]);
        for (size_t i = 0; i < 200; i++) {
            struct buffer value = {0}, wanted = {0}, got = {0};
            for (const char *at = PICK(shapes, &seed); *at; at++)
                if (*at == '_')
                    buffer_append_text(&value,
                                       rand_r(&seed) % 6 ? PICK(sound, &seed) : PICK(doubtful, &seed));
                else
                    buffer_append_byte(&value, *at);
            record_batch *fresh = open_batch(layouts[round % 3]);
            describe(fresh, buffer_bytes(&value), &wanted);
            describe(used, buffer_bytes(&value), &got);
            cr_assert(wanted.data && got.data && bytes_equal(buffer_bytes(&wanted), buffer_bytes(&got)),
                      "%.*s gave %.*s", (int)value.size, value.data, (int)got.size, got.data);
            record_batch_free(fresh);
            buffer_free(&value);
            buffer_free(&wanted);
            buffer_free(&got);
        }
        record_batch_free(used);
    }
}

static void expect_repeated(const struct record_layout *layout, const char *const parts[5], size_t times,
                            const char *cause)
{
    struct buffer value = {0};
    for (size_t part = 0; part < 5; part++)
        for (size_t i = 0; i < (part % 2 ? times : 1); i++)
            buffer_append_text(&value, parts[part]);
    struct record_fault fault = {.cause = "none"};
    record_batch *batch = open_batch(layout);
    record_batch_add(batch, buffer_bytes(&value), 0, &fault);
    cr_expect_str_eq(fault.cause, cause);
    record_batch_free(batch);
    buffer_free(&value);
}

Test(records, each_limit_is_exact)
{
    char long_town[2 * CANOND_MAX_STRING];
    snprintf(long_town, sizeof long_town, "{\"town\":\"%0*d\",\"a\":[", CANOND_MAX_STRING, 0);
    const struct {
        const struct record_layout *layout;
        const char *parts[5];
        size_t most;
        const char *cause;
    } limits[] = {
        {FIELD(PATHS("a")), {"{\"n\":", "[", "", "]", "}"}, RECORD_MAX_DEPTH - 1, "too_deep"},
        {FIELD(PATHS("a")), {"{\"a\":\"", "x", "", "", "\"}"}, CANOND_MAX_STRING, "too_large"},
        {FIELD(PATHS("a", "b")),
         {"{\"a\":\"", "x", "\",\"b\":\"", "y", "\"}"},
         CANOND_MAX_STRING / 2 - 1,
         "too_large"},
        {FIELD(PATHS("a"), .scope = "t"),
         {"{\"a\":\"x\",\"t\":\"", "t", "", "", "\"}"},
         CANOND_MAX_SCOPE,
         "too_large"},
        {FIELD(PATHS("a[]")), {"{\"a\":[", "\"x\",", "", "", "\"x\"]}"}, RECORD_MAX_STRINGS - 1, "too_large"},
        {FIELD(PATHS("a[]", "town")),
         {long_town, "null,", "", "", "null]}"},
         RECORD_MAX_TEXT / CANOND_MAX_STRING - 1,
         "too_large"},
        {LAYOUT(.max_bytes = 100, {PATHS("a")}), {"{", " ", "", "", "}"}, 98, "too_large"},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        expect_repeated(limits[i].layout, limits[i].parts, limits[i].most, "none");
        expect_repeated(limits[i].layout, limits[i].parts, limits[i].most + 1, limits[i].cause);
    }
}

Test(records, shapes_without_end_harm_no_answer)
{
    const struct record_layout *layout = FIELD(PATHS("a"));
    record_batch *batch = open_batch(layout);
    for (unsigned i = 0; i < 20000; i++) {
        char value[4096], expected[sizeof value + 256];
        int size =
            snprintf(value, sizeof value, "{\"%u\":1,\"%u\":1,\"%02000u\":1,\"a\":\"x\"}", i % 17, i % 13, i);
        snprintf(expected, sizeof expected, "%.*s,\"canond\":{\"a\":" ANSWER("X") "}}", size - 1, value);
        for (int again = 0; again < (i % 64 ? 1 : 2); again++) {
            record_batch_clear(batch);
            expect_in(batch, bytes_of(value), expected);
        }
    }
    record_batch_free(batch);
}

Test(records, several_members_make_one_string)
{
    expect(FIELD(PATHS("no", "street", "unit", "zip")), "{\"zip\":60616,\"unit\":\" \",\"street\":\"a st\"}",
           "{\"zip\":60616,\"unit\":\" \",\"street\":\"a st\",\"canond\":{\"no+street+unit+zip\":" ANSWER(
               "A ST, 60616") "}}");
}

Test(records, paths_reach_dotted_keys_and_positions)
{
    expect(LAYOUT(.scope = "t", {PATHS("a\\.b"), .name = "n"},
                  {PATHS("$.a.b[1]"), .name = "m", .dictionary = 1}),
           "{\"a\":{\"b\":[\"p\",\"q\"]},\"a.b\":\"x\",\"t\":7}",
           "{\"a\":{\"b\":[\"p\",\"q\"]},\"a.b\":\"x\",\"t\":7,\"canond\":{\"n\":" ANSWER(
               "7/X") ",\"m\":" ANSWER("7/Q") "}}");
}

Test(records, each_element_of_an_array_has_its_answer_and_scope)
{
#define STOPS \
    "{\"s\":[{\"a\":[\"x\",null,\"y\"],\"c\":\"us\"},{},{\"c\":\"uk\",\"a\":[\"z\"]}],\"town\":\"t\""
    expect(FIELD(PATHS("s[].a[*]", "town"), .separator = " ", .name = "n", .scope = "s[].c"), STOPS "}",
           STOPS ",\"canond\":{\"n\":[" TAIL("us/X T") ",\"at\":[0,0]}," TAIL("us/T") ",\"at\":[0,1]}," TAIL(
               "us/Y T") ",\"at\":[0,2]}," TAIL("uk/Z T") ",\"at\":[2,0]}]}}");
}

Test(records, a_replaced_string_is_kept_in_its_answer)
{
    expect(LAYOUT(NULL, {PATHS("b"), .replace = true}, {PATHS("a"), .replace = true}),
           "{\"a\":\"\\\"\\u0078\\\\\",\"canond\":null,\"b\":12}",
           "{\"a\":\"\\\"X\\\\\",\"canond\":{\"b\":" TAIL("12") ",\"original\":12},\"a\":" TAIL(
               "\\\"X\\\\") ",\"original\":\"\\\"\\u0078\\\\\"}},\"b\":12}");
}

Test(records, an_answer_below_the_floor_is_unmatched)
{
    expect(LAYOUT(NULL, {PATHS("a"), .min_confidence = 0.91, .replace = true},
                  {PATHS("a"), .name = "b", .min_confidence = 0.9}),
           "{\"a\":\"x\"}",
           "{\"a\":\"x\",\"canond\":{\"a\":{\"canonical\":null,\"cluster\":null,\"match\":\"unmatched\","
           "\"confidence\":0.00,\"differs\":[],\"version\":7,\"original\":\"x\"},\"b\":" ANSWER("X") "}}");
}

Test(records, earlier_answers_of_other_fields_are_kept)
{
    expect(FIELD(PATHS("a")), "{\"canond\":{\"k\" : {\"a\":[1]},\"a\":{\"old\":1},\"z\":2},\"a\":\"x\"}",
           "{\"canond\":{\"k\" : {\"a\":[1]},\"z\":2,\"a\":" ANSWER("X") "},\"a\":\"x\"}");
}

Test(records, envelopes_keep_their_shape)
{
    const struct record_layout *debezium = LAYOUT(.envelope = RECORD_ENVELOPE_DEBEZIUM, {PATHS("a")});
    expect(LAYOUT(.envelope = RECORD_ENVELOPE_CONNECT, {PATHS("a")}),
           "{\"payload\":{\"a\":\"x\"},\"schema\":{}}",
           "{\"payload\":{\"a\":\"x\",\"canond\":{\"a\":" ANSWER("X") "}},\"schema\":{}}");
    expect(debezium, "{\"before\":{\"a\":\"w\"},\"after\":{\"a\":\"x\"}}",
           "{\"before\":{\"a\":\"w\"},\"after\":{\"a\":\"x\"},\"canond\":{\"a\":" ANSWER("X") "}}");
    expect(debezium, "{\"schema\":{},\"payload\":{\"after\":{\"a\":\"x\"}}}",
           "{\"schema\":{},\"payload\":{\"after\":{\"a\":\"x\"},\"canond\":{\"a\":" ANSWER("X") "}}}");
    expect(debezium, "{\"before\":{\"a\":\"w\"},\"after\":null}",
           "{\"before\":{\"a\":\"w\"},\"after\":null}");
    expect(debezium, "{\"after\":\"{}\"}", "unsupported_framing");
}

#define HEADERS(name)                                                                                  \
    "\n" name "canonical=X\n" name "cluster=k3f\n" name "match=border\n" name "confidence=0.90\n" name \
    "differs=\n" name "version=7"

Test(records, headers_leave_the_value_alone)
{
    const struct record_layout *text = LAYOUT(.format = RECORD_TEXT, {.name = NULL});
    expect(LAYOUT(.placement = RECORD_IN_HEADERS, {PATHS("a[]"), .name = "n"}),
           "{\"a\":[null,\"x\"],\"canond\":1}", "{\"a\":[null,\"x\"],\"canond\":1}" HEADERS("canond.n.1."));
    expect(text, "x", "x" HEADERS("canond."));
    expect(text, "", "");
    expect(text, "caf\xE9", "invalid_utf8");
}

Test(records, a_layout_that_makes_no_sense_is_refused)
{
    const struct {
        const struct record_layout *layout;
        const char *message;
    } cases[] = {
        {FIELD(PATHS("a..b")), "lacks a key"},
        {FIELD(PATHS("a[x]")), "brackets hold nothing"},
        {FIELD(PATHS("a[]b")), "lacks a dot"},
        {FIELD(PATHS("canond.a")), "holds the answers"},
        {FIELD(PATHS("a[].x", "b[].y")), "another array"},
        {FIELD(PATHS("a[].x", "a[0].y")), "both [] and a position"},
        {FIELD(PATHS("a"), .scope = "b[]"), "an array that the field is not in"},
        {FIELD(PATHS("a", "b"), .replace = true), "one path"},
        {LAYOUT(NULL, {PATHS("a")}, {PATHS("a")}), "two fields are called a"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        canond_error error;
        cr_expect_null(record_batch_new(cases[i].layout, &error));
        cr_expect(strstr(error.message, cases[i].message), "%s", error.message);
    }
}
