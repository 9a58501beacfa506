#include "index/base/table.h"

#define FIRST_SLOTS 256

static void allocate(struct table *table, struct memory *memory, uint64_t slots, size_t width)
{
    if (slots > UINT32_MAX)
        memory_exhausted(memory);
    table->region = region_empty(memory);
    region_append(&table->region, sizeof(struct table_header) + slots * width);
    table_header(table)->slots = slots;
}

void table_init(struct table *table, struct memory *memory, size_t width)
{
    allocate(table, memory, FIRST_SLOTS, width);
}

static inline void refile(struct table *to, const struct table *from, size_t width)
{
    const char *end = from->region.base + from->region.used;
    for (const char *slot = table_slots(from); slot < end; slot += width) {
        uint64_t key = table_key(slot, width);
        if (!key)
            continue;
        void *target = table_home(to, key, width);
        while (table_key(target, width))
            target = table_step(to, target, width);
        memcpy(target, slot, width);
    }
}

void table_grow(struct table *table, size_t width)
{
    /* Small tables grow fast to save time, large ones slowly to save memory. */
    uint64_t slots = table_header(table)->slots;
    struct table grown;
    allocate(&grown, table->region.memory, slots < (1U << 21) ? slots * 2 : slots + slots / 2, width);
    if (width == 8)
        refile(&grown, table, 8);
    else if (width == 16)
        refile(&grown, table, 16);
    else
        refile(&grown, table, width);
    table_header(&grown)->filled = table_header(table)->filled;
    region_free(&table->region);
    *table = grown;
}

void table_remove(struct table *table, void *slot, size_t width)
{
    char *hole = slot;
    for (char *next = table_step(table, hole, width); table_key(next, width);
         next = table_step(table, next, width)) {
        const char *home = table_home(table, table_key(next, width), width);
        bool stays = hole < next ? hole < home && home <= next : hole < home || home <= next;
        if (!stays) {
            memcpy(hole, next, width);
            hole = next;
        }
    }
    memset(hole, 0, width);
    table_header(table)->filled--;
}
