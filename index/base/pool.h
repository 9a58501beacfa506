/* Numbered 32-byte records whose slots are reused. Slot 0 means "none". A record's first 32 bits are 0 when,
 * and only when, its slot is vacant; the owner sets and clears them. */
#ifndef CANOND_POOL_H
#define CANOND_POOL_H

#include <stdbool.h>

#include "index/base/region.h"

#define POOL_RECORD 32
#define POOL_MAX_SLOTS (1U << 30)

struct pool {
    struct region records;
    uint32_t filled;
    struct region vacant; /* a stack of slots, made again on demand unless `vacant_known` */
    bool vacant_known;
};

void pool_init(struct pool *pool, struct memory *memory);
void pool_free(struct pool *pool);
uint32_t pool_take(struct pool *pool);
/* Makes sure that `slot` exists, though it may be vacant. */
void pool_reach(struct pool *pool, uint32_t slot);
/* Takes the vacant `slot`, which another dictionary chose. */
void pool_claim(struct pool *pool, uint32_t slot);
void pool_release(struct pool *pool, uint32_t slot);
/* After `records` was loaded. */
void pool_loaded(struct pool *pool, uint32_t filled);

static inline uint32_t pool_slots(const struct pool *pool)
{
    return (uint32_t)(pool->records.used / POOL_RECORD);
}

static inline void *pool_at(const struct pool *pool, uint32_t slot)
{
    return pool->records.base + (size_t)slot * POOL_RECORD;
}

static inline bool pool_holds(const struct pool *pool, uint32_t slot)
{
    return slot < pool_slots(pool) && *(const uint32_t *)pool_at(pool, slot);
}

#endif
