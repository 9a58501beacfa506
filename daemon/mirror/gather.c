#include "daemon/mirror/gather.h"

#define SLICE 512 /* keys; a cluster's members are never split, so one may make it longer */

struct gatherer {
    struct keys *keys;
    const canond_input *inputs;
    uint64_t version;
};

static bool on_entry(void *context, const canond_entry *entry)
{
    struct gatherer *gatherer = context;
    keys_write_string(gatherer->keys, entry->scope, entry->string, &entry->answer);
    return true;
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

static bool gather_cluster(struct state *state, const struct changed_cluster *changed, struct keys *keys)
{
    struct gatherer gatherer = {.keys = keys};
    canond_dictionary *engine = turn_to(state, changed->dictionary, &gatherer);
    canond_cluster cluster;
    canond_status status = engine ? canond_cluster_get(engine, changed->id, &cluster) : CANOND_INVALID;
    if (status == CANOND_NOT_FOUND)
        return on_cluster(&gatherer, &(canond_cluster){.id = changed->id});
    /* The members of a retired id are its successor's, which the merge has named. */
    return status == CANOND_OK && on_cluster(&gatherer, &cluster) &&
           (!changed->members || cluster.current != cluster.id ||
            canond_cluster_members(engine, changed->id, on_entry, &gatherer) == CANOND_OK);
}

bool gather_changes(struct state *state, struct changes *changes, struct keys *keys)
{
    struct changed_cluster cluster;
    size_t full = keys->batch->count + SLICE;
    bool sound = true;
    state_lock(state);
    while (sound && keys->batch->count < full && changes_next_cluster(changes, &cluster))
        sound = gather_cluster(state, &cluster, keys);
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
