/* The number by which an address is routed. It is frozen, and so knows nothing of profiles, which change. It
 * need not be the true house number: it must only be the same for all spellings of one address. */
#ifndef CANOND_PIPELINE_HOUSE_NUMBER_H
#define CANOND_PIPELINE_HOUSE_NUMBER_H

#include "index/canond.h"

/* 0 if there is none. */
uint64_t house_number_of(canond_bytes address);

#endif
