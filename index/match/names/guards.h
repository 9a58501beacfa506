/* Differences that no evidence can outweigh, so that a third string cannot chain two such together:
 * "Fund II" and "Fund III" by way of "Fund", or "John Smith" and "Jane Smith" by way of "J Smith". */
#ifndef CANOND_NAMES_GUARDS_H
#define CANOND_NAMES_GUARDS_H

#include "index/match/matcher.h"
#include "index/match/names/tokens.h"

/* Symmetric. `reason` may be NULL. */
bool tokens_contradict(const struct tokens *a, const struct tokens *b, bool prose, char reason[REASON_SIZE]);
uint64_t tokens_signature(const struct tokens *tokens);

/* Writes `"a" relation "b"`, or `"a" relation` if `b` is NULL, unless `reason` is NULL. */
void reason_write(char reason[REASON_SIZE], const struct token *a, const char *relation,
                  const struct token *b);

#endif
