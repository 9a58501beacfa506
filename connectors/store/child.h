/* Work in another process, whose crash is not ours. It has no open files and takes no signals, and it dies
 * with the calling thread. */
#ifndef CANOND_STORE_CHILD_H
#define CANOND_STORE_CHILD_H

#include <sys/types.h>

#include "index/canond.h"

typedef canond_status (*child_work)(const void *context, canond_error *error);

struct child {
    pid_t process; /* 0 when none runs */
    int result;    /* a pipe from it */
};

/* The work sees memory as it is now, with whatever locks other threads hold, and no one to release them. So
 * it must not allocate or take a lock. */
bool child_fork(struct child *child, child_work work, const void *context, canond_error *error);

/* Work that may do anything, and whose context is a string. */
struct child_job {
    const char *name;
    child_work work;
};

/* Where other threads run, the job gets a fresh copy of this program. A constructor must take it up there
 * with child_serve. */
bool child_spawn(struct child *child, const struct child_job *job, const char *text, canond_error *error);
/* Returns only if this process was not started for the job. */
void child_serve(const struct child_job *job, int argc, char **argv);

bool child_has_ended(const struct child *child);
/* Waits for the work's status. CANOND_STOPPED: the child died first. */
canond_status child_finish(struct child *child, canond_error *error);
/* Likewise, but kills it first. */
canond_status child_cancel(struct child *child, canond_error *error);

#endif
