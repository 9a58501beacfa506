/* Which strings and clusters Redis must be told about again. Zero is an empty list. */
#ifndef CANOND_MIRROR_CHANGES_H
#define CANOND_MIRROR_CHANGES_H

#include "connectors/buffer.h"

struct changes {
    struct buffer strings;  /* in order: a string_head, the scope, the string */
    struct buffer clusters; /* of struct changed_cluster */
    size_t strings_read, clusters_read;
    uint64_t members_cursor; /* above 0 while the first cluster's strings are being scanned for */
    bool folded;
};

struct changed_string {
    canond_input input;
    size_t dictionary;
    bool erased;
};

struct changed_cluster {
    canond_id id;
    uint32_t dictionary;
    bool members; /* its strings too */
};

void changes_note(struct changes *changes, size_t dictionary, const canond_event *event);
void changes_append(struct changes *changes, const struct changes *more);
void changes_clear(struct changes *changes);
void changes_free(struct changes *changes);
/* Bytes not yet read; SIZE_MAX / 4 if memory ran out, so that any bound is passed. */
size_t changes_size(const struct changes *changes);

/* Leaves each cluster once, so that one that keeps changing is written once. Only the first call counts. */
void changes_fold(struct changes *changes);
/* Returns false at the end. Text is borrowed until the list changes. */
bool changes_next_string(struct changes *changes, struct changed_string *string);
/* NULL at the end. It stays the first until it is dropped. */
const struct changed_cluster *changes_first_cluster(const struct changes *changes);
void changes_drop_cluster(struct changes *changes);

#endif
