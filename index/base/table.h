/* The one hash table under every container: linear probing over fixed-size slots that begin with their key.
 *
 *   slots: [key|payload] [0      ] [key|payload] [key|payload] ...
 *
 * Keys are already hashes and never 0. A key's high bits give its home, so growing reads and writes in order.
 * Slots of 8 bytes have 32-bit keys, wider slots 64-bit keys. Equal keys may repeat. */
#ifndef CANOND_TABLE_H
#define CANOND_TABLE_H

#include <stdbool.h>
#include <string.h>

#include "index/base/region.h"

struct table {
    struct region region; /* a table_header, then the slots */
};

struct table_header {
    uint64_t slots, filled;
    uint64_t padding[6]; /* keeps slots within cache lines */
};

/* Every function takes the slot's width, a constant at each call, so that it compiles to plain indexing. */

static inline struct table_header *table_header(const struct table *table)
{
    return REGION_ITEMS(&table->region, struct table_header);
}

static inline char *table_slots(const struct table *table)
{
    return table->region.base + sizeof(struct table_header);
}

static inline uint64_t table_key(const void *slot, size_t width)
{
    if (width == 8) {
        uint32_t narrow;
        memcpy(&narrow, slot, sizeof narrow);
        return narrow;
    }
    uint64_t key;
    memcpy(&key, slot, sizeof key);
    return key;
}

/* The key under which a table of this width files `hash`. */
static inline uint64_t table_key_of(uint64_t hash, size_t width)
{
    uint64_t key = width == 8 ? hash >> 32 : hash;
    return key ? key : 1;
}

static inline void *table_home(const struct table *table, uint64_t key, size_t width)
{
    uint64_t high = width == 8 ? key : key >> 32;
    return table_slots(table) + ((high * table_header(table)->slots) >> 32) * width;
}

static inline void *table_step(const struct table *table, void *slot, size_t width)
{
    char *next = (char *)slot + width;
    return next == table->region.base + table->region.used ? table_slots(table) : next;
}

/* The first slot at or after `slot` that holds `key`, or NULL. */
static inline void *table_scan(const struct table *table, void *slot, uint64_t key, size_t width)
{
    for (uint64_t found; (found = table_key(slot, width)) != key; slot = table_step(table, slot, width))
        if (!found)
            return NULL;
    return slot;
}

static inline void *table_find(const struct table *table, uint64_t key, size_t width)
{
    return table_scan(table, table_home(table, key, width), key, width);
}

static inline void *table_find_next(const struct table *table, void *slot, size_t width)
{
    return table_scan(table, table_step(table, slot, width), table_key(slot, width), width);
}

/* A scan often runs on into the next cache line. */
static inline void table_prefetch(const struct table *table, uint64_t key, size_t width)
{
    const char *home = table_home(table, key, width);
    memory_prefetch(home);
    memory_prefetch(home + 3 * width);
}

void table_init(struct table *table, struct memory *memory, size_t width);
/* For a table that is nearly full. Slots may move. */
void table_make_room(struct table *table, size_t width);
/* Other slots may move. */
void table_remove(struct table *table, void *slot, size_t width);

/* Returns a new slot with the key set and the rest zero: the first vacant one from `slot`, which lies between
 * the key's home and that one. Other slots may move. */
static inline void *table_insert_from(struct table *table, void *slot, uint64_t key, size_t width)
{
    if (table_header(table)->filled * 32 >= table_header(table)->slots * 23) {
        table_make_room(table, width);
        slot = table_home(table, key, width);
    }
    table_header(table)->filled++;
    while (table_key(slot, width))
        slot = table_step(table, slot, width);
    uint32_t narrow = (uint32_t)key;
    if (width == 8)
        memcpy(slot, &narrow, sizeof narrow);
    else
        memcpy(slot, &key, sizeof key);
    return slot;
}

static inline void *table_insert(struct table *table, uint64_t key, size_t width)
{
    return table_insert_from(table, table_home(table, key, width), key, width);
}

/* The first slot that holds `key`, or else a new one. */
static inline void *table_obtain(struct table *table, uint64_t key, size_t width)
{
    void *slot = table_home(table, key, width);
    for (uint64_t found; (found = table_key(slot, width)) != key; slot = table_step(table, slot, width))
        if (!found)
            return table_insert_from(table, slot, key, width);
    return slot;
}

#endif
