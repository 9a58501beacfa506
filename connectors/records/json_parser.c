#include "connectors/records/json_parser.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "index/text/utf8.h"

/* An open object or array that a path leads into. */
struct level {
    const struct step *step;
    bool is_array;
    uint32_t position;
};

struct json_parser {
    yajl_handle yajl; /* it reads one value after another, and is replaced only after a fault */
    struct finds *finds;
    const char *value;
    size_t start, end; /* `end` is 0 until the top-level value is whole */
    struct buffer *kept;

    unsigned depth, followed; /* of the open levels, the outer `followed` are in `levels` */
    struct level levels[RECORD_MAX_DEPTH];
    const struct step *next; /* of the coming value, in an object or at the top */
    uint32_t keep_from;      /* where the earlier answer that is being kept starts, or 0 */
    struct shapes *shapes;
};

/* Just past the token that was read last. */
static uint32_t offset(const struct json_parser *parser)
{
    return (uint32_t)(parser->start + yajl_get_bytes_consumed(parser->yajl));
}

static struct span token_span(const struct json_parser *parser, size_t size)
{
    return (struct span){offset(parser) - (uint32_t)size, (uint32_t)size};
}

/* The string that was read last, with its quotes. An inner quote has an odd number of backslashes before it,
 * and the opening one has none. */
static struct span quoted_span(const struct json_parser *parser)
{
    uint32_t end = offset(parser);
    const char *quote = parser->value + end - 1;
    do
        quote = memrchr(parser->value, '"', (size_t)(quote - parser->value));
    while (quote > parser->value && quote[-1] == '\\');
    uint32_t start = (uint32_t)(quote - parser->value);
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
static inline bool begin_value(struct json_parser *parser, uint32_t scalar, const struct step **step)
{
    *step = NULL;
    if (parser->depth > parser->followed)
        return true;
    if (parser->end)
        return false;
    uint32_t position = 0;
    struct level *level = parser->depth ? &parser->levels[parser->depth - 1] : NULL;
    if (level && level->is_array)
        *step = step_element(level->step, position = level->position++);
    else
        *step = parser->next;
    if (*step && parser->shapes->wanted)
        buffer_append(&parser->shapes->new_visits, &(struct visit){*step, position, scalar},
                      sizeof(struct visit));
    return !*step || finds_visit(parser->finds, *step, position);
}

/* Likewise for the token that was read last. `size` is 0 for a string. */
static inline bool begin_scalar(struct json_parser *parser, size_t size, const struct step **step)
{
    struct shapes *shapes = parser->shapes;
    shapes->wanted &= parser->depth > 0 && shapes->scalar_count < SHAPE_MAX_SCALARS;
    if (shapes->wanted)
        shapes->scalars[++shapes->scalar_count] = size ? token_span(parser, size) : quoted_span(parser);
    return begin_value(parser, shapes->scalar_count, step);
}

static inline int end_value(struct json_parser *parser)
{
    if (!parser->depth) {
        parser->end = offset(parser);
    } else if (parser->keep_from && parser->depth == parser->followed) {
        struct span member = {parser->keep_from, offset(parser) - parser->keep_from};
        buffer_append(parser->kept, &member, sizeof member);
        parser->keep_from = 0;
    }
    return true;
}

static int on_null(void *context)
{
    struct json_parser *parser = context;
    const struct step *step;
    if (!begin_scalar(parser, strlen("null"), &step))
        return false;
    if (step && step->role == ROLE_ANSWERS)
        finds_open_cell(parser->finds, step)->raw = token_span(parser, strlen("null"));
    return end_value(parser);
}

static int on_boolean(void *context, int truth)
{
    struct json_parser *parser = context;
    const struct step *step;
    return begin_scalar(parser, strlen(truth ? "true" : "false"), &step) &&
           (!step || finds_boolean(parser->finds, step)) && end_value(parser);
}

static int on_number(void *context, const char *digits, size_t size)
{
    struct json_parser *parser = context;
    const struct step *step;
    if (!begin_scalar(parser, size, &step))
        return false;
    if (step)
        finds_open_cell(parser->finds, step)->raw = token_span(parser, size);
    return (!step || finds_string(parser->finds, step, (canond_bytes){digits, size})) && end_value(parser);
}

static int on_string(void *context, const unsigned char *text, size_t size)
{
    struct json_parser *parser = context;
    const struct step *step;
    if (!begin_scalar(parser, 0, &step))
        return false;
    if (step && step->role == ROLE_STRING) {
        struct span raw = finds_open_cell(parser->finds, step)->raw = quoted_span(parser);
        const char *start = parser->value + raw.start;
        if ((const char *)text != start + 1 && has_lone_surrogate(start, start + raw.size))
            return finds_reject(parser->finds, "invalid_utf8", "%s holds half of a surrogate pair",
                                step->path);
    }
    return (!step || finds_string(parser->finds, step, (canond_bytes){(const char *)text, size})) &&
           end_value(parser);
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
    struct json_parser *parser = context;
    if (parser->depth > parser->followed)
        return true;
    const struct step *object = parser->levels[parser->depth - 1].step;
    parser->next = step_member(object, key, size);
    if (object->role == ROLE_ANSWERS &&
        !names_a_field(parser->finds->plan, (canond_bytes){(const char *)key, size}))
        parser->keep_from = quoted_span(parser).start;
    return true;
}

static int open_level(struct json_parser *parser, bool is_array)
{
    const struct step *step;
    if (!begin_value(parser, 0, &step))
        return false;
    if (parser->depth == RECORD_MAX_DEPTH)
        return finds_too_deep(parser->finds);
    parser->depth++;
    if (!step)
        return true;
    parser->levels[parser->followed++] = (struct level){step, is_array, 0};
    finds_open_cell(parser->finds, step)->raw.start = offset(parser) - 1;
    return finds_other(parser->finds, step, !is_array, is_array ? "an array" : "an object");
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
    struct json_parser *parser = context;
    if (parser->depth-- == parser->followed) {
        struct span *raw = &finds_open_cell(parser->finds, parser->levels[--parser->followed].step)->raw;
        raw->size = offset(parser) - raw->start;
    }
    return end_value(parser);
}

static bool renew_yajl(struct json_parser *parser)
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
    if (parser->yajl)
        yajl_free(parser->yajl);
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    return parser->yajl && yajl_config(parser->yajl, yajl_allow_multiple_values, 1) &&
           yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
}

struct json_parser *json_parser_new(struct shapes *shapes)
{
    struct json_parser *parser = calloc(1, sizeof *parser);
    if (parser)
        parser->shapes = shapes;
    if (parser && !renew_yajl(parser)) {
        json_parser_free(parser);
        return NULL;
    }
    return parser;
}

void json_parser_free(struct json_parser *parser)
{
    if (!parser)
        return;
    if (parser->yajl)
        yajl_free(parser->yajl);
    free(parser);
}

static bool reject_syntax(struct json_parser *parser, yajl_status status, size_t size)
{
    struct finds *finds = parser->finds;
    if (finds->status != RECORD_ACCEPTED)
        return false;
    if (parser->end)
        return finds_reject(finds, "invalid_json", "not JSON: more follows the value that ends at byte %zu",
                            parser->end);
    if (status == yajl_status_ok)
        return finds_reject(finds, "invalid_json", "not JSON: it ends early, after %zu bytes", size);
    char *why = (char *)yajl_get_error(parser->yajl, 0, NULL, 0);
    finds_reject(finds, "invalid_json", "not JSON at byte %u: %.*s", offset(parser), (int)strcspn(why, "\n"),
                 why);
    yajl_free_error(parser->yajl, (unsigned char *)why);
    return false;
}

static bool parse(struct json_parser *parser, size_t size)
{
    yajl_status status =
        yajl_parse(parser->yajl, (const unsigned char *)parser->value + parser->start, size - parser->start);
    if (status == yajl_status_ok && !parser->end && !parser->depth) {
        /* Only a space shows that a bare number is whole. */
        parser->start = size;
        status = yajl_parse(parser->yajl, (const unsigned char *)" ", 1);
    }
    if (status == yajl_status_ok && size && parser->end == size)
        return true;
    reject_syntax(parser, status, size);
    return !renew_yajl(parser) && finds_out_of_memory(parser->finds);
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

bool json_parser_read(struct json_parser *parser, struct finds *finds, canond_bytes value, size_t start,
                      struct buffer *kept, struct json_splice *splice)
{
    canond_bytes text = {value.data + start, value.size - start};
    size_t valid = utf8_valid_size(text);
    if (valid < text.size)
        return finds_reject(finds, "invalid_utf8", "not UTF-8 at byte %zu", start + valid + 1);
    /* yajl takes these two for white space. */
    if (memchr(text.data, '\v', text.size) || memchr(text.data, '\f', text.size))
        return finds_reject(finds, "invalid_json", "not JSON: it holds a control character");
    start += bytes_mark_size(text);

    size_t first_kept = BUFFER_COUNT(kept, struct span);
    parser->finds = finds;
    parser->value = value.data;
    parser->start = start;
    parser->kept = kept;
    parser->end = parser->depth = parser->followed = parser->keep_from = 0;
    parser->next = finds->plan->root;
    if (!parse(parser, value.size))
        return false;
    if (!finds->plan->in_headers) {
        *splice = find_splice(finds);
        splice->first_kept = (uint32_t)first_kept;
        splice->kept_count = (uint32_t)(BUFFER_COUNT(kept, struct span) - first_kept);
    }
    return true;
}
