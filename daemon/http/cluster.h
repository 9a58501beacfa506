/* A cluster with its most frequent spellings, as JSON. */
#ifndef CANOND_HTTP_CLUSTER_H
#define CANOND_HTTP_CLUSTER_H

#include "daemon/client/json.h"

struct cluster_view {
    yajl_gen json;
    const char *key; /* to write before the object, if any */
    canond_id id;
    size_t most_listed;
    uint64_t most_counted; /* past this many spellings, the counts are marked as partial */
};

/* An operation_work whose context is a cluster_view. It writes one object, or nothing if it fails. */
canond_status cluster_write_json(void *view, canond_dictionary *dictionary, canond_error *error);

#endif
