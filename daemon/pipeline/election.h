/* The thread that keeps the instance in its consumer group, and tells each shard whether it is to write. */
#ifndef CANOND_PIPELINE_ELECTION_H
#define CANOND_PIPELINE_ELECTION_H

void *election_run(void *pipeline);

#endif
