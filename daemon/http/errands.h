/* Work that may wait or take long runs on a thread of its own, while its connection is suspended. */
#ifndef CANOND_HTTP_ERRANDS_H
#define CANOND_HTTP_ERRANDS_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdbool.h>

struct errands {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    size_t running, unanswered;
    bool closed;
};

#define ERRANDS_INITIALIZER                                                     \
    {                                                                           \
        .mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER \
    }

struct errand {
    struct errands *errands;
    struct MHD_Connection *connection;
    void (*work)(void *context);
    void *context;
};

/* For a request's handler, which is called again once the work is done. False: nothing was started. */
bool errand_start(struct errand *errand);
/* Call it when the request of a started errand is over. */
void errand_finish(struct errand *errand);
/* Refuses new errands, waits for those that run, and gives their replies a moment to leave. */
void errands_close(struct errands *errands);

#endif
