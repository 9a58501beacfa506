/* Memory that is filled block by block when it is first touched, by a thread that the kernel's userfaultfd
 * wakes. One look-up touches a few megabytes of a dictionary that would take seconds to load whole. */
#ifndef CANOND_STORE_PAGER_H
#define CANOND_STORE_PAGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PAGER_BLOCK_SIZE ((size_t)256 << 10)

struct pager;

/* Gives the bytes of the block that was added with `label`, or NULL. It runs on the pager's thread. */
typedef const void *(*pager_source)(void *context, uint64_t label);

/* NULL where the system does not allow it, as in most containers. */
struct pager *pager_start(pager_source source, void *context);
/* No block may be touched for the first time after this. */
void pager_stop(struct pager *pager);

/* `block` is page-aligned anonymous memory. No other thread may be reading
 * blocks meanwhile, the memory cannot be remapped, and a forked child sees zeros in it. */
bool pager_add(struct pager *pager, void *block, uint64_t label);

#endif
