/* A dictionary's image in a file: a cache of the store's facts up to a sequence number, in LZ4 blocks. */
#ifndef CANOND_STORE_IMAGE_H
#define CANOND_STORE_IMAGE_H

#include "connectors/store/directory.h"

#define IMAGE_MAX_DICTIONARIES 64

struct image_label {
    uint64_t identity;   /* of the store */
    uint64_t sequence;   /* of the first fact that it lacks */
    uint64_t dictionary; /* its number */
};

/* Replaces the old image once the new one is whole. It neither allocates nor takes a lock. */
bool image_write(const struct directory *folder, struct image_label label, canond_dictionary *engine,
                 canond_error *error);
/* False if the dictionary has no image with a sound label. */
bool image_label_read(const struct directory *folder, unsigned dictionary, struct image_label *label);

struct image_file;

/* Fills a new engine, which is of no use after a failure. With `kept`, most of the image is unpacked only
 * when the engine touches it, so close that file after freeing the engine. */
bool image_read(const struct directory *folder, unsigned dictionary, canond_dictionary *engine,
                struct image_file **kept, canond_error *error);
void image_close(struct image_file *file);

bool image_exists(const struct directory *folder, unsigned dictionary);
bool image_any(const struct directory *folder);
/* What an unfinished image_write left. */
bool image_remove_draft(const struct directory *folder, unsigned dictionary, canond_error *error);
/* These take drafts too. */
bool image_remove(const struct directory *folder, unsigned dictionary, canond_error *error);
bool image_remove_all(const struct directory *folder, canond_error *error);

#endif
