#include "daemon/pipeline/bookmark.h"

#include "index/base/hash.h"

struct bookmark bookmark_of(const struct kafka_record *record)
{
    uint64_t hash = hash_bytes(record->key.data, record->key.size, (uint64_t)record->timestamp_ms);
    return (struct bookmark){record->offset, hash_bytes(record->value.data, record->value.size, hash) | 1};
}

enum bookmark_finding bookmark_judge(const struct bookmark *bookmark, int64_t unread,
                                     const struct kafka_record *record)
{
    /* Only a reader that may skip lost offsets goes back, on finding the partition too short. */
    if (record->offset >= unread || record->offset < bookmark->offset)
        return BOOKMARK_UNREAD;
    if (record->kind == KAFKA_END)
        return BOOKMARK_READ_BEFORE; /* a new leader's end may lag */
    bool same = record->offset == bookmark->offset && bookmark_of(record).hash == bookmark->hash;
    return same ? BOOKMARK_READ_BEFORE : BOOKMARK_OTHER_TOPIC;
}
