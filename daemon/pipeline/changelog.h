/* The changelog's records. A shard has one partition, on which each transaction leaves its facts and then a
 * marker. All markers share a key, so compaction keeps the last.
 *
 *     value:  format (1 byte) | identity (8) | checksum of key and payload (8) | payload
 *
 * The identity is drawn when the partition is first written, and state folders are bound to it. */
#ifndef CANOND_PIPELINE_CHANGELOG_H
#define CANOND_PIPELINE_CHANGELOG_H

#include "connectors/buffer.h"

/* The keys of facts all hold a ':'. */
#define CHANGELOG_PROBE_KEY "probe" /* a tombstone, written only to learn its offset */
#define CHANGELOG_MARKER_KEY "marker"

/* Never 0. */
uint64_t changelog_new_identity(void);
/* Replaces what `value` holds. */
void changelog_wrap(struct buffer *value, uint64_t identity, canond_bytes key, canond_bytes payload);
bool changelog_unwrap(canond_bytes key, canond_bytes value, uint64_t *identity, canond_bytes *payload,
                      canond_error *error);

#endif
