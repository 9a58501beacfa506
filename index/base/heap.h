/* Blocks of any size in one region, named by 32-bit handles, with a free list for each size.
 * Blocks are 8-byte aligned, so a heap holds 32 GiB. A freed block is wiped, since it may hold users' text.
 */
#ifndef CANOND_HEAP_H
#define CANOND_HEAP_H

#include "index/base/region.h"

#define HEAP_UNIT 8

struct heap {
    struct region region; /* the heads of the free lists, then the blocks; so no handle is 0 */
};

void heap_init(struct heap *heap, struct memory *memory);
/* The block is zero. Blocks over 4 KiB are rounded up by at most an eighth. */
uint32_t heap_allocate(struct heap *heap, size_t size);
/* `size` as it was allocated. */
void heap_release(struct heap *heap, uint32_t block, size_t size);

static inline char *heap_at(const struct heap *heap, uint32_t block)
{
    return heap->region.base + (size_t)block * HEAP_UNIT;
}

#endif
