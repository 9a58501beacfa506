#include "connectors/redis/connection.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/time.h>

#include "connectors/error.h"

#define MAX_DIAL_MS 2000

static inline void append_length(struct buffer *out, char kind, size_t length)
{
    buffer_append_byte(out, kind);
    buffer_append_decimal(out, length);
    buffer_append_text(out, "\r\n");
}

/* Not redisAppendCommandArgv: a batch is made while another is under way, and outlives a broken connection.
 * Nor redisFormatSdsCommandArgv, which took a quarter of the mirror's time. */
void redis_batch_add(struct redis_batch *batch, const canond_bytes *arguments, size_t count)
{
    append_length(&batch->bytes, '*', count);
    for (size_t i = 0; i < count; i++) {
        append_length(&batch->bytes, '$', arguments[i].size);
        buffer_append_bytes(&batch->bytes, arguments[i]);
        buffer_append_text(&batch->bytes, "\r\n");
    }
    batch->count++;
}

void redis_batch_clear(struct redis_batch *batch)
{
    buffer_clear(&batch->bytes);
    batch->count = 0;
}

static struct timeval timeval_of(uint64_t milliseconds)
{
    return (struct timeval){(time_t)(milliseconds / 1000), (suseconds_t)(milliseconds % 1000 * 1000)};
}

redisContext *redis_dial(const struct redis_options *options, canond_error *error)
{
    struct timeval patience =
        timeval_of(options->timeout_ms < MAX_DIAL_MS ? options->timeout_ms : MAX_DIAL_MS);
    redisContext *redis = options->socket_path
                              ? redisConnectUnixWithTimeout(options->socket_path, patience)
                              : redisConnectWithTimeout(options->host, (int)options->port, patience);
    if (redis && !redis->err && redisSetTimeout(redis, timeval_of(options->timeout_ms)) == REDIS_OK)
        return redis;
    error_set(error, "cannot connect: %s", redis ? redis->errstr : "out of memory");
    redisFree(redis);
    return NULL;
}

static bool broken(const redisContext *redis, canond_error *error)
{
    bool silent = redis->err == REDIS_ERR_IO && strcmp(redis->errstr, strerror(EAGAIN)) == 0;
    return error_set(error, "%s", silent ? "no reply within redis.timeout" : redis->errstr);
}

bool redis_refusal(const redisReply *reply, canond_error *error)
{
    /* An unknown command comes back with its arguments, which may be a password or users' strings. */
    const char *echo = strstr(reply->str, ", with args");
    return error_set(error, "%.*s", (int)(echo ? (size_t)(echo - reply->str) : reply->len), reply->str);
}

static redisReply *accepted(redisContext *redis, redisReply *reply, canond_error *error)
{
    if (reply && reply->type != REDIS_REPLY_ERROR)
        return reply;
    if (reply)
        redis_refusal(reply, error);
    else
        broken(redis, error);
    freeReplyObject(reply);
    return NULL;
}

redisReply *redis_call(redisContext *redis, canond_error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    redisReply *reply = redisvCommand(redis, format, values);
    va_end(values);
    return accepted(redis, reply, error);
}

bool redis_done(redisReply *reply)
{
    bool done = reply != NULL;
    freeReplyObject(reply);
    return done;
}

bool redis_log_in(redisContext *redis, const struct redis_options *options, canond_error *error)
{
    if (options->password &&
        !redis_done(options->user ? redis_call(redis, error, "AUTH %s %s", options->user, options->password)
                                  : redis_call(redis, error, "AUTH %s", options->password)))
        return false;
    if (redis_done(redis_call(redis, error, "CLUSTER INFO")))
        return error_set(error, "it is part of a Redis Cluster, which is not supported");
    return !redis->err && (!options->database ||
                           redis_done(redis_call(redis, error, "SELECT %u", (unsigned)options->database)));
}

bool redis_send(redisContext *redis, const struct redis_batch *batch, canond_error *error)
{
    if (batch->bytes.failed)
        return error_set(error, "out of memory");
    int done = 0, status = redisAppendFormattedCommand(redis, batch->bytes.data, batch->bytes.size);
    while (status == REDIS_OK && !done) {
        errno = 0;
        status = redisBufferWrite(redis, &done);
        /* Some versions of hiredis take a write that timed out for one to repeat. */
        if (!done && errno == EAGAIN)
            return error_set(error, "it took no data within redis.timeout");
    }
    return status == REDIS_OK || broken(redis, error);
}

redisReply *redis_receive(redisContext *redis, size_t count, canond_error *error)
{
    void *reply = NULL;
    do {
        freeReplyObject(reply);
        reply = NULL;
        redisGetReply(redis, &reply);
        reply = accepted(redis, reply, error);
    } while (reply && --count);
    return reply;
}
