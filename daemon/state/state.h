/* One shard's named dictionaries, and the folder that keeps them.
 *
 * Threads: one owner thread opens, changes, commits and closes. Any thread may read a dictionary. Everyone,
 * the owner too, holds state_lock while calling an engine; the functions here say whether they need it.
 *
 * With the lock held inside brackets:
 *   the writer      [canond_learn ...]  state_changed_facts, commit in Kafka, state_commit
 *   a follower      [state_apply_fact ..., state_settle]
 *   without Kafka   [change]  state_commit, and state_flush, before saying that it is done
 *
 * Commits reach the folder from a background thread, in order and each one whole or not at all. */
#ifndef CANOND_STATE_H
#define CANOND_STATE_H

#include "index/canond.h"

#define STATE_MAX_DICTIONARIES 64
#define STATE_MAX_NAME 64      /* bytes of a dictionary's name: letters, digits, '_', '-' and '.' */
#define STATE_MAX_PIPELINE 511 /* bytes */
#define STATE_NO_POSITION (-1)

struct state;
struct state_dictionary;

enum state_access {
    STATE_READ,     /* the folder must exist; readers may share it */
    STATE_WRITE,    /* offline: creates the folder, and refuses one that is bound to a changelog */
    STATE_PIPELINE, /* creates the folder, bound or not */
};

struct state_options {
    const char *folder; /* NULL keeps everything in memory */
    enum state_access access;
    unsigned shard;       /* of a new folder; STATE_PIPELINE refuses a folder of another shard */
    bool discard;         /* start empty whatever the folder holds, unless its format is newer */
    bool few_lookups;     /* STATE_READ: open sooner, and answer the first look-ups more slowly */
    uint64_t image_bytes; /* of facts, at the least, between a running pipeline's images; 0 is 32 MiB */
    /* Hears what an operator may want to know, such as a rebuilt image. Any thread; may be NULL. */
    void (*notice)(const char *message);
};

/* CANOND_DAMAGED: the folder is damaged, and `discard` would open it. CANOND_CONFLICT: it is in use, newer,
 * bound or of another shard. CANOND_NOT_FOUND: there is nothing to read. CANOND_INVALID: the system failed.
 */
canond_status state_open(const struct state_options *options, struct state **state, canond_error *error);
/* Drops uncommitted changes, stores the commits and, where it pays, fresh images, which may take seconds.
 * Frees `state`, which may be NULL, even on failure. No other thread may be using it. */
bool state_close(struct state *state, canond_error *error);

/* First come, first served, so a busy writer starves no reader. Not recursive. */
void state_lock(struct state *state);
void state_unlock(struct state *state);

/* ---- Dictionaries. Open all that you need before other threads start, and before the first change. ---- */

struct state_dictionary_options {
    /* NULL: the folder's only dictionary. One that was created without a name shows as "default", and takes
     * the first name under which a daemon or an offline writer opens it with a profile of its kind. */
    const char *name;
    /* As for canond_profile_load. NULL: the one remembered, or "text". Another kind is refused. */
    const char *profile;
    bool existing; /* do not create it */
    /* `profile` and `shard` are filled in. `transactional` is set for a folder that can be written. */
    canond_options engine;
};

/* Loads or creates it; it lives until state_close. Fails like state_open. */
canond_status state_dictionary_open(struct state *state, const struct state_dictionary_options *options,
                                    struct state_dictionary **dictionary, canond_error *error);
/* Among the open ones, for any thread. NULL if there is none. */
struct state_dictionary *state_dictionary_find(struct state *state, const char *name);
struct state_dictionary *state_dictionary_at(struct state *state, size_t index);
/* The names of all that the folder holds, open or not, then NULL. */
const char *state_stored_name(const struct state *state, size_t index);

const char *state_dictionary_name(const struct state_dictionary *dictionary);
const canond_profile *state_dictionary_profile(const struct state_dictionary *dictionary);
/* Needs the lock, and is valid until it is released. NULL between state_apply_fact and state_settle. */
canond_dictionary *state_engine(const struct state_dictionary *dictionary);

/* ---- Writing. After a failure, only close the state. ---- */

/* What changed in all dictionaries since the last commit. A key is the dictionary's name, ':' and the
 * engine's key. Change nothing more until commit or abort. It needs no lock, so look-ups go on. */
bool state_changed_facts(struct state *state, canond_fact_sink sink, void *context, canond_error *error);
/* Commits every dictionary, and queues its facts with `position`, the changelog offset to read next.
 * STATE_NO_POSITION leaves the position alone. It waits only while the disk is far behind, and fails if an
 * earlier commit could not be stored. After an erasure, the folder's files are rewritten. It takes the lock
 * itself, for a moment. */
bool state_commit(struct state *state, int64_t position, canond_error *error);
/* Needs the lock. */
bool state_abort(struct state *state, canond_error *error);

/* ---- Following a changelog. These need the lock. ---- */

/* `value.data` is NULL for a deletion. Facts of a dictionary that is not open are stored all the same. */
canond_status state_apply_fact(struct state *state, canond_bytes key, canond_bytes value,
                               canond_error *error);
/* Call it after a commit's last fact. CANOND_NOT_FOUND as for canond_settle: apply more and ask again. A
 * folder that is closed part-way through a long run of unsettled facts opens empty. */
canond_status state_settle(struct state *state, int64_t position, canond_error *error);
/* Empties every dictionary and the folder, and unbinds it. */
bool state_reset(struct state *state, canond_error *error);

/* ---- For the owner thread, without the lock ---- */

/* Waits until every commit is on disk, and erased text is off it. */
bool state_flush(struct state *state, canond_error *error);
/* The folder's committed facts in order, to seed a changelog. */
bool state_all_facts(struct state *state, canond_fact_sink sink, void *context, canond_error *error);
/* Whether no fact has been committed or applied. */
bool state_is_empty(const struct state *state);
/* Ties the folder to a changelog, by any text that identifies it, and flushes. */
bool state_bind(struct state *state, const char *pipeline, int64_t position, canond_error *error);
/* "" while unbound. */
const char *state_pipeline(const struct state *state);
int64_t state_position(const struct state *state);
/* A bound folder is a cache, so a failed write fails no commit: the writer tries again, and past its queue's
 * limit leaves the folder at its last commit until the next open. Returns whether that is going on. */
bool state_in_trouble(struct state *state, canond_error *cause);
unsigned state_shard(const struct state *state);

#endif
