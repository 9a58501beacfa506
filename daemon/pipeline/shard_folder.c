/* A shard's state folder. */
#include "daemon/pipeline/shard.h"
#include "daemon/service/health.h"
#include "daemon/service/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void shard_init(struct shard *shard, struct pipeline *pipeline, unsigned number)
{
    const char *top = pipeline->config->state;
    shard->pipeline = pipeline;
    shard->number = number;
    pthread_rwlock_init(&shard->lifetime, NULL);
    pthread_cond_init(&shard->changes.finished, NULL);
    if (pipeline->shard_count > 1) {
        snprintf(shard->folder, sizeof shard->folder, "%s/shard-%u-of-%u", top, number,
                 pipeline->shard_count);
    } else {
        snprintf(shard->folder, sizeof shard->folder, "%s", top);
        shard_place(shard, true);
    }
}

canond_status shard_open(struct shard *shard, const char *folder, bool discard, canond_error *error)
{
    struct state_options options = {
        .folder = folder,
        .access = STATE_PIPELINE,
        .shard = shard->number,
        .discard = discard,
        .notice = dictionary_notice,
    };
    canond_status status = state_open(&options, &shard->state, error);
    if (status != CANOND_OK) {
        shard->state = NULL;
        return status;
    }
    shard->relay = (struct event_relay){.hear = event_log_add, .context = &shard->events};
    status = dictionaries_open(shard->state, shard->pipeline->config, &shard->relay, error);
    if (status != CANOND_OK) {
        shard_close(shard, &(canond_error){0});
        return status;
    }
    const char *identity = strrchr(state_pipeline(shard->state), ' ');
    shard->identity = identity ? strtoull(identity, NULL, 16) : 0;
    return CANOND_OK;
}

bool shard_close(struct shard *shard, canond_error *error)
{
    /* Once the role has changed and the last reader has left, no other thread touches the state. */
    if (shard->role != HOST_ABSENT)
        shard->role = HOST_RESTORING;
    pthread_rwlock_wrlock(&shard->lifetime);
    pthread_rwlock_unlock(&shard->lifetime);
    bool saved = state_close(shard->state, error);
    shard->state = NULL;
    shard->marked = false;
    marker_clear(&shard->marker);
    event_log_free(&shard->events);
    return saved;
}

bool shard_bind(struct shard *shard, uint64_t identity, canond_error *error)
{
    char text[STATE_MAX_PIPELINE + 1];
    snprintf(text, sizeof text, "%s %016" PRIx64, shard->pipeline->topics.written[TOPIC_CHANGELOG].name,
             identity);
    shard->identity = identity;
    return state_bind(shard->state, text, STATE_NO_POSITION, error);
}

void shard_watch_store(struct shard *shard)
{
    canond_error cause;
    bool in_trouble = state_in_trouble(shard->state, &cause);
    if (in_trouble == shard->store_in_trouble)
        return;
    shard->store_in_trouble = in_trouble;
    health_report(HEALTH_STORE, in_trouble ? cause.message : NULL);
    if (in_trouble)
        log_error("shard %u: %s; the stream goes on, since the changelog has it all", shard->number,
                  cause.message);
}
