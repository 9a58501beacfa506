/* What canond keeps in Redis, as commands:
 *
 *   PREFIX:DICTIONARY:s:STRING            hash: canonical, cluster, reference, version, writer
 *   PREFIX:DICTIONARY:in:SCOPE:s:STRING   the same; % and : in the scope are written %25 and %3A
 *   PREFIX:DICTIONARY:c:ID                the same; a retired id has only the cluster that it leads to
 *   PREFIX::owner:DICTIONARY              the pipeline that writes those keys
 *   PREFIX::fence:PIPELINE:SHARD          see fence.h
 *
 * `writer` is "SHARD.FILL". A refill stamps all that is live with a new fill, and then sweeps away whatever
 * still has the same shard and another fill. */
#ifndef CANOND_REDIS_KEYS_H
#define CANOND_REDIS_KEYS_H

#include "connectors/redis/connection.h"

struct keys {
    const char *prefix, *dictionary;
    char stamp[24];
    struct redis_batch *batch;  /* where commands go */
    struct buffer key, version; /* scratch */
};

void keys_new_fill(struct keys *keys, unsigned shard);
void keys_free(struct keys *keys);

/* An answer with no cluster deletes the key. */
void keys_write_string(struct keys *keys, canond_bytes scope, canond_bytes string,
                       const canond_answer *answer);
/* A cluster with no `current` deletes the key. */
void keys_write_cluster(struct keys *keys, const canond_cluster *cluster, uint64_t version);
/* One step of the sweep. Its reply is the next cursor, which starts and ends as "0". */
void keys_sweep(struct keys *keys, const char *cursor);

/* Makes `pipeline` the dictionary's owner unless another is, which fails. */
bool keys_claim(redisContext *redis, const char *prefix, const char *dictionary, const char *pipeline,
                canond_error *error);
/* For free(). */
char *keys_fence(const char *prefix, const char *pipeline, unsigned shard);

#endif
