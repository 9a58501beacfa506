/* Tries each kind of command that the mirror sends, under a dictionary name that no user can have. */
#include <stdlib.h>

#include "connectors/error.h"
#include "connectors/redis/fence.h"
#include "connectors/redis/keys.h"
#include "daemon/mirror/mirror.h"

static bool try_commands(redisContext *redis, const char *prefix, canond_error *error)
{
    char *key = keys_fence(prefix, "(check)", 0);
    if (!key)
        return error_set(error, "out of memory");
    struct fence fence = {.key = key, .mark.started_us = UINT64_MAX};
    struct redis_batch batch = {0};
    struct keys keys = {.prefix = prefix, .dictionary = "(check)", .batch = &batch};
    keys_new_fill(&keys, 0);
    keys_write_cluster(&keys, &(canond_cluster){.id = 1, .current = 1}, 0);
    keys_sweep(&keys, "0");
    keys_write_cluster(&keys, &(canond_cluster){.id = 1}, 0);

    redisReply *results = NULL;
    bool sound = fence_check(&fence, redis, error) != FENCE_FAILED &&
                 fence_send(&fence, redis, &batch, error) &&
                 fence_receive(&fence, redis, &batch, &results, error) != FENCE_FAILED &&
                 redis_done(redis_call(redis, error, "DEL %s", key));
    for (size_t i = 0; sound && results && i < results->elements; i++)
        sound = results->element[i]->type != REDIS_REPLY_ERROR || redis_refusal(results->element[i], error);
    freeReplyObject(results);
    keys_free(&keys);
    buffer_free(&batch.bytes);
    fence_free(&fence);
    free(key);
    return sound;
}

/* A user who may not run INFO passes. */
static bool keeps_its_keys(redisContext *redis, canond_error *error)
{
    redisReply *info = redis_call(redis, error, "INFO memory");
    bool evicts = info && info->str && strstr(info->str, "maxmemory_policy:allkeys") &&
                  !strstr(info->str, "\nmaxmemory:0\r");
    freeReplyObject(info);
    return !evicts ||
           error_set(error,
                     "its maxmemory-policy drops keys in silence; use noeviction or a volatile policy");
}

bool mirror_probe(const struct redis_options *redis, canond_error *error)
{
    redisContext *connection = redis_dial(redis, error);
    bool sound = connection && redis_log_in(connection, redis, error) &&
                 try_commands(connection, redis->prefix, error) && keeps_its_keys(connection, error);
    redisFree(connection);
    return sound || error_set(error, "Redis at %s: %s", redis->url, error->message);
}
