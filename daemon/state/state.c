/* Opening and closing a state, its lock, and its tie to a changelog. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "connectors/error.h"
#include "daemon/state/internal.h"

#define MOST_WASTE_AT_REST 0.15

void state_notice(const struct state *state, const char *format, ...)
{
    char message[2 * sizeof(canond_error)];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (state->options.notice)
        state->options.notice(message);
}

static canond_status start_writing(struct state *state, canond_error *error)
{
    state->identity = store_identity(state->store);
    state->sequence = store_sequence(state->store);
    if (!state->folder.writable)
        return CANOND_OK;
    if (!images_tidy(state, error) ||
        (store_holds_erased_text(state->store) && !store_rewrite(state->store, error)))
        return CANOND_INVALID;
    state->writer = writer_start(state->store, &state->folder, error);
    return state->writer ? CANOND_OK : CANOND_INVALID;
}

static void stop_writing(struct state *state)
{
    images_cancel(state);
    writer_stop(state->writer);
    store_close(state->store);
    state->writer = NULL;
    state->store = NULL;
}

static canond_status check_catalog(const struct state *state, canond_error *error)
{
    const struct catalog *catalog = &state->catalog;
    const char *path = state->folder.path;
    if (state->options.access == STATE_PIPELINE && catalog->shard != state->options.shard)
        return error_status(error, CANOND_CONFLICT,
                            "the state folder %s holds shard %" PRIu64 ", not shard %u", path, catalog->shard,
                            state->options.shard);
    if (state->options.access == STATE_WRITE && *catalog->pipeline)
        return error_status(error, CANOND_CONFLICT,
                            "the state folder %s is bound to a Kafka changelog (%s), so only its daemon may "
                            "change it; use --server",
                            path, catalog->pipeline);
    if (catalog->unsettled)
        return error_status(error, CANOND_CONFLICT,
                            "the state folder %s is part-way through a restore; start its daemon", path);
    return CANOND_OK;
}

static void unbind(struct catalog *catalog)
{
    memset(catalog->pipeline, 0, sizeof catalog->pipeline);
    catalog->position = STATE_NO_POSITION;
    catalog->unsettled = false;
}

static canond_status open_folder(struct state *state, canond_error *error)
{
    const struct state_options *options = &state->options;
    canond_status status =
        directory_open(&state->folder, options->folder, options->access != STATE_READ, error);
    if (status != CANOND_OK)
        return status;
    status = store_open(&state->folder, &state->store, error);
    if (status == CANOND_OK && store_catalog(state->store).size &&
        !catalog_decode(&state->catalog, store_catalog(state->store)))
        status = error_status(error, CANOND_DAMAGED, "the catalog of %s is damaged", state->folder.path);

    bool discard = options->discard || (state->catalog.unsettled && options->access == STATE_PIPELINE);
    if (discard && state->folder.writable && (status == CANOND_OK || status == CANOND_DAMAGED)) {
        stop_writing(state);
        unbind(&state->catalog);
        state->catalog.count = 0;
        state->catalog.shard = options->shard;
        status = store_create(&state->folder, &state->store, error);
    }
    if (status == CANOND_OK)
        status = check_catalog(state, error);
    return status == CANOND_OK ? start_writing(state, error) : status;
}

static void state_free(struct state *state)
{
    stop_writing(state);
    directory_close(&state->folder);
    for (struct state_dictionary **each = state->opened; *each; each++)
        dictionary_free(*each);
    buffer_free(&state->queued_catalog);
    buffer_free(&state->scratch);
    buffer_free(&state->staged);
    free(state);
}

canond_status state_open(const struct state_options *options, struct state **state, canond_error *error)
{
    struct state *made = calloc(1, sizeof *made);
    if (!made)
        return error_status(error, CANOND_NO_MEMORY, "out of memory");
    made->options = *options;
    made->folder.descriptor = -1;
    made->catalog.shard = options->shard;
    made->catalog.position = STATE_NO_POSITION;
    pthread_mutex_init(&made->mutex, NULL);
    pthread_cond_init(&made->turn, NULL);
    canond_status status = options->folder ? open_folder(made, error) : CANOND_OK;
    if (status == CANOND_OK)
        *state = made;
    else
        state_free(made);
    return status;
}

bool state_close(struct state *state, canond_error *error)
{
    if (!state)
        return true;
    images_cancel(state);
    bool stored = state_flush(state, error);
    if (stored && state->writer) {
        canond_error ignored;
        if (store_waste(state->store) > MOST_WASTE_AT_REST)
            (void)store_rewrite(state->store, &ignored);
        if (!state->broken && !state->unsettled && state_abort(state, &ignored))
            images_finish(state);
    }
    if (!stored && *state->catalog.pipeline) {
        state_notice(state, "the state folder is behind its changelog: %s", error->message);
        stored = true;
    }
    state_free(state);
    return stored;
}

bool state_reset(struct state *state, canond_error *error)
{
    bool writable = state->writer != NULL;
    stop_writing(state);
    unbind(&state->catalog);
    state->sequence = state->staged.size = state->queued_catalog.size = 0;
    state->staged_changes = state->unsettled = state->broken = false;
    for (size_t i = 0; i < state->catalog.count; i++)
        state->catalog.entries[i].erasures = 0;
    for (struct state_dictionary **each = state->opened; *each; each++)
        if (dictionary_renew(*each, error) != CANOND_OK)
            return false;
    return !writable || (store_create(&state->folder, &state->store, error) == CANOND_OK &&
                         start_writing(state, error) == CANOND_OK);
}

void state_lock(struct state *state)
{
    pthread_mutex_lock(&state->mutex);
    for (uint64_t ticket = state->next_ticket++; ticket != state->serving;)
        pthread_cond_wait(&state->turn, &state->mutex);
    pthread_mutex_unlock(&state->mutex);
}

void state_unlock(struct state *state)
{
    pthread_mutex_lock(&state->mutex);
    bool awaited = ++state->serving != state->next_ticket;
    pthread_mutex_unlock(&state->mutex);
    if (awaited)
        pthread_cond_broadcast(&state->turn);
}

bool state_flush(struct state *state, canond_error *error)
{
    return !state->writer || writer_flush(state->writer, error);
}

bool state_in_trouble(struct state *state, canond_error *cause)
{
    return state->writer && writer_in_trouble(state->writer, cause);
}

bool state_bind(struct state *state, const char *pipeline, int64_t position, canond_error *error)
{
    if (strlen(pipeline) > STATE_MAX_PIPELINE)
        return error_set(error, "the pipeline's identity is too long");
    state_lock(state);
    memcpy(state->catalog.pipeline, pipeline, strlen(pipeline) + 1);
    state->catalog.position = position;
    bool queued = state_abort(state, error) && commit_queue(state, error);
    state_unlock(state);
    return queued && state_flush(state, error);
}

bool state_is_empty(const struct state *state)
{
    return state->sequence == 0 && !state->unsettled;
}

const char *state_pipeline(const struct state *state)
{
    return state->catalog.pipeline;
}

int64_t state_position(const struct state *state)
{
    return state->catalog.position;
}

unsigned state_shard(const struct state *state)
{
    return (unsigned)state->catalog.shard;
}
