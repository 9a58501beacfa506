/* Writes to Redis that only a shard's newest writer can make, and that show when Redis has lost some.
 *
 * One key holds "LINEAGE EPOCH STARTED SEQUENCE". Every batch is a transaction that watches this key and sets
 * it to the next sequence. So a successor's first batch fails its predecessor's next one, and a key that is
 * missing or behind means a flush, an old dump or a replica that lagged. */
#ifndef CANOND_REDIS_FENCE_H
#define CANOND_REDIS_FENCE_H

#include "connectors/redis/connection.h"

struct fence_mark {
    uint64_t lineage; /* epochs compare only within one */
    uint64_t epoch;
    uint64_t started_us; /* decides where epochs cannot */
    uint64_t sequence;
};

struct fence {
    const char *key;
    struct fence_mark mark; /* of the last batch that is known to be in Redis; sequence 0 before the first */
    uint64_t sent;          /* the highest sequence that may be there */
    struct redis_batch frame;
};

enum fence_verdict {
    FENCE_FAILED,  /* the connection is of no more use */
    FENCE_INTACT,  /* Redis holds all that was written */
    FENCE_LOST,    /* it does not, or nothing has been; the next batch claims the key */
    FENCE_DEPOSED, /* a newer writer has the key */
};

/* Call it on a new connection before the first batch, and whenever you want to know. */
enum fence_verdict fence_check(struct fence *fence, redisContext *redis, canond_error *error);
/* The last verdict must be INTACT or LOST. */
bool fence_send(struct fence *fence, redisContext *redis, const struct redis_batch *batch,
                canond_error *error);
/* Sets `*results` to the array of the batch's replies, for freeReplyObject, or to NULL if it was not applied.
 */
enum fence_verdict fence_receive(struct fence *fence, redisContext *redis, const struct redis_batch *batch,
                                 redisReply **results, canond_error *error);
void fence_free(struct fence *fence);

#endif
