/* A batch: facts, one after another in a buffer. */
#ifndef CANOND_STORE_BATCH_H
#define CANOND_STORE_BATCH_H

#include "connectors/buffer.h"

/* `value.data` is NULL for a deletion. */
void store_batch_add(struct buffer *batch, canond_bytes key, canond_bytes value);
/* Takes the first fact off `rest`; false at the end. */
bool store_batch_next(canond_bytes *rest, canond_bytes *key, canond_bytes *value);

#endif
