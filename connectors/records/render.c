/* Writes a record's answers into its JSON value, or into headers. */
#include <stdlib.h>

#include "connectors/records/answer_text.h"
#include "connectors/records/batch.h"

/* Returns false where the dictionary gave none. */
static bool answer_of(const record_batch *batch, const struct found *found, canond_answer *answer)
{
    const struct planned_field *field = &batch->plan.fields[found->field];
    const struct sheet *sheet = &batch->sheets[field->options->dictionary];
    if (found->answer >= BUFFER_COUNT(&sheet->answers, struct kept_answer))
        return false;
    const struct kept_answer *kept = BUFFER_ITEMS(&sheet->answers, struct kept_answer) + found->answer;
    if (!kept->cluster || kept->percent < field->least_percent) {
        *answer = (canond_answer){.match = CANOND_MATCH_UNMATCHED, .version = kept->version};
        return true;
    }
    const char *text = sheet->text.data + kept->text;
    *answer = (canond_answer){.cluster = kept->cluster,
                              .canonical = {text, kept->canonical_size},
                              .reference = {text + kept->canonical_size, kept->reference_size},
                              .match = kept->match,
                              .confidence = (float)kept->percent / 100,
                              .differs = kept->differs,
                              .version = kept->version};
    return true;
}

/* ---- In the value ---- */

static void write_answer(record_batch *batch, const struct record *record, const struct found *found,
                         const canond_answer *answer)
{
    struct buffer *out = &batch->output;
    const struct planned_field *field = &batch->plan.fields[found->field];
    answer_append_json(out, answer);
    if (field->options->replace) {
        buffer_append_text(out, ",\"original\":");
        buffer_append_bytes(out, span_bytes(record->value.data, found->raw));
    }
    for (unsigned level = 0; level < field->anchor->arrays; level++) {
        buffer_append_text(out, level ? "," : ",\"at\":[");
        buffer_append_decimal(out, found->positions[level]);
    }
    buffer_append_text(out, field->anchor->arrays ? "]}" : "}");
}

/* Starts the member, or the value of one that was there, with what other pipelines answered. */
static void open_member(record_batch *batch, const struct record *record)
{
    struct buffer *out = &batch->output;
    struct span replaced = record->splice.replaced;
    if (!replaced.size) {
        const char *before = record->value.data + replaced.start - 1;
        while (byte_is_space(*before))
            before--;
        if (*before != '{')
            buffer_append_byte(out, ',');
        buffer_append_text(out, "\"" PLAN_MEMBER "\":");
    }
    buffer_append_byte(out, '{');
    for (uint32_t i = 0; i < record->splice.kept_count; i++) {
        struct span kept = BUFFER_ITEMS(&batch->kept, struct span)[record->splice.first_kept + i];
        if (kept.start - replaced.start < replaced.size) {
            buffer_append_bytes(out, span_bytes(record->value.data, kept));
            buffer_append_byte(out, ',');
        }
    }
}

static bool write_member(record_batch *batch, const struct record *record)
{
    struct buffer *out = &batch->output;
    open_member(batch, record);
    const struct found *first = batch_found(batch, record, 0), *last = first + record->found_count - 1;
    for (const struct found *found = first; found <= last; found++) {
        const struct planned_field *field = &batch->plan.fields[found->field];
        canond_answer answer;
        if (!answer_of(batch, found, &answer))
            return false;
        if (found == first || found[-1].field != found->field) {
            buffer_append_json_string(out, (canond_bytes){field->name, field->name_size});
            buffer_append(out, ":[", field->anchor->arrays ? 2 : 1);
        }
        write_answer(batch, record, found, &answer);
        if (field->anchor->arrays && (found == last || found[1].field != found->field))
            buffer_append_byte(out, ']');
        buffer_append_byte(out, found == last ? '}' : ',');
    }
    return true;
}

/* A stretch of the value that gives way to a string's canonical form, or with no `found`, to the answers. */
struct edit {
    struct span span;
    const struct found *found;
};

static int compare_edits(const void *a, const void *b)
{
    uint32_t left = ((const struct edit *)a)->span.start, right = ((const struct edit *)b)->span.start;
    return (left > right) - (left < right);
}

static void write_replacement(record_batch *batch, const struct record *record, const struct found *found)
{
    canond_answer answer;
    if (answer_of(batch, found, &answer) && answer.cluster &&
        !bytes_equal(answer.canonical, span_bytes(batch->text.data, found->string)))
        buffer_append_json_string(&batch->output, answer.canonical);
    else
        buffer_append_bytes(&batch->output, span_bytes(record->value.data, found->raw));
}

static bool render_value(record_batch *batch, const struct record *record, struct record_output *output)
{
    struct edit *edits =
        (struct edit *)(void *)buffer_reserve(&batch->edits, (record->found_count + 1) * sizeof *edits);
    if (!edits)
        return false;
    size_t count = 0, copied = 0;
    for (size_t i = 0; i < record->found_count; i++) {
        const struct found *found = batch_found(batch, record, i);
        if (batch->plan.fields[found->field].options->replace)
            edits[count++] = (struct edit){found->raw, found};
    }
    edits[count++] = (struct edit){record->splice.replaced, NULL};
    if (count > 1)
        qsort(edits, count, sizeof *edits, compare_edits);

    for (const struct edit *edit = edits; edit < edits + count; edit++) {
        buffer_append(&batch->output, record->value.data + copied, edit->span.start - copied);
        copied = edit->span.start + edit->span.size;
        if (edit->found)
            write_replacement(batch, record, edit->found);
        else if (!write_member(batch, record))
            return false;
    }
    buffer_append(&batch->output, record->value.data + copied, record->value.size - copied);
    output->value = buffer_bytes(&batch->output);
    return !batch->output.failed;
}

/* ---- In headers. Their names and values are written end to end, and pointed at once nothing can move. ----
 */

/* Ends the header before, and starts `canond.NAME.POSITION.part`, whose value the caller then writes. */
static void open_header(record_batch *batch, const struct found *found, const char *part)
{
    struct buffer *out = &batch->output;
    const struct planned_field *field = &batch->plan.fields[found->field];
    size_t start = out->size;
    buffer_append_text(out, PLAN_MEMBER ".");
    buffer_append(out, field->name, field->name_size);
    buffer_append(out, ".", field->name_size != 0);
    for (unsigned level = 0; level < field->anchor->arrays; level++) {
        buffer_append_decimal(out, found->positions[level]);
        buffer_append_byte(out, '.');
    }
    buffer_append_text(out, part);
    struct record_header header = {.name.size = out->size - start, .value.size = out->size};
    buffer_append(&batch->headers, &header, sizeof header);
}

static void write_headers(record_batch *batch, const struct found *found, const canond_answer *answer)
{
    struct buffer *out = &batch->output;
    if (answer->cluster) {
        char id[CANOND_ID_SIZE];
        open_header(batch, found, "canonical");
        buffer_append_bytes(out, answer->canonical);
        open_header(batch, found, "cluster");
        buffer_append(out, id, canond_id_format(answer->cluster, id));
    }
    open_header(batch, found, "match");
    buffer_append_text(out, canond_match_name(answer->match));
    open_header(batch, found, "confidence");
    answer_append_confidence(out, answer);
    open_header(batch, found, "differs");
    answer_append_differs(out, answer, ",");
    open_header(batch, found, "version");
    buffer_append_decimal(out, answer->version);
    if (answer->reference.size) {
        open_header(batch, found, "reference");
        buffer_append_bytes(out, answer->reference);
    }
}

static bool render_headers(record_batch *batch, const struct record *record, struct record_output *output)
{
    buffer_clear(&batch->headers);
    for (size_t i = 0; i < record->found_count; i++) {
        canond_answer answer;
        if (!answer_of(batch, batch_found(batch, record, i), &answer))
            return false;
        write_headers(batch, batch_found(batch, record, i), &answer);
    }
    if (batch->output.failed || batch->headers.failed)
        return false;
    struct record_header *headers = BUFFER_ITEMS(&batch->headers, struct record_header);
    output->headers = headers;
    output->header_count = BUFFER_COUNT(&batch->headers, struct record_header);
    size_t end = batch->output.size;
    for (size_t i = output->header_count; i-- > 0;) {
        size_t value_start = headers[i].value.size; /* as open_header left it */
        headers[i].value = (canond_bytes){batch->output.data + value_start, end - value_start};
        end = value_start - headers[i].name.size;
        headers[i].name.data = batch->output.data + end;
    }
    return true;
}

bool record_batch_render(record_batch *batch, size_t record, struct record_output *output)
{
    const struct record *held = batch_record(batch, record);
    *output = (struct record_output){.value = held->value};
    if (!held->found_count)
        return true;
    buffer_clear(&batch->output);
    return batch->plan.in_headers ? render_headers(batch, held, output) : render_value(batch, held, output);
}
