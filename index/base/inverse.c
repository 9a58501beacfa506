#include "index/base/inverse.h"

#include <assert.h>

void inverse_init(struct inverse *inverse, struct memory *memory, bool sketched)
{
    inverse->sketched = sketched;
    table_init(&inverse->table, memory, INVERSE_WIDTH);
    heap_init(&inverse->lists, memory);
}

void inverse_regions(struct inverse *inverse, region_visitor visit, void *context)
{
    visit(context, &inverse->table.region);
    visit(context, &inverse->lists.region);
}

static size_t sketch_size(const struct inverse *inverse)
{
    return inverse->sketched ? sizeof(uint64_t) : 0;
}

/* 0 for a list that needs no block. */
static size_t block_size(const struct inverse *inverse, uint32_t count)
{
    if (count == 1 && !inverse->sketched)
        return 0;
    return inverse_capacity(count) * (sketch_size(inverse) + sizeof(uint32_t));
}

static uint32_t *ids_of(struct inverse *inverse, struct inverse_slot *slot)
{
    if (!block_size(inverse, slot->count))
        return &slot->block;
    return (void *)(heap_at(&inverse->lists, slot->block) +
                    inverse_capacity(slot->count) * sketch_size(inverse));
}

static uint64_t *sketches_of(struct inverse *inverse, const struct inverse_slot *slot)
{
    return (void *)heap_at(&inverse->lists, slot->block);
}

static void resize(struct inverse *inverse, struct inverse_slot *slot, uint32_t count)
{
    struct inverse_slot old = *slot;
    size_t old_size = block_size(inverse, old.count), size = block_size(inverse, count);
    slot->count = count;
    if (size == old_size)
        return;
    if (size)
        slot->block = heap_allocate(&inverse->lists, size);
    size_t kept = count < old.count ? count : old.count;
    if (kept) {
        memcpy(ids_of(inverse, slot), ids_of(inverse, &old), kept * sizeof(uint32_t));
        if (inverse->sketched)
            memcpy(sketches_of(inverse, slot), sketches_of(inverse, &old), kept * sizeof(uint64_t));
    }
    if (old_size)
        heap_release(&inverse->lists, old.block, old_size);
}

uint32_t inverse_add(struct inverse *inverse, uint64_t hash, uint32_t id, uint64_t sketch)
{
    uint64_t key = table_key_of(hash, INVERSE_WIDTH);
    struct inverse_slot *slot = table_obtain(&inverse->table, key, INVERSE_WIDTH);
    uint32_t last = slot->count;
    resize(inverse, slot, last + 1);
    ids_of(inverse, slot)[last] = id;
    if (inverse->sketched)
        sketches_of(inverse, slot)[last] = sketch;
    return last + 1;
}

void inverse_remove(struct inverse *inverse, uint64_t hash, uint32_t id)
{
    struct inverse_slot *slot = table_find(&inverse->table, table_key_of(hash, INVERSE_WIDTH), INVERSE_WIDTH);
    assert(slot);
    uint32_t *ids = ids_of(inverse, slot);
    uint32_t last = slot->count - 1, at = last;
    for (; ids[at] != id; at--)
        assert(at > 0);
    ids[at] = ids[last];
    if (inverse->sketched) {
        uint64_t *sketches = sketches_of(inverse, slot);
        sketches[at] = sketches[last];
        sketches[last] = 0;
    }
    resize(inverse, slot, last);
    if (!last)
        table_remove(&inverse->table, slot, INVERSE_WIDTH);
}
