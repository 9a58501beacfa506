/* Turns slices of the committed state into Redis commands, in `keys->batch`. Each call takes the lock once.
 */
#ifndef CANOND_MIRROR_GATHER_H
#define CANOND_MIRROR_GATHER_H

#include "connectors/redis/keys.h"
#include "daemon/mirror/changes.h"
#include "daemon/state/state.h"

/* How far a refill has come. Zero is its start. */
struct fill {
    size_t dictionary;
    bool at_clusters;
    uint64_t cursor;
};

static inline bool fill_is_done(struct state *state, const struct fill *fill)
{
    return !state_dictionary_at(state, fill->dictionary);
}

/* Both return false where an engine could not be read. */
bool gather_changes(struct state *state, struct changes *changes, struct keys *keys);
bool gather_fill(struct state *state, struct fill *fill, struct keys *keys);

#endif
