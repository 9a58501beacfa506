/* Brings a shard's dictionaries up to its changelog, and keeps them there. Restoring and standing by are the
 * same thing. What cannot be mended by restoring from nothing stops the pipeline, with the cause. */
#ifndef CANOND_PIPELINE_FOLLOWER_H
#define CANOND_PIPELINE_FOLLOWER_H

#include "connectors/kafka/reader.h"
#include "daemon/pipeline/shard.h"

/* Start with `shard` set and the rest zero. */
struct follower {
    struct shard *shard;
    struct kafka_reader *reader;
    struct buffer facts; /* of the transaction that is being read */
    bool from_nothing;   /* so that a fault lies with the changelog, not the folder */
    bool between_markers, unsettled;
    int64_t resumed_at; /* the offset of the folder's last marker, or STATE_NO_POSITION */
    int64_t next;       /* all that was committed before it has been read */
    int64_t end;        /* the same, as of the last time that nothing was left to read; else -1 */
    int64_t lag;
    int64_t started_ms;
};

/* Opens the folder if need be, and applies what arrives within a moment. */
void follower_step(struct follower *follower);
/* For a shard whose writers have been fenced: reads to the end that a broker names. False if it is no longer
 * to write. */
bool follower_catch_up(struct follower *follower);
/* Likewise, to at least this offset. */
bool follower_read_to(struct follower *follower, int64_t end);
/* The next step takes up from the state's last commit. */
void follower_stop(struct follower *follower);

#endif
