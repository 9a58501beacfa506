/* Reads the lists of a form's keys, and keeps the forms whose sketches are nearest. The longer a list, the
 * more crowded the neighbourhood, and the nearer a form must be to have a chance of being joined. */
#include "index/base/bits.h"
#include "index/match/names/evidence.h"
#include "index/match/names/shortlist.h"

enum {
    SHORT_LIST = 20,
    SMALL_DICTIONARY = 4096,
    ONE_WORD_PATIENCE = 32,
    LONGEST_WHOLE_LIST = 64,
    LONGEST_FREQUENT_LIST = 16,
    TEXT_BUDGET = 1000,                             /* sketches read for one text */
    MOST_NAME_WORDS = MOST_LISTS - KEYS_MAX_PIECES, /* the sketches of a longer name are too full to tell */

    /* Numbers of forms. One counts once for each list that finds it. */
    WANTED = 24,      /* from one list */
    TEXT_WANTED = 48, /* from all of a text's words */
    THRONG = 128,     /* near ones under one piece of a phrase */
    WANTED_FOR_A_NAME = 32,
    WANTED_FOR_ONE_WORD = 64,
    WANTED_FOR_A_TEXT = 96,
};

/* Whether at most one edit parts two runs of letters that may have been cut short. It may err towards yes. */
static inline bool within_one_edit(uint32_t a, uint32_t b)
{
    const unsigned letter = PIECE_LETTER_BITS;
    uint32_t odd = a ^ b;
    uint32_t onwards = odd | -odd; /* from the first difference */
    uint32_t known = onwards & ((1U << (PIECE_REST_BITS - letter)) - 1);
    bool replaced = !(odd >> letter & onwards);
    bool swapped = !(odd >> 2 * letter & onwards) & !((odd ^ odd >> letter) & onwards & ~(onwards << letter));
    return replaced | swapped | !((a >> letter ^ b) & known) | !((b >> letter ^ a) & known);
}

static bool one_holds_the_other(uint32_t a, uint32_t b)
{
    return !(a & ~b) || !(b & ~a);
}

static inline unsigned piece_level(uint64_t own, uint64_t other, bool one_word, bool loose)
{
    bool near = within_one_edit((uint32_t)own, (uint32_t)other);
    if (!near && !loose && !one_word)
        return TOO_FAR;
    unsigned letters = bit_count((own ^ other) >> 32);
    if (one_word)
        return near ? letters / 2 : letters <= (loose ? 3U : 2U) ? letters + 2 : TOO_FAR;
    bool same = (uint32_t)own == (uint32_t)other;
    /* The words beside it may be clipped. */
    if (same && (loose || one_holds_the_other((uint32_t)(own >> 32), (uint32_t)(other >> 32))))
        return 0;
    return letters <= (near ? 4U : 2U) ? letters + !same : TOO_FAR;
}

/* Names that hold all the words of the other, or whose other words have nearly the same letters. */
static inline unsigned name_level(uint64_t own, uint64_t other, bool loose)
{
    uint32_t own_letters = (uint32_t)(own >> 32);
    uint32_t other_letters = (uint32_t)(other >> 32);
    if (!((uint32_t)other & ~(uint32_t)own) && !(other_letters & ~own_letters))
        return 0;
    if (!((uint32_t)own & ~(uint32_t)other) && !(own_letters & ~other_letters))
        return 1;
    uint32_t odd = own_letters ^ other_letters;
    odd &= odd - 1;
    return !(odd & (odd - 1)) ? 1 : loose ? 2 : TOO_FAR;
}

/* By the share of the shorter text's words that the longer one lacks, and a little by the reverse. Bits that
 * two full sketches would share by chance count for nothing. */
static inline unsigned text_level(uint64_t own, unsigned own_count, uint64_t other, bool loose)
{
    unsigned shared = bit_count(own & other);
    if (shared < 2 && !loose)
        return TOO_FAR;
    unsigned other_count = bit_count(other);
    unsigned fewer = own_count < other_count ? own_count : other_count;
    unsigned more = own_count + other_count - fewer;
    unsigned lacking = (fewer - shared) * 64;
    unsigned room = fewer * (64 - more);
    if (lacking * 8 > room * (loose ? 6 : 3))
        return TOO_FAR;
    return (lacking ? 7 * lacking / room : 0) + 3 * (more - shared) / (more + 1);
}

struct search {
    const struct evidence *evidence;
    uint32_t short_list; /* of a list up to this long, even distant forms are worth a look */
    struct keys keys;
    struct shortlist shortlist;
};

static void search_piece(struct search *search, struct key key)
{
    struct shortlist *shortlist = &search->shortlist;
    struct inverse_list list = inverse_get(&search->evidence->sketched, key.hash);
    if (!list.sketches)
        return;
    bool one_word = search->keys.ends.one_word;
    bool loose = list.count <= search->short_list * (one_word ? ONE_WORD_PATIENCE : 1);
    unsigned most = shortlist->settled + (one_word ? LONGEST_LIST : THRONG);
    bool readable = list.count <= LONGEST_LIST;
    for (uint32_t i = 0; readable && i < list.count && shortlist->count <= most; i++)
        shortlist_add(shortlist, &list, i, piece_level(key.sketch, list.sketches[i], one_word, loose));
    if (readable && shortlist->count <= most)
        shortlist_settle(shortlist, WANTED);
    else
        shortlist_abandon(shortlist);
}

static void search_name_word(struct search *search, struct key key)
{
    struct inverse_list list = inverse_get(&search->evidence->sketched, key.hash);
    if (!list.sketches)
        return;
    bool loose = list.count <= search->short_list;
    for (uint32_t i = 0; i < list.count; i++)
        shortlist_add(&search->shortlist, &list, i, name_level(key.sketch, list.sketches[i], loose));
    shortlist_settle(&search->shortlist, WANTED);
}

/* Rare words first, for as long as the budget lasts. */
static void search_text_words(struct search *search)
{
    const struct keys *keys = &search->keys;
    struct inverse_list lists[TOKENS_MAX];
    uint32_t by_magnitude[33] = {0}; /* the lengths of the lists, summed by their number of bits */
    unsigned count = keys->ends.words - keys->ends.pieces;
    for (unsigned i = 0; i < count; i++) {
        lists[i] = inverse_get(&search->evidence->sketched, keys->key[keys->ends.pieces + i].hash);
        if (lists[i].count && lists[i].count <= LONGEST_LIST)
            by_magnitude[32 - __builtin_clz(lists[i].count)] += lists[i].count;
    }
    uint32_t longest = 0;
    for (uint32_t bits = 1, total = 0; (total += by_magnitude[bits]) <= TEXT_BUDGET && longest < TEXT_BUDGET;
         bits++)
        longest = (1U << bits) - 1;

    uint64_t own = count ? keys->key[keys->ends.pieces].sketch : 0;
    unsigned own_count = bit_count(own);
    for (const struct inverse_list *list = lists; list < lists + count; list++) {
        bool loose = list->count <= search->short_list;
        for (uint32_t i = 0; list->sketches && i < list->count && list->count <= longest; i++)
            shortlist_add(&search->shortlist, list, i, text_level(own, own_count, list->sketches[i], loose));
    }
    shortlist_settle(&search->shortlist, TEXT_WANTED);
}

void names_search(struct evidence *evidence, const struct side *a, const struct probe *probe,
                  struct region *forms)
{
    struct search search;
    const struct keys *keys = &search.keys;
    keys_from_probe(&search.keys, probe, &a->phrase, evidence->prose);
    if (a->filed) /* a form that is decided again comes with no hints ahead */
        for (unsigned stage = 0; stage < 2; stage++)
            names_prefetch(evidence, probe, stage);
    search.evidence = evidence;
    shortlist_start(&search.shortlist);
    /* The more forms there are, the more often they share a rare word by chance. */
    search.short_list =
        SHORT_LIST * SMALL_DICTIONARY / (names_census(evidence, a->phrase.scope).forms + SMALL_DICTIONARY);

    for (unsigned i = 0; i < 2 && keys->whole[i]; i++)
        wholes_list(&evidence->wholes, keys->whole[i], LONGEST_WHOLE_LIST, forms);
    for (unsigned i = 0; i < keys->ends.pieces; i++)
        search_piece(&search, keys->key[i]);
    if (evidence->prose)
        search_text_words(&search);
    else if (keys->ends.words - keys->ends.pieces <= MOST_NAME_WORDS)
        for (unsigned i = keys->ends.pieces; i < keys->ends.words; i++)
            search_name_word(&search, keys->key[i]);

    unsigned wanted = keys->ends.one_word ? WANTED_FOR_ONE_WORD
                      : evidence->prose   ? WANTED_FOR_A_TEXT
                                          : WANTED_FOR_A_NAME;
    shortlist_finish(&search.shortlist, wanted, forms);
    for (unsigned i = 0; i < keys->ends.pieces && search.shortlist.cut; i++)
        wholes_list(&evidence->wholes, key_of_frequent(keys->key[i]), LONGEST_FREQUENT_LIST, forms);
}
