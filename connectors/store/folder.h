/* The state folder and its lock, which the kernel drops when the process ends. */
#ifndef CANOND_STORE_FOLDER_H
#define CANOND_STORE_FOLDER_H

#include <limits.h>

#include "index/canond.h"

#define FOLDER_FORMAT 1 /* of every file in it */

struct folder {
    char path[PATH_MAX - NAME_MAX - 1];
    int descriptor;
    bool writable;
};

/* A writer creates the folder and has it to itself. CANOND_CONFLICT: it is in use. */
canond_status folder_open(struct folder *folder, const char *path, bool writable, canond_error *error);
/* For a child, which has no descriptors. It takes no lock. */
bool folder_reopen(struct folder *folder, canond_error *error);
void folder_close(struct folder *folder);

bool folder_has(const struct folder *folder, const char *name);
/* A file that is missing counts as removed. */
bool folder_remove(const struct folder *folder, const char *name, canond_error *error);
/* Renames, durably. */
bool folder_publish(const struct folder *folder, const char *draft, const char *name, canond_error *error);

#endif
