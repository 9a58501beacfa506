/* Which shard reads an input partition, and where it starts on one that it has never read. */
#ifndef CANOND_PIPELINE_STARTS_H
#define CANOND_PIPELINE_STARTS_H

#include "daemon/pipeline/shard.h"

/* Frozen, since a partition's offset is kept by the shard that reads it. */
unsigned starts_reader_of(const char *topic, int32_t partition, unsigned shards);

/* Adds those of `partitions` that the shard's marker lacks: at the config's start for a shard that has never
 * committed, and otherwise at their earliest record. */
enum kafka_answer starts_find(struct shard *shard, const struct kafka_position *partitions, size_t count,
                              canond_error *error);

/* For a shard with an empty changelog. KAFKA_DENIED: there are signs that it is not meant to start empty. */
enum kafka_answer starts_check_first(struct shard *shard, canond_error *error);

#endif
