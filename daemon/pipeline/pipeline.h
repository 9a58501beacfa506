/* A running instance: the shards that it holds, and what others may ask of them. Any thread may call the
 * functions below the first section. With no input configured, shard 0 is the state folder, with no Kafka. */
#ifndef CANOND_PIPELINE_H
#define CANOND_PIPELINE_H

#include "daemon/config/config.h"

struct pipeline;
struct state; /* a shard's dictionaries and their lock */

/* ---- Its life ---- */

/* `config` is borrowed for the pipeline's life. Returns NULL and fills `error` on failure. */
struct pipeline *pipeline_start(const struct config *config, canond_error *error);
/* Finishes the batches under way, and hands the shards over. Other threads may go on calling. */
void pipeline_stop(struct pipeline *pipeline);
/* Saves the state folders. No other thread may be using the pipeline. */
void pipeline_free(struct pipeline *pipeline);

/* ---- Shards ---- */

enum shard_role {
    SHARD_ABSENT, /* this instance does not hold it */
    SHARD_STANDBY,
    SHARD_WRITER,
};

struct shard_status {
    enum shard_role role;
    bool ready;           /* restored, so that look-ups are answered */
    const char *activity; /* static: absent, restoring, following, taking over, writing, serving or stopped */
    uint64_t lag;         /* input records for a writer, else changelog records */
};

const char *shard_role_name(enum shard_role role);
unsigned pipeline_shard_count(const struct pipeline *pipeline);
struct shard_status pipeline_shard_status(struct pipeline *pipeline, unsigned shard);

/* The shard that holds `input`'s string in its scope. An id of a cluster or rule tells no shard: ask each. */
unsigned pipeline_route(const struct pipeline *pipeline, const canond_input *input);

struct shard_url {
    char text[256]; /* empty if there is none */
};

/* The `http.advertise` of the shard's writer, if that is another instance and it is known. */
struct shard_url pipeline_writer_url(struct pipeline *pipeline, unsigned shard);

/* ---- Reading: only what is committed shows ---- */

/* Takes the shard's lock, which the stream waits for: hold it for tens of microseconds. Returns NULL, with no
 * lock held, if the shard is absent or not ready. Keep no pointer into the state past pipeline_unlock. */
struct state *pipeline_lock(struct pipeline *pipeline, unsigned shard);
void pipeline_unlock(struct pipeline *pipeline, unsigned shard);

/* ---- Changing ---- */

/* Runs on the writer's thread between two batches, with the lock held; it neither commits nor aborts. If it
 * returns false, all that it did is undone. It runs again if its transaction aborts, so it must start its
 * results afresh each time. */
typedef bool (*pipeline_change)(void *context, struct state *state);

enum change_result {
    CHANGE_COMMITTED,
    CHANGE_DECLINED,   /* the change returned false */
    CHANGE_NOT_WRITER, /* nothing changed: ask pipeline_writer_url, or try again soon */
    CHANGE_UNKNOWN,    /* the commit failed in a way that does not tell whether it took effect */
};

/* Returns once the change has been committed, or has failed. */
enum change_result pipeline_submit(struct pipeline *pipeline, unsigned shard, pipeline_change change,
                                   void *context);

#endif
