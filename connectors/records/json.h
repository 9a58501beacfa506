/* Checks a JSON value and finds a plan's paths in it, in one pass. */
#ifndef CANOND_RECORDS_JSON_H
#define CANOND_RECORDS_JSON_H

#include "connectors/records/finds.h"

struct json_reader;

/* Where the answers go in the value that was read last. */
struct json_splice {
    struct span replaced; /* an earlier `canond` member's value; or nothing, before the closing brace */
    uint32_t first_kept, kept_count;
};

struct json_reader *json_reader_new(void);
void json_reader_free(struct json_reader *reader);

/* Reads `value` from `start` on. Adds to `kept` the span of each earlier answer that is not ours to replace.
 */
bool json_read(struct json_reader *reader, struct finds *finds, canond_bytes value, size_t start,
               struct buffer *kept, struct json_splice *splice);

/* As record_read_plain, for a plan with one field and no `[]` or envelope. */
size_t json_read_known(struct json_reader *reader, const struct planned_field *field, canond_bytes text,
                       canond_input *input);

#endif
