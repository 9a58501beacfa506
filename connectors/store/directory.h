/* The state folder and its lock, which the kernel drops when the process ends. */
#ifndef CANOND_STORE_DIRECTORY_H
#define CANOND_STORE_DIRECTORY_H

#include <limits.h>

#include "index/canond.h"

#define FOLDER_FORMAT 1 /* of every file in it */

struct directory {
    char path[PATH_MAX - NAME_MAX - 1];
    int descriptor;
    bool writable;
};

/* A writer creates the folder and has it to itself. CANOND_CONFLICT: it is in use. */
canond_status directory_open(struct directory *folder, const char *path, bool writable, canond_error *error);
/* For a child, which has no descriptors. It takes no lock. */
bool directory_reopen(struct directory *folder, canond_error *error);
void directory_close(struct directory *folder);

bool directory_has(const struct directory *folder, const char *name);
/* A file that is missing counts as removed. */
bool directory_remove(const struct directory *folder, const char *name, canond_error *error);
/* Renames, durably. */
bool directory_publish(const struct directory *folder, const char *draft, const char *name,
                       canond_error *error);

#endif
