/* Records with one string, read and written without passing through the batch. */
#include "connectors/records/answer_text.h"
#include "connectors/records/batch.h"

void plain_prepare(record_batch *batch)
{
    const struct plan *plan = &batch->plan;
    const struct planned_field *field = plan->fields;
    if (plan->in_headers || plan->payload || plan->scope || plan->layout->max_bytes ||
        plan->field_count != 1 || field->part_count != 1 || field->anchor->arrays ||
        field->options->replace || field->least_percent)
        return;
    struct buffer *opening = &batch->plain_opening;
    buffer_append_text(opening, ",\"" PLAN_MEMBER "\":{");
    buffer_append_json_string(opening, (canond_bytes){field->name, field->name_size});
    buffer_append_byte(opening, ':');
    if (opening->failed)
        opening->size = 0;
}

size_t record_read_plain(record_batch *batch, canond_bytes text, canond_input *input)
{
    return batch->plain_opening.size && text.size <= MAX_SPAN
               ? json_read_known(batch->json, batch->plan.fields, text, input)
               : 0;
}

void record_append_plain(const record_batch *batch, canond_bytes value, const canond_answer *answer,
                         struct buffer *out)
{
    buffer_append(out, value.data, value.size - 1);
    buffer_append_bytes(out, buffer_bytes(&batch->plain_opening));
    answer_append_json(out, answer);
    buffer_append_text(out, "}}}");
}
