#include "daemon/pipeline/changelog.h"

#include "connectors/error.h"
#include "index/base/hash.h"

#include <endian.h>
#include <stdlib.h>

enum {
    FORMAT = 1,
    HEADING_SIZE = 17,
};

static uint64_t checksum(uint64_t identity, canond_bytes key, canond_bytes payload)
{
    return hash_bytes(payload.data, payload.size, hash_bytes(key.data, key.size, identity));
}

uint64_t changelog_new_identity(void)
{
    uint64_t identity;
    arc4random_buf(&identity, sizeof identity);
    return identity | 1;
}

void changelog_wrap(struct buffer *value, uint64_t identity, canond_bytes key, canond_bytes payload)
{
    uint64_t heading[2] = {htole64(identity), htole64(checksum(identity, key, payload))};
    value->size = 0;
    buffer_append_byte(value, FORMAT);
    buffer_append(value, heading, sizeof heading);
    buffer_append_bytes(value, payload);
}

bool changelog_unwrap(canond_bytes key, canond_bytes value, uint64_t *identity, canond_bytes *payload,
                      canond_error *error)
{
    if (value.size < HEADING_SIZE || !key.data)
        return error_set(error, "it was not written by canond");
    if (value.data[0] != FORMAT)
        return error_set(error,
                         "it has format %u, and this canond reads format %u: it is newer, or not canond's",
                         (unsigned char)value.data[0], FORMAT);
    uint64_t heading[2];
    memcpy(heading, value.data + 1, sizeof heading);
    *identity = le64toh(heading[0]);
    *payload = (canond_bytes){value.data + HEADING_SIZE, value.size - HEADING_SIZE};
    return le64toh(heading[1]) == checksum(*identity, key, *payload) ||
           error_set(error, "its checksum is wrong");
}
