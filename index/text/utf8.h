#ifndef CANOND_UTF8_H
#define CANOND_UTF8_H

#include "index/canond.h"

/* The offset of the first byte that is not strict UTF-8, or `text.size`. */
size_t utf8_valid_size(canond_bytes text);

static inline bool utf8_is_valid(canond_bytes text)
{
    return utf8_valid_size(text) == text.size;
}

#endif
