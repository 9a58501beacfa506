#include "connectors/buffer.h"

#include <stdlib.h>

#define LEAST_CAPACITY 256

bool buffer_grow(struct buffer *buffer, size_t more)
{
    size_t capacity = buffer->size + more + buffer->capacity / 2 + LEAST_CAPACITY;
    char *data = more < SIZE_MAX / 4 ? realloc(buffer->data, capacity) : NULL;
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
