/* A blocking connection to one Redis server, and batches of commands for it. After any failure, close it. */
#ifndef CANOND_REDIS_CONNECTION_H
#define CANOND_REDIS_CONNECTION_H

#include <hiredis/hiredis.h>

#include "connectors/buffer.h"
#include "connectors/redis/options.h"

/* Zero is an empty batch. */
struct redis_batch {
    struct buffer bytes;
    size_t count;
};

/* Each argument goes with its length, so no byte of it means anything to Redis. */
void redis_batch_add(struct redis_batch *batch, const canond_bytes *arguments, size_t count);
void redis_batch_clear(struct redis_batch *batch);

#define REDIS_WORD(text)       \
    {                          \
        text, sizeof(text) - 1 \
    }
#define REDIS_BATCH_ADD(batch, ...)                             \
    redis_batch_add(batch, (const canond_bytes[]){__VA_ARGS__}, \
                    sizeof((const canond_bytes[]){__VA_ARGS__}) / sizeof(canond_bytes))

/* Takes at most two seconds once the host's name is resolved. Close the result with redisFree. */
redisContext *redis_dial(const struct redis_options *options, canond_error *error);
/* Logs in, picks the database, and refuses Redis Cluster. */
bool redis_log_in(redisContext *redis, const struct redis_options *options, canond_error *error);

bool redis_send(redisContext *redis, const struct redis_batch *batch, canond_error *error);
/* Reads `count` replies and returns the last, for freeReplyObject; or NULL as soon as one is an error. */
redisReply *redis_receive(redisContext *redis, size_t count, canond_error *error);
/* One command in the format of redisCommand, with a reply as above. */
redisReply *redis_call(redisContext *redis, canond_error *error, const char *format, ...);

/* Frees a reply, and says whether there was one. */
bool redis_done(redisReply *reply);
/* Fills `error` from an error reply, and returns false. */
bool redis_refusal(const redisReply *reply, canond_error *error);

#endif
