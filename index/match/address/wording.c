#include "index/match/address/wording.h"

#include "index/text/typo.h"

#define MAX_WORDS 16

#define FARTHEST_TYPO 24U
#define LONGEST_TWIN 10U
#define LONGEST_SHORT_STEM 5U
#define SHORTEST_ENDING 3U
#define LONGEST_ENDING 5U
#define TYPO_PER_LETTER 4U
#define TELLS_APART \
    (OF_CLASS(QUALIFIER) | OF_CLASS(DIRECTION) | OF_CLASS(STREET_EXTENSION) | OF_CLASS(POSITION))

struct name {
    struct span words[MAX_WORDS];
    struct span standards[MAX_WORDS];
    uint32_t classes[MAX_WORDS];
    unsigned count;
    uint32_t open; /* bits: the words with no partner yet */
};

struct joined {
    size_t size;
    char text[TERM_MAX_BYTES + 17];
};

/* False if there are too many words. */
static bool split(struct name *name, struct span text)
{
    name->count = 0;
    size_t start = 0;
    for (size_t at = 0; at <= text.size; at++) {
        if (at < text.size && text.text[at] != ' ' && text.text[at] != ',')
            continue;
        if (name->count == MAX_WORDS)
            return false;
        name->words[name->count++] = (struct span){text.text + start, at - start};
        start = at + 1;
    }
    name->open = (1U << name->count) - 1;
    return true;
}

static struct span join_open(const struct name *name, struct joined *joined)
{
    joined->size = 0;
    for (uint32_t left = name->open; left; left &= left - 1) {
        struct span word = name->words[__builtin_ctz(left)];
        memcpy(joined->text + joined->size, word.text, word.size);
        joined->size += word.size;
    }
    return (struct span){joined->text, joined->size};
}

static bool has_digit(struct span word)
{
    return span_has_between(word, '0', '9');
}

static bool is_one_word(struct span name)
{
    return !span_has_between(name, ' ', ',');
}

static unsigned count_letters(struct span word)
{
    if (word.size <= 8 && !(lexicon_head(word.text, word.size) & EACH_BYTE(0x80)))
        return (unsigned)word.size;
    unsigned letters = 0;
    for (size_t at = 0; at < word.size; at++)
        letters += ((uint8_t)word.text[at] & 0xC0) != 0x80;
    return letters;
}

static bool is_vowel(char letter)
{
    return letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u';
}

static bool holds(struct span word, const char *letters)
{
    return memmem(word.text, word.size, letters, strlen(letters)) != NULL;
}

/* One vowel for another, or "Charleston" and "Charlestown". `b` is not the shorter. */
static bool are_twins(struct span a, struct span b)
{
    size_t same = 0;
    while (same < a.size && a.text[same] == b.text[same])
        same++;
    if (same == a.size)
        return false;
    if (a.size != b.size)
        return same >= 2 && span_is((struct span){a.text + same - 2, a.size - same + 2}, "ton") &&
               span_is((struct span){b.text + same, b.size - same}, "wn");
    return is_vowel(a.text[same]) && is_vowel(b.text[same]) &&
           !memcmp(a.text + same + 1, b.text + same + 1, a.size - same - 1);
}

static bool has_vowel(struct span word)
{
    for (size_t at = 0; at < word.size; at++)
        if (is_vowel(word.text[at]))
            return true;
    return false;
}

static inline bool ends_with(struct span word, const char *ending)
{
    size_t size = strlen(ending);
    return word.size > size && !memcmp(word.text + word.size - size, ending, size);
}

/* "Stanford" and "Stamford" are as near as "Stan" and "Stam": a stock ending makes a short name no safer.
 * Likewise "William" and "Williams", "Johnson" and "Johnston". `b` is not the shorter. */
static bool are_built_alike(struct span a, struct span b)
{
    static const char endings[][8] = {"ton",  "town", "ville", "field", "ford", "wood", "dale", "land",
                                      "burg", "berg", "bury",  "ham",   "ley",  "dorf", "heim", "bach"};
    if (b.size == a.size + 1 && ((ends_with(b, "s") && !memcmp(a.text, b.text, a.size)) ||
                                 (ends_with(a, "son") && ends_with(b, "ston"))))
        return true;
    for (size_t size = SHORTEST_ENDING; size <= LONGEST_ENDING && size < a.size; size++) {
        uint64_t ending = lexicon_head(a.text + a.size - size, size);
        if (ending != lexicon_head(b.text + b.size - size, size))
            break;
        for (size_t index = 0; index < sizeof endings / sizeof endings[0]; index++)
            if (ending == lexicon_head(endings[index], sizeof endings[index]))
                return a.size - size <= LONGEST_SHORT_STEM && has_vowel((struct span){a.text, a.size - size});
    }
    return false;
}

/* In spelling, these are only two likely slips apart. */
static bool are_east_and_west(struct span a, struct span b)
{
    if (!memchr(a.text, 'w', a.size) && !memchr(b.text, 'w', b.size))
        return false;
    return (holds(a, "east") && !holds(b, "east") && holds(b, "west")) ||
           (holds(b, "east") && !holds(a, "east") && holds(a, "west"));
}

static struct wording by_spelling(struct span a, struct span b)
{
    spans_order(&a, &b);
    unsigned letters = count_letters(a);
    unsigned limit = letters * TYPO_PER_LETTER < FARTHEST_TYPO ? letters * TYPO_PER_LETTER : FARTHEST_TYPO;
    /* Each character of the East Asian scripts is a word or a syllable. */
    if (letters < 3 || (uint8_t)a.text[0] >= 0xE3 || has_digit(a) || has_digit(b))
        return (struct wording){.kinship = KIN_NONE};
    unsigned typo = typo_cost(a.text, a.size, b.text, b.size, limit);
    if (typo > limit || (typo > TYPO_OTHER && are_east_and_west(a, b)))
        return (struct wording){.kinship = KIN_NONE};
    bool twin = typo > TYPO_SWAP && letters <= LONGEST_TWIN &&
                ((typo >= TYPO_SOUND && typo <= TYPO_GAP && are_twins(a, b)) || are_built_alike(a, b));
    return (struct wording){KIN_MISSPELLED, typo, typo, letters, twin, false};
}

/* Numbers keep their order: "1 2" is not "2 1". Returns the number of pairs. */
static unsigned pair_equal(struct name *a, struct name *b, bool *reordered)
{
    unsigned pairs = 0, latest = 0;
    uint32_t passed = 0;
    for (unsigned i = 0; i < a->count; i++) {
        bool number = is_digit(a->words[i].text[0]);
        for (uint32_t left = b->open & ~(number ? passed : 0); left; left &= left - 1) {
            unsigned j = (unsigned)__builtin_ctz(left);
            if (span_equal(a->standards[i], b->standards[j])) {
                a->open &= ~(1U << i);
                b->open &= ~(1U << j);
                passed |= number ? (2U << j) - 1 : 0;
                if (a->words[i].size > 3 || number || !(a->classes[i] & OF_CLASS(ARTICLE))) {
                    pairs++;
                    bool movable = a->classes[i] & OF_CLASS(STREET_EXTENSION); /* "Leeson Street Lower" */
                    *reordered |= !movable && j < latest;
                    latest = movable ? latest : j;
                }
                break;
            }
        }
    }
    return pairs;
}

/* The last word is never an initial: "Avenue B" is not "Avenue Bosquet". */
static void pair_initials(struct name *brief, struct name *whole)
{
    for (uint32_t left = brief->open & ((1U << (brief->count - 1)) - 1); left; left &= left - 1) {
        unsigned i = (unsigned)__builtin_ctz(left);
        struct span word = brief->words[i];
        if (is_digit(word.text[0]) || (count_letters(word) > 1 && !(brief->classes[i] & OF_CLASS(TITLE))))
            continue;
        for (uint32_t others = whole->open; others; others &= others - 1) {
            unsigned j = (unsigned)__builtin_ctz(others);
            if (whole->words[j].size > word.size && !memcmp(whole->words[j].text, word.text, word.size)) {
                brief->open &= ~(1U << i);
                whole->open &= ~(1U << j);
                break;
            }
        }
    }
}

static void close_articles(struct name *name)
{
    for (unsigned i = 0; i < name->count; i++)
        if (name->classes[i] & OF_CLASS(ARTICLE) && name->count > 1 &&
            (i + 1 < name->count || name->words[i].size > 3))
            name->open &= ~(1U << i);
}

static uint32_t open_classes(const struct name *name)
{
    uint32_t classes = 0;
    for (uint32_t left = name->open; left; left &= left - 1)
        classes |= name->classes[__builtin_ctz(left)];
    return classes;
}

static struct span standard_of(const struct lexeme *lexeme, struct span word)
{
    if (!lexeme || !(lexeme->classes & OF_CLASS(SHORT_FORM)))
        return word;
    struct lexicon_text standard = lexeme_standard(lexeme, CLASS_SHORT_FORM);
    return (struct span){standard.text, standard.size};
}

static void classify(const canond_profile *profile, struct name *name)
{
    for (unsigned i = 0; i < name->count; i++) {
        const struct lexeme *lexeme =
            lexicon_find(&profile->lexicon, name->words[i].text, name->words[i].size);
        name->classes[i] = lexeme ? lexeme->classes : 0;
        name->standards[i] = standard_of(lexeme, name->words[i]);
    }
}

static struct wording compare_words(const canond_profile *profile, struct span a, struct span b)
{
    struct wording wording = by_spelling(a, b);
    if (wording.kinship == KIN_MISSPELLED &&
        span_equal(standard_of(lexicon_find(&profile->lexicon, a.text, a.size), a),
                   standard_of(lexicon_find(&profile->lexicon, b.text, b.size), b)))
        wording.kinship = KIN_RESTYLED;
    return wording;
}

/* Pairs the open words in their order, so that each may have a slip of its own. */
static struct wording by_each_spelling(const struct name *a, const struct name *b)
{
    struct wording worst = {.kinship = KIN_NONE};
    unsigned total = 0;
    uint32_t a_left = a->open, b_left = b->open;
    for (; a_left && b_left; a_left &= a_left - 1, b_left &= b_left - 1) {
        struct wording wording =
            by_spelling(a->words[__builtin_ctz(a_left)], b->words[__builtin_ctz(b_left)]);
        if (wording.kinship == KIN_NONE)
            return wording;
        total += wording.typo;
        if (worst.kinship == KIN_NONE || wording.typo * worst.letters > worst.typo * wording.letters)
            worst = wording;
    }
    worst.total = total;
    return a_left || b_left ? (struct wording){.kinship = KIN_NONE} : worst;
}

static enum kinship by_extra_words(const struct name *longer, struct span extra)
{
    if (has_digit(extra))
        return KIN_NONE;
    return longer->open >> (longer->count - 1) || open_classes(longer) & TELLS_APART ? KIN_CONTAINED
                                                                                     : KIN_SHORTENED;
}

struct wording wording_compare(const canond_profile *profile, struct span a_text, struct span b_text)
{
    if (span_equal(a_text, b_text))
        return (struct wording){.kinship = KIN_SAME};
    if (is_one_word(a_text) && is_one_word(b_text))
        return compare_words(profile, a_text, b_text);
    spans_order(&a_text, &b_text);
    struct name a, b;
    if (!a_text.size || !b_text.size || !split(&a, a_text) || !split(&b, b_text))
        return (struct wording){.kinship = KIN_NONE};

    struct joined a_joined, b_joined;
    struct span a_rest = join_open(&a, &a_joined), b_rest = join_open(&b, &b_joined);
    if (span_equal(a_rest, b_rest) && !has_digit(a_rest))
        return (struct wording){.kinship = KIN_RESTYLED};
    classify(profile, &a);
    classify(profile, &b);
    bool reordered = false;
    unsigned shared = pair_equal(&a, &b, &reordered);
    if (shared) {
        pair_initials(&a, &b);
        pair_initials(&b, &a);
    }
    if (shared || a.count + b.count > 3 || by_spelling(a_rest, b_rest).kinship == KIN_NONE) {
        close_articles(&a);
        close_articles(&b);
    }
    a_rest = join_open(&a, &a_joined);
    b_rest = join_open(&b, &b_joined);
    if (span_equal(a_rest, b_rest))
        return (struct wording){.kinship =
                                    (shared || a_rest.size) && !has_digit(a_rest) ? KIN_RESTYLED : KIN_NONE,
                                .reordered = reordered};
    if (!a_rest.size || !b_rest.size)
        return (struct wording){.kinship = !shared       ? KIN_NONE
                                           : a_rest.size ? by_extra_words(&a, a_rest)
                                                         : by_extra_words(&b, b_rest)};
    if (open_classes(&a) & TELLS_APART && open_classes(&b) & TELLS_APART)
        return (struct wording){.kinship = KIN_NONE};
    struct wording wording = by_each_spelling(&a, &b);
    return wording.kinship == KIN_NONE && (a.open & (a.open - 1) || b.open & (b.open - 1))
               ? by_spelling(a_rest, b_rest)
               : wording;
}

bool wording_is_slip(struct wording wording, enum support support)
{
    /* The dearest slip, by the letters of the word. A short word has too many real neighbours. */
    static const uint8_t allowed[][12] = {
        [SUPPORT_WEAK] = {0, 0, 0, 0, 0, 0, 0, TYPO_SWAP, TYPO_SWAP, TYPO_SWAP, TYPO_GAP, TYPO_KEY},
        [SUPPORT_USUAL] = {0, 0, 0, TYPO_SPELLING, TYPO_SPELLING, TYPO_SWAP, TYPO_SWAP, TYPO_KEY, TYPO_KEY,
                           TYPO_KEY, TYPO_OTHER, 2 * TYPO_GAP},
        [SUPPORT_STRONG] = {0, 0, 0, TYPO_DOUBLE, TYPO_SWAP, TYPO_KEY, TYPO_OTHER, TYPO_OTHER + 1,
                            2 * TYPO_GAP, 2 * TYPO_KEY, 2 * TYPO_KEY, 2 * TYPO_OTHER},
    };
    size_t longest = sizeof allowed[0] - 1;
    return wording.kinship == KIN_MISSPELLED &&
           wording.typo <= allowed[support][wording.letters < longest ? wording.letters : longest];
}
