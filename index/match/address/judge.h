/* Weighs the findings on two addresses against the evidence. */
#ifndef CANOND_ADDRESS_JUDGE_H
#define CANOND_ADDRESS_JUDGE_H

#include "index/match/matcher.h"

const char *address_role_name(uint8_t role);
struct comparison address_compare(struct evidence *evidence, const struct side *a, const struct side *b,
                                  char reason[REASON_SIZE]);

#endif
