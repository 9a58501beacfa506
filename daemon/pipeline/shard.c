/* A shard's thread: absent, following or writing, as the group decides. */
#include "daemon/pipeline/shard.h"

#include "daemon/pipeline/follower.h"
#include "daemon/pipeline/writer.h"
#include "daemon/service/clock.h"
#include "daemon/service/log.h"

#include <unistd.h>

enum {
    IDLE_MS = 200,
    /* A shard that is no longer needed is kept for some session timeouts, which a rolling restart outlasts.
     */
    KEPT_FOR_SESSIONS = 5,
    /* A writer that was fenced waits for the group to say whether it is still the one. */
    AFTER_FENCING_MS = 500,
};

void shard_place(struct shard *shard, bool stands_by)
{
    shard->stands_by = stands_by;
    if (stands_by || shard->elected)
        atomic_compare_exchange_strong(&shard->role, &(enum host_role){HOST_ABSENT}, HOST_RESTORING);
    shard->placed = true;
}

void shard_note_failure(struct shard *shard, const canond_error *cause)
{
    pthread_mutex_lock(&shard->pipeline->mutex);
    shard->failing_cause = *cause;
    if (!shard->failing_since_ms)
        shard->failing_since_ms = clock_steady_ms();
    pthread_mutex_unlock(&shard->pipeline->mutex);
}

/* The folder goes too: nothing would ever erase forgotten text from it. */
static void give_up(struct shard *shard, struct follower *follower)
{
    canond_error error;
    follower_stop(follower);
    if (shard->state)
        log_info("shard %u: no longer held here", shard->number);
    shard->role = HOST_ABSENT;
    if (!shard->state &&
        (access(shard->folder, F_OK) != 0 || shard_open(shard, shard->folder, true, &error) != CANOND_OK))
        return;
    state_lock(shard->state);
    bool emptied = state_reset(shard->state, &error);
    state_unlock(shard->state);
    if (!shard_close(shard, &error) || !emptied)
        log_warning("shard %u: %s", shard->number, error.message);
}

void *shard_run(void *context)
{
    struct shard *shard = context;
    struct pipeline *pipeline = shard->pipeline;
    struct follower follower = {.shard = shard};
    int64_t kept_ms = KEPT_FOR_SESSIONS * (int64_t)pipeline->config->kafka.session_timeout_ms;
    int64_t needed_at = clock_steady_ms(), may_write_at = 0;
    bool given_up = false;
    while (!pipeline->stopping) {
        int64_t now = clock_steady_ms();
        bool needed = shard->elected || shard->stands_by;
        if (needed || !shard->placed) {
            needed_at = now;
            given_up = false;
        } else if (!given_up && now - needed_at > kept_ms) {
            give_up(shard, &follower);
            given_up = true;
        }
        if (!shard->elected)
            shard->failing_since_ms = 0;
        if (!needed && !shard->state) {
            shard->role = HOST_ABSENT;
            pipeline_pause(pipeline, IDLE_MS);
        } else if (shard->elected && shard->state && now >= may_write_at) {
            writer_serve(shard, &follower);
            may_write_at = clock_steady_ms() + AFTER_FENCING_MS;
        } else {
            follower_step(&follower);
        }
        shard->looped = true;
    }
    follower_stop(&follower);
    pipeline->threads--;
    return NULL;
}
