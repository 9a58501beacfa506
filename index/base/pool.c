#include "index/base/pool.h"

void pool_init(struct pool *pool, struct memory *memory)
{
    *pool =
        (struct pool){.records = region_empty(memory), .vacant = region_empty(memory), .vacant_known = true};
    region_append(&pool->records, POOL_RECORD);
}

void pool_free(struct pool *pool)
{
    region_free(&pool->records);
    region_free(&pool->vacant);
}

static void find_vacancies(struct pool *pool)
{
    pool->vacant.used = 0;
    for (uint32_t slot = pool_slots(pool) - 1; slot > 0; slot--)
        if (!pool_holds(pool, slot))
            *REGION_PUSH(&pool->vacant, uint32_t) = slot;
    pool->vacant_known = true;
}

uint32_t pool_take(struct pool *pool)
{
    uint32_t slots = pool_slots(pool);
    if (++pool->filled == slots) {
        if (slots == POOL_MAX_SLOTS)
            memory_exhausted(pool->records.memory);
        region_append(&pool->records, POOL_RECORD);
        return slots;
    }
    if (!pool->vacant_known)
        find_vacancies(pool);
    pool->vacant.used -= sizeof(uint32_t);
    return REGION_ITEMS(&pool->vacant, uint32_t)[REGION_COUNT(&pool->vacant, uint32_t)];
}

void pool_reach(struct pool *pool, uint32_t slot)
{
    if (slot < pool_slots(pool))
        return;
    region_append(&pool->records, (size_t)(slot + 1 - pool_slots(pool)) * POOL_RECORD);
    pool->vacant_known = false;
}

void pool_claim(struct pool *pool, uint32_t slot)
{
    pool_reach(pool, slot);
    pool->filled++;
    pool->vacant_known = false;
}

void pool_release(struct pool *pool, uint32_t slot)
{
    pool->filled--;
    if (pool->vacant_known)
        *REGION_PUSH(&pool->vacant, uint32_t) = slot;
}

void pool_loaded(struct pool *pool, uint32_t filled)
{
    pool->filled = filled;
    pool->vacant_known = false;
}
