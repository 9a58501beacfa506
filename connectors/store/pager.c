#include "connectors/store/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "connectors/buffer.h"

struct block {
    uintptr_t start;
    uint64_t label;
};

struct pager {
    int faults, stop;
    pthread_t thread;
    pager_source source;
    void *context;
    struct buffer blocks;
};

static bool fill(struct pager *pager, uint64_t address)
{
    /* The newest first, since memory that was freed may have been added again. */
    for (size_t i = BUFFER_COUNT(&pager->blocks, struct block); i-- > 0;) {
        struct block block = BUFFER_ITEMS(&pager->blocks, struct block)[i];
        if (address - block.start >= PAGER_BLOCK_SIZE)
            continue;
        const void *bytes = pager->source(pager->context, block.label);
        struct uffdio_copy copy = {.dst = block.start, .src = (uintptr_t)bytes, .len = PAGER_BLOCK_SIZE};
        return bytes && (ioctl(pager->faults, UFFDIO_COPY, &copy) == 0 || errno == EEXIST);
    }
    return false;
}

static void *serve(void *context)
{
    struct pager *pager = context;
    for (;;) {
        struct pollfd ready[] = {{pager->faults, POLLIN, 0}, {pager->stop, POLLIN, 0}};
        if (poll(ready, 2, -1) > 0 && ready[1].revents)
            return NULL;
        struct uffd_msg fault;
        if (read(pager->faults, &fault, sizeof fault) > 0 && !fill(pager, fault.arg.pagefault.address))
            break;
    }
    /* The thread that touched the block has no way to hear of a failure. */
    (void)fputs("canond: cannot read on in the state folder's image: the disk failed or memory ran out\n",
                stderr);
    _exit(EXIT_FAILURE);
}

static void pager_free(struct pager *pager)
{
    if (pager->faults >= 0)
        close(pager->faults);
    if (pager->stop >= 0)
        close(pager->stop);
    buffer_free(&pager->blocks);
    free(pager);
}

struct pager *pager_start(pager_source source, void *context)
{
    struct pager *pager = malloc(sizeof *pager);
    if (!pager)
        return NULL;
    *pager =
        (struct pager){.faults = (int)syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | UFFD_USER_MODE_ONLY),
                       .stop = eventfd(0, EFD_CLOEXEC),
                       .source = source,
                       .context = context};
    if (pager->faults >= 0 && pager->stop >= 0 &&
        ioctl(pager->faults, UFFDIO_API, &(struct uffdio_api){.api = UFFD_API}) == 0 &&
        pthread_create(&pager->thread, NULL, serve, pager) == 0)
        return pager;
    pager_free(pager);
    return NULL;
}

void pager_stop(struct pager *pager)
{
    if (!pager)
        return;
    eventfd_write(pager->stop, 1);
    pthread_join(pager->thread, NULL);
    pager_free(pager);
}

bool pager_add(struct pager *pager, void *block, uint64_t label)
{
    struct uffdio_register range = {{(uintptr_t)block, PAGER_BLOCK_SIZE}, UFFDIO_REGISTER_MODE_MISSING, 0};
    buffer_append(&pager->blocks, &(struct block){(uintptr_t)block, label}, sizeof(struct block));
    /* A huge page may have covered the block with zeros, and then no fault would come. */
    return !pager->blocks.failed && ioctl(pager->faults, UFFDIO_REGISTER, &range) == 0 &&
           madvise(block, PAGER_BLOCK_SIZE, MADV_DONTNEED) == 0;
}
