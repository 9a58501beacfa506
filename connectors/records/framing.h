/* Names the wrappings that canond does not read, so that a rejection says more than "not JSON". */
#ifndef CANOND_RECORDS_FRAMING_H
#define CANOND_RECORDS_FRAMING_H

#include "index/canond.h"

#define FRAME_SIZE 5 /* of a Schema Registry frame's head: a zero byte, then the schema's id, big-endian */

static inline bool framing_is_registry(canond_bytes value)
{
    return value.size >= FRAME_SIZE && value.data[0] == '\0';
}

/* What the value looks like, or NULL. */
const char *framing_name(canond_bytes value);

#endif
