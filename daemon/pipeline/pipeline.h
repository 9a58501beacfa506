/* A running instance of a pipeline: the shards that it writes or stands by for, each on a thread of its own.
 *
 *   survey     prepares the topics, then watches their partitions and the group's members
 *   election   polls the consumer group, which deals the shards out
 *   shard      follows the changelog; once elected, fences the last writer, catches up and writes
 *
 * Safety rests on Kafka's transactions alone: whoever fenced last has read all that was ever committed, and
 * is the only one who can commit more. The group only decides who should try. */
#ifndef CANOND_PIPELINE_H
#define CANOND_PIPELINE_H

#include "daemon/client/host.h"
#include "daemon/config/config.h"

struct pipeline;

/* Locks the state folder, and connects to nothing yet. `config` is borrowed for the pipeline's life. */
struct pipeline *pipeline_new(const struct config *config, canond_error *error);
bool pipeline_start(struct pipeline *pipeline, canond_error *error);
/* Asks it to finish the batches under way and hand its shards over. Reads through the host go on working. */
void pipeline_stop(struct pipeline *pipeline);
/* For a pipeline that is stopped, or was never started, and that nobody else uses. Saves its folders. */
bool pipeline_free(struct pipeline *pipeline, canond_error *error);

const struct host *pipeline_host(const struct pipeline *pipeline);
void pipeline_set_batch(struct pipeline *pipeline, const struct config_batch *batch);

struct pipeline_status {
    const char *failure; /* why it cannot go on, or NULL */
    bool stopped;        /* all of its threads have ended */
    bool ready;          /* it reaches Kafka, and every shard that it holds is restored */
    bool progressed;     /* every thread has come round its loop since this was last true */
    uint64_t restored;   /* changelog records applied so far */
    unsigned writing, standing_by, restoring;
};

/* For one thread. */
struct pipeline_status pipeline_status(struct pipeline *pipeline);

#endif
