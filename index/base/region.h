/* A growable block of zeroed memory. All of a dictionary lives in regions that hold offsets, never pointers,
 * so an image is just their bytes. Growth may move a region: pointers into it last until it next grows. */
#ifndef CANOND_REGION_H
#define CANOND_REGION_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where to go when memory runs out. The public entry points set it, so inner code has no failure paths. */
struct memory {
    jmp_buf exhausted;
    _Atomic size_t bytes; /* mapped by all its regions */
    bool deferred;        /* some pages are filled at their first use, which a remapping would lose */
};

struct region {
    char *base;
    size_t used, capacity;
    size_t expected; /* a size within `capacity` that it will soon jump to, if more than `used` */
    struct memory *memory;
};

/* Called for each region of a container, in a fixed order: to save, load or free them. */
typedef void (*region_visitor)(void *context, struct region *region);

/* Readable bytes past `capacity`, so that word-wide reads may overrun the end. */
#define REGION_SLACK 64
#define CACHE_LINE 64

/* GCC holds a function that only prefetches to have no effect, and drops calls to it. The asm is an effect.
 */
static inline void memory_prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

static inline void memory_prefetch_all(const void *start, size_t size)
{
    size_t before = (uintptr_t)start % CACHE_LINE;
    for (size_t at = 0; at < before + size; at += CACHE_LINE)
        memory_prefetch((const char *)start + (at ? at - before : 0));
}

static inline struct region region_empty(struct memory *memory)
{
    return (struct region){.memory = memory};
}

void region_reserve(struct region *region, size_t capacity);
void region_free(struct region *region);

struct pages {
    void *start;
    size_t size;
};

/* The untouched pages that appending will soon reach, if any. */
struct pages region_pages_ahead(const struct region *region);
/* Has the kernel clear them now. Any thread may: no byte changes, even if the region has moved since. */
void pages_populate(struct pages pages);
_Noreturn void memory_exhausted(struct memory *memory);

/* Fetches the next `size` bytes that appending will give. */
static inline void region_prefetch_room(const struct region *region, size_t size)
{
    if (size <= region->capacity - region->used)
        memory_prefetch_all(region->base + region->used, size);
}

/* The new bytes are zero unless `used` was lowered before. */
static inline void *region_append(struct region *region, size_t size)
{
    if (size > region->capacity - region->used || !region->base)
        region_reserve(region, region->used + size);
    char *start = region->base + region->used;
    region->used += size;
    return start;
}

#define REGION_ITEMS(region, type) ((type *)(void *)(region)->base)
#define REGION_COUNT(region, type) ((region)->used / sizeof(type))
#define REGION_PUSH(region, type) ((type *)region_append(region, sizeof(type)))

#endif
