#include "index/papers/sample.h"

#include <stdlib.h>

#include "index/base/hash.h"

struct bag sample_draw(struct sampler *sampler, struct bag bag, unsigned size, uint32_t *room)
{
    memcpy(room, bag.grams, bag.size * sizeof *room);
    for (unsigned i = 0; i < size; i++) {
        uint64_t random = hash_mix(sampler->seed, sampler->draws++) >> 32;
        size_t pick = i + ((random * (bag.size - i)) >> 32);
        uint32_t gram = room[pick];
        room[pick] = room[i];
        room[i] = gram;
    }
    return (struct bag){room, size};
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool has_all(const struct corpus *corpus, struct bag tuple, uint32_t string)
{
    for (unsigned i = 0; i < tuple.size; i++) {
        const struct gram *gram = corpus_gram(corpus, tuple.grams[i]);
        if (gram->bitmap) {
            if (!bitmap_has(corpus_bitmap(corpus, gram->bitmap), string))
                return false;
            continue;
        }
        struct inverse_list list = inverse_get(&corpus->lists, gram->hash);
        if (!list.count || !bsearch(&string, list.ids, list.count, sizeof string, compare_ids))
            return false;
    }
    return true;
}

FOR_EACH_VECTOR_WIDTH static void intersect_bitmaps(const struct corpus *corpus, struct bag tuple,
                                                    struct region *strings)
{
    const lane *bitmaps[BAG_MAX];
    for (unsigned i = 0; i < tuple.size; i++)
        bitmaps[i] = corpus_bitmap(corpus, corpus_gram(corpus, tuple.grams[i])->bitmap);
    for (size_t at = 0; at < corpus->lanes; at++) {
        lane common = ~(lane){0};
        unsigned i = 0;
        for (; i < tuple.size; i++) {
            common &= bitmaps[i][at];
            if (i % 4 == 3 && lane_is_empty(&common)) /* the test costs more than a few bitmaps do */
                break;
        }
        if (i == tuple.size)
            lane_list(&common, at, strings);
    }
}

void sample_intersect(const struct corpus *corpus, struct bag tuple, struct region *strings)
{
    strings->used = 0;
    const struct gram *rarest = corpus_gram(corpus, tuple.grams[0]);
    for (unsigned i = 1; i < tuple.size; i++)
        if (corpus_gram(corpus, tuple.grams[i])->strings < rarest->strings)
            rarest = corpus_gram(corpus, tuple.grams[i]);
    if (rarest->bitmap) {
        intersect_bitmaps(corpus, tuple, strings);
        return;
    }
    struct inverse_list list = inverse_get(&corpus->lists, rarest->hash);
    for (uint32_t i = 0; i < list.count; i++)
        if (has_all(corpus, tuple, list.ids[i]))
            *REGION_PUSH(strings, uint32_t) = list.ids[i];
}
