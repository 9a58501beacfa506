/* Being a shard's writer. */
#ifndef CANOND_PIPELINE_WRITER_H
#define CANOND_PIPELINE_WRITER_H

#include "daemon/pipeline/follower.h"

/* Takes the shard over, and writes until it is lost, a commit is in doubt, or the pipeline stops. Afterwards
 * the dictionaries are at a commit, and `follower` takes up from there. */
void writer_serve(struct shard *shard, struct follower *follower);

#endif
