#include "connectors/redis/fence.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static struct fence_mark parse_mark(const redisReply *reply)
{
    uint64_t numbers[4] = {0};
    char *text = reply->type == REDIS_REPLY_STRING ? reply->str : NULL;
    for (size_t i = 0; text && i < sizeof numbers / sizeof *numbers; i++)
        numbers[i] = strtoull(text, &text, 10);
    return (struct fence_mark){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static enum fence_verdict receive_verdict(struct fence *fence, redisContext *redis, canond_error *error)
{
    redisReply *reply = redis_receive(redis, 2, error);
    if (!reply)
        return FENCE_FAILED;
    struct fence_mark found = parse_mark(reply), *own = &fence->mark;
    freeReplyObject(reply);
    if (found.lineage == own->lineage && found.epoch != own->epoch)
        return found.epoch > own->epoch ? FENCE_DEPOSED : FENCE_LOST;
    if (found.started_us != own->started_us)
        return found.started_us > own->started_us ? FENCE_DEPOSED : FENCE_LOST;
    return found.sequence >= own->sequence ? FENCE_INTACT : FENCE_LOST;
}

/* Ends the frame with the commands whose replies receive_verdict reads. */
static bool send_with_watch(struct fence *fence, redisContext *redis, canond_error *error)
{
    REDIS_BATCH_ADD(&fence->frame, REDIS_WORD("WATCH"), bytes_of(fence->key));
    REDIS_BATCH_ADD(&fence->frame, REDIS_WORD("GET"), bytes_of(fence->key));
    return redis_send(redis, &fence->frame, error);
}

enum fence_verdict fence_check(struct fence *fence, redisContext *redis, canond_error *error)
{
    redis_batch_clear(&fence->frame);
    return send_with_watch(fence, redis, error) ? receive_verdict(fence, redis, error) : FENCE_FAILED;
}

bool fence_send(struct fence *fence, redisContext *redis, const struct redis_batch *batch,
                canond_error *error)
{
    char mark[96];
    snprintf(mark, sizeof mark, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, fence->mark.lineage,
             fence->mark.epoch, fence->mark.started_us, ++fence->sent);
    struct redis_batch *frame = &fence->frame;
    redis_batch_clear(frame);
    REDIS_BATCH_ADD(frame, REDIS_WORD("MULTI"));
    buffer_append_bytes(&frame->bytes, buffer_bytes(&batch->bytes));
    REDIS_BATCH_ADD(frame, REDIS_WORD("SET"), bytes_of(fence->key), bytes_of(mark));
    REDIS_BATCH_ADD(frame, REDIS_WORD("EXEC"));
    return send_with_watch(fence, redis, error);
}

enum fence_verdict fence_receive(struct fence *fence, redisContext *redis, const struct redis_batch *batch,
                                 redisReply **results, canond_error *error)
{
    *results = redis_receive(redis, batch->count + 3, error); /* with MULTI, SET and EXEC */
    if (!*results)
        return FENCE_FAILED;
    if ((*results)->type == REDIS_REPLY_ARRAY) {
        fence->mark.sequence = fence->sent;
    } else {
        freeReplyObject(*results);
        *results = NULL;
    }
    return receive_verdict(fence, redis, error);
}

void fence_free(struct fence *fence)
{
    buffer_free(&fence->frame.bytes);
}
