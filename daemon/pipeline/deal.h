/* Fills a new shard with its share of a dictionary, keeping ids, counts, masters and rules. */
#ifndef CANOND_PIPELINE_DEAL_H
#define CANOND_PIPELINE_DEAL_H

#include "daemon/pipeline/events.h"
#include "daemon/pipeline/outlet.h"

struct deal {
    const struct config *config; /* with the new number of shards */
    struct outlet *outlet;       /* of the new shard */
    const char *name;
    canond_dictionary *to;
    struct event_log *events; /* of `to` */
    uint64_t strings;
    /* A cluster goes where its canonical form does. A string of it that is routed elsewhere splits off. */
    uint64_t strays;
};

/* `deal->to` must have carried on from every earlier shard. */
bool deal_out(struct deal *deal, canond_dictionary *from, canond_error *error);

#endif
