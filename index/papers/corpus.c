#include "index/papers/corpus.h"

/* A gram is common when one string in this many has it. Its bitmap is then at most four times its list. */
#define COMMON_ONE_IN 128

static uint32_t number_gram(struct corpus *corpus, uint64_t hash)
{
    uint32_t known = tally_get(&corpus->numbers, hash);
    if (known)
        return known - 1;
    size_t number = corpus_gram_count(corpus);
    if (number == UINT32_MAX)
        memory_exhausted(corpus->grams.memory);
    REGION_PUSH(&corpus->grams, struct gram)->hash = hash;
    tally_add(&corpus->numbers, hash, (int64_t)number + 1);
    return (uint32_t)number;
}

static void add_bag(struct corpus *corpus, canond_bytes string, unsigned q)
{
    uint64_t hashes[BAG_MAX];
    size_t size = qgram_split(string.data, string.size, q, 0, hashes);
    uint32_t *bag = region_append(&corpus->bags, size * sizeof *bag);
    for (size_t i = 0; i < size; i++) {
        bag[i] = number_gram(corpus, hashes[i]);
        REGION_ITEMS(&corpus->grams, struct gram)[bag[i]].strings++;
    }
    *REGION_PUSH(&corpus->starts, size_t) = REGION_COUNT(&corpus->bags, uint32_t);
}

static void invert(struct corpus *corpus)
{
    struct gram *grams = REGION_ITEMS(&corpus->grams, struct gram);
    uint32_t bitmaps = 1;
    for (size_t number = 0; number < corpus_gram_count(corpus); number++)
        if (grams[number].strings > 1 + corpus->count / COMMON_ONE_IN)
            grams[number].bitmap = bitmaps++;
    region_append(&corpus->bitmaps, bitmaps * corpus->lanes * sizeof(lane));

    for (uint32_t string = 0; string < corpus->count; string++) {
        struct bag bag = corpus_bag(corpus, string);
        for (unsigned i = 0; i < bag.size; i++) {
            const struct gram *gram = &grams[bag.grams[i]];
            if (gram->bitmap)
                bitmap_flip(corpus_bitmap(corpus, gram->bitmap), string);
            else
                inverse_add(&corpus->lists, gram->hash, string, 0);
        }
    }
}

void corpus_build(struct corpus *corpus, struct memory *memory, const canond_counted *strings, uint32_t count,
                  unsigned q)
{
    corpus->strings = strings;
    corpus->count = count;
    /* Odd, so that bitmaps read side by side fall in different cache sets. */
    corpus->lanes = (count / (LANE_WORDS * 64) + 1) | 1;
    corpus->starts = corpus->bags = corpus->grams = corpus->bitmaps = region_empty(memory);
    tally_init(&corpus->numbers, memory);
    inverse_init(&corpus->lists, memory, false);

    *REGION_PUSH(&corpus->starts, size_t) = 0;
    for (uint32_t string = 0; string < count; string++)
        add_bag(corpus, strings[string].string, q);
    invert(corpus);
}

void corpus_free(struct corpus *corpus)
{
    region_free(&corpus->starts);
    region_free(&corpus->bags);
    region_free(&corpus->grams);
    region_free(&corpus->numbers.table.region);
    region_free(&corpus->lists.table.region);
    region_free(&corpus->lists.lists.region);
    region_free(&corpus->bitmaps);
}

void lane_list(const lane *bits, size_t at, struct region *strings)
{
    region_reserve(strings, strings->used + sizeof(uint32_t) * LANE_WORDS * 64);
    uint32_t *ids = REGION_ITEMS(strings, uint32_t);
    size_t count = REGION_COUNT(strings, uint32_t);
    for (unsigned word = 0; word < LANE_WORDS; word++)
        for (uint64_t rest = (*bits)[word]; rest; rest &= rest - 1)
            ids[count++] = (uint32_t)((at * LANE_WORDS + word) * 64 + (unsigned)__builtin_ctzll(rest));
    strings->used = count * sizeof *ids;
}
