/* Tests on eight bytes at a time. */
#ifndef CANOND_FILES_BYTES_H
#define CANOND_FILES_BYTES_H

#include <string.h>

#include "index/canond.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* Whether every byte is below 128, or with `wide` any byte, and at least `least`, which is at most 128. */
static inline bool bytes_are_within(canond_bytes text, uint8_t least, bool wide)
{
    uint64_t outside = 0, word = EACH_BYTE * 'a';
    for (size_t at = 0; at < text.size; at += sizeof word) {
        if (text.size < sizeof word)
            memcpy(&word, text.data, text.size);
        else
            memcpy(&word, text.data + (at + sizeof word < text.size ? at : text.size - sizeof word),
                   sizeof word);
        outside |= ((word - EACH_BYTE * least) & ~word) | (wide ? 0 : word);
    }
    return !(outside & EACH_BYTE * 0x80);
}

static inline bool bytes_are_ascii(canond_bytes text)
{
    return bytes_are_within(text, 0, false);
}

/* No tab, line break or lower control character. */
static inline bool bytes_are_flat(canond_bytes text)
{
    return bytes_are_within(text, '\r' + 1, true);
}

#endif
