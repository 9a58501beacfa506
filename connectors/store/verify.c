#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "connectors/error.h"
#include "connectors/store/child.h"
#include "connectors/store/log.h"

/* LMDB's own tables. */
#define FREE_PAGES 0
#define TABLE_NAMES 1
#define META_PAGES 2

struct totals {
    uint64_t digest;
    size_t free_pages, last_page;
};

static bool add_fact(void *context, uint64_t sequence, canond_bytes key, canond_bytes value)
{
    (void)value;
    *(uint64_t *)context += log_digest(sequence, key);
    return true;
}

static bool add_key(struct totals *totals, MDB_val key, MDB_val value)
{
    uint64_t sequence;
    if (value.mv_size != sizeof sequence || key.mv_size > STORE_MAX_KEY)
        return false;
    memcpy(&sequence, value.mv_data, sizeof sequence);
    totals->digest += log_digest(sequence, (canond_bytes){key.mv_data, key.mv_size});
    return true;
}

/* The value is a count, and that many page numbers in falling order. */
static bool add_free_pages(struct totals *totals, MDB_val key, MDB_val value)
{
    (void)key;
    size_t count, page, above = totals->last_page + 1;
    memcpy(&count, value.mv_data, sizeof count);
    if (count >= value.mv_size / sizeof count)
        return false;
    for (size_t i = 1; i <= count; i++, above = page) {
        memcpy(&page, (char *)value.mv_data + i * sizeof page, sizeof page);
        if (page >= above || page < META_PAGES)
            return false;
    }
    totals->free_pages += count;
    return true;
}

static int walk(MDB_txn *transaction, MDB_dbi table, bool (*add)(struct totals *, MDB_val, MDB_val),
                struct totals *totals)
{
    MDB_cursor *cursor;
    int code = mdb_cursor_open(transaction, table, &cursor);
    if (code)
        return code;
    MDB_val key, value, previous = {0};
    for (; (code = mdb_cursor_get(cursor, &key, &value, MDB_NEXT)) == 0; previous = key) {
        if ((previous.mv_data && mdb_cmp(transaction, table, &previous, &key) >= 0) ||
            !add(totals, key, value)) {
            code = MDB_CORRUPTED;
            break;
        }
    }
    mdb_cursor_close(cursor);
    return code == MDB_NOTFOUND ? 0 : code;
}

/* The keys must be those of the facts, and each page must be either in use or free. */
static int check_tables(const struct log *log)
{
    MDB_envinfo info;
    mdb_env_info(log->environment, &info);
    struct totals totals = {.last_page = info.me_last_pgno};
    MDB_txn *transaction;
    int code = mdb_txn_begin(log->environment, NULL, MDB_RDONLY, &transaction);
    if (code)
        return code;
    code = walk(transaction, log->keys, add_key, &totals);
    if (!code)
        code = walk(transaction, FREE_PAGES, add_free_pages, &totals);

    size_t pages = META_PAGES + totals.free_pages;
    const MDB_dbi tables[] = {FREE_PAGES, TABLE_NAMES, log->facts, log->keys, log->heads};
    for (size_t i = 0; !code && i < sizeof tables / sizeof *tables; i++) {
        MDB_stat stat = {0};
        code = mdb_stat(transaction, tables[i], &stat);
        pages += stat.ms_branch_pages + stat.ms_leaf_pages + stat.ms_overflow_pages;
    }
    mdb_txn_abort(transaction);
    if (!code && (totals.digest != log->head.digest || pages != totals.last_page + 1))
        return MDB_CORRUPTED;
    return code;
}

static bool has_address_space(const struct directory *folder)
{
    struct stat file;
    return fstatat(folder->descriptor, LOG_FILE, &file, 0) == 0 &&
           mmap(NULL, (size_t)file.st_size + 2 * LOG_MAP_HEADROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                0) != MAP_FAILED;
}

static canond_status check(const void *path, canond_error *error)
{
    struct directory folder = {0};
    (void)snprintf(folder.path, sizeof folder.path, "%s", (const char *)path);
    if (!directory_reopen(&folder, error))
        return CANOND_INVALID;
    struct log log;
    uint64_t digest = 0;
    int code = log_open(&log, &folder, LOG_FILE, LOG_READ);
    if (!code)
        code = log_read(&log, 0, add_fact, &digest);
    if (!code)
        code = digest == log.head.digest ? check_tables(&log) : LOG_BAD_CHECKSUM;
    log_close(&log);
    /* Nonsense in the file's first page reaches us as a refusal to map it. */
    return log_explain(&folder, "read",
                       code == EINVAL || (code == ENOMEM && has_address_space(&folder)) ? MDB_INVALID : code,
                       error);
}

static const struct child_job checking = {"canond: checking", check};

/* Every program that opens a store can thus check one. glibc gives constructors the arguments of main. */
__attribute__((constructor)) static void check_if_started_for_that(int argc, char **argv)
{
    child_serve(&checking, argc, argv);
}

canond_status log_verify(const struct directory *folder, canond_error *error)
{
    struct stat file;
    if (fstatat(folder->descriptor, LOG_FILE, &file, 0) != 0)
        return log_explain(folder, "read", errno, error);
    if (file.st_size > 0) {
        struct child child;
        if (!child_spawn(&child, &checking, folder->path, error))
            return CANOND_INVALID;
        canond_status status = child_finish(&child, error);
        if (status != CANOND_STOPPED)
            return status;
    }
    return error_status(error, CANOND_DAMAGED,
                        "%s/" LOG_FILE " is damaged: it is truncated, or pages are garbled", folder->path);
}
