#include "daemon/mirror/gather.h"

/* These bound one hold of the lock. */
#define SLICE 512         /* keys, or places of a scan */
#define MOST_MEMBERS 2048 /* the strings of a larger cluster are found by scanning, which can pause */
#define MOST_WALKS 64     /* over a cluster's strings, or a slice of places */

struct gatherer {
    struct keys *keys;
    const canond_input *inputs;
    uint64_t version;
    size_t members;
};

static bool on_entry(void *context, const canond_entry *entry)
{
    struct gatherer *gatherer = context;
    keys_write_string(gatherer->keys, entry->scope, entry->string, &entry->answer);
    return true;
}

static bool on_member(void *context, const canond_entry *entry)
{
    struct gatherer *gatherer = context;
    return ++gatherer->members <= MOST_MEMBERS && on_entry(context, entry);
}

static bool on_answer(void *context, size_t index, const canond_answer *answer)
{
    struct gatherer *gatherer = context;
    keys_write_string(gatherer->keys, gatherer->inputs[index].scope, gatherer->inputs[index].string, answer);
    return true;
}

static bool on_cluster(void *context, const canond_cluster *cluster)
{
    struct gatherer *gatherer = context;
    keys_write_cluster(gatherer->keys, cluster, gatherer->version);
    return true;
}

static canond_dictionary *turn_to(struct state *state, size_t index, struct gatherer *gatherer)
{
    struct state_dictionary *dictionary = state_dictionary_at(state, index);
    canond_dictionary *engine = state_engine(dictionary);
    gatherer->keys->dictionary = state_dictionary_name(dictionary);
    gatherer->version = engine ? canond_statistics_get(engine).version : 0;
    return engine;
}

static bool look_up(struct state *state, size_t dictionary, const canond_input *inputs, size_t count,
                    struct keys *keys)
{
    struct gatherer gatherer = {.keys = keys, .inputs = inputs};
    canond_dictionary *engine = turn_to(state, dictionary, &gatherer);
    return engine && canond_lookup(engine, inputs, count, on_answer, &gatherer) == CANOND_OK;
}

/* Runs of strings are looked up together, which lets the engine fetch ahead. A string that has been erased
 * since gets the answer of its neighbours, and then its deletion. */
static bool gather_strings(struct state *state, struct changes *changes, size_t most, struct keys *keys)
{
    canond_input run[SLICE];
    size_t count = 0, dictionary = 0;
    for (struct changed_string string; most-- && changes_next_string(changes, &string);) {
        if (string.erased || string.dictionary != dictionary) {
            if (!look_up(state, dictionary, run, count, keys))
                return false;
            count = 0;
            dictionary = string.dictionary;
            keys->dictionary = state_dictionary_name(state_dictionary_at(state, dictionary));
        }
        if (string.erased)
            keys_write_string(keys, string.input.scope, string.input.string, &(canond_answer){0});
        else
            run[count++] = string.input;
    }
    return look_up(state, dictionary, run, count, keys);
}

/* Writes the first cluster and its strings, or the next slice of those. */
static bool gather_cluster(struct state *state, struct changes *changes, struct keys *keys)
{
    const struct changed_cluster *changed = changes_first_cluster(changes);
    uint64_t *cursor = &changes->members_cursor;
    struct gatherer gatherer = {.keys = keys};
    canond_dictionary *engine = turn_to(state, changed->dictionary, &gatherer);
    canond_cluster cluster = {.id = changed->id};
    canond_status status = engine ? canond_cluster_get(engine, changed->id, &cluster) : CANOND_INVALID;
    if (status != CANOND_OK && status != CANOND_NOT_FOUND)
        return false;
    if (!*cursor)
        on_cluster(&gatherer, &cluster);

    /* The strings of an id that is no longer live have events of their own. */
    status = CANOND_OK;
    if (changed->members && cluster.current == cluster.id)
        status = *cursor ? CANOND_STOPPED : canond_cluster_members(engine, cluster.id, on_member, &gatherer);
    bool scans = status == CANOND_STOPPED;
    if (scans)
        status = canond_scan_members(engine, cluster.id, cursor, SLICE, on_entry, &gatherer);
    if (!scans || *cursor == CANOND_SCAN_END)
        changes_drop_cluster(changes);
    return status == CANOND_OK;
}

bool gather_changes(struct state *state, struct changes *changes, struct keys *keys)
{
    const struct changed_cluster *cluster;
    size_t full = keys->batch->count + SLICE, walks = 0;
    bool sound = true;
    state_lock(state);
    while (sound && keys->batch->count < full && walks < MOST_WALKS &&
           (cluster = changes_first_cluster(changes))) {
        walks += cluster->members;
        sound = gather_cluster(state, changes, keys);
    }
    if (sound && keys->batch->count < full)
        sound = gather_strings(state, changes, full - keys->batch->count, keys);
    state_unlock(state);
    return sound;
}

bool gather_fill(struct state *state, struct fill *fill, struct keys *keys)
{
    struct gatherer gatherer = {.keys = keys};
    canond_status status = CANOND_INVALID;
    state_lock(state);
    canond_dictionary *engine = turn_to(state, fill->dictionary, &gatherer);
    if (engine)
        status = fill->at_clusters ? canond_scan_clusters(engine, &fill->cursor, SLICE, on_cluster, &gatherer)
                                   : canond_scan_strings(engine, &fill->cursor, SLICE, on_entry, &gatherer);
    state_unlock(state);
    if (fill->cursor == CANOND_SCAN_END)
        *fill = (struct fill){.dictionary = fill->dictionary + fill->at_clusters,
                              .at_clusters = !fill->at_clusters};
    return status == CANOND_OK;
}
