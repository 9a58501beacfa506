#include "index/base/heap.h"

#include <string.h>

#define EXACT_UNITS 512
#define SIZE_CLASSES (EXACT_UNITS + 8 * 64)

void heap_init(struct heap *heap, struct memory *memory)
{
    heap->region = region_empty(memory);
    region_append(&heap->region, SIZE_CLASSES * sizeof(uint32_t));
}

static size_t size_class(size_t size, size_t *units)
{
    *units = size ? (size + HEAP_UNIT - 1) / HEAP_UNIT : 1;
    if (*units < EXACT_UNITS)
        return *units;
    size_t shift = 60 - (size_t)__builtin_clzll(*units - 1);
    size_t steps = ((*units - 1) >> shift) + 1; /* 9 to 16 */
    *units = steps << shift;
    return EXACT_UNITS + 8 * shift + steps - 9;
}

uint32_t heap_allocate(struct heap *heap, size_t size)
{
    size_t units;
    uint32_t *head = REGION_ITEMS(&heap->region, uint32_t) + size_class(size, &units);
    uint32_t block = *head;
    if (block) {
        memcpy(head, heap_at(heap, block), sizeof *head);
        memset(heap_at(heap, block), 0, sizeof *head);
        return block;
    }
    size_t first = heap->region.used / HEAP_UNIT;
    if (first + units > UINT32_MAX)
        memory_exhausted(heap->region.memory);
    region_append(&heap->region, units * HEAP_UNIT);
    return (uint32_t)first;
}

void heap_release(struct heap *heap, uint32_t block, size_t size)
{
    size_t units;
    uint32_t *head = REGION_ITEMS(&heap->region, uint32_t) + size_class(size, &units);
    memset(heap_at(heap, block), 0, size);
    memcpy(heap_at(heap, block), head, sizeof *head);
    *head = block;
}
