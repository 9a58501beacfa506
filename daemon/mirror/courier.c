#include "daemon/mirror/courier.h"

#include <sys/param.h>
#include <sys/socket.h>

#include "connectors/error.h"
#include "daemon/mirror/gather.h"
#include "daemon/service/health.h"
#include "daemon/service/log.h"

#define HEARTBEAT_MS 500 /* how soon an idle mirror sees that Redis has lost data */
#define LEAST_RETRY_MS 50
#define MOST_RETRY_MS 1000

enum phase {
    PHASE_FILLING,
    PHASE_SWEEPING,
    PHASE_FOLLOWING,
};

struct parcel {
    struct redis_batch batch;
    size_t change_bytes; /* of the backlog, that it settles */
    bool sweeps;         /* then it holds nothing else */
};

struct courier {
    const struct mirror_options *options;
    struct inbox *inbox;
    struct fence *fence;
    redisContext *redis;
    canond_error error;
    long retry_ms; /* 0 while all is well */
    bool claimed, deposed;

    struct changes changes;
    struct keys keys;
    struct parcel sent, next; /* the next is gathered while Redis works on the one sent */

    enum phase phase;
    bool refill_again; /* changes were dropped after this refill began */
    struct fill fill;
    size_t swept; /* dictionaries */
    char sweep_cursor[24];
    struct mirror_figures figures;
};

static void empty_parcel(struct parcel *parcel)
{
    redis_batch_clear(&parcel->batch);
    parcel->change_bytes = 0;
    parcel->sweeps = false;
}

static void begin_refill(struct courier *courier)
{
    empty_parcel(&courier->sent);
    empty_parcel(&courier->next);
    changes_clear(&courier->changes);
    keys_new_fill(&courier->keys, state_shard(courier->options->state));
    courier->phase = PHASE_FILLING;
    courier->refill_again = false;
    courier->fill = (struct fill){0};
    courier->swept = 0;
    strcpy(courier->sweep_cursor, "0");
}

static void set_connection(struct courier *courier, redisContext *redis)
{
    pthread_mutex_lock(&courier->inbox->lock);
    courier->inbox->socket = redis ? redis->fd : -1;
    if (redis && courier->inbox->stopping)
        shutdown(redis->fd, SHUT_RDWR);
    pthread_mutex_unlock(&courier->inbox->lock);
    redisFree(courier->redis);
    courier->redis = redis;
}

/* Takes the dictionaries; the next parcel takes the fence. */
static bool claim(struct courier *courier)
{
    const struct mirror_options *options = courier->options;
    struct state_dictionary *dictionary;
    for (size_t i = 0; (dictionary = state_dictionary_at(options->state, i)); i++)
        if (!keys_claim(courier->redis, options->redis->prefix, state_dictionary_name(dictionary),
                        options->pipeline, &courier->error))
            return false;
    if (courier->claimed)
        log_warning("Redis at %s has lost data or has an older writer's; refilling it", options->redis->url);
    courier->claimed = false;
    begin_refill(courier);
    return true;
}

static bool heed(struct courier *courier, enum fence_verdict verdict)
{
    if (verdict == FENCE_DEPOSED) {
        courier->deposed = true;
        log_warning("a newer writer holds %s in Redis, so this one writes there no more; if there is none, "
                    "delete that key and restart",
                    courier->fence->key);
    }
    return verdict == FENCE_LOST ? claim(courier) : verdict != FENCE_FAILED;
}

static bool check(struct courier *courier)
{
    if (!courier->redis) {
        set_connection(courier, redis_dial(courier->options->redis, &courier->error));
        if (!courier->redis || !redis_log_in(courier->redis, courier->options->redis, &courier->error))
            return false;
    }
    return heed(courier, fence_check(courier->fence, courier->redis, &courier->error));
}

static bool gather(struct courier *courier)
{
    struct state *state = courier->options->state;
    struct parcel *next = &courier->next;
    size_t backlog = changes_size(&courier->changes);
    bool sound = !backlog || gather_changes(state, &courier->changes, &courier->keys);
    next->change_bytes = backlog - changes_size(&courier->changes);

    if (courier->phase == PHASE_FILLING && fill_is_done(state, &courier->fill))
        courier->phase = PHASE_SWEEPING;
    if (sound && courier->phase == PHASE_FILLING)
        sound = gather_fill(state, &courier->fill, &courier->keys);
    if (sound && !next->batch.bytes.failed)
        return true;
    begin_refill(courier);
    return error_set(&courier->error, "the dictionary could not be read for it");
}

/* A step of the sweep needs the reply to the one before, so it is gathered just before it is sent. */
static void gather_sweep(struct courier *courier)
{
    struct state_dictionary *dictionary = state_dictionary_at(courier->options->state, courier->swept);
    if (!dictionary) {
        courier->phase = PHASE_FOLLOWING;
        courier->figures.refills++;
        log_info("Redis at %s is filled", courier->options->redis->url);
        return;
    }
    courier->keys.batch = &courier->sent.batch;
    courier->keys.dictionary = state_dictionary_name(dictionary);
    keys_sweep(&courier->keys, courier->sweep_cursor);
    courier->keys.batch = &courier->next.batch;
    courier->sent.sweeps = true;
}

static bool take_results(struct courier *courier, const redisReply *results)
{
    for (size_t i = 0; i < results->elements; i++) {
        const redisReply *result = results->element[i];
        if (result->type == REDIS_REPLY_ERROR && strncmp(result->str, "WRONGTYPE", strlen("WRONGTYPE")) != 0)
            return redis_refusal(result, &courier->error);
        if (result->type == REDIS_REPLY_ERROR)
            log_warning("Redis holds a key under %s: that is not a hash; it is left as it is",
                        courier->keys.prefix);
    }
    if (courier->sent.sweeps && results->elements && results->element[0]->str) {
        snprintf(courier->sweep_cursor, sizeof courier->sweep_cursor, "%s", results->element[0]->str);
        courier->swept += strcmp(courier->sweep_cursor, "0") == 0;
    } else {
        courier->figures.keys_written += courier->sent.batch.count;
    }
    courier->claimed = true;
    empty_parcel(&courier->sent);
    return true;
}

/* A parcel stays in `sent` until Redis has it; sending it twice does no harm. */
static bool deliver(struct courier *courier)
{
    if (!fence_send(courier->fence, courier->redis, &courier->sent.batch, &courier->error) ||
        (!courier->next.batch.count && !gather(courier)))
        return false;
    redisReply *results;
    enum fence_verdict verdict =
        fence_receive(courier->fence, courier->redis, &courier->sent.batch, &results, &courier->error);
    bool taken = !results || take_results(courier, results);
    freeReplyObject(results);
    return taken && heed(courier, verdict);
}

static bool has_changes(const struct courier *courier)
{
    return changes_size(&courier->changes) || courier->sent.change_bytes || courier->next.change_bytes;
}

static bool is_idle(const struct courier *courier)
{
    return courier->phase == PHASE_FOLLOWING && !courier->refill_again && !has_changes(courier);
}

/* Changes and the refill take turns, so that neither starves the other. */
static bool step(struct courier *courier)
{
    if (!courier->redis || is_idle(courier))
        return check(courier);
    if (courier->phase == PHASE_FOLLOWING && courier->refill_again)
        begin_refill(courier);
    if (!courier->sent.batch.count) {
        if (!courier->next.batch.count && !gather(courier))
            return false;
        struct parcel gathered = courier->next;
        courier->next = courier->sent;
        courier->sent = gathered;
    }
    if (courier->sent.batch.count && !deliver(courier))
        return false;
    if (courier->phase != PHASE_SWEEPING || courier->deposed || courier->sent.batch.count)
        return true;
    gather_sweep(courier);
    return !courier->sent.batch.count || deliver(courier);
}

static void fail(struct courier *courier)
{
    if (courier->sent.sweeps) /* so that changes still get through where only the sweep is refused */
        empty_parcel(&courier->sent);
    set_connection(courier, NULL);
    courier->figures.failures++;
    courier->retry_ms = courier->retry_ms ? MIN(2 * courier->retry_ms, MOST_RETRY_MS) : LEAST_RETRY_MS;
    error_set(&courier->error, "Redis at %s: %s", courier->options->redis->url, courier->error.message);
    health_report(HEALTH_REDIS, courier->error.message);
    log_warning("%s; the stream goes on, and Redis will catch up", courier->error.message);
}

static void recover(struct courier *courier)
{
    courier->retry_ms = 0;
    health_report(HEALTH_REDIS, NULL);
    log_info("Redis at %s works again", courier->options->redis->url);
}

/* Needs the inbox's lock. */
static void exchange(struct courier *courier)
{
    struct inbox *inbox = courier->inbox;
    courier->refill_again |= inbox->overflowed;
    inbox->overflowed = false;
    if (!changes_size(&courier->changes)) {
        struct changes read = courier->changes;
        courier->changes = inbox->queued;
        inbox->queued = read;
        changes_clear(&inbox->queued);
    }
    inbox->in_hand =
        changes_size(&courier->changes) + courier->sent.change_bytes + courier->next.change_bytes;
    inbox->figures = courier->figures;
    inbox->figures.refilling = courier->phase != PHASE_FOLLOWING || courier->refill_again;
}

/* Waits for work, for the next heartbeat or for the time to try again. Returns false to stop. */
static bool await_turn(struct courier *courier, bool failed)
{
    struct inbox *inbox = courier->inbox;
    struct timespec deadline = deadline_in(failed ? courier->retry_ms : HEARTBEAT_MS);
    pthread_mutex_lock(&inbox->lock);
    do
        exchange(courier);
    while (!inbox->draining && (failed || is_idle(courier)) &&
           pthread_cond_clockwait(&inbox->wake, &inbox->lock, CLOCK_MONOTONIC, &deadline) == 0);
    bool go_on = !inbox->stopping && !(inbox->draining && (failed || !has_changes(courier)));
    pthread_mutex_unlock(&inbox->lock);
    changes_fold(&courier->changes);
    return go_on;
}

/* Says so for as long as the pipeline keeps this mirror, which a deposed writer does only briefly. */
static void stand_down(struct courier *courier)
{
    set_connection(courier, NULL);
    courier->retry_ms = MOST_RETRY_MS;
    do {
        changes_clear(&courier->changes);
        health_report(HEALTH_REDIS, "a newer writer has taken over in Redis");
    } while (await_turn(courier, true));
}

void courier_run(const struct mirror_options *options, struct fence *fence, struct inbox *inbox)
{
    struct courier courier = {.options = options, .inbox = inbox, .fence = fence};
    courier.keys = (struct keys){.prefix = options->redis->prefix, .batch = &courier.next.batch};
    for (bool failed = false; !courier.deposed && await_turn(&courier, failed);) {
        bool was_connected = courier.redis != NULL; /* a server that is full or read-only still connects */
        failed = !step(&courier);
        if (failed)
            fail(&courier);
        else if (was_connected && courier.retry_ms)
            recover(&courier);
    }
    if (courier.deposed)
        stand_down(&courier);
    if (courier.deposed || courier.retry_ms)
        health_report(HEALTH_REDIS, NULL);
    set_connection(&courier, NULL);
    changes_free(&courier.changes);
    keys_free(&courier.keys);
    buffer_free(&courier.sent.batch.bytes);
    buffer_free(&courier.next.batch.bytes);
}
