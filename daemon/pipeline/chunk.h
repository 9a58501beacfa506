/* A few hundred of a feed's records on their way into the open transaction: enriched, routed or rejected. */
#ifndef CANOND_PIPELINE_CHUNK_H
#define CANOND_PIPELINE_CHUNK_H

#include "daemon/pipeline/feed.h"

#define CHUNK_RECORDS 256

enum chunk_end {
    CHUNK_WHOLE,
    CHUNK_CUT,     /* the record after `count` has to wait */
    CHUNK_VERDICT, /* a record that has been learned proves unfit: abort, and run the batch again */
    CHUNK_FAILED,  /* the term's `cause` says why */
};

struct chunk_result {
    enum chunk_end end;
    size_t count, bytes; /* taken */
};

struct chunk_result chunk_run(struct term *term, struct feed *feed, size_t first, size_t count);

#endif
