#ifndef CANOND_BITS_H
#define CANOND_BITS_H

#include <stdint.h>

/* Inline on any processor, where the builtin is a library call unless the build assumes POPCNT. */
static inline unsigned bit_count(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (unsigned)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >>
                      56);
}

#endif
