/* Shared by the files of daemon/state/ only. */
#ifndef CANOND_STATE_INTERNAL_H
#define CANOND_STATE_INTERNAL_H

#include <pthread.h>

#include "connectors/store/child.h"
#include "connectors/store/image.h"
#include "daemon/state/catalog.h"
#include "daemon/state/writer.h"

struct state_dictionary {
    struct state *state;
    unsigned number; /* in the catalog */
    canond_profile *profile;
    canond_options options;
    canond_dictionary *engine;
    struct image_file *image; /* from which the engine is still being read */
    bool unsettled;
    uint64_t image_size; /* unpacked */
    uint64_t tail_bytes; /* of its facts that no image covers */
};

struct state {
    struct state_options options;
    struct directory folder;
    struct store *store;   /* NULL in memory */
    struct writer *writer; /* NULL unless the folder is writable */
    uint64_t identity;     /* of the store */
    uint64_t sequence;     /* of the store, once it has all that is queued */
    struct catalog catalog;
    struct buffer queued_catalog, scratch;

    struct state_dictionary *by_number[STATE_MAX_DICTIONARIES]; /* NULL where it is not open */
    struct state_dictionary *opened[STATE_MAX_DICTIONARIES + 1];

    struct buffer staged; /* facts that are not queued yet, as a store batch */
    bool staged_changes;  /* they are those of the uncommitted changes */
    bool unsettled;
    bool broken; /* the engines may differ from the store, so no image may be written */

    struct child imaging;
    struct state_dictionary *imaged;
    uint64_t imaged_bytes;

    pthread_mutex_t mutex;
    pthread_cond_t turn;
    uint64_t next_ticket, serving;
};

__attribute__((format(printf, 2, 3))) void state_notice(const struct state *state, const char *format, ...);

/* dictionaries.c. Replaces the engine with an empty one. */
canond_status dictionary_renew(struct state_dictionary *dictionary, canond_error *error);
void dictionary_free(struct state_dictionary *dictionary);
/* Marks the state as broken, and says what the engine's status means. */
canond_status dictionary_fail(struct state_dictionary *dictionary, canond_status status, canond_error *error);

/* commits.c. Queues the staged facts with the catalog, and has the files scrubbed after an erasure. */
bool commit_queue(struct state *state, canond_error *error);

/* images.c */
/* Removes drafts, and images that are ahead of the store because a crash came before their facts were stored.
 */
bool images_tidy(struct state *state, canond_error *error);
/* Loads the image if it can, and leaves the engine empty if not. `*sequence` is where the facts go on. */
canond_status images_load(struct state_dictionary *dictionary, uint64_t *sequence, canond_error *error);
/* Starts a background image if one is due. Call it right after a commit, under the lock. */
void images_refresh(struct state *state);
void images_cancel(struct state *state);
bool images_erase(struct state_dictionary *dictionary, canond_error *error);
/* Writes those that are due before the state closes. */
void images_finish(struct state *state);

#endif
