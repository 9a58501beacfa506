/* Who is in the group, and what follows from that: where to redirect, and which shards to stand by for. */
#ifndef CANOND_PIPELINE_ROSTER_H
#define CANOND_PIPELINE_ROSTER_H

#include "daemon/pipeline/instance.h"

/* A member's name is "canond-RANDOM", then "@URL" if it serves HTTP: the group itself is the directory. */
void roster_name_member(struct pipeline *pipeline);
void roster_refresh(struct pipeline *pipeline);

#endif
