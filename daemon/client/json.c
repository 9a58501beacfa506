#include "daemon/client/json.h"

#include "connectors/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

struct parser {
    struct json *values;
    size_t count, capacity, most;
    char *text_end;
    canond_bytes key;
    struct {
        size_t container, latest_child;
    } open[JSON_MAX_DEPTH];
    size_t depth;
    const char *refusal;
};

static canond_bytes keep(struct parser *parser, const void *text, size_t size)
{
    canond_bytes kept = {parser->text_end, size};
    memcpy(parser->text_end, text, size);
    parser->text_end[size] = '\0';
    parser->text_end += size + 1;
    return kept;
}

static int refuse(struct parser *parser, const char *refusal)
{
    parser->refusal = refusal;
    return 0;
}

static int add(struct parser *parser, enum json_type type, canond_bytes text)
{
    if (parser->count == parser->most)
        return refuse(parser, "it holds too many values");
    if (parser->count == parser->capacity) {
        parser->capacity = 2 * parser->capacity + 16;
        struct json *grown = reallocarray(parser->values, parser->capacity, sizeof *grown);
        if (!grown)
            return refuse(parser, "out of memory");
        parser->values = grown;
    }
    if (parser->depth > 0) {
        size_t *latest = &parser->open[parser->depth - 1].latest_child;
        if (parser->values[parser->open[parser->depth - 1].container].count++ > 0)
            parser->values[*latest].last = false;
        *latest = parser->count;
    }
    parser->values[parser->count++] =
        (struct json){.type = type, .span = 1, .last = true, .key = parser->key, .text = text};
    parser->key = (canond_bytes){0};
    return 1;
}

static int on_null(void *parser)
{
    return add(parser, JSON_NULL, bytes_of(""));
}

static int on_boolean(void *parser, int value)
{
    return add(parser, JSON_BOOLEAN, bytes_of(value ? "true" : "false"));
}

static int on_number(void *parser, const char *text, size_t size)
{
    return add(parser, JSON_NUMBER, keep(parser, text, size));
}

static int on_string(void *parser, const unsigned char *text, size_t size)
{
    return add(parser, JSON_STRING, keep(parser, text, size));
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    struct parser *parser = context;
    parser->key = keep(parser, text, size);
    return 1;
}

static int open_container(struct parser *parser, enum json_type type)
{
    if (parser->depth == JSON_MAX_DEPTH)
        return refuse(parser, "it is nested too deeply");
    if (!add(parser, type, bytes_of("")))
        return 0;
    parser->open[parser->depth++].container = parser->count - 1;
    return 1;
}

static int on_object(void *parser)
{
    return open_container(parser, JSON_OBJECT);
}

static int on_array(void *parser)
{
    return open_container(parser, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct parser *parser = context;
    size_t container = parser->open[--parser->depth].container;
    parser->values[container].span = (uint32_t)(parser->count - container);
    return 1;
}

bool json_parse(canond_bytes text, size_t most_values, struct json_document *document, canond_error *error)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,     NULL,     on_number, on_string,
                                             on_object, on_key,     on_close, on_array, on_close};
    /* No token grows when it is unescaped, and its NUL takes the place of the character after it. */
    *document = (struct json_document){.text = malloc(text.size + 2)};
    struct parser parser = {.most = most_values, .text_end = document->text};
    yajl_handle yajl = document->text ? yajl_alloc(&callbacks, NULL, &parser) : NULL;
    if (!yajl) {
        json_free(document);
        return error_set(error, "out of memory");
    }
    bool parsed = yajl_parse(yajl, (const unsigned char *)text.data, text.size) == yajl_status_ok &&
                  yajl_complete_parse(yajl) == yajl_status_ok;
    document->root = parser.values;
    if (!parsed) {
        unsigned char *message = yajl_get_error(yajl, 0, NULL, 0);
        const char *cause = parser.refusal ? parser.refusal : message ? (const char *)message : "";
        error_set(error, "cannot read the JSON: %.*s", (int)strcspn(cause, "\n"), cause);
        yajl_free_error(yajl, message);
        json_free(document);
    }
    yajl_free(yajl);
    return parsed;
}

void json_free(struct json_document *document)
{
    free(document->root);
    free(document->text);
    *document = (struct json_document){0};
}

const struct json *json_first(const struct json *container)
{
    return container && container->count > 0 ? container + 1 : NULL;
}

const struct json *json_next(const struct json *value)
{
    return value && !value->last ? value + value->span : NULL;
}

const struct json *json_member(const struct json *object, const char *key)
{
    for (const struct json *member = json_first(object); member; member = json_next(member))
        if (bytes_are(member->key, key))
            return member->type == JSON_NULL ? NULL : member;
    return NULL;
}

static canond_bytes member_text(const struct json *object, const char *key, enum json_type type)
{
    const struct json *member = json_member(object, key);
    return member && member->type == type ? member->text : bytes_of("");
}

canond_bytes json_string(const struct json *object, const char *key)
{
    return member_text(object, key, JSON_STRING);
}

const char *json_c_string(const struct json *object, const char *key)
{
    return json_string(object, key).data;
}

int64_t json_integer(const struct json *object, const char *key)
{
    return strtoll(member_text(object, key, JSON_NUMBER).data, NULL, 10);
}

double json_real(const struct json *object, const char *key)
{
    return strtod(member_text(object, key, JSON_NUMBER).data, NULL);
}

bool json_flag(const struct json *object, const char *key)
{
    return bytes_are(member_text(object, key, JSON_BOOLEAN), "true");
}

canond_id json_id(const struct json *object, const char *key)
{
    return canond_id_parse(json_string(object, key));
}

bool json_check_shape(const struct json *object, const struct json_field *shape, canond_error *error)
{
    static const char *const types[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    if (!object || object->type != JSON_OBJECT)
        return error_set(error, "expected a JSON object");
    for (const struct json *member = json_first(object); member; member = json_next(member)) {
        const struct json_field *field = shape;
        while (field->key && !bytes_are(member->key, field->key))
            field++;
        if (!field->key)
            return error_set(error, "unknown member \"%s\"", member->key.data);
        if (member->type != field->type && member->type != JSON_NULL)
            return error_set(error, "\"%s\" must be %s", field->key, types[field->type]);
    }
    return true;
}

void json_put_key(yajl_gen json, const char *key)
{
    yajl_gen_string(json, (const unsigned char *)key, strlen(key));
}

void json_put_bytes(yajl_gen json, const char *key, canond_bytes value)
{
    json_put_key(json, key);
    yajl_gen_string(json, (const unsigned char *)(value.size ? value.data : ""), value.size);
}

void json_put_text(yajl_gen json, const char *key, const char *value)
{
    json_put_bytes(json, key, bytes_of(value));
}

void json_put_integer(yajl_gen json, const char *key, int64_t value)
{
    json_put_key(json, key);
    yajl_gen_integer(json, value);
}

void json_put_real(yajl_gen json, const char *key, double value)
{
    char text[32];
    json_put_key(json, key);
    yajl_gen_number(json, text, (size_t)snprintf(text, sizeof text, "%.6g", value));
}

void json_put_flag(yajl_gen json, const char *key, bool value)
{
    json_put_key(json, key);
    yajl_gen_bool(json, value);
}

void json_put_id(yajl_gen json, const char *key, canond_id id)
{
    char text[CANOND_ID_SIZE];
    json_put_key(json, key);
    if (id)
        yajl_gen_string(json, (const unsigned char *)text, canond_id_format(id, text));
    else
        yajl_gen_null(json);
}

void json_put_optional(yajl_gen json, const char *key, canond_bytes value)
{
    if (value.size > 0)
        json_put_bytes(json, key, value);
}

void json_open_array(yajl_gen json, const char *key)
{
    json_put_key(json, key);
    yajl_gen_array_open(json);
}

void json_open_object(yajl_gen json, const char *key)
{
    json_put_key(json, key);
    yajl_gen_map_open(json);
}

canond_bytes json_written(yajl_gen json)
{
    const unsigned char *text = NULL;
    size_t size = 0;
    yajl_gen_get_buf(json, &text, &size);
    return (canond_bytes){(const char *)text, size};
}
