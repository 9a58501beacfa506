/* Which shard a string belongs to. Stored dictionaries depend on these rules: a change needs a new name. */
#ifndef CANOND_PIPELINE_ROUTE_H
#define CANOND_PIPELINE_ROUTE_H

#include "daemon/config/config.h"

/* The rule's name and version, as the changelog records them. */
const char *route_name(enum config_route rule);
unsigned route_shard(enum config_route rule, unsigned shards, const canond_input *input);

#endif
