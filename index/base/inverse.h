/* Inverse strings: for each key, the ids filed under it. A key is the hash of a q-gram, or of a word or gram
 * together with whatever must agree. Each id may have a 64-bit sketch of its q-grams beside it, so that a
 * reader can estimate overlap without fetching the string.
 *
 *   "#j" -> count 3, block -> [ sketch sketch sketch ... | id id id ... ]
 *
 * Ids keep the order in which they were added until one is removed. */
#ifndef CANOND_INVERSE_H
#define CANOND_INVERSE_H

#include "index/base/heap.h"
#include "index/base/table.h"

struct inverse {
    struct table table;
    struct heap lists;
    bool sketched;
};

/* Borrowed until the inverse strings next change. */
struct inverse_list {
    const uint32_t *ids;
    const uint64_t *sketches; /* NULL unless sketched */
    uint32_t count;
};

struct inverse_slot {
    uint64_t key;
    uint32_t count;
    uint32_t block; /* or the id itself, for a list of one without sketches */
};

#define INVERSE_WIDTH sizeof(struct inverse_slot)

void inverse_init(struct inverse *inverse, struct memory *memory, bool sketched);
void inverse_regions(struct inverse *inverse, region_visitor visit, void *context);
/* Returns how many ids the key has now. */
uint32_t inverse_add(struct inverse *inverse, uint64_t hash, uint32_t id, uint64_t sketch);
/* Removes one occurrence, which must be there. Recent ids are found soonest. */
void inverse_remove(struct inverse *inverse, uint64_t hash, uint32_t id);

/* Room for 1, 2, 3, 4, 6, 8, 12, 16, 24 ... ids. */
static inline uint32_t inverse_capacity(uint32_t count)
{
    if (count <= 4)
        return count;
    uint32_t step = 1U << (30 - __builtin_clz(count - 1));
    return (count + step - 1) & ~(step - 1);
}

static inline struct inverse_list inverse_get(const struct inverse *inverse, uint64_t hash)
{
    const struct inverse_slot *slot =
        table_find(&inverse->table, table_key_of(hash, INVERSE_WIDTH), INVERSE_WIDTH);
    if (!slot)
        return (struct inverse_list){0};
    if (!inverse->sketched && slot->count == 1)
        return (struct inverse_list){.ids = &slot->block, .count = 1};
    const void *block = heap_at(&inverse->lists, slot->block);
    if (!inverse->sketched)
        return (struct inverse_list){.ids = block, .count = slot->count};
    const uint64_t *sketches = block;
    return (struct inverse_list){(const void *)(sketches + inverse_capacity(slot->count)), sketches,
                                 slot->count};
}

static inline void inverse_prefetch(const struct inverse *inverse, uint64_t hash)
{
    table_prefetch(&inverse->table, table_key_of(hash, INVERSE_WIDTH), INVERSE_WIDTH);
}

/* For a key whose slot was prefetched a while ago. */
static inline void inverse_prefetch_list(const struct inverse *inverse, uint64_t hash)
{
    struct inverse_list list = inverse_get(inverse, hash);
    if (list.count) {
        /* Eight sketches to a cache line. Past a few lines, the processor sees the pattern. */
        for (uint32_t at = 0; list.sketches && at < list.count && at < 64; at += 8)
            memory_prefetch(list.sketches + at);
        if (list.sketches)
            memory_prefetch(list.sketches + list.count);
        memory_prefetch(list.ids + list.count - 1);
    }
}

#endif
