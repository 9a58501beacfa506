/* A second opinion for the review queue: clusters whose canonical forms are spelled almost alike. It knows
 * nothing of profiles, so it also finds what a guard has wrongly ruled out. It only ever raises a question.
 *
 *   725 Southern Blvd | 725 Southern Bouleva rd      the same numbers, and letters left out inside a word
 *   2088 Mogehan Ave  | 2088 Mohegan Ave             the same numbers, and a slip inside a long word */
#ifndef CANOND_HTTP_TWINS_H
#define CANOND_HTTP_TWINS_H

#include "connectors/buffer.h"

/* Zero is empty. */
struct twins {
    struct buffer sketches, text;
};

/* A canond_cluster_sink. It passes over retired ids, and returns false when memory runs out. */
bool twins_add(void *twins, const canond_cluster *cluster);
size_t twins_count(const struct twins *twins);
void twins_free(struct twins *twins);

/* Returns false to stop. */
typedef bool (*twin_sink)(void *context, canond_id one, canond_id other);
void twins_find(struct twins *twins, twin_sink sink, void *context);

#endif
