/* Who is in the group, and what follows from that: where to redirect, and which shards to stand by for. */
#ifndef CANOND_PIPELINE_ROSTER_H
#define CANOND_PIPELINE_ROSTER_H

#include "daemon/pipeline/instance.h"

/* Before joining: names this member, and places the shards that it is sure to hold. */
void roster_enter(struct pipeline *pipeline);
/* Counts the members that are there. False: the brokers cannot tell just now. */
bool roster_count(struct pipeline *pipeline, unsigned *members, canond_error *error);
/* Reads the group anew if it has been dealt since. */
void roster_refresh(struct pipeline *pipeline);

#endif
