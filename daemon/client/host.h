/* Where dictionaries live: in a running pipeline, or in a state folder that this process has opened. The
 * operations reach them only through this table, whose functions any thread may call. */
#ifndef CANOND_HOST_H
#define CANOND_HOST_H

#include "index/canond.h"

#define HOST_URL_SIZE 256

enum host_role {
    HOST_ABSENT,    /* another instance holds the shard */
    HOST_RESTORING, /* held here, but too far behind to answer */
    HOST_STANDBY,
    HOST_WRITER,
};

struct host_shard {
    enum host_role role;
    char writer_url[HOST_URL_SIZE]; /* of the instance that writes the shard; empty if unknown */
};

/* It may be called again after an abort, so it must start afresh each time. */
typedef canond_status (*host_change)(void *context, canond_dictionary *dictionary, canond_error *error);

struct host {
    void *context;
    const char *name; /* of the pipeline */
    const char *const *dictionaries;
    unsigned dictionary_count, shard_count;

    /* Not called where there is one shard. */
    unsigned (*route)(void *context, unsigned dictionary, const canond_input *input);
    /* Takes no lock that long work holds. */
    struct host_shard (*shard)(void *context, unsigned shard);

    /* Locks a dictionary for reading. Returns NULL, with nothing locked, unless the role is writer or
     * standby. */
    canond_dictionary *(*lock)(void *context, unsigned shard, unsigned dictionary);
    void (*unlock)(void *context, unsigned shard, unsigned dictionary);

    /* Runs `change` under the lock, in order with the stream, and returns its status once it is committed;
     * any status but CANOND_OK commits nothing. CANOND_STOPPED: not the writer, or the commit failed or is in
     * doubt, as `error` says. */
    canond_status (*change)(void *context, unsigned shard, unsigned dictionary, host_change change,
                            void *change_context, canond_error *error);
    /* For a long change, between two calls of the engine: lets in the readers that wait. */
    void (*yield)(void *context, unsigned shard);
};

#endif
