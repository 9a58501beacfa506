/* How a command finds the daemon that runs on a state folder. The daemon writes its URL to the file `server`
 * there, and keeps that locked while it lives. With no token in its config, it keeps one in the file `token`.
 */
#ifndef CANOND_DOORPLATE_H
#define CANOND_DOORPLATE_H

#include "index/canond.h"

struct doorplate_text {
    char text[1024];
};

/* Returns the descriptor that holds the lock, or -1. */
int doorplate_put_up(const char *folder, const char *url, canond_error *error);
/* False if no daemon serves HTTP from the folder. */
bool doorplate_read_url(const char *folder, struct doorplate_text *url);

/* Reads the folder's token, first making one that only its owner can read if there is none. If it cannot
 * be saved, that fails but leaves the new one in `token`. */
bool doorplate_ensure_token(const char *folder, struct doorplate_text *token, canond_error *error);
bool doorplate_read_token(const char *folder, struct doorplate_text *token);
/* The file's first line. */
bool doorplate_read_file(const char *path, struct doorplate_text *line, canond_error *error);

#endif
