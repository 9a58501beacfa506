/* The digest is a sum of one hash for each record, so it is the same in whatever order they arrived. The head
 * fact carries the writer's, and a reader whose own differs knows that it lacks something. */
#ifndef CANOND_DIGEST_H
#define CANOND_DIGEST_H

#include "index/state/model.h"

/* Each is 0 for a record that does not exist. */
uint64_t digest_text(const canond_dictionary *d, uint32_t slot);
uint64_t digest_spelling(uint32_t slot, struct spelling_state state);
uint64_t digest_cluster(const canond_dictionary *d, uint32_t slot, struct cluster_state state);
uint64_t digest_rule(const canond_dictionary *d, uint32_t slot);

/* What the uncommitted changes add. */
uint64_t digest_of_batch(const canond_dictionary *d);
/* Brings the head up to date after changes that had no journal. */
void digest_refresh(canond_dictionary *d);

#endif
