/* A batch of strings as bags of numbered q-grams, with the inverse string of each gram.
 *
 * An inverse string is a list of ids while its gram is rare, and a bitmap over all strings once it is common.
 * With q = 2 nearly every gram is common, and a bitmap is read 512 strings at a time. */
#ifndef CANOND_PAPERS_CORPUS_H
#define CANOND_PAPERS_CORPUS_H

#include "index/base/inverse.h"
#include "index/base/qgram.h"
#include "index/base/tally.h"
#include "index/canond_papers.h"

#define BAG_MAX QGRAM_ROOM(CANOND_MAX_STRING)

/* One bit for each of 512 strings. Code that loops over these is compiled for each vector width. */
#define LANE_WORDS 8
typedef uint64_t lane __attribute__((vector_size(LANE_WORDS * sizeof(uint64_t)), may_alias));
#ifdef __x86_64__
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

static inline bool lane_is_empty(const lane *bits)
{
    uint64_t any = 0;
    for (unsigned word = 0; word < LANE_WORDS; word++)
        any |= (*bits)[word];
    return !any;
}

struct bag {
    const uint32_t *grams;
    unsigned size;
};

struct gram {
    uint64_t hash;
    uint32_t strings; /* that have it */
    uint32_t bitmap;  /* 0, the empty bitmap, for a rare gram */
};

struct corpus {
    const canond_counted *strings;
    uint32_t count;
    size_t lanes;          /* in a bitmap */
    struct region starts;  /* size_t: where each string's bag begins, and where the last ends */
    struct region bags;    /* uint32_t */
    struct region grams;   /* struct gram, by number */
    struct tally numbers;  /* hash -> number + 1 */
    struct inverse lists;  /* in rising order */
    struct region bitmaps; /* lane */
};

/* `corpus` starts as zero, and borrows the strings. */
void corpus_build(struct corpus *corpus, struct memory *memory, const canond_counted *strings, uint32_t count,
                  unsigned q);
void corpus_free(struct corpus *corpus);

static inline struct bag corpus_bag(const struct corpus *corpus, uint32_t string)
{
    const size_t *start = REGION_ITEMS(&corpus->starts, size_t) + string;
    return (struct bag){REGION_ITEMS(&corpus->bags, uint32_t) + start[0], (unsigned)(start[1] - start[0])};
}

static inline const struct gram *corpus_gram(const struct corpus *corpus, uint32_t number)
{
    return REGION_ITEMS(&corpus->grams, struct gram) + number;
}

static inline size_t corpus_gram_count(const struct corpus *corpus)
{
    return REGION_COUNT(&corpus->grams, struct gram);
}

static inline lane *corpus_bitmap(const struct corpus *corpus, uint32_t bitmap)
{
    return REGION_ITEMS(&corpus->bitmaps, lane) + bitmap * corpus->lanes;
}

static inline bool bitmap_has(const lane *bitmap, uint32_t string)
{
    return ((const uint64_t *)bitmap)[string / 64] >> (string % 64) & 1;
}

static inline void bitmap_flip(lane *bitmap, uint32_t string)
{
    ((uint64_t *)bitmap)[string / 64] ^= 1ULL << (string % 64);
}

/* Appends, as uint32_t, the strings whose bits are set in the lane at index `at`. */
void lane_list(const lane *bits, size_t at, struct region *strings);

#endif
