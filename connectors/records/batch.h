/* The inside of a record batch, for the code that fills it and the code that renders it. */
#ifndef CANOND_RECORDS_BATCH_H
#define CANOND_RECORDS_BATCH_H

#include "connectors/records/json.h"

#define MAX_SPAN (UINT32_MAX / 2) /* so that a value, and a batch's text, have 32-bit offsets */

/* One string that a field gave, and its answer. */
struct found {
    struct span string, scope; /* in the batch's `text` */
    struct span raw;           /* in the value */
    uint32_t field;
    uint32_t positions[PLAN_MAX_ARRAYS]; /* one for each `[]` of the field, outermost first */
    uint32_t answer;                     /* its place among its dictionary's strings */
};

struct kept_answer {
    canond_id cluster;
    uint64_t version;
    size_t text; /* the canonical form and then the reference, in the sheet's `text` */
    uint32_t canonical_size, reference_size, differs;
    uint8_t match, percent;
};

/* One dictionary's questions and answers. */
struct sheet {
    struct buffer inputs, answers, text;
};

struct record {
    canond_bytes value;
    int64_t timestamp_ms;
    uint32_t first_text, first_found, found_count; /* its strings are in the order of the fields */
    uint32_t found_bytes;
    struct span scope;
    struct json_splice splice;
};

struct record_batch {
    struct plan plan;
    struct finds finds;
    struct json_reader *json;
    struct registry *registry;
    struct buffer records, found, text, kept;
    struct sheet sheets[RECORD_MAX_FIELDS];
    struct buffer plain_opening; /* all before a plain record's answer; empty if the layout has none */
    struct buffer output, headers, edits; /* of the record that was rendered last */
};

void plain_prepare(record_batch *batch);

static inline const struct record *batch_record(const record_batch *batch, size_t index)
{
    return BUFFER_ITEMS(&batch->records, struct record) + index;
}

static inline const struct found *batch_found(const record_batch *batch, const struct record *record,
                                              size_t index)
{
    return BUFFER_ITEMS(&batch->found, struct found) + record->first_found + index;
}

#endif
