/* Hashes that are the same on every machine, since stored tables depend on them. */
#ifndef CANOND_HASH_H
#define CANOND_HASH_H

#include <stdint.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

static inline uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

/* Folds `value` into `hash`; the order of values matters. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t pair[2] = {hash, value};
    return XXH3_64bits(pair, sizeof pair);
}

#endif
