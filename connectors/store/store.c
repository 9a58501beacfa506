#include "connectors/store/store.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>

#include "connectors/error.h"
#include "connectors/store/image.h"
#include "connectors/store/log.h"

#define DRAFT_FILE LOG_FILE ".new"
#define COPY_BATCH ((size_t)8 << 20)
#define SMALL_FILE ((size_t)1 << 20) /* whatever it wastes, it is not worth a rewrite */

struct store {
    const struct directory *folder;
    struct log log;
    bool written;
};

struct copy {
    struct log log;
    struct log_head head;
    struct buffer batch, sequences;
    int code;
};

static bool flush_copy(struct copy *copy, canond_bytes catalog)
{
    copy->code = copy->batch.failed || copy->sequences.failed
                     ? ENOMEM
                     : log_change(&copy->log, copy->head, buffer_bytes(&copy->batch),
                                  (const uint64_t *)(void *)copy->sequences.data, catalog);
    copy->batch.size = copy->sequences.size = 0;
    return !copy->code;
}

static bool copy_fact(void *context, uint64_t sequence, canond_bytes key, canond_bytes value)
{
    struct copy *copy = context;
    store_batch_add(&copy->batch, key, value);
    buffer_append(&copy->sequences, &sequence, sizeof sequence);
    return copy->batch.size < COPY_BATCH || flush_copy(copy, (canond_bytes){0});
}

/* Writes a file with the store's facts, if it has any, and puts it in the old one's place. LMDB's own
 * compacting copy would not do: it keeps the stale bytes inside pages that are still in use. */
static bool replace_file(struct store *store, struct log_head head, canond_error *error)
{
    if (!directory_remove(store->folder, DRAFT_FILE, error))
        return false;
    struct copy copy = {.head = head};
    int code = log_open(&copy.log, store->folder, DRAFT_FILE, LOG_CREATE);
    if (!code && store->log.environment)
        code = log_read(&store->log, 0, copy_fact, &copy);
    if (!code)
        flush_copy(&copy, buffer_bytes(&store->log.catalog));
    buffer_free(&copy.batch);
    buffer_free(&copy.sequences);

    if (log_explain(store->folder, "write", copy.code ? copy.code : code, error) != CANOND_OK ||
        !directory_publish(store->folder, DRAFT_FILE, LOG_FILE, error)) {
        log_close(&copy.log);
        directory_remove(store->folder, DRAFT_FILE, &(canond_error){0});
        return false;
    }
    log_close(&store->log);
    store->log = copy.log;
    store->written = true;
    return true;
}

bool store_rewrite(struct store *store, canond_error *error)
{
    struct log_head head = store->log.head;
    head.holds_erased_text = false;
    return replace_file(store, head, error);
}

bool store_remove(const struct directory *folder, canond_error *error)
{
    return image_remove_all(folder, error) && directory_remove(folder, DRAFT_FILE, error) &&
           directory_remove(folder, LOG_FILE, error);
}

static canond_status hand_over(struct store *made, canond_status status, struct store **store)
{
    if (status == CANOND_OK)
        *store = made;
    else
        store_close(made);
    return status;
}

canond_status store_create(const struct directory *folder, struct store **store, canond_error *error)
{
    struct log_head head = {0};
    if (getentropy(&head.identity, sizeof head.identity) != 0)
        return error_status(error, CANOND_INVALID, "cannot get random bytes: %m");
    struct store *made = calloc(1, sizeof *made);
    if (!made)
        return error_status(error, CANOND_NO_MEMORY, "out of memory");
    made->folder = folder;
    bool done = store_remove(folder, error) && replace_file(made, head, error);
    return hand_over(made, done ? CANOND_OK : CANOND_INVALID, store);
}

canond_status store_open(const struct directory *folder, struct store **store, canond_error *error)
{
    if (!directory_has(folder, LOG_FILE)) {
        if (image_any(folder))
            return error_status(error, CANOND_DAMAGED,
                                "the state folder %s is damaged: " LOG_FILE " is missing", folder->path);
        if (folder->writable)
            return store_create(folder, store, error);
        return error_status(error, CANOND_NOT_FOUND, "%s is not a state folder: it has no " LOG_FILE,
                            folder->path);
    }
    canond_status status = log_verify(folder, error);
    if (status != CANOND_OK)
        return status;
    if (folder->writable && !directory_remove(folder, DRAFT_FILE, error))
        return CANOND_INVALID;
    struct store *made = calloc(1, sizeof *made);
    if (!made)
        return error_status(error, CANOND_NO_MEMORY, "out of memory");
    made->folder = folder;
    int code = log_open(&made->log, folder, LOG_FILE, folder->writable ? LOG_WRITE : LOG_READ);
    return hand_over(made, log_explain(folder, "open", code, error), store);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    /* LMDB keeps its last two commits, and falls back silently if damage makes the newer look older. */
    if (store->written)
        store_write(store, (canond_bytes){0}, store_catalog(store), false, &(canond_error){0});
    log_close(&store->log);
    free(store);
}

bool store_write(struct store *store, canond_bytes batch, canond_bytes catalog, bool erases,
                 canond_error *error)
{
    struct log_head head = store->log.head;
    head.holds_erased_text |= erases;
    int code = log_change(&store->log, head, batch, NULL, catalog);
    store->written = !code;
    return log_explain(store->folder, "write", code, error) == CANOND_OK;
}

canond_status store_read(struct store *store, uint64_t from, store_sink sink, void *context,
                         canond_error *error)
{
    return log_explain(store->folder, "read", log_read(&store->log, from, sink, context), error);
}

uint64_t store_identity(const struct store *store)
{
    return store->log.head.identity;
}

uint64_t store_sequence(const struct store *store)
{
    return store->log.head.sequence;
}

canond_bytes store_catalog(const struct store *store)
{
    return buffer_bytes(&store->log.catalog);
}

bool store_holds_erased_text(const struct store *store)
{
    return store->log.head.holds_erased_text;
}

double store_waste(const struct store *store)
{
    uint64_t kept = store->log.head.live_bytes + store->log.head.live_bytes / 6 + SMALL_FILE;
    return (double)log_file_size(&store->log) / (double)kept - 1;
}
