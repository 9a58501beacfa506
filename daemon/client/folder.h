/* A state folder as a host: one shard, with this process as its writer. */
#ifndef CANOND_FOLDER_H
#define CANOND_FOLDER_H

#include "daemon/client/host.h"
#include "daemon/mirror/mirror.h"
#include "daemon/state/state.h"

struct folder;

/* `state` and `name` are borrowed for the folder's life; the dictionaries must be open. A change returns once
 * it is on disk. Returns NULL when memory runs out. */
struct folder *folder_new(struct state *state, const char *name);
void folder_free(struct folder *folder);
const struct host *folder_host(const struct folder *folder);
/* For a command that reports nothing before state_close: changes no longer wait for the disk. */
void folder_defer_flushes(struct folder *folder);
/* From now on, each change is committed or aborted in `mirror` too. */
void folder_set_mirror(struct folder *folder, struct mirror *mirror);

#endif
