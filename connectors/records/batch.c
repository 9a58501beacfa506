/* Takes records in: reads each value, and makes the strings of its fields. */
#include "connectors/records/batch.h"

#include <stdlib.h>

#include "connectors/error.h"
#include "connectors/records/avro.h"
#include "connectors/records/framing.h"
#include "connectors/records/registry.h"
#include "index/text/utf8.h"

record_batch *record_batch_new(const struct record_layout *layout, canond_error *error)
{
    record_batch *batch = calloc(1, sizeof *batch);
    size_t field;
    error_set(error, "out of memory");
    if (batch && plan_build(&batch->plan, layout, &field, error) && (batch->json = json_reader_new()) &&
        (layout->format != RECORD_REGISTRY || (batch->registry = registry_new(&layout->registry)))) {
        batch->finds.plan = &batch->plan;
        batch->finds.text = &batch->text;
        plain_prepare(batch);
        return batch;
    }
    record_batch_free(batch);
    return NULL;
}

void record_batch_free(record_batch *batch)
{
    if (!batch)
        return;
    struct buffer *buffers[] = {&batch->records, &batch->found,   &batch->text,  &batch->kept,
                                &batch->output,  &batch->headers, &batch->edits, &batch->plain_opening};
    for (size_t i = 0; i < sizeof buffers / sizeof(struct buffer *); i++)
        buffer_free(buffers[i]);
    for (struct sheet *sheet = batch->sheets; sheet < batch->sheets + RECORD_MAX_FIELDS; sheet++) {
        buffer_free(&sheet->inputs);
        buffer_free(&sheet->answers);
        buffer_free(&sheet->text);
    }
    registry_free(batch->registry);
    json_reader_free(batch->json);
    finds_free(&batch->finds);
    plan_free(&batch->plan);
    free(batch);
}

void record_batch_clear(record_batch *batch)
{
    buffer_clear(&batch->records);
    buffer_clear(&batch->found);
    buffer_clear(&batch->text);
    buffer_clear(&batch->kept);
}

size_t record_batch_count(const record_batch *batch)
{
    return BUFFER_COUNT(&batch->records, struct record);
}

size_t record_batch_string_count(const record_batch *batch, size_t record)
{
    return batch_record(batch, record)->found_count;
}

static bool reject_framing(struct finds *finds, const char *name)
{
    return finds_reject(finds, "unsupported_framing", "the value is %s", name);
}

static bool read_text(struct finds *finds, canond_bytes value)
{
    size_t valid = utf8_valid_size(value);
    if (valid < value.size)
        return finds_reject(finds, "invalid_utf8", "not UTF-8 at byte %zu", valid + 1);
    if (memchr(value.data, '\0', value.size))
        return finds_reject(finds, "invalid_field", "the value holds a NUL, so it is not plain text");
    return finds_visit(finds, finds->plan->root, 0) && finds_string(finds, finds->plan->root, value);
}

static bool read_frame(record_batch *batch, struct record *record)
{
    struct finds *finds = &batch->finds;
    canond_bytes value = record->value;
    if (!framing_is_registry(value)) {
        const char *name = framing_name(value);
        return reject_framing(
            finds, name ? name : "not in a Schema Registry frame; schema ids in headers are not supported");
    }
    uint32_t id;
    avro_schema_t avro;
    memcpy(&id, value.data + 1, sizeof id);
    if (!registry_schema(batch->registry, be32toh(id), &avro, finds))
        return false;
    return avro ? avro_datum_find(finds, avro,
                                  (canond_bytes){value.data + FRAME_SIZE, value.size - FRAME_SIZE})
                : json_read(batch->json, finds, value, FRAME_SIZE, &batch->kept, &record->splice);
}

static bool read_value(record_batch *batch, struct record *record)
{
    struct finds *finds = &batch->finds;
    const struct record_layout *layout = batch->plan.layout;
    size_t limit = layout->max_bytes && layout->max_bytes < MAX_SPAN ? layout->max_bytes : MAX_SPAN;
    if (record->value.size > limit)
        return finds_reject(finds, "too_large", "the value has %zu bytes; the limit is %zu",
                            record->value.size, limit);
    if (layout->format == RECORD_REGISTRY)
        return read_frame(batch, record);
    if (layout->format == RECORD_TEXT
            ? read_text(finds, record->value)
            : json_read(batch->json, finds, record->value, 0, &batch->kept, &record->splice))
        return true;
    const char *name = framing_name(record->value);
    return name && reject_framing(finds, name);
}

/* Adds the parts that hold something to the batch's text, with separators between them. */
static struct span join_parts(record_batch *batch, const struct planned_field *field, uint32_t element)
{
    struct buffer *text = &batch->text;
    size_t start = text->size;
    for (size_t i = 0; i < field->part_count; i++) {
        struct span part = finds_cell(&batch->finds, element, field->parts[i])->text;
        if (!buffer_reserve(text, field->separator.size + part.size) ||
            bytes_trim_end(span_bytes(text->data, part)).size == 0)
            continue;
        if (text->size > start)
            buffer_append_bytes(text, field->separator);
        buffer_append_bytes(text, span_bytes(text->data, part));
    }
    return (struct span){(uint32_t)start, (uint32_t)(text->size - start)};
}

static bool find_scope(struct finds *finds, uint32_t element, const struct step *step, struct span *scope)
{
    *scope = step ? finds_cell(finds, element, step)->text : (struct span){0};
    return scope->size <= CANOND_MAX_SCOPE ||
           finds_reject(finds, "too_large", "the scope %s has %u bytes; the limit is %d", step->path,
                        scope->size, CANOND_MAX_SCOPE);
}

static bool add_found(record_batch *batch, struct record *record, const struct planned_field *field,
                      uint32_t element)
{
    struct finds *finds = &batch->finds;
    const struct cell *first = finds_cell(finds, element, field->parts[0]);
    struct span string = field->part_count == 1 ? first->text : join_parts(batch, field, element);
    if (!string.size)
        return true;
    if (string.size > CANOND_MAX_STRING)
        return finds_reject(finds, "too_large", "%s has %u bytes; the limit is %d", field->name, string.size,
                            CANOND_MAX_STRING);
    if (record->found_count++ == RECORD_MAX_STRINGS)
        return finds_reject(finds, "too_large", "the record has more than %d strings", RECORD_MAX_STRINGS);
    /* A member that is joined to each element of an array makes far more text than the record holds. */
    if ((record->found_bytes += string.size) > RECORD_MAX_TEXT)
        return finds_reject(finds, "too_large", "the record's strings have more than %d bytes together",
                            RECORD_MAX_TEXT);
    struct found *found = BUFFER_PUSH(&batch->found, struct found);
    if (!found)
        return finds_out_of_memory(finds);
    *found =
        (struct found){.string = string, .raw = first->raw, .field = (uint32_t)(field - batch->plan.fields)};
    const struct element *elements = BUFFER_ITEMS(&finds->elements, struct element);
    for (uint32_t around = element, level = field->anchor->arrays; level; around = elements[around].parent)
        found->positions[--level] = elements[around].position;
    return find_scope(finds, element, field->scope, &found->scope);
}

static bool add_fields(record_batch *batch, struct record *record)
{
    struct finds *finds = &batch->finds;
    const struct plan *plan = &batch->plan;
    const struct element *elements = BUFFER_ITEMS(&finds->elements, struct element);
    if (batch->text.failed)
        return finds_out_of_memory(finds);
    for (const struct planned_field *field = plan->fields; field < plan->fields + plan->field_count; field++)
        for (uint32_t element = 0; element < BUFFER_COUNT(&finds->elements, struct element); element++)
            if (elements[element].owner == field->anchor && !add_found(batch, record, field, element))
                return false;
    if (batch->text.failed || batch->kept.failed || batch->text.size > MAX_SPAN)
        return finds_out_of_memory(finds);
    return find_scope(finds, 0, plan->scope, &record->scope);
}

static void drop_last(record_batch *batch)
{
    const struct record *record = batch_record(batch, record_batch_count(batch) - 1);
    batch->text.size = record->first_text;
    batch->found.size = record->first_found * sizeof(struct found);
    batch->kept.size = record->splice.first_kept * sizeof(struct span);
    batch->records.size -= sizeof *record;
}

enum record_status record_batch_add(record_batch *batch, canond_bytes value, int64_t timestamp_ms,
                                    struct record_fault *fault)
{
    finds_begin(&batch->finds, fault);
    struct record *record = BUFFER_PUSH(&batch->records, struct record);
    if (!record) {
        finds_out_of_memory(&batch->finds);
        return RECORD_NO_MEMORY;
    }
    *record = (struct record){.value = value,
                              .timestamp_ms = timestamp_ms,
                              .first_text = (uint32_t)batch->text.size,
                              .first_found = (uint32_t)BUFFER_COUNT(&batch->found, struct found),
                              .splice.first_kept = (uint32_t)BUFFER_COUNT(&batch->kept, struct span)};
    if (value.data && !(read_value(batch, record) && add_fields(batch, record)))
        drop_last(batch);
    return batch->finds.status;
}

static canond_input input_of(const record_batch *batch, const struct record *record,
                             const struct found *found)
{
    return (canond_input){span_bytes(batch->text.data, found->string),
                          span_bytes(batch->text.data, found->scope), record->timestamp_ms};
}

canond_input record_batch_input(const record_batch *batch, size_t record, size_t field)
{
    const struct record *held = batch_record(batch, record);
    for (size_t i = 0; i < held->found_count; i++)
        if (batch_found(batch, held, i)->field == field)
            return input_of(batch, held, batch_found(batch, held, i));
    return input_of(batch, held, &(struct found){.scope = held->scope});
}

struct record_strings record_batch_strings(record_batch *batch, unsigned dictionary)
{
    struct sheet *sheet = &batch->sheets[dictionary];
    buffer_clear(&sheet->inputs);
    buffer_clear(&sheet->answers);
    buffer_clear(&sheet->text);
    struct found *found = BUFFER_ITEMS(&batch->found, struct found);
    for (size_t index = 0; index < record_batch_count(batch); index++) {
        const struct record *record = batch_record(batch, index);
        for (size_t i = 0; i < record->found_count; i++, found++) {
            if (batch->plan.fields[found->field].options->dictionary != dictionary)
                continue;
            found->answer = (uint32_t)BUFFER_COUNT(&sheet->inputs, canond_input);
            canond_input input = input_of(batch, record, found);
            buffer_append(&sheet->inputs, &input, sizeof input);
        }
    }
    /* Short of memory, no string is given, so that rendering fails for want of answers. */
    size_t count = sheet->inputs.failed ? 0 : BUFFER_COUNT(&sheet->inputs, canond_input);
    return (struct record_strings){BUFFER_ITEMS(&sheet->inputs, canond_input), count, sheet};
}

bool record_answer_sink(void *context, size_t index, const canond_answer *answer)
{
    struct sheet *sheet = context;
    (void)index; /* answers come in order, so a caller may pass the inputs in several slices */
    struct kept_answer kept = {
        .cluster = answer->cluster,
        .version = answer->version,
        .text = sheet->text.size,
        .canonical_size = (uint32_t)answer->canonical.size,
        .reference_size = (uint32_t)answer->reference.size,
        .differs = answer->differs,
        .match = (uint8_t)answer->match,
        .percent = (uint8_t)((unsigned)(answer->confidence * 200 + 1) / 2),
    };
    buffer_append_bytes(&sheet->text, answer->canonical);
    buffer_append_bytes(&sheet->text, answer->reference);
    if (!sheet->text.failed)
        buffer_append(&sheet->answers, &kept, sizeof kept);
    return !sheet->text.failed && !sheet->answers.failed;
}
