#include "daemon/state/catalog.h"

#include <ctype.h>

#include "connectors/error.h"

#define FIXED_SIZE offsetof(struct catalog, entries)

void catalog_encode(const struct catalog *catalog, struct buffer *bytes)
{
    bytes->size = 0;
    buffer_append(bytes, catalog, FIXED_SIZE + catalog->count * sizeof *catalog->entries);
}

bool catalog_decode(struct catalog *catalog, canond_bytes bytes)
{
    if (bytes.size < FIXED_SIZE)
        return false;
    memcpy(catalog, bytes.data, FIXED_SIZE);
    size_t size = FIXED_SIZE + catalog->count * sizeof *catalog->entries;
    if (catalog->count > STATE_MAX_DICTIONARIES || bytes.size < size || catalog->shard >= CANOND_MAX_SHARDS) {
        catalog->count = 0;
        return false;
    }
    memcpy(catalog, bytes.data, size);
    catalog->pipeline[STATE_MAX_PIPELINE] = '\0';
    for (struct catalog_entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++)
        entry->name[STATE_MAX_NAME] = entry->kind[sizeof entry->kind - 1] =
            entry->profile[CATALOG_MAX_PROFILE] = '\0';
    return true;
}

struct catalog_entry *catalog_find(struct catalog *catalog, canond_bytes name)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (bytes_are(name, catalog->entries[i].name))
            return &catalog->entries[i];
    return NULL;
}

bool catalog_rename(struct catalog_entry *entry, canond_bytes name, canond_error *error)
{
    bool fit = name.size > 0 && name.size <= STATE_MAX_NAME;
    for (size_t i = 0; fit && i < name.size; i++)
        fit = isalnum((unsigned char)name.data[i]) || (name.data[i] && strchr("_-.", name.data[i]));
    if (!fit)
        return error_set(error, "a dictionary's name takes 1 to %d letters, digits, '_', '-' and '.'",
                         STATE_MAX_NAME);
    memset(entry->name, 0, sizeof entry->name);
    memcpy(entry->name, name.data, name.size);
    entry->unnamed = false;
    return true;
}

struct catalog_entry *catalog_add(struct catalog *catalog, canond_bytes name, canond_error *error)
{
    if (catalog->count == STATE_MAX_DICTIONARIES) {
        error_set(error, "a state folder holds at most %d dictionaries", STATE_MAX_DICTIONARIES);
        return NULL;
    }
    struct catalog_entry *entry = &catalog->entries[catalog->count];
    *entry = (struct catalog_entry){0};
    if (!catalog_rename(entry, name, error))
        return NULL;
    catalog->count++;
    return entry;
}
