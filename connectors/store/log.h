/* The inside of a store: its LMDB file. Functions that return int give 0, an errno or an LMDB code. */
#ifndef CANOND_STORE_LOG_H
#define CANOND_STORE_LOG_H

#include <lmdb.h>

#include "connectors/store/store.h"

#define LOG_FILE "facts.mdb"
#define LOG_MAP_HEADROOM ((size_t)64 << 20)

/* Codes of our own, clear of LMDB's. */
enum {
    LOG_BAD_CHECKSUM = -1,
    LOG_NEWER_FORMAT = -2,
    LOG_STOPPED = -3,
};

/* Every format begins with a checksum of the rest and its own number. The catalog follows. */
struct log_head {
    uint64_t checksum;
    uint64_t format;
    uint64_t identity, sequence;
    uint64_t digest;            /* the sum of log_digest over the live facts */
    uint64_t holds_erased_text; /* in free pages */
    uint64_t live_bytes;
};

struct log {
    MDB_env *environment;
    MDB_dbi facts, keys, heads;
    struct log_head head;
    struct buffer catalog;
    struct buffer record; /* scratch */
};

enum log_mode {
    LOG_READ,
    LOG_WRITE,
    LOG_CREATE, /* the head is zero until the first log_change */
};

/* Close it even after a failure. */
int log_open(struct log *log, const struct directory *folder, const char *name, enum log_mode mode);
void log_close(struct log *log);

/* One transaction: the batch's facts get the numbers in `sequences`, or else the next ones. `head` is the
 * new head but for the totals, which this keeps. */
int log_change(struct log *log, struct log_head head, canond_bytes batch, const uint64_t *sequences,
               canond_bytes catalog);
int log_read(struct log *log, uint64_t from, store_sink sink, void *context);

uint64_t log_digest(uint64_t sequence, canond_bytes key);
/* By LMDB's account. */
size_t log_file_size(const struct log *log);
/* Says what `code` means for the folder. `action` is a verb. */
canond_status log_explain(const struct directory *folder, const char *action, int code, canond_error *error);

/* Reads every page that is in use, in a process of its own, because LMDB crashes on damaged pages. */
canond_status log_verify(const struct directory *folder, canond_error *error);

#endif
