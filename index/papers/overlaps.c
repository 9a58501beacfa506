#include "index/papers/overlaps.h"

#include "index/base/proximity.h"

#define MAX_DEPTH 11
_Static_assert(BAG_MAX < 1 << MAX_DEPTH, "an overlap fits the planes");

/* Bitmaps are added eight at a time, which fills the three lowest planes and carries once into the rest. */
#define ROUND 8
#define ROUND_DEPTH 3
#define PREFETCH_LANES 4

void overlaps_init(struct overlaps *overlaps, const struct corpus *corpus, struct memory *memory)
{
    *overlaps = (struct overlaps){.corpus = corpus, .planes = region_empty(memory)};
    region_append(&overlaps->planes, MAX_DEPTH * corpus->lanes * sizeof(lane));
}

void overlaps_free(struct overlaps *overlaps)
{
    region_free(&overlaps->planes);
}

static lane *plane_of(const struct overlaps *overlaps, unsigned level)
{
    return REGION_ITEMS(&overlaps->planes, lane) + level * overlaps->corpus->lanes;
}

static unsigned bit_length(unsigned value)
{
    return value ? 32 - (unsigned)__builtin_clz(value) : 0;
}

/* A full adder: adds `a` and `b` to `sum`. */
static inline __attribute__((always_inline)) void add_two(lane *sum, lane *carry, const lane *a,
                                                          const lane *b)
{
    lane odd = *a ^ *b;
    *carry = (*a & *b) | (odd & *sum);
    *sum ^= odd;
}

FOR_EACH_VECTOR_WIDTH static void add_bitmaps(lane *planes, size_t lanes, unsigned depth,
                                              const lane *const *bitmaps, unsigned count)
{
    for (size_t at = 0; at < lanes; at++) {
        lane ones = {0}, twos = {0}, fours = {0};
        for (unsigned level = ROUND_DEPTH; level < depth; level++)
            planes[level * lanes + at] = (lane){0};
        for (const lane *const *next = bitmaps; next < bitmaps + count; next += ROUND) {
            if (at + PREFETCH_LANES < lanes)
                for (unsigned i = 0; i < ROUND; i++)
                    memory_prefetch(next[i] + at + PREFETCH_LANES);
            lane two[2], four[2], carry;
            add_two(&ones, &two[0], next[0] + at, next[1] + at);
            add_two(&ones, &two[1], next[2] + at, next[3] + at);
            add_two(&twos, &four[0], &two[0], &two[1]);
            add_two(&ones, &two[0], next[4] + at, next[5] + at);
            add_two(&ones, &two[1], next[6] + at, next[7] + at);
            add_two(&twos, &four[1], &two[0], &two[1]);
            add_two(&fours, &carry, &four[0], &four[1]);
            for (unsigned level = ROUND_DEPTH; level < depth; level++) {
                lane *sum = &planes[level * lanes + at];
                *sum ^= carry;
                carry &= ~*sum;
            }
        }
        planes[at] = ones;
        planes[lanes + at] = twos;
        planes[2 * lanes + at] = fours;
    }
}

static void add_list(struct overlaps *overlaps, struct inverse_list list)
{
    size_t lanes = overlaps->corpus->lanes;
    for (uint32_t i = 0; i < list.count; i++) {
        lane *plane = plane_of(overlaps, 0);
        for (; bitmap_has(plane, list.ids[i]); plane += lanes)
            bitmap_flip(plane, list.ids[i]);
        bitmap_flip(plane, list.ids[i]);
    }
}

void overlaps_count(struct overlaps *overlaps, struct bag bag)
{
    const struct corpus *corpus = overlaps->corpus;
    overlaps->top = bag.size;
    overlaps->depth = bit_length(bag.size);

    const lane *bitmaps[BAG_MAX + ROUND];
    unsigned count = 0;
    for (unsigned i = 0; i < bag.size; i++)
        if (corpus_gram(corpus, bag.grams[i])->bitmap)
            bitmaps[count++] = corpus_bitmap(corpus, corpus_gram(corpus, bag.grams[i])->bitmap);
    while (count % ROUND || !count)
        bitmaps[count++] = corpus_bitmap(corpus, 0);
    add_bitmaps(plane_of(overlaps, 0), corpus->lanes, overlaps->depth, bitmaps, count);

    for (unsigned i = 0; i < bag.size; i++) {
        const struct gram *gram = corpus_gram(corpus, bag.grams[i]);
        if (!gram->bitmap)
            add_list(overlaps, inverse_get(&corpus->lists, gram->hash));
    }
}

unsigned overlaps_of(const struct overlaps *overlaps, uint32_t string)
{
    unsigned overlap = 0;
    for (unsigned level = 0; level < overlaps->depth; level++)
        overlap |= (unsigned)bitmap_has(plane_of(overlaps, level), string) << level;
    return overlap;
}

FOR_EACH_VECTOR_WIDTH static bool list_at_least(const lane *planes, size_t lanes, unsigned depth,
                                                unsigned least, const lane *except, size_t limit,
                                                struct region *strings)
{
    unsigned leading = bit_length(least) - 1;
    for (size_t at = 0; at < lanes; at++) {
        lane enough = {0};
        for (unsigned level = leading; level < depth; level++)
            enough |= planes[level * lanes + at];
        if (lane_is_empty(&enough))
            continue;
        /* Compares from the lowest bit up: each higher bit overrules those below it. */
        enough = ~(lane){0};
        for (unsigned level = 0; level < depth; level++) {
            if (least >> level & 1)
                enough &= planes[level * lanes + at];
            else
                enough |= planes[level * lanes + at];
        }
        enough &= ~except[at];
        lane_list(&enough, at, strings);
        if (REGION_COUNT(strings, uint32_t) > limit)
            return false;
    }
    return true;
}

bool overlaps_list(const struct overlaps *overlaps, unsigned least, const lane *except, size_t limit,
                   struct region *strings)
{
    strings->used = 0;
    return least > overlaps->top || list_at_least(plane_of(overlaps, 0), overlaps->corpus->lanes,
                                                  overlaps->depth, least, except, limit, strings);
}

/* Most strings overlap by less than 8, so those are counted a word at a time, and the rest one by one. */
FOR_EACH_VECTOR_WIDTH static void count_each_overlap(const struct overlaps *overlaps, uint32_t *size)
{
    const uint64_t *planes = (const uint64_t *)plane_of(overlaps, 0);
    size_t words = overlaps->corpus->lanes * LANE_WORDS;
    uint32_t low[ROUND] = {0};
    for (size_t at = 0; at < words; at++) {
        uint64_t high = 0;
        for (unsigned level = ROUND_DEPTH; level < overlaps->depth; level++)
            high |= planes[level * words + at];
        uint64_t ones = planes[at], twos = planes[words + at], fours = planes[2 * words + at];
#pragma GCC unroll 8
        for (unsigned overlap = 1; overlap < ROUND; overlap++)
            low[overlap] +=
                (uint32_t)__builtin_popcountll(~high & (overlap & 1 ? ones : ~ones) &
                                               (overlap & 2 ? twos : ~twos) & (overlap & 4 ? fours : ~fours));
        for (; high; high &= high - 1)
            size[overlaps_of(overlaps, (uint32_t)(at * 64 + (unsigned)__builtin_ctzll(high)))]++;
    }
    for (unsigned overlap = 1; overlap < ROUND && overlap <= overlaps->top; overlap++)
        size[overlap] = low[overlap];
}

void overlaps_graph(const struct overlaps *overlaps, uint32_t *size)
{
    memset(size, 0, (overlaps->top + 1) * sizeof *size);
    count_each_overlap(overlaps, size);
    proximity_accumulate(size, overlaps->top);
    size[0] = overlaps->corpus->count;
}
