/* A compacted log of facts in LMDB, in a locked folder. One thread at a time may use a store.
 *
 *   log    sequence, piece -> checksum, key, value      appended to; superseded facts are deleted
 *   keys   key -> sequence                              finds what a new fact supersedes
 *   head   format, identity, totals, and the caller's catalog
 *
 * Sequence and piece are big-endian, for LMDB's order. All else is in this machine's byte order.
 */
#ifndef CANOND_STORE_H
#define CANOND_STORE_H

#include "connectors/store/batch.h"
#include "connectors/store/directory.h"

#define STORE_MAX_KEY 32

struct store;

/* Checks every fact first. A writable folder with no store gets an empty one. CANOND_DAMAGED names the
 * damage, CANOND_CONFLICT a newer format, and CANOND_INVALID a failure of the system. */
canond_status store_open(const struct directory *folder, struct store **store, canond_error *error);
/* Replaces whatever the folder holds with an empty store. */
canond_status store_create(const struct directory *folder, struct store **store, canond_error *error);
/* Deletes the folder's store and images. */
bool store_remove(const struct directory *folder, canond_error *error);
void store_close(struct store *store);

/* Random, and new with each store_create. */
uint64_t store_identity(const struct store *store);
/* How many facts were ever written, deletions too: the sequence number of the next one. */
uint64_t store_sequence(const struct store *store);
/* As last written, and borrowed until the next write. */
canond_bytes store_catalog(const struct store *store);

/* Makes the batch and the catalog durable together, or changes nothing. With `erases`, the store needs a
 * rewrite from then on, until it gets one. */
bool store_write(struct store *store, canond_bytes batch, canond_bytes catalog, bool erases,
                 canond_error *error);

typedef bool (*store_sink)(void *context, uint64_t sequence, canond_bytes key, canond_bytes value);
/* The live facts from sequence number `from` on, in order. */
canond_status store_read(struct store *store, uint64_t from, store_sink sink, void *context,
                         canond_error *error);

/* Copies the live facts to a new file, which leaves behind free pages and whatever they held. */
bool store_rewrite(struct store *store, canond_error *error);
bool store_holds_erased_text(const struct store *store);
/* The file's bytes that a rewrite would free, as a share of those that it would keep. */
double store_waste(const struct store *store);

#endif
