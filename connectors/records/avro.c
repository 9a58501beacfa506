/* avro-c parses the schema, but the datum is walked here. Its decoder (1.11) cannot keep the limits: it has
 * none on nesting, so a 50 kB datum of a recursive schema overflows the stack; it believes any length or
 * count; and it crashes when an allocator hook refuses a map or array the memory. */
#include "connectors/records/avro.h"

#include <inttypes.h>
#include <stdio.h>

#include "index/text/utf8.h"

/* Nulls and empty records take no bytes, so the datum's size alone does not bound the work. */
#define VALUES_A_BYTE 8
#define SPARE_VALUES 20000

struct walk {
    struct finds *finds;
    const char *start, *at, *end;
    size_t values_left;
};

static bool walk_value(struct walk *walk, avro_schema_t schema, const struct step *step, unsigned depth);

static bool invalid(struct walk *walk, const char *what)
{
    return finds_reject(walk->finds, "invalid_avro", "not Avro of its schema, at byte %td of the datum: %s",
                        walk->at - walk->start, what);
}

static bool skip(struct walk *walk, int64_t size)
{
    if (size < 0 || size > walk->end - walk->at)
        return invalid(walk, "it ends early");
    walk->at += size;
    return true;
}

static bool read_long(struct walk *walk, int64_t *number)
{
    uint64_t zigzag = 0;
    *number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (!skip(walk, 1))
            return false;
        unsigned char byte = (unsigned char)walk->at[-1];
        zigzag |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            *number = (int64_t)(zigzag >> 1) ^ -(int64_t)(zigzag & 1);
            return true;
        }
    }
    return invalid(walk, "a number is too long");
}

static bool read_index(struct walk *walk, int64_t count, int *index)
{
    int64_t number;
    bool sound = read_long(walk, &number) &&
                 ((number >= 0 && number < count) || invalid(walk, "no such branch or symbol"));
    *index = (int)number;
    return sound;
}

static bool read_bytes(struct walk *walk, canond_bytes *bytes)
{
    int64_t size;
    bool sound = read_long(walk, &size);
    *bytes = (canond_bytes){walk->at, (size_t)size};
    return sound && skip(walk, size);
}

static bool walk_member(struct walk *walk, avro_schema_t schema, const struct step *step, uint64_t position,
                        unsigned depth)
{
    if (!walk->values_left--)
        return finds_reject(walk->finds, "too_large", "the datum holds far more values than bytes");
    return (!step || finds_visit(walk->finds, step, position)) && walk_value(walk, schema, step, depth + 1);
}

static bool walk_record(struct walk *walk, avro_schema_t schema, const struct step *step, unsigned depth)
{
    int count = (int)avro_schema_record_size(schema);
    for (int i = 0; i < count; i++) {
        const char *name = step ? avro_schema_record_field_name(schema, i) : NULL;
        if (!walk_member(walk, avro_schema_record_field_get_by_index(schema, i),
                         name ? step_member(step, name, strlen(name)) : NULL, 0, depth))
            return false;
    }
    return true;
}

/* Arrays and maps come in blocks. A negative count is followed by the block's size in bytes. */
static bool walk_blocks(struct walk *walk, avro_schema_t schema, const struct step *step, unsigned depth)
{
    bool is_map = is_avro_map(schema);
    avro_schema_t item = is_map ? avro_schema_map_values(schema) : avro_schema_array_items(schema);
    uint64_t position = 0;
    for (int64_t count, size; read_long(walk, &count);) {
        if (count == 0)
            return true;
        if (count < 0 && !read_long(walk, &size))
            return false;
        for (; count != 0; count += count < 0 ? 1 : -1, position++) {
            canond_bytes key = {0};
            if (is_map && !read_bytes(walk, &key))
                return false;
            const struct step *next = NULL;
            if (step)
                next = is_map ? step_member(step, key.data, key.size) : step_element(step, position);
            if (!walk_member(walk, item, next, position, depth))
                return false;
        }
    }
    return false;
}

static bool walk_container(struct walk *walk, avro_schema_t schema, const struct step *step, unsigned depth)
{
    bool is_array = is_avro_array(schema);
    if (depth == RECORD_MAX_DEPTH)
        return finds_too_deep(walk->finds);
    if (step && !finds_other(walk->finds, step, !is_array, is_array ? "an array" : "a record or map"))
        return false;
    return is_avro_record(schema) ? walk_record(walk, schema, step, depth)
                                  : walk_blocks(walk, schema, step, depth);
}

static bool found_string(struct walk *walk, const struct step *step, canond_bytes text)
{
    if (step->role == ROLE_STRING && !utf8_is_valid(text))
        return finds_reject(walk->finds, "invalid_utf8", "%s is not UTF-8", step->path);
    return finds_string(walk->finds, step, text);
}

static bool found_number(struct walk *walk, const struct step *step, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return finds_string(walk->finds, step, bytes_of(digits));
}

static bool found_other(struct walk *walk, const struct step *step, const char *what)
{
    return !step || finds_other(walk->finds, step, false, what);
}

static bool walk_value(struct walk *walk, avro_schema_t schema, const struct step *step, unsigned depth)
{
    canond_bytes text;
    int64_t number;
    int index;
    switch (avro_typeof(schema)) {
    case AVRO_NULL:
        return true;
    case AVRO_STRING:
        return read_bytes(walk, &text) && (!step || found_string(walk, step, text));
    case AVRO_INT32:
    case AVRO_INT64:
        return read_long(walk, &number) && (!step || found_number(walk, step, number));
    case AVRO_ENUM:
        return read_index(walk, avro_schema_enum_number_of_symbols(schema), &index) &&
               (!step || found_string(walk, step, bytes_of(avro_schema_enum_get(schema, index))));
    case AVRO_BOOLEAN:
        return skip(walk, 1) && found_other(walk, step, "true or false");
    case AVRO_FLOAT:
    case AVRO_DOUBLE:
        return skip(walk, is_avro_float(schema) ? 4 : 8) && found_other(walk, step, "a fraction");
    case AVRO_BYTES:
        return read_bytes(walk, &text) && found_other(walk, step, "bytes");
    case AVRO_FIXED:
        return skip(walk, avro_schema_fixed_size(schema)) && found_other(walk, step, "bytes");
    case AVRO_UNION:
        return read_index(walk, (int64_t)avro_schema_union_size(schema), &index) &&
               walk_value(walk, avro_schema_union_branch(schema, index), step, depth);
    case AVRO_LINK:
        return walk_value(walk, avro_schema_link_target(schema), step, depth);
    default:
        return walk_container(walk, schema, step, depth);
    }
}

bool avro_datum_find(struct finds *finds, avro_schema_t schema, canond_bytes datum)
{
    struct walk walk = {finds, datum.data, datum.data, datum.data + datum.size,
                        datum.size * VALUES_A_BYTE + SPARE_VALUES};
    return finds_visit(finds, finds->plan->root, 0) && walk_value(&walk, schema, finds->plan->root, 0) &&
           (walk.at == walk.end || invalid(&walk, "more follows its end"));
}
