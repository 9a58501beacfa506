#include "connectors/store/batch.h"

#define DELETION UINT32_MAX

struct batch_entry {
    uint32_t key_size, value_size;
};

void store_batch_add(struct buffer *batch, canond_bytes key, canond_bytes value)
{
    struct batch_entry entry = {(uint32_t)key.size, value.data ? (uint32_t)value.size : DELETION};
    buffer_append(batch, &entry, sizeof entry);
    buffer_append_bytes(batch, key);
    if (value.data)
        buffer_append_bytes(batch, value);
}

bool store_batch_next(canond_bytes *rest, canond_bytes *key, canond_bytes *value)
{
    if (rest->size == 0)
        return false;
    struct batch_entry entry;
    memcpy(&entry, rest->data, sizeof entry);
    *key = (canond_bytes){rest->data + sizeof entry, entry.key_size};
    *value = entry.value_size == DELETION ? (canond_bytes){0}
                                          : (canond_bytes){key->data + key->size, entry.value_size};
    size_t size = sizeof entry + key->size + value->size;
    *rest = (canond_bytes){rest->data + size, rest->size - size};
    return true;
}
