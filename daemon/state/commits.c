/* The two ways in which facts reach the store: from the engines' own changes, and from a changelog. */
#include "connectors/error.h"
#include "daemon/state/internal.h"

#define MOST_UNSETTLED_BYTES ((size_t)8 << 20) /* kept in memory; the rest goes ahead to the store */
#define NAME_END ':'

static void stage(struct state *state, unsigned number, canond_bytes key, canond_bytes value)
{
    char stored[1 + CANOND_MAX_FACT_KEY] = {(char)number};
    memcpy(stored + 1, key.data, key.size);
    store_batch_add(&state->staged, (canond_bytes){stored, 1 + key.size}, value);
}

/* Hands on a stored fact under its key in the changelog. */
static bool publish(const struct state *state, canond_bytes stored, canond_bytes value, canond_fact_sink sink,
                    void *context)
{
    char key[STATE_MAX_NAME + 1 + STORE_MAX_KEY];
    char *end = stpcpy(key, state->catalog.entries[(uint8_t)stored.data[0] % STATE_MAX_DICTIONARIES].name);
    *end++ = NAME_END;
    end = mempcpy(end, stored.data + 1, stored.size - 1);
    return sink(context, (canond_bytes){key, (size_t)(end - key)}, value);
}

static bool note_erasures(struct state *state, bool *erases, canond_error *error)
{
    for (struct state_dictionary **each = state->opened; *each && !state->unsettled; each++) {
        uint64_t erasures = canond_statistics_get((*each)->engine).erasures;
        struct catalog_entry *entry = &state->catalog.entries[(*each)->number];
        if (erasures == entry->erasures)
            continue;
        if (!images_erase(*each, error))
            return false;
        entry->erasures = erasures;
        *erases = true;
    }
    return true;
}

static bool queue(struct state *state, canond_error *error)
{
    struct writer_commit commit = {.batch = buffer_bytes(&state->staged), .cached = *state->catalog.pipeline};
    if (state->staged.failed)
        return error_set(error, "out of memory");
    for (canond_bytes rest = commit.batch, key, value; store_batch_next(&rest, &key, &value);
         state->sequence++)
        if (state->by_number[(uint8_t)key.data[0]])
            state->by_number[(uint8_t)key.data[0]]->tail_bytes += value.size;
    if (!state->writer)
        return true;
    if (!note_erasures(state, &commit.erases, error))
        return false;

    state->catalog.unsettled = state->unsettled;
    catalog_encode(&state->catalog, &state->scratch);
    if (state->scratch.failed)
        return error_set(error, "out of memory");
    commit.catalog = buffer_bytes(&state->scratch);
    if (commit.batch.size == 0 && bytes_equal(commit.catalog, buffer_bytes(&state->queued_catalog)))
        return true;
    struct buffer spare = state->queued_catalog;
    state->queued_catalog = state->scratch;
    state->scratch = spare;
    return writer_add(state->writer, &commit, error);
}

bool commit_queue(struct state *state, canond_error *error)
{
    bool queued = queue(state, error);
    state->staged.size = 0;
    state->staged_changes = false;
    state->broken |= !queued;
    return queued;
}

static bool queue_up_to(struct state *state, int64_t position, canond_error *error)
{
    if (position != STATE_NO_POSITION)
        state->catalog.position = position;
    return commit_queue(state, error);
}

static bool stage_change(void *context, canond_bytes key, canond_bytes value)
{
    struct state_dictionary *dictionary = context;
    stage(dictionary->state, dictionary->number, key, value);
    return !dictionary->state->staged.failed;
}

static bool stage_changes(struct state *state, canond_error *error)
{
    if (state->unsettled)
        return error_set(error, "a dictionary was changed part-way through a changelog's commit");
    state->staged.size = 0;
    for (struct state_dictionary **each = state->opened; *each; each++) {
        canond_status status = (*each)->options.transactional
                                   ? canond_changed_facts((*each)->engine, stage_change, *each)
                                   : CANOND_OK;
        if (status != CANOND_OK) {
            dictionary_fail(*each, status == CANOND_STOPPED ? CANOND_NO_MEMORY : status, error);
            return false;
        }
    }
    state->staged_changes = true;
    return true;
}

bool state_changed_facts(struct state *state, canond_fact_sink sink, void *context, canond_error *error)
{
    if (!stage_changes(state, error))
        return false;
    for (canond_bytes rest = buffer_bytes(&state->staged), key, value; store_batch_next(&rest, &key, &value);)
        if (!publish(state, key, value, sink, context))
            return error_set(error, "a fact was refused");
    return true;
}

static bool end_transactions(struct state *state, canond_status (*end)(canond_dictionary *),
                             canond_error *error)
{
    for (struct state_dictionary **each = state->opened; *each; each++) {
        canond_status status = (*each)->options.transactional ? end((*each)->engine) : CANOND_OK;
        if (status != CANOND_OK) {
            dictionary_fail(*each, status, error);
            return false;
        }
    }
    return true;
}

bool state_commit(struct state *state, int64_t position, canond_error *error)
{
    if (!state->staged_changes && !stage_changes(state, error))
        return false;
    state_lock(state);
    bool committed = end_transactions(state, canond_commit, error);
    state_unlock(state);
    if (!committed || !queue_up_to(state, position, error))
        return false;
    state_lock(state);
    images_refresh(state);
    state_unlock(state);
    return true;
}

bool state_abort(struct state *state, canond_error *error)
{
    if (state->unsettled)
        return true;
    state->staged.size = 0;
    state->staged_changes = false;
    return end_transactions(state, canond_abort, error);
}

canond_status state_apply_fact(struct state *state, canond_bytes key, canond_bytes value, canond_error *error)
{
    const char *name_end = key.size ? memchr(key.data, NAME_END, key.size) : NULL;
    canond_bytes name = {key.data, name_end ? (size_t)(name_end - key.data) : 0};
    if (!name_end || key.size - name.size - 1 > CANOND_MAX_FACT_KEY || value.size > CANOND_MAX_FACT_VALUE)
        return error_status(error, CANOND_DAMAGED,
                            "the changelog holds a record that is no fact of canond's");
    key = (canond_bytes){name_end + 1, key.size - name.size - 1};
    struct catalog_entry *entry = catalog_find(&state->catalog, name);
    if (!entry && !(entry = catalog_add(&state->catalog, name, error)))
        return error_status(error, CANOND_DAMAGED, "the changelog holds a bad fact: %s", error->message);

    if (state->staged_changes) /* of a transaction that changed nothing */
        state->staged.size = 0;
    state->staged_changes = false;
    state->unsettled = true;
    unsigned number = (unsigned)(entry - state->catalog.entries);
    struct state_dictionary *dictionary = state->by_number[number];
    if (dictionary) {
        dictionary->unsettled = true;
        canond_status status = canond_apply_fact(dictionary->engine, key, value);
        if (status != CANOND_OK)
            return dictionary_fail(dictionary, status, error);
    }
    stage(state, number, key, value);
    return state->staged.size < MOST_UNSETTLED_BYTES || commit_queue(state, error) ? CANOND_OK
                                                                                   : CANOND_INVALID;
}

canond_status state_settle(struct state *state, int64_t position, canond_error *error)
{
    for (struct state_dictionary **each = state->opened; *each; each++) {
        canond_status status = (*each)->unsettled ? canond_settle((*each)->engine) : CANOND_OK;
        if (status == CANOND_NOT_FOUND)
            return error_status(error, status, "facts of dictionary \"%s\" are missing",
                                state_dictionary_name(*each));
        if (status != CANOND_OK)
            return dictionary_fail(*each, status, error);
        (*each)->unsettled = false;
    }
    state->unsettled = false;
    if (!queue_up_to(state, position, error))
        return CANOND_INVALID;
    images_refresh(state);
    return CANOND_OK;
}

struct seeding {
    const struct state *state;
    canond_fact_sink sink;
    void *context;
};

static bool seed(void *context, uint64_t sequence, canond_bytes key, canond_bytes value)
{
    (void)sequence;
    const struct seeding *seeding = context;
    return publish(seeding->state, key, value, seeding->sink, seeding->context);
}

bool state_all_facts(struct state *state, canond_fact_sink sink, void *context, canond_error *error)
{
    if (!state->store)
        return error_set(error, "there is no state folder to read facts from");
    if (!state_flush(state, error))
        return false;
    canond_status status = store_read(state->store, 0, seed, &(struct seeding){state, sink, context}, error);
    return status == CANOND_STOPPED ? error_set(error, "a fact was refused") : status == CANOND_OK;
}
