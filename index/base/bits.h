#ifndef CANOND_BITS_H
#define CANOND_BITS_H

#include <stdint.h>

/* Builds a function twice on x86-64, where not every processor has AVX2. The loader picks one. */
#if defined(__x86_64__) && !defined(__clang__)
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* Inline on any processor, where the builtin is a library call unless the build assumes POPCNT. */
static inline unsigned bit_count(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (unsigned)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >>
                      56);
}

#endif
