#ifndef CANOND_WORDING_H
#define CANOND_WORDING_H

#include "index/state/model.h"

/* For "%.*s". */
#define BYTES(bytes) (int)(bytes).size, (bytes).data

/* Writes `lead`, then something like: rule 2k (separate "A" from "B"). */
void rule_describe(const canond_dictionary *d, uint32_t rule, const char *lead, canond_error *error);

/* Each fills `error` and returns its status. */
canond_status refuse_for_rule(const canond_dictionary *d, uint32_t rule, canond_error *error);
canond_status refuse(canond_status status, const char *cause, canond_error *error);

/* Passes `status` on, and fills `error` if the dictionary has failed. */
canond_status with_failure(const canond_dictionary *d, canond_status status, canond_error *error);

#endif
