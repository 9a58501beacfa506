#ifndef CANOND_BYTES_H
#define CANOND_BYTES_H

#include <string.h>

#include "index/canond.h"

static inline bool bytes_equal(canond_bytes a, canond_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

#endif
