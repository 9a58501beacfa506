/* One dictionary of a state folder as a host: one shard, with this process as its writer. */
#ifndef CANOND_FOLDER_H
#define CANOND_FOLDER_H

#include "daemon/client/client.h"
#include "daemon/client/host.h"

struct folder;

struct folder *folder_open(const struct client_options *options, canond_error *error);
/* Frees `folder`, which may be NULL, even on failure. */
bool folder_close(struct folder *folder, canond_error *error);
const struct host *folder_host(const struct folder *folder);

#endif
