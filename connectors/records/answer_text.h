/* An answer as JSON, the same on the output topic, in files and over HTTP. */
#ifndef CANOND_RECORDS_ANSWER_TEXT_H
#define CANOND_RECORDS_ANSWER_TEXT_H

#include "connectors/buffer.h"

void buffer_append_json_string(struct buffer *out, canond_bytes text);
/* Opens an object, and leaves it open for the caller's own members. */
void answer_append_json(struct buffer *out, const canond_answer *answer);

/* Members that headers and CSV carry too. */
void answer_append_confidence(struct buffer *out, const canond_answer *answer);
void answer_append_differs(struct buffer *out, const canond_answer *answer, const char *separator);

#endif
