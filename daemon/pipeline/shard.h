/* One shard as this instance holds it: its dictionaries, and how far they have followed its changelog. */
#ifndef CANOND_PIPELINE_SHARD_H
#define CANOND_PIPELINE_SHARD_H

#include "daemon/pipeline/changes.h"
#include "daemon/pipeline/dictionaries.h"
#include "daemon/pipeline/events.h"
#include "daemon/pipeline/instance.h"
#include "daemon/pipeline/marker.h"

#include <limits.h>

struct shard {
    struct pipeline *pipeline;
    unsigned number;
    char folder[PATH_MAX];
    pthread_t thread;

    atomic_bool elected;
    atomic_bool placed, stands_by; /* whether the roster has been read, and what it said */
    atomic_bool looped;
    _Atomic enum host_role role;
    char writer_url[HOST_URL_SIZE];
    _Atomic int64_t failing_since_ms; /* 0 while its transactions commit */
    canond_error failing_cause;
    struct change_queue changes;
    pthread_rwlock_t lifetime; /* readers hold it, so that `state` is not closed under them */

    /* The rest belongs to its thread. */
    struct state *state;
    struct event_relay relay;
    struct event_log events; /* since the last commit */
    uint64_t identity;       /* of its changelog; 0 if it knows none */
    bool marked;             /* `marker` has been read from the changelog, or committed to it */
    struct marker marker;
    bool store_in_trouble;
};

void shard_init(struct shard *shard, struct pipeline *pipeline, unsigned number);
void *shard_run(void *shard);
/* Notes why it could not write just now, for the health checks. */
void shard_note_failure(struct shard *shard, const canond_error *cause);
/* Says whether it should stand by while another instance writes. */
void shard_place(struct shard *shard, bool stands_by);

/* A NULL folder keeps it in memory. Fails like state_open, and leaves it closed. */
canond_status shard_open(struct shard *shard, const char *folder, bool discard, canond_error *error);
bool shard_close(struct shard *shard, canond_error *error);
/* Ties the folder to a changelog. */
bool shard_bind(struct shard *shard, uint64_t identity, canond_error *error);
/* Tells the health checks if the folder cannot be written. */
void shard_watch_store(struct shard *shard);

/* Needs the state's lock. */
static inline canond_dictionary *shard_engine(const struct shard *shard, size_t dictionary)
{
    return state_engine(state_dictionary_at(shard->state, dictionary));
}

static inline bool shard_should_write(const struct shard *shard)
{
    return shard->elected && !shard->pipeline->stopping;
}

#endif
