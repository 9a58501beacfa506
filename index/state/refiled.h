/* The keys under which forms were filed or unfiled lately, as bits that several keys share. A search that was
 * run early still holds if none of its keys is among them. */
#ifndef CANOND_REFILED_H
#define CANOND_REFILED_H

#include "index/match/matcher.h"

#define REFILED_WORDS 128

struct refiled {
    uint64_t bits[REFILED_WORDS];
};

static inline void refiled_add(struct refiled *refiled, const struct matcher *matcher,
                               const struct probe *probe)
{
    for (const uint64_t *key = probe->words; key < probe->words + matcher->search_keys; key++)
        refiled->bits[*key / 64 % REFILED_WORDS] |= (uint64_t)(*key != 0) << *key % 64;
}

static inline bool refiled_meets(const struct refiled *refiled, const struct matcher *matcher,
                                 const struct probe *probe)
{
    uint64_t met = 0;
    for (const uint64_t *key = probe->words; key < probe->words + matcher->search_keys; key++)
        met |= refiled->bits[*key / 64 % REFILED_WORDS] >> *key % 64 & (*key != 0);
    return met;
}

#endif
