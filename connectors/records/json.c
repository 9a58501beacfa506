/* A value is read by its shape where that is known, and else by the parser. */
#include "connectors/records/json.h"

#include <stdlib.h>

#include "connectors/records/json_parser.h"

struct json_reader {
    struct json_parser *parser;
    struct shapes shapes;
};

struct json_reader *json_reader_new(void)
{
    struct json_reader *reader = calloc(1, sizeof *reader);
    if (reader && (reader->parser = json_parser_new(&reader->shapes)))
        return reader;
    free(reader);
    return NULL;
}

void json_reader_free(struct json_reader *reader)
{
    if (!reader)
        return;
    json_parser_free(reader->parser);
    shapes_free(&reader->shapes);
    free(reader);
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
        if (!(is_word(value.data + raw.start) ? finds_boolean(finds, visit->step)
                                              : finds_string(finds, visit->step, scalar_text(value, raw))))
            return false;
    }
    return true;
}

bool json_read(struct json_reader *reader, struct finds *finds, canond_bytes value, size_t start,
               struct buffer *kept, struct json_splice *splice)
{
    struct shapes *shapes = &reader->shapes;
    value.size = start + bytes_trim_end(bytes_after(value, start)).size;
    size_t size;
    const struct shape *shape = shapes_match(shapes, value, (uint32_t)start, &size);
    if (shape && size == value.size) {
        splice->replaced = (struct span){shape_splice(shapes, shape), 0};
        return read_by_shape(shapes, shape, finds, value);
    }
    shapes_begin(shapes, (uint32_t)start);
    if (!json_parser_read(reader->parser, finds, value, start, kept, splice))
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
