/* Corrections on their way from other threads to a shard's writer. */
#ifndef CANOND_PIPELINE_CHANGES_H
#define CANOND_PIPELINE_CHANGES_H

#include "daemon/client/host.h"

#include <pthread.h>
#include <stdatomic.h>

struct shard;

struct change {
    unsigned dictionary;
    host_change run;
    void *context;
    canond_error *error;
    /* The queue's own. */
    struct change *next;
    canond_status status;
    bool finished;
};

struct change_queue {
    struct change *_Atomic first;
    bool open;
    pthread_cond_t finished;
};

/* Returns once the writer has finished with it. */
canond_status change_submit(struct shard *shard, struct change *change);

/* For the writer. Closing the queue fails what waits in it. */
void changes_open(struct shard *shard);
void changes_close(struct shard *shard);
/* Takes the first change off the queue, and wakes whoever submitted it. */
void changes_finish_first(struct shard *shard, canond_status status);

#endif
