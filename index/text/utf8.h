#ifndef CANOND_UTF8_H
#define CANOND_UTF8_H

#include <string.h>

#include "index/canond.h"

/* The offset of the first byte that is not strict UTF-8, or `text.size`. */
size_t utf8_valid_size(canond_bytes text);

/* Whether no byte is past ASCII. */
static inline bool utf8_is_ascii(canond_bytes text)
{
    uint64_t seen = 0, eight;
    if (text.size < sizeof eight) {
        for (size_t at = 0; at < text.size; at++)
            seen |= (uint8_t)text.data[at];
    } else {
        memcpy(&seen, text.data + text.size - sizeof eight, sizeof eight);
        for (size_t at = 0; at < text.size - sizeof eight; at += sizeof eight) {
            memcpy(&eight, text.data + at, sizeof eight);
            seen |= eight;
        }
    }
    return !(seen & 0x8080808080808080U);
}

static inline bool utf8_is_valid(canond_bytes text)
{
    return utf8_is_ascii(text) || utf8_valid_size(text) == text.size;
}

#endif
