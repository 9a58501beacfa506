#include "daemon/pipeline/keys.h"

#include "daemon/pipeline/drain.h"
#include "daemon/service/clock.h"
#include "index/base/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLOTS = 1 << 19,
    MOST_KEYS = SLOTS / 2,
    SEVERAL_SHARDS = CANOND_MAX_SHARDS,
    LOW_BITS = 2 * CANOND_MAX_SHARDS - 1,
    ASK_EVERY_MS = 20,
};

struct key_memory {
    uint64_t slots[SLOTS]; /* a key's hash, with its shard in the low bits; 0 is free */
    size_t count;
    bool complete; /* it holds every key that may be unfinished */
    bool waiting;
    int64_t asked_at_ms;
    struct drain drain;
};

struct key_memory *key_memory_new(void)
{
    return calloc(1, sizeof(struct key_memory));
}

void key_memory_free(struct key_memory *keys)
{
    free(keys);
}

void key_memory_forget(struct key_memory *keys)
{
    keys->complete = false;
}

static uint64_t *find(struct key_memory *keys, canond_bytes key, uint64_t *tag)
{
    uint64_t hash = hash_bytes(key.data, key.size, 0);
    *tag = (hash | (1ULL << 63)) & ~(uint64_t)LOW_BITS;
    size_t at = (hash >> 32) % SLOTS;
    while (keys->slots[at] && (keys->slots[at] & ~(uint64_t)LOW_BITS) != *tag)
        at = (at + 1) % SLOTS;
    return &keys->slots[at];
}

void key_memory_note(struct key_memory *keys, canond_bytes key, unsigned shard)
{
    if (!key.data || !keys->complete)
        return;
    uint64_t tag, *slot = find(keys, key, &tag);
    if (*slot && *slot != (tag | shard))
        *slot |= SEVERAL_SHARDS;
    else if (!*slot && ++keys->count > MOST_KEYS)
        keys->complete = false;
    else
        *slot = tag | shard;
}

enum key_advice key_memory_advise(struct key_memory *keys, canond_bytes key, unsigned *shard)
{
    if (!key.data)
        return KEY_FREE;
    uint64_t tag, slot = *find(keys, key, &tag);
    if (!keys->complete || (slot & SEVERAL_SHARDS)) {
        keys->waiting = true;
        keys->drain.has_ends = false;
        return KEY_WAIT;
    }
    *shard = (unsigned)(slot & LOW_BITS);
    return slot ? KEY_FOLLOW : KEY_FREE;
}

bool key_memory_may_go_on(struct key_memory *keys, struct pipeline *pipeline)
{
    if (!keys->waiting)
        return true;
    if (clock_steady_ms() - keys->asked_at_ms < ASK_EVERY_MS)
        return false;
    keys->asked_at_ms = clock_steady_ms();
    if (!drain_is_finished(&keys->drain, pipeline))
        return false;
    memset(keys->slots, 0, sizeof keys->slots);
    keys->count = 0;
    keys->complete = true;
    keys->waiting = false;
    return true;
}
