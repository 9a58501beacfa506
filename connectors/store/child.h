/* Work in a forked process: it sees memory as it was at the start, and its crash is not ours. */
#ifndef CANOND_STORE_CHILD_H
#define CANOND_STORE_CHILD_H

#include <sys/types.h>

#include "index/canond.h"

typedef canond_status (*child_work)(void *context, canond_error *error);

struct child {
    pid_t process; /* 0 when none runs */
    struct child_result *result;
};

/* The child has no open files and takes no signals, and it dies with the calling thread. */
bool child_start(struct child *child, child_work work, void *context, canond_error *error);
bool child_has_ended(const struct child *child);
/* Whether it ends within about this time. */
bool child_ends_within(const struct child *child, uint64_t milliseconds);
/* Waits for the work's status. CANOND_STOPPED: the child died first. */
canond_status child_finish(struct child *child, canond_error *error);
/* Likewise, but kills it first. */
canond_status child_cancel(struct child *child, canond_error *error);

#endif
