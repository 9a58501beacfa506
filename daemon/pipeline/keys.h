/* Keeps the records of one key in order when they are routed by scope. A tombstone, or a record with neither
 * scope nor string, has no shard of its own, yet must not pass the record that it deletes. So the router
 * remembers the shard of each recent key, and such a record follows its key. Where memory does not tell, it
 * waits until every shard has finished what it was sent. */
#ifndef CANOND_PIPELINE_KEYS_H
#define CANOND_PIPELINE_KEYS_H

#include "daemon/pipeline/instance.h"

struct key_memory;

struct key_memory *key_memory_new(void);
void key_memory_free(struct key_memory *keys);

void key_memory_note(struct key_memory *keys, canond_bytes key, unsigned shard);
/* After an abort, since it has noted records that were not routed after all. */
void key_memory_forget(struct key_memory *keys);

enum key_advice {
    KEY_FREE,   /* no record of the key is under way */
    KEY_FOLLOW, /* send it to `*shard` */
    KEY_WAIT,   /* commit what came before, and wait for key_memory_may_go_on */
};

enum key_advice key_memory_advise(struct key_memory *keys, canond_bytes key, unsigned *shard);
bool key_memory_may_go_on(struct key_memory *keys, struct pipeline *pipeline);

#endif
