/* Counts under 64-bit hashes. A count that returns to 0 leaves no trace. */
#ifndef CANOND_TALLY_H
#define CANOND_TALLY_H

#include "index/base/table.h"

struct tally {
    struct table table;
};

struct __attribute__((packed, aligned(4))) tally_slot {
    uint64_t key;
    uint32_t count;
};

#define TALLY_WIDTH sizeof(struct tally_slot)

static inline void tally_init(struct tally *tally, struct memory *memory)
{
    table_init(&tally->table, memory, TALLY_WIDTH);
}

static inline uint32_t tally_get(const struct tally *tally, uint64_t hash)
{
    const struct tally_slot *slot = table_find(&tally->table, table_key_of(hash, TALLY_WIDTH), TALLY_WIDTH);
    return slot ? slot->count : 0;
}

/* Returns the new count. Counts wrap, so that taking away always undoes adding. */
static inline uint32_t tally_add(struct tally *tally, uint64_t hash, int64_t change)
{
    uint64_t key = table_key_of(hash, TALLY_WIDTH);
    struct tally_slot *slot = table_obtain(&tally->table, key, TALLY_WIDTH);
    uint32_t count = slot->count += (uint32_t)change;
    if (!count)
        table_remove(&tally->table, slot, TALLY_WIDTH);
    return count;
}

static inline void tally_prefetch(const struct tally *tally, uint64_t hash)
{
    table_prefetch(&tally->table, table_key_of(hash, TALLY_WIDTH), TALLY_WIDTH);
}

#endif
