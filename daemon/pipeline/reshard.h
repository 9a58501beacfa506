/* Moves a stopped pipeline to more shards. The new changelog, and the end of the old one, are written in one
 * transaction: after a failure the old pipeline is as it was. */
#ifndef CANOND_PIPELINE_RESHARD_H
#define CANOND_PIPELINE_RESHARD_H

#include "daemon/config/config.h"

struct reshard_summary {
    uint64_t strings, strays;
};

/* `config` has the new number of shards. */
bool reshard(const struct config *config, unsigned from, struct reshard_summary *summary,
             canond_error *error);

#endif
