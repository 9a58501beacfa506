/* Finding a dictionary by name, and loading it from its image and the facts after that. */
#include <stdio.h>
#include <stdlib.h>

#include "connectors/error.h"
#include "daemon/state/internal.h"

#define DEFAULT_NAME "default"
#define DEFAULT_PROFILE "text"

static const char *place_of(const struct state *state)
{
    return state->store ? state->folder.path : "memory";
}

canond_status dictionary_fail(struct state_dictionary *dictionary, canond_status status, canond_error *error)
{
    dictionary->state->broken = true;
    return error_status(error, status, "dictionary \"%s\" in %s: %s", state_dictionary_name(dictionary),
                        place_of(dictionary->state), canond_status_text(status));
}

canond_status dictionary_renew(struct state_dictionary *dictionary, canond_error *error)
{
    if (dictionary->engine)
        canond_dictionary_free(dictionary->engine);
    dictionary->engine = canond_dictionary_new(&dictionary->options);
    dictionary->tail_bytes = dictionary->image_size = 0;
    dictionary->unsettled = false;
    return dictionary->engine ? CANOND_OK : dictionary_fail(dictionary, CANOND_NO_MEMORY, error);
}

void dictionary_free(struct state_dictionary *dictionary)
{
    if (dictionary->engine)
        canond_dictionary_free(dictionary->engine);
    image_close(dictionary->image);
    if (dictionary->profile)
        canond_profile_free(dictionary->profile);
    free(dictionary);
}

struct loading {
    struct state_dictionary *dictionary;
    canond_status status;
};

static bool load_fact(void *context, uint64_t sequence, canond_bytes key, canond_bytes value)
{
    (void)sequence;
    struct loading *loading = context;
    if ((uint8_t)key.data[0] != loading->dictionary->number)
        return true;
    loading->dictionary->tail_bytes += value.size;
    loading->status =
        canond_apply_fact(loading->dictionary->engine, (canond_bytes){key.data + 1, key.size - 1}, value);
    return loading->status == CANOND_OK;
}

static canond_status load(struct state_dictionary *dictionary, canond_error *error)
{
    struct state *state = dictionary->state;
    canond_status status = dictionary_renew(dictionary, error);
    if (status != CANOND_OK || !state->store || state->sequence == 0)
        return status;
    if (state->writer && !writer_flush(state->writer, error))
        return CANOND_INVALID;
    uint64_t sequence;
    status = images_load(dictionary, &sequence, error);
    if (status != CANOND_OK)
        return status;
    struct loading loading = {dictionary, CANOND_OK};
    status = store_read(state->store, sequence, load_fact, &loading, error);
    if (status != CANOND_OK && status != CANOND_STOPPED)
        return status;
    status = loading.status == CANOND_OK ? canond_settle(dictionary->engine) : loading.status;
    if (status == CANOND_OK)
        return CANOND_OK;
    return dictionary_fail(dictionary, status == CANOND_NOT_FOUND ? CANOND_DAMAGED : status, error);
}

static void list_names(const struct state *state, const char *wanted, canond_error *error)
{
    if (state->catalog.count == 0)
        error_set(error, "%s holds no dictionary yet", place_of(state));
    else if (wanted)
        error_set(error, "%s has no dictionary \"%s\"; it holds", place_of(state), wanted);
    else
        error_set(error, "choose a dictionary with --dictionary; %s holds", place_of(state));
    for (size_t i = 0; i < state->catalog.count; i++)
        error_set(error, "%s%s %s", error->message, i ? "," : "", state->catalog.entries[i].name);
}

/* `profile` is the one asked for, if any. */
static canond_status choose_entry(struct state *state, const struct state_dictionary_options *options,
                                  const canond_profile *profile, struct catalog_entry **entry,
                                  canond_error *error)
{
    struct catalog *catalog = &state->catalog;
    struct catalog_entry *first = catalog->count ? catalog->entries : NULL;
    *entry = options->name         ? catalog_find(catalog, bytes_of(options->name))
             : catalog->count == 1 ? first
                                   : NULL;
    if (*entry)
        return CANOND_OK;
    if (options->name && first && first->unnamed && !state->by_number[0] &&
        (!profile || strcmp(first->kind, canond_profile_kind(profile)) == 0)) {
        *entry = first;
        return catalog_rename(first, bytes_of(options->name), error) ? CANOND_OK : CANOND_INVALID;
    }
    if (options->existing || (state->store && !state->writer) || (!options->name && first)) {
        list_names(state, options->name, error);
        return CANOND_NOT_FOUND;
    }
    *entry = catalog_add(catalog, bytes_of(options->name ? options->name : DEFAULT_NAME), error);
    if (!*entry)
        return CANOND_INVALID;
    (*entry)->unnamed = !options->name;
    return CANOND_OK;
}

static canond_status remember_profile(const struct state_dictionary *dictionary, const char *name,
                                      canond_error *error)
{
    struct catalog_entry *entry = &dictionary->state->catalog.entries[dictionary->number];
    const char *kind = canond_profile_kind(dictionary->profile);
    if (*entry->kind && strcmp(entry->kind, kind) != 0)
        return error_status(error, CANOND_CONFLICT,
                            "dictionary \"%s\" in %s was learned with the %s profile, not with %s",
                            entry->name, place_of(dictionary->state), entry->kind, kind);
    char path[PATH_MAX];
    if (strcmp(name, kind) != 0 && realpath(name, path))
        name = path;
    if (strlen(name) > CATALOG_MAX_PROFILE)
        return error_status(error, CANOND_INVALID, "the profile's path is too long");
    (void)snprintf(entry->kind, sizeof entry->kind, "%s", kind);
    memmove(entry->profile, name, strlen(name) + 1);
    return CANOND_OK;
}

static canond_status set_up(struct state_dictionary *dictionary,
                            const struct state_dictionary_options *options, canond_error *error)
{
    struct state *state = dictionary->state;
    const char *profile = options->profile;
    if (profile && !(dictionary->profile = canond_profile_load(profile, error)))
        return CANOND_INVALID;
    struct catalog_entry *entry;
    canond_status status = choose_entry(state, options, dictionary->profile, &entry, error);
    if (status != CANOND_OK)
        return status;
    dictionary->number = (unsigned)(entry - state->catalog.entries);
    if (state->by_number[dictionary->number])
        return error_status(error, CANOND_CONFLICT, "dictionary \"%s\" is open already", entry->name);
    if (!profile) {
        profile = *entry->profile ? entry->profile : DEFAULT_PROFILE;
        if (!(dictionary->profile = canond_profile_load(profile, error)))
            return error_status(error, CANOND_INVALID, "cannot load the profile that %s remembers: %s",
                                place_of(state), error->message);
    }
    status = remember_profile(dictionary, profile, error);
    if (status != CANOND_OK)
        return status;

    dictionary->options = options->engine;
    dictionary->options.profile = dictionary->profile;
    dictionary->options.shard = state_shard(state);
    dictionary->options.transactional |= state->writer != NULL;
    return load(dictionary, error);
}

canond_status state_dictionary_open(struct state *state, const struct state_dictionary_options *options,
                                    struct state_dictionary **dictionary, canond_error *error)
{
    struct state_dictionary *made = calloc(1, sizeof *made);
    if (!made)
        return error_status(error, CANOND_NO_MEMORY, "out of memory");
    made->state = state;
    canond_status status = set_up(made, options, error);
    if (status != CANOND_OK) {
        dictionary_free(made);
        return status;
    }
    size_t count = 0;
    while (state->opened[count])
        count++;
    *dictionary = state->opened[count] = state->by_number[made->number] = made;
    return CANOND_OK;
}

struct state_dictionary *state_dictionary_find(struct state *state, const char *name)
{
    for (struct state_dictionary **each = state->opened; *each; each++)
        if (strcmp(state_dictionary_name(*each), name) == 0)
            return *each;
    return NULL;
}

struct state_dictionary *state_dictionary_at(struct state *state, size_t index)
{
    return index < STATE_MAX_DICTIONARIES ? state->opened[index] : NULL;
}

const char *state_stored_name(const struct state *state, size_t index)
{
    return index < state->catalog.count ? state->catalog.entries[index].name : NULL;
}

const char *state_dictionary_name(const struct state_dictionary *dictionary)
{
    return dictionary->state->catalog.entries[dictionary->number].name;
}

const canond_profile *state_dictionary_profile(const struct state_dictionary *dictionary)
{
    return dictionary->profile;
}

canond_dictionary *state_engine(const struct state_dictionary *dictionary)
{
    return dictionary->state->unsettled ? NULL : dictionary->engine;
}
