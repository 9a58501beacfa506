/* Becoming a shard's writer, and its very first one. */
#ifndef CANOND_PIPELINE_TAKEOVER_H
#define CANOND_PIPELINE_TAKEOVER_H

#include "daemon/pipeline/follower.h"
#include "daemon/pipeline/term.h"

/* Opens the term's outlet, fences earlier writers, and only then reads the changelog to its end. False: the
 * shard has gone elsewhere meanwhile, or it is worth another try. */
bool takeover_run(struct term *term, struct follower *follower);

/* Whether the folder was filled offline, and the changelog has yet to hear of it. */
bool takeover_needs_seed(const struct shard *shard);
/* Sends all of the folder within the open transaction. On failure, the term's `cause` says why. */
bool takeover_seed(struct term *term);

#endif
