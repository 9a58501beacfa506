/* The thread that takes commits to the store, many in one transaction, so that no one waits for the disk. */
#ifndef CANOND_STATE_WRITER_H
#define CANOND_STATE_WRITER_H

#include "connectors/store/store.h"

struct writer;

/* Others may use the store only while nothing is queued: after the start or a flush that succeeded. */
struct writer *writer_start(struct store *store, const struct directory *folder, canond_error *error);
/* Drops what is queued. */
void writer_stop(struct writer *writer);

struct writer_commit {
    canond_bytes batch, catalog;
    bool erases;
    bool cached; /* a changelog has it too, so a failure to store it is no failure of the commit */
};

/* Copies the commit. Waits while the queue is full. */
bool writer_add(struct writer *writer, const struct writer_commit *commit, canond_error *error);
bool writer_flush(struct writer *writer, canond_error *error);
bool writer_in_trouble(struct writer *writer, canond_error *cause);

#endif
