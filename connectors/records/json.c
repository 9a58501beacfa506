#include "connectors/records/json.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "connectors/records/shapes.h"
#include "index/text/utf8.h"

/* An open object or array that a path leads into. */
struct level {
    const struct step *step;
    bool is_array;
    uint32_t position;
};

struct json_reader {
    yajl_handle parser; /* it reads one value after another, and is replaced only after a fault */
    struct finds *finds;
    const char *value;
    size_t start, end; /* `end` is 0 until the top-level value is whole */
    struct buffer *kept;

    unsigned depth, followed; /* of the open levels, the outer `followed` are in `levels` */
    struct level levels[RECORD_MAX_DEPTH];
    const struct step *next; /* of the coming value, in an object or at the top */
    uint32_t keep_from;      /* where the earlier answer that is being kept starts, or 0 */
    struct shapes shapes;
};

/* Just past the token that was read last. */
static uint32_t offset(const struct json_reader *reader)
{
    return (uint32_t)(reader->start + yajl_get_bytes_consumed(reader->parser));
}

static struct span token_span(const struct json_reader *reader, size_t size)
{
    return (struct span){offset(reader) - (uint32_t)size, (uint32_t)size};
}

/* The string that was read last, with its quotes. An inner quote has an odd number of backslashes before it,
 * and the opening one has none. */
static struct span quoted_span(const struct json_reader *reader)
{
    uint32_t end = offset(reader);
    const char *quote = reader->value + end - 1;
    do
        quote = memrchr(reader->value, '"', (size_t)(quote - reader->value));
    while (quote > reader->value && quote[-1] == '\\');
    uint32_t start = (uint32_t)(quote - reader->value);
    return (struct span){start, end - start};
}

static bool is_surrogate(const char *escape, const char *third_digits)
{
    return escape[0] == '\\' && escape[1] == 'u' && (escape[2] | 0x20) == 'd' &&
           strchr(third_digits, escape[3]);
}

/* yajl decodes half a surrogate pair to other text, and says nothing. */
static bool has_lone_surrogate(const char *text, const char *end)
{
    for (; (text = memchr(text, '\\', (size_t)(end - text))); text += 2) {
        if (is_surrogate(text, "cdefCDEF"))
            return true;
        if (is_surrogate(text, "89abAB") && !is_surrogate(text += 6, "cdefCDEF"))
            return true;
    }
    return false;
}

/* Sets `*step` for the value that begins, to NULL if no path leads there. `scalar` is as in a visit. */
static inline bool begin_value(struct json_reader *reader, uint32_t scalar, const struct step **step)
{
    *step = NULL;
    if (reader->depth > reader->followed)
        return true;
    if (reader->end)
        return false;
    uint32_t position = 0;
    struct level *level = reader->depth ? &reader->levels[reader->depth - 1] : NULL;
    if (level && level->is_array)
        *step = step_element(level->step, position = level->position++);
    else
        *step = reader->next;
    if (*step && reader->shapes.wanted)
        buffer_append(&reader->shapes.new_visits, &(struct visit){*step, position, scalar},
                      sizeof(struct visit));
    return !*step || finds_visit(reader->finds, *step, position);
}

/* Likewise for the token that was read last. `size` is 0 for a string. */
static inline bool begin_scalar(struct json_reader *reader, size_t size, const struct step **step)
{
    struct shapes *shapes = &reader->shapes;
    shapes->wanted &= reader->depth > 0 && shapes->scalar_count < SHAPE_MAX_SCALARS;
    if (shapes->wanted)
        shapes->scalars[++shapes->scalar_count] = size ? token_span(reader, size) : quoted_span(reader);
    return begin_value(reader, shapes->scalar_count, step);
}

static inline int end_value(struct json_reader *reader)
{
    if (!reader->depth) {
        reader->end = offset(reader);
    } else if (reader->keep_from && reader->depth == reader->followed) {
        struct span member = {reader->keep_from, offset(reader) - reader->keep_from};
        buffer_append(reader->kept, &member, sizeof member);
        reader->keep_from = 0;
    }
    return true;
}

static int on_null(void *context)
{
    struct json_reader *reader = context;
    const struct step *step;
    if (!begin_scalar(reader, strlen("null"), &step))
        return false;
    if (step && step->role == ROLE_ANSWERS)
        finds_open_cell(reader->finds, step)->raw = token_span(reader, strlen("null"));
    return end_value(reader);
}

static bool find_boolean(struct finds *finds, const struct step *step)
{
    return finds_other(finds, step, false, "true or false");
}

static int on_boolean(void *context, int truth)
{
    struct json_reader *reader = context;
    const struct step *step;
    return begin_scalar(reader, strlen(truth ? "true" : "false"), &step) &&
           (!step || find_boolean(reader->finds, step)) && end_value(reader);
}

static int on_number(void *context, const char *digits, size_t size)
{
    struct json_reader *reader = context;
    const struct step *step;
    if (!begin_scalar(reader, size, &step))
        return false;
    if (step)
        finds_open_cell(reader->finds, step)->raw = token_span(reader, size);
    return (!step || finds_string(reader->finds, step, (canond_bytes){digits, size})) && end_value(reader);
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    struct json_reader *reader = context;
    const struct step *step;
    if (!begin_scalar(reader, 0, &step))
        return false;
    if (step && step->role == ROLE_STRING) {
        struct span raw = finds_open_cell(reader->finds, step)->raw = quoted_span(reader);
        const char *start = reader->value + raw.start;
        if ((const char *)text != start + 1 && has_lone_surrogate(start, start + raw.size))
            return finds_reject(reader->finds, "invalid_utf8", "%s holds half of a surrogate pair",
                                step->path);
    }
    return (!step || finds_string(reader->finds, step, (canond_bytes){(const char *)text, size})) &&
           end_value(reader);
}

static bool names_a_field(const struct plan *plan, canond_bytes key)
{
    for (size_t i = 0; i < plan->field_count; i++)
        if (bytes_equal(key, (canond_bytes){plan->fields[i].name, plan->fields[i].name_size}))
            return true;
    return false;
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
    struct json_reader *reader = context;
    if (reader->depth > reader->followed)
        return true;
    const struct step *object = reader->levels[reader->depth - 1].step;
    reader->next = step_member(object, key, size);
    if (object->role == ROLE_ANSWERS &&
        !names_a_field(reader->finds->plan, (canond_bytes){(const char *)key, size}))
        reader->keep_from = quoted_span(reader).start;
    return true;
}

static int open_level(struct json_reader *reader, bool is_array)
{
    const struct step *step;
    if (!begin_value(reader, 0, &step))
        return false;
    if (reader->depth == RECORD_MAX_DEPTH)
        return finds_too_deep(reader->finds);
    reader->depth++;
    if (!step)
        return true;
    reader->levels[reader->followed++] = (struct level){step, is_array, 0};
    finds_open_cell(reader->finds, step)->raw.start = offset(reader) - 1;
    return finds_other(reader->finds, step, !is_array, is_array ? "an array" : "an object");
}

static int on_object(void *context)
{
    return open_level(context, false);
}

static int on_array(void *context)
{
    return open_level(context, true);
}

static int on_close(void *context)
{
    struct json_reader *reader = context;
    if (reader->depth-- == reader->followed) {
        struct span *raw = &finds_open_cell(reader->finds, reader->levels[--reader->followed].step)->raw;
        raw->size = offset(reader) - raw->start;
    }
    return end_value(reader);
}

static bool renew_parser(struct json_reader *reader)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    if (reader->parser)
        yajl_free(reader->parser);
    reader->parser = yajl_alloc(&callbacks, NULL, reader);
    return reader->parser && yajl_config(reader->parser, yajl_allow_multiple_values, 1) &&
           yajl_config(reader->parser, yajl_dont_validate_strings, 1);
}

struct json_reader *json_reader_new(void)
{
    struct json_reader *reader = calloc(1, sizeof *reader);
    if (reader && !renew_parser(reader)) {
        json_reader_free(reader);
        return NULL;
    }
    return reader;
}

void json_reader_free(struct json_reader *reader)
{
    if (!reader)
        return;
    if (reader->parser)
        yajl_free(reader->parser);
    shapes_free(&reader->shapes);
    free(reader);
}

static bool reject_syntax(struct json_reader *reader, yajl_status status, size_t size)
{
    struct finds *finds = reader->finds;
    if (finds->status != RECORD_ACCEPTED)
        return false;
    if (reader->end)
        return finds_reject(finds, "invalid_json", "not JSON: more follows the value that ends at byte %zu",
                            reader->end);
    if (status == yajl_status_ok)
        return finds_reject(finds, "invalid_json", "not JSON: it ends early, after %zu bytes", size);
    char *why = (char *)yajl_get_error(reader->parser, 0, NULL, 0);
    finds_reject(finds, "invalid_json", "not JSON at byte %u: %.*s", offset(reader), (int)strcspn(why, "\n"),
                 why);
    yajl_free_error(reader->parser, (unsigned char *)why);
    return false;
}

static bool parse(struct json_reader *reader, size_t size)
{
    yajl_status status = yajl_parse(reader->parser, (const unsigned char *)reader->value + reader->start,
                                    size - reader->start);
    if (status == yajl_status_ok && !reader->end && !reader->depth) {
        /* Only a space shows that a bare number is whole. */
        reader->start = size;
        status = yajl_parse(reader->parser, (const unsigned char *)" ", 1);
    }
    if (status == yajl_status_ok && size && reader->end == size)
        return true;
    reject_syntax(reader, status, size);
    return !renew_parser(reader) && finds_out_of_memory(reader->finds);
}

static struct json_splice find_splice(const struct finds *finds)
{
    const struct plan *plan = finds->plan;
    bool in_payload = plan->payload && finds_open_cell(finds, plan->payload)->raw.size;
    struct span host = finds_open_cell(finds, in_payload ? plan->payload : plan->root)->raw;
    struct span earlier = finds_open_cell(finds, in_payload ? plan->payload_answers : plan->answers)->raw;
    return (struct json_splice){.replaced =
                                    earlier.size ? earlier : (struct span){host.start + host.size - 1, 0}};
}

static bool read_by_parser(struct json_reader *reader, struct finds *finds, canond_bytes value, size_t start,
                           struct buffer *kept, struct json_splice *splice)
{
    canond_bytes text = {value.data + start, value.size - start};
    size_t valid = utf8_valid_size(text);
    if (valid < text.size)
        return finds_reject(finds, "invalid_utf8", "not UTF-8 at byte %zu", start + valid + 1);
    /* yajl takes these two for white space. */
    if (memchr(text.data, '\v', text.size) || memchr(text.data, '\f', text.size))
        return finds_reject(finds, "invalid_json", "not JSON: it holds a control character");
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        start += 3;

    size_t first_kept = BUFFER_COUNT(kept, struct span);
    reader->finds = finds;
    reader->value = value.data;
    reader->start = start;
    reader->kept = kept;
    reader->end = reader->depth = reader->followed = reader->keep_from = 0;
    reader->next = finds->plan->root;
    if (!parse(reader, value.size))
        return false;
    if (!finds->plan->in_headers) {
        *splice = find_splice(finds);
        splice->first_kept = (uint32_t)first_kept;
        splice->kept_count = (uint32_t)(BUFFER_COUNT(kept, struct span) - first_kept);
    }
    return true;
}

static bool has_earlier_answers(const struct finds *finds)
{
    const struct plan *plan = finds->plan;
    return (plan->answers && finds_open_cell(finds, plan->answers)->visited) ||
           (plan->payload_answers && finds_open_cell(finds, plan->payload_answers)->visited);
}

static bool is_word(const char *scalar)
{
    return *scalar >= 'a';
}

/* Of a number, or of a string with no escapes. */
static canond_bytes scalar_text(canond_bytes value, struct span raw)
{
    size_t quotes = value.data[raw.start] == '"';
    return (canond_bytes){value.data + raw.start + quotes, raw.size - 2 * quotes};
}

static bool read_by_shape(const struct shapes *shapes, const struct shape *shape, struct finds *finds,
                          canond_bytes value)
{
    const struct visit *visit = shape_visits(shapes, shape);
    for (const struct visit *end = visit + shape->visit_count; visit < end; visit++) {
        struct span raw = shapes->scalars[visit->scalar];
        if (!finds_visit(finds, visit->step, visit->position))
            return false;
        if (!visit->scalar || value.data[raw.start] == 'n')
            continue;
        finds_open_cell(finds, visit->step)->raw = raw;
        if (!(is_word(value.data + raw.start) ? find_boolean(finds, visit->step)
                                              : finds_string(finds, visit->step, scalar_text(value, raw))))
            return false;
    }
    return true;
}

bool json_read(struct json_reader *reader, struct finds *finds, canond_bytes value, size_t start,
               struct buffer *kept, struct json_splice *splice)
{
    struct shapes *shapes = &reader->shapes;
    while (value.size > start && json_is_space(value.data[value.size - 1]))
        value.size--;
    size_t size;
    const struct shape *shape = shapes_match(shapes, value, (uint32_t)start, &size);
    if (shape && size == value.size) {
        splice->replaced = (struct span){shape_splice(shapes, shape), 0};
        return read_by_shape(shapes, shape, finds, value);
    }
    shapes_begin(shapes, (uint32_t)start);
    if (!read_by_parser(reader, finds, value, start, kept, splice))
        return false;
    if (shapes->wanted && !has_earlier_answers(finds)) /* which take more than a shape holds */
        shapes_add(shapes, value, splice->replaced.start);
    return true;
}

size_t json_read_known(struct json_reader *reader, const struct planned_field *field, canond_bytes text,
                       canond_input *input)
{
    size_t size;
    const struct shape *shape = shapes_match(&reader->shapes, text, 0, &size);
    if (!shape)
        return 0;
    *input = (canond_input){0};
    const struct visit *visit = shape_visits(&reader->shapes, shape);
    for (const struct visit *end = visit + shape->visit_count; visit < end; visit++) {
        if (visit->step->role != ROLE_STRING)
            continue;
        struct span raw = reader->shapes.scalars[visit->scalar];
        if (is_word(text.data + raw.start))
            return 0;
        if (visit->step == field->parts[0])
            input->string = scalar_text(text, raw);
        if (visit->step == field->scope)
            input->scope = scalar_text(text, raw);
    }
    bool fits = input->string.size <= CANOND_MAX_STRING && input->scope.size <= CANOND_MAX_SCOPE;
    return input->string.size && fits ? size : 0;
}
