/* Keeps Redis equal to one shard's committed dictionaries, from a thread of its own.
 *
 * Events only say where to look: what is written is read from the committed state, under state_lock and in
 * short slices. No call here waits for Redis, except mirror_stop and mirror_probe. */
#ifndef CANOND_MIRROR_H
#define CANOND_MIRROR_H

#include "connectors/redis/options.h"
#include "daemon/state/state.h"

struct mirror;

/* All is borrowed until mirror_stop. */
struct mirror_options {
    const struct redis_options *redis;
    const char *pipeline; /* the config's name */
    struct state *state;  /* with its dictionaries open, restored and bound */
    uint64_t epoch;       /* higher than that of every earlier writer of this shard */
};

/* Start it once this instance writes the shard, without the lock. It begins with a refill, so it needs no
 * earlier event. It fails only for want of memory or a thread: an absent Redis goes to the log and health. */
struct mirror *mirror_start(const struct mirror_options *options, canond_error *error);

/* For the state's owner thread, with or without the lock. `mirror` may be NULL. Call mirror_note from the
 * engine's on_event, with the dictionary's index for state_dictionary_at; then mirror_commit after
 * state_commit, or mirror_abort. */
void mirror_note(struct mirror *mirror, size_t dictionary, const canond_event *event);
void mirror_commit(struct mirror *mirror);
void mirror_abort(struct mirror *mirror);

/* Sends what is committed, for at most half a second, and frees `mirror`, which may be NULL. Call it without
 * the lock, before the state follows again or closes. */
void mirror_stop(struct mirror *mirror);

/* Of all this process's mirrors together; for any thread. */
struct mirror_figures {
    uint64_t backlog_bytes;                   /* committed changes that Redis lacks */
    uint64_t refilling;                       /* mirrors that need a refill or are in one */
    uint64_t keys_written, refills, failures; /* since the process started */
};

struct mirror_figures mirror_figures_get(void);

/* For `canond check`: connects, logs in, and tests that the server takes canond's commands. It leaves no key.
 */
bool mirror_probe(const struct redis_options *redis, canond_error *error);

#endif
