/* The mirror's thread, which carries changes to Redis, and all that it shares with the state's owner. */
#ifndef CANOND_MIRROR_COURIER_H
#define CANOND_MIRROR_COURIER_H

#include <pthread.h>

#include "connectors/redis/fence.h"
#include "daemon/mirror/changes.h"
#include "daemon/mirror/mirror.h"
#include "daemon/service/clock.h"

struct inbox {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    struct changes queued;
    size_t in_hand;  /* bytes that the mirror's thread has taken and Redis still lacks */
    bool overflowed; /* changes were dropped */
    bool draining;   /* stop once the changes are sent */
    bool stopping;   /* stop now */
    bool finished;
    int socket;                    /* to Redis, or -1; shut down to end a wait */
    struct mirror_figures figures; /* all but the backlog */
};

static inline struct timespec deadline_in(int64_t milliseconds)
{
    int64_t deadline = clock_steady_us() + milliseconds * 1000;
    return (struct timespec){deadline / 1000000, deadline % 1000000 * 1000};
}

/* Runs the mirror's thread until it is told to stop. */
void courier_run(const struct mirror_options *options, struct fence *fence, struct inbox *inbox);

#endif
