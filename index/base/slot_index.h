/* A table from hashes to the slots of a pool. It keeps 32 bits of each hash, so the caller checks the record.
 */
#ifndef CANOND_SLOT_INDEX_H
#define CANOND_SLOT_INDEX_H

#include "index/base/table.h"

struct slot_entry {
    uint32_t key, slot;
};

#define SLOT_WIDTH sizeof(struct slot_entry)

static inline struct slot_entry *slot_index_first(const struct table *table, uint64_t hash)
{
    return table_find(table, table_key_of(hash, SLOT_WIDTH), SLOT_WIDTH);
}

/* Unchecked, so only for fetching ahead. 0 if there is none. */
static inline uint32_t slot_index_guess(const struct table *table, uint64_t hash)
{
    const struct slot_entry *entry = slot_index_first(table, hash);
    return entry ? entry->slot : 0;
}

static inline struct slot_entry *slot_index_next(const struct table *table, struct slot_entry *entry)
{
    return table_find_next(table, entry, SLOT_WIDTH);
}

#define EACH_SLOT(entry, table, hash)                                     \
    for (struct slot_entry *entry = slot_index_first(table, hash); entry; \
         entry = slot_index_next(table, entry))

static inline void slot_index_prefetch(const struct table *table, uint64_t hash)
{
    table_prefetch(table, table_key_of(hash, SLOT_WIDTH), SLOT_WIDTH);
}

static inline void slot_index_add(struct table *table, uint64_t hash, uint32_t slot)
{
    struct slot_entry *entry = table_insert(table, table_key_of(hash, SLOT_WIDTH), SLOT_WIDTH);
    entry->slot = slot;
}

static inline void slot_index_remove(struct table *table, uint64_t hash, uint32_t slot)
{
    struct slot_entry *entry = slot_index_first(table, hash);
    while (entry->slot != slot)
        entry = slot_index_next(table, entry);
    table_remove(table, entry, SLOT_WIDTH);
}

#endif
