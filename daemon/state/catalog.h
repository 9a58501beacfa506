/* What a folder says about itself. It is stored with every commit. */
#ifndef CANOND_STATE_CATALOG_H
#define CANOND_STATE_CATALOG_H

#include "connectors/buffer.h"
#include "daemon/state/state.h"

#define CATALOG_MAX_PROFILE 1023

/* A dictionary's place in the list is the first byte of its facts' keys in the store. */
struct catalog_entry {
    uint64_t erasures; /* that the files have been cleared of */
    char name[STATE_MAX_NAME + 1];
    char kind[22];                         /* empty until the dictionary is first opened */
    char profile[CATALOG_MAX_PROFILE + 1]; /* a built-in one, or an absolute path */
    uint8_t unnamed;
};

struct catalog {
    int64_t position;
    uint64_t shard;
    uint64_t unsettled; /* the store holds facts past `position`, which cannot be taken back */
    char pipeline[STATE_MAX_PIPELINE + 1];
    uint64_t count;
    struct catalog_entry entries[STATE_MAX_DICTIONARIES];
};

void catalog_encode(const struct catalog *catalog, struct buffer *bytes);
bool catalog_decode(struct catalog *catalog, canond_bytes bytes);

/* NULL if there is none. */
struct catalog_entry *catalog_find(struct catalog *catalog, canond_bytes name);
/* NULL if the name is unfit or the list is full. */
struct catalog_entry *catalog_add(struct catalog *catalog, canond_bytes name, canond_error *error);
bool catalog_rename(struct catalog_entry *entry, canond_bytes name, canond_error *error);

#endif
