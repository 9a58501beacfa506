#include "index/base/table.h"

#define FIRST_SLOTS 256
#define LARGE_SLOTS (1U << 21)

void table_init(struct table *table, struct memory *memory, size_t width)
{
    table->region = region_empty(memory);
    region_append(&table->region, sizeof(struct table_header) + FIRST_SLOTS * width);
    table_header(table)->slots = FIRST_SLOTS;
}

/* Homes move up as the table grows, so going down from the top moves nearly every slot into space that is
 * already in its final state. The few that would land below it, or wrap round, wait in `later`. */
static inline void spread(struct table *table, uint64_t old_slots, struct region *later, size_t width)
{
    char *first = table_slots(table), *end = table->region.base + table->region.used;
    for (char *slot = first + old_slots * width; slot > first;) {
        slot -= width;
        uint64_t key = table_key(slot, width);
        if (!key)
            continue;
        char *target = table_home(table, key, width);
        while (target > slot && target < end && table_key(target, width))
            target += width;
        if (target == slot)
            continue;
        memcpy(target > slot && target < end ? target : region_append(later, width), slot, width);
        memset(slot, 0, width);
    }
}

/* It grows at three quarters full, in place, so that memory never holds two copies. Small tables grow fast to
 * save time, large ones slowly to save space. */
void table_make_room(struct table *table, size_t width)
{
    uint64_t slots = table_header(table)->slots, more = slots < LARGE_SLOTS ? slots : slots / 2;
    if (slots + more > UINT32_MAX)
        memory_exhausted(table->region.memory);
    table->region.expected = table->region.used + more * width;
    region_reserve(&table->region, table->region.expected);
    if (table_header(table)->filled * 4 < slots * 3)
        return;
    region_append(&table->region, more * width);
    table_header(table)->slots += more;

    struct region later = region_empty(table->region.memory);
    if (width == 8)
        spread(table, slots, &later, 8);
    else if (width == 12)
        spread(table, slots, &later, 12);
    else if (width == 16)
        spread(table, slots, &later, 16);
    else
        spread(table, slots, &later, width);
    for (size_t at = 0; at < later.used; at += width) {
        void *target = table_home(table, table_key(later.base + at, width), width);
        while (table_key(target, width))
            target = table_step(table, target, width);
        memcpy(target, later.base + at, width);
    }
    region_free(&later);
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
