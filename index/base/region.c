#include "index/base/region.h"

#include <string.h>
#include <sys/mman.h>

#define SMALL_STEP ((size_t)16 << 10)
#define HUGE_PAGE ((size_t)2 << 20)

_Noreturn void memory_exhausted(struct memory *memory)
{
    longjmp(memory->exhausted, 1);
}

void region_reserve(struct region *region, size_t capacity)
{
    if (region->base && capacity <= region->capacity)
        return;
    if (capacity > SIZE_MAX / 4)
        memory_exhausted(region->memory);
    size_t old_size = region->base ? region->capacity + REGION_SLACK : 0;
    size_t size = capacity + REGION_SLACK;
    if (size < old_size + old_size / 2)
        size = old_size + old_size / 2;
    size_t step = size >= HUGE_PAGE ? HUGE_PAGE : SMALL_STEP;
    size = (size + step - 1) / step * step;

    bool remaps = region->base && !region->memory->deferred;
    void *base = remaps ? mremap(region->base, old_size, size, MREMAP_MAYMOVE)
                        : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        memory_exhausted(region->memory);
    if (step == HUGE_PAGE)
        (void)madvise(base, size, MADV_HUGEPAGE); /* access is random, so TLB misses would dominate */
    if (region->base && !remaps) {
        memcpy(base, region->base, old_size);
        munmap(region->base, old_size);
    }
    region->memory->bytes += size - old_size;
    region->base = base;
    region->capacity = size - REGION_SLACK;
}

struct pages region_pages_ahead(const struct region *region)
{
    size_t gap = -((uintptr_t)region->base + region->used) % HUGE_PAGE, start = region->used + gap;
    if (region->expected > start)
        return (struct pages){region->base + start, region->expected - start};
    if (region->used < HUGE_PAGE || gap > HUGE_PAGE / 2 ||
        start + HUGE_PAGE > region->capacity + REGION_SLACK)
        return (struct pages){0};
    return (struct pages){region->base + start, HUGE_PAGE};
}

void pages_populate(struct pages pages)
{
    (void)madvise(pages.start, pages.size, MADV_POPULATE_WRITE);
}

void region_free(struct region *region)
{
    if (region->base) {
        munmap(region->base, region->capacity + REGION_SLACK);
        region->memory->bytes -= region->capacity + REGION_SLACK;
    }
    *region = region_empty(region->memory);
}
