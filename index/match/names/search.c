/* Reads the lists of a form's keys, and keeps the forms whose sketches are nearest. The longer a list, the
 * more crowded the neighbourhood, and the nearer a form must be to have a chance of being joined. */
#include "index/match/names/evidence.h"

enum {
    SHORT_LIST = 12,
    LONGEST_SKELETON_LIST = 64,
    LONGEST_PIECE_LIST = 4096,
    LONGEST_NAME_WORD_LIST = 256,
    LONGEST_TEXT_WORD_LIST = 1024,
    MOST_TEXT_WORD_LISTS = 12,
    WANTED = 24, /* from one list; a level of nearness is taken whole or not at all */
    MOST_KEPT = 160,
};

#define LEVELS 8
#define TOO_FAR LEVELS

/* Forms of one list that passed, as form << 8 | level. */
struct shortlist {
    uint64_t entry[LONGEST_PIECE_LIST];
    unsigned count;
};

static inline void shortlist_add(struct shortlist *shortlist, const uint32_t *form, unsigned level)
{
    if (level < TOO_FAR)
        shortlist->entry[shortlist->count++] = (uint64_t)*form << 8 | level;
}

static void shortlist_flush(struct shortlist *shortlist, struct region *forms)
{
    unsigned levels = LEVELS;
    if (shortlist->count > WANTED) {
        unsigned at_level[LEVELS] = {0};
        for (unsigned i = 0; i < shortlist->count; i++)
            at_level[(uint8_t)shortlist->entry[i]]++;
        unsigned kept = 0;
        for (levels = 0; levels < LEVELS && kept < WANTED && kept + at_level[levels] <= MOST_KEPT; levels++)
            kept += at_level[levels];
    }
    for (unsigned i = 0; i < shortlist->count; i++)
        if ((uint8_t)shortlist->entry[i] < levels)
            *REGION_PUSH(forms, uint32_t) = (uint32_t)(shortlist->entry[i] >> 8);
    shortlist->count = 0;
}

static unsigned bit_count(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (unsigned)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >>
                      56);
}

/* Whether at most one edit parts two runs of letters that may have been cut short. */
static inline bool within_one_edit(uint32_t a, uint32_t b)
{
    const uint32_t letter = (1U << PIECE_LETTER_BITS) - 1;
    unsigned same =
        (unsigned)__builtin_ctz((a ^ b) | 1U << PIECE_REST_BITS) / PIECE_LETTER_BITS * PIECE_LETTER_BITS;
    a >>= same;
    b >>= same;
    uint32_t a_next = a >> PIECE_LETTER_BITS;
    uint32_t b_next = b >> PIECE_LETTER_BITS;
    uint32_t known = ((1U << PIECE_REST_BITS) - 1) >> same >> PIECE_LETTER_BITS;
    uint32_t swapped =
        (a_next & ~letter) << PIECE_LETTER_BITS | (a & letter) << PIECE_LETTER_BITS | (a_next & letter);
    return (a_next == b_next) | (a_next == (b & known)) | (b_next == (a & known)) | (swapped == b);
}

static unsigned piece_level(uint64_t own, uint64_t other, bool one_word, bool loose)
{
    bool near = within_one_edit((uint32_t)own, (uint32_t)other);
    if (!near && !loose && !one_word)
        return TOO_FAR;
    unsigned letters = bit_count((own ^ other) >> 32);
    if (one_word)
        return near ? letters / 2 : letters <= 3 ? letters + 2 : TOO_FAR;
    if ((uint32_t)own == (uint32_t)other && loose)
        return 0;
    return letters <= (near ? 4U : 2U) ? letters + ((uint32_t)own != (uint32_t)other) : TOO_FAR;
}

static void search_pieces(const struct evidence *evidence, const struct keys *keys,
                          struct shortlist *shortlist, struct region *forms)
{
    for (const struct key *key = keys->piece; key < keys->piece + keys->piece_count; key++) {
        struct inverse_list list = inverse_get(&evidence->sketched, key->hash);
        if (list.count > LONGEST_PIECE_LIST)
            continue;
        for (uint32_t i = 0; i < list.count; i++)
            shortlist_add(
                shortlist, &list.ids[i],
                piece_level(key->sketch, list.sketches[i], keys->one_word, list.count <= SHORT_LIST));
        shortlist_flush(shortlist, forms);
    }
}

/* Names that hold all the words of the other, or with a rare word in common, all but one. */
static unsigned name_level(uint64_t own, uint64_t other, bool loose)
{
    if (!(own & ~other) || !(other & ~own))
        return (own & ~other) ? 0 : 1;
    return loose ? 2 : TOO_FAR;
}

/* By the share of the shorter text's words that the longer one lacks. */
static unsigned text_level(uint64_t own, uint64_t other, bool loose)
{
    unsigned shared = bit_count(own & other);
    unsigned own_count = bit_count(own);
    unsigned other_count = bit_count(other);
    unsigned fewer = own_count < other_count ? own_count : other_count;
    unsigned level = 2 * LEVELS * (fewer - shared) / fewer;
    return loose && level < LEVELS + LEVELS / 2 ? level / 2 : level;
}

static void search_words(const struct evidence *evidence, const struct keys *keys,
                         struct shortlist *shortlist, struct region *forms)
{
    unsigned long_lists = 0;
    for (unsigned word = 0; word < keys->word_count; word++) {
        struct inverse_list list = inverse_get(&evidence->sketched, keys->word[word]);
        bool loose = list.count <= SHORT_LIST;
        if (list.count > (evidence->prose ? LONGEST_TEXT_WORD_LIST : LONGEST_NAME_WORD_LIST) ||
            (!loose && long_lists++ >= MOST_TEXT_WORD_LISTS))
            continue;
        if (evidence->prose)
            for (uint32_t i = 0; i < list.count; i++)
                shortlist_add(shortlist, &list.ids[i],
                              text_level(keys->word_sketch, list.sketches[i], loose));
        else
            for (uint32_t i = 0; i < list.count; i++)
                shortlist_add(shortlist, &list.ids[i],
                              name_level(keys->word_sketch, list.sketches[i], loose));
        shortlist_flush(shortlist, forms);
    }
}

void names_search(struct evidence *evidence, const struct side *a, const struct probe *probe,
                  struct region *forms)
{
    (void)probe;
    struct tokens tokens;
    struct keys keys;
    tokens_read(&tokens, &a->phrase);
    keys_make(&keys, &tokens, a->phrase.scope, evidence->prose);

    struct inverse_list twins = inverse_get(&evidence->skeletons, keys.skeleton);
    if (twins.count && twins.count <= LONGEST_SKELETON_LIST)
        memcpy(region_append(forms, twins.count * sizeof *twins.ids), twins.ids,
               twins.count * sizeof *twins.ids);

    struct shortlist shortlist;
    shortlist.count = 0;
    search_pieces(evidence, &keys, &shortlist, forms);
    search_words(evidence, &keys, &shortlist, forms);
}
