#include "connectors/store/log.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "connectors/error.h"
#include "index/base/hash.h"

/* A record is a checksum, the key's size, the key and the value. It is cut into pieces of which four fill a
 * page, since LMDB would round anything over half a page up to whole pages. */
#define PIECE_SIZE 1002
#define PIECE_BITS 12
#define RECORD_KEY_OFFSET (sizeof(uint64_t) + 1)

#define READ_SLICE ((size_t)8 << 20)

static MDB_val head_key(void)
{
    return (MDB_val){4, "head"};
}

static uint64_t checksum_of(const char *record, size_t size, uint64_t seed)
{
    return hash_bytes(record + sizeof(uint64_t), size - sizeof(uint64_t), seed);
}

static void seal(struct buffer *record, uint64_t seed)
{
    uint64_t checksum = checksum_of(record->data, record->size, seed);
    memcpy(record->data, &checksum, sizeof checksum);
}

static bool is_sealed(const char *record, size_t size, uint64_t seed)
{
    if (size < RECORD_KEY_OFFSET)
        return false;
    uint64_t checksum = checksum_of(record, size, seed);
    return memcmp(record, &checksum, sizeof checksum) == 0;
}

uint64_t log_digest(uint64_t sequence, canond_bytes key)
{
    return hash_bytes(key.data, key.size, sequence);
}

size_t log_file_size(const struct log *log)
{
    MDB_envinfo info;
    MDB_stat stat;
    mdb_env_info(log->environment, &info);
    mdb_env_stat(log->environment, &stat);
    return (info.me_last_pgno + 1) * stat.ms_psize;
}

/* Mapping the file afresh also drops the pages that were read from the process's resident memory. */
static int remap(struct log *log, size_t headroom)
{
    size_t size = log_file_size(log) + headroom;
    return mdb_env_set_mapsize(log->environment, size - size % LOG_MAP_HEADROOM + LOG_MAP_HEADROOM);
}

static int load_head(struct log *log, MDB_txn *transaction)
{
    MDB_val key = head_key(), value;
    int code = mdb_get(transaction, log->heads, &key, &value);
    if (code)
        return code;
    if (!is_sealed(value.mv_data, value.mv_size, 0))
        return LOG_BAD_CHECKSUM;
    memcpy(&log->head, value.mv_data, value.mv_size < sizeof log->head ? value.mv_size : sizeof log->head);
    if (log->head.format > FOLDER_FORMAT)
        return LOG_NEWER_FORMAT;
    if (value.mv_size < sizeof log->head)
        return LOG_BAD_CHECKSUM;
    buffer_append(&log->catalog, (char *)value.mv_data + sizeof log->head, value.mv_size - sizeof log->head);
    return log->catalog.failed ? ENOMEM : 0;
}

static int finish(MDB_txn *transaction, int code)
{
    if (!code)
        return mdb_txn_commit(transaction);
    mdb_txn_abort(transaction);
    return code;
}

static int open_tables(struct log *log, enum log_mode mode)
{
    MDB_txn *transaction;
    int code = mdb_txn_begin(log->environment, NULL, mode == LOG_CREATE ? 0 : MDB_RDONLY, &transaction);
    if (code)
        return code;
    unsigned flags = mode == LOG_CREATE ? MDB_CREATE : 0;
    code = mdb_dbi_open(transaction, "head", flags, &log->heads);
    if (!code && mode != LOG_CREATE)
        code = load_head(log, transaction);
    if (!code)
        code = mdb_dbi_open(transaction, "log", flags, &log->facts);
    if (!code)
        code = mdb_dbi_open(transaction, "keys", flags, &log->keys);
    return finish(transaction, code);
}

int log_open(struct log *log, const struct directory *folder, const char *name, enum log_mode mode)
{
    *log = (struct log){0};
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder->path, name);
    /* The folder's lock keeps other processes out. */
    unsigned flags = MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS | (mode == LOG_READ ? MDB_RDONLY : 0);
    int code = mdb_env_create(&log->environment);
    if (!code)
        code = mdb_env_set_maxdbs(log->environment, 3);
    if (!code)
        code = mdb_env_set_mapsize(log->environment, LOG_MAP_HEADROOM);
    if (!code)
        code = mdb_env_open(log->environment, path, flags, S_IRUSR | S_IWUSR);
    return code ? code : open_tables(log, mode);
}

void log_close(struct log *log)
{
    if (log->environment)
        mdb_env_close(log->environment);
    buffer_free(&log->catalog);
    buffer_free(&log->record);
    *log = (struct log){0};
}

struct change {
    struct log *log;
    MDB_txn *transaction;
    MDB_cursor *appender, *remover;
    struct log_head head;
};

static int drop_fact(struct change *change, canond_bytes key)
{
    MDB_val name = {key.size, (void *)key.data}, value;
    int code = mdb_get(change->transaction, change->log->keys, &name, &value);
    if (code)
        return code == MDB_NOTFOUND ? 0 : code;
    uint64_t sequence;
    memcpy(&sequence, value.mv_data, sizeof sequence);
    change->head.digest -= log_digest(sequence, key);

    for (uint64_t piece = sequence << PIECE_BITS; !code; piece++) {
        uint64_t number = htobe64(piece);
        code = mdb_cursor_get(change->remover, &(MDB_val){sizeof number, &number}, &value, MDB_SET);
        if (!code) {
            change->head.live_bytes -= value.mv_size;
            code = mdb_cursor_del(change->remover, 0);
        }
    }
    return code == MDB_NOTFOUND ? mdb_del(change->transaction, change->log->keys, &name, NULL) : code;
}

static int append_fact(struct change *change, uint64_t sequence, canond_bytes key, canond_bytes value)
{
    struct buffer *record = &change->log->record;
    record->size = 0;
    buffer_append(record, &sequence, sizeof sequence);
    buffer_append_byte(record, (char)key.size);
    buffer_append_bytes(record, key);
    buffer_append_bytes(record, value);
    if (record->failed)
        return ENOMEM;
    assert(record->size < (size_t)PIECE_SIZE << (PIECE_BITS - 1));
    seal(record, sequence);
    change->head.digest += log_digest(sequence, key);
    change->head.live_bytes += record->size;

    int code = mdb_put(change->transaction, change->log->keys, &(MDB_val){key.size, (void *)key.data},
                       &(MDB_val){sizeof sequence, &sequence}, 0);
    for (size_t done = 0; !code && done < record->size; done += PIECE_SIZE) {
        uint64_t number = htobe64((sequence << PIECE_BITS) + done / PIECE_SIZE);
        MDB_val piece = {record->size - done < PIECE_SIZE ? record->size - done : PIECE_SIZE,
                         record->data + done};
        code = mdb_cursor_put(change->appender, &(MDB_val){sizeof number, &number}, &piece, MDB_APPEND);
    }
    return code;
}

static int put_head(struct change *change, canond_bytes catalog)
{
    struct buffer *record = &change->log->record;
    record->size = 0;
    buffer_append(record, &change->head, sizeof change->head);
    buffer_append_bytes(record, catalog);
    if (record->failed)
        return ENOMEM;
    seal(record, 0);
    MDB_val key = head_key();
    return mdb_put(change->transaction, change->log->heads, &key, &(MDB_val){record->size, record->data}, 0);
}

static int try_change(struct change *change, canond_bytes batch, const uint64_t *sequences,
                      canond_bytes catalog)
{
    int code = mdb_txn_begin(change->log->environment, NULL, 0, &change->transaction);
    if (code)
        return code;
    code = mdb_cursor_open(change->transaction, change->log->facts, &change->appender);
    if (!code)
        code = mdb_cursor_open(change->transaction, change->log->facts, &change->remover);
    for (canond_bytes key, value; !code && store_batch_next(&batch, &key, &value);) {
        assert(key.size > 0 && key.size <= STORE_MAX_KEY && value.size <= CANOND_MAX_FACT_VALUE);
        uint64_t sequence = sequences ? *sequences++ : change->head.sequence++;
        code = drop_fact(change, key);
        if (!code && value.data)
            code = append_fact(change, sequence, key, value);
    }
    return finish(change->transaction, code ? code : put_head(change, catalog));
}

int log_change(struct log *log, struct log_head head, canond_bytes batch, const uint64_t *sequences,
               canond_bytes catalog)
{
    head.format = FOLDER_FORMAT;
    head.digest = log->head.digest;
    head.live_bytes = log->head.live_bytes;
    struct buffer kept = {0};
    buffer_append_bytes(&kept, catalog);

    struct change change = {0};
    int code = kept.failed ? ENOMEM : MDB_MAP_FULL;
    for (size_t headroom = LOG_MAP_HEADROOM + 2 * batch.size; code == MDB_MAP_FULL; headroom *= 2) {
        change = (struct change){.log = log, .head = head};
        code = remap(log, headroom);
        if (!code)
            code = try_change(&change, batch, sequences, catalog);
    }
    buffer_free(code ? &kept : &log->catalog);
    if (!code) {
        log->head = change.head;
        log->catalog = kept;
    }
    return code;
}

static int deliver(const struct buffer *record, uint64_t sequence, store_sink sink, void *context)
{
    if (record->failed)
        return ENOMEM;
    if (!is_sealed(record->data, record->size, sequence))
        return LOG_BAD_CHECKSUM;
    canond_bytes key = {record->data + RECORD_KEY_OFFSET, (uint8_t)record->data[RECORD_KEY_OFFSET - 1]};
    if (key.size == 0 || key.size > STORE_MAX_KEY || key.size > record->size - RECORD_KEY_OFFSET)
        return LOG_BAD_CHECKSUM;
    canond_bytes value = {key.data + key.size, record->size - RECORD_KEY_OFFSET - key.size};
    return sink(context, sequence, key, value) ? 0 : LOG_STOPPED;
}

/* Reads some megabytes from `*next` on. MDB_NOTFOUND: the log has ended. */
static int read_slice(struct log *log, MDB_cursor *cursor, uint64_t *next, store_sink sink, void *context)
{
    uint64_t number = htobe64(*next << PIECE_BITS);
    MDB_val key = {sizeof number, &number}, piece;
    int code = mdb_cursor_get(cursor, &key, &piece, MDB_SET_RANGE);
    for (size_t bytes = 0; !code && bytes < READ_SLICE; bytes += log->record.size) {
        memcpy(&number, key.mv_data, sizeof number);
        uint64_t sequence = be64toh(number) >> PIECE_BITS;
        if (sequence < *next)
            return MDB_CORRUPTED;
        log->record.size = 0;
        for (uint64_t wanted = sequence << PIECE_BITS; !code; wanted++) {
            number = htobe64(wanted);
            if (key.mv_size != sizeof number || memcmp(key.mv_data, &number, sizeof number) != 0)
                break;
            if (piece.mv_size > PIECE_SIZE)
                return MDB_CORRUPTED;
            buffer_append(&log->record, piece.mv_data, piece.mv_size);
            code = mdb_cursor_get(cursor, &key, &piece, MDB_NEXT);
        }
        int refusal = deliver(&log->record, sequence, sink, context);
        if (refusal)
            return refusal;
        *next = sequence + 1;
    }
    return code;
}

int log_read(struct log *log, uint64_t from, store_sink sink, void *context)
{
    for (;;) {
        MDB_txn *transaction;
        int code = mdb_txn_begin(log->environment, NULL, MDB_RDONLY, &transaction);
        if (code)
            return code;
        MDB_cursor *cursor;
        code = mdb_cursor_open(transaction, log->facts, &cursor);
        if (!code) {
            code = read_slice(log, cursor, &from, sink, context);
            mdb_cursor_close(cursor);
        }
        mdb_txn_abort(transaction);
        int remapped = remap(log, 0);
        if (code || remapped)
            return code && code != MDB_NOTFOUND ? code : remapped;
    }
}

canond_status log_explain(const struct directory *folder, const char *action, int code, canond_error *error)
{
    const char *path = folder->path;
    switch (code) {
    case 0:
        return CANOND_OK;
    case LOG_STOPPED:
        return CANOND_STOPPED;
    case LOG_NEWER_FORMAT:
        return error_status(error, CANOND_CONFLICT,
                            "the state folder %s has a newer format than this canond's, which is %d", path,
                            FOLDER_FORMAT);
    case LOG_BAD_CHECKSUM:
        return error_status(error, CANOND_DAMAGED, "%s/" LOG_FILE " is damaged: a checksum does not match",
                            path);
    case EIO: /* how LMDB reports a short write */
        return error_status(error, CANOND_INVALID, "cannot %s %s/" LOG_FILE ": the disk is full or failing",
                            action, path);
    default:
        if (code > 0)
            return error_status(error, CANOND_INVALID, "cannot %s %s/" LOG_FILE ": %s", action, path,
                                mdb_strerror(code));
        return error_status(error, CANOND_DAMAGED, "%s/" LOG_FILE " is damaged: %s", path,
                            mdb_strerror(code));
    }
}
