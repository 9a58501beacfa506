#include "index/match/names/edits.h"

#include "index/profile/lexicon.h"
#include "index/text/typo.h"

#define LEAST_STEM 3
#define LONGEST_AFFIX 6
#define LONGEST_SHORT_WORD 8
#define LONGEST_CODE 5 /* initials need not be sayable */

typedef const char affix_pair[2][8];

/* `stem` bytes at the end of both words are the same, or with `ending` at the start. */
static bool has_affixes(const struct token *a, const struct token *b, unsigned stem, bool ending,
                        affix_pair *pairs, size_t count)
{
    for (; stem >= LEAST_STEM && a->size <= stem + LONGEST_AFFIX && b->size <= stem + LONGEST_AFFIX; stem--) {
        uint64_t x = lexicon_head(a->text + (ending ? stem : 0), a->size - stem);
        uint64_t y = lexicon_head(b->text + (ending ? stem : 0), b->size - stem);
        for (size_t i = 0; i < count; i++) {
            uint64_t one = lexicon_head(pairs[i][0], sizeof pairs[i][0]);
            uint64_t other = lexicon_head(pairs[i][1], sizeof pairs[i][1]);
            if ((x == one && y == other) || (x == other && y == one))
                return true;
        }
    }
    return false;
}

/* Two words of one stem, often opposites. `same` bytes at their start are equal. */
static bool differ_by_affix(const struct token *shorter, const struct token *longer, unsigned same)
{
    static affix_pair beginnings[] = {
        {"", "un"},        {"", "in"},         {"", "im"},         {"", "ir"},      {"", "il"},
        {"", "a"},         {"", "ab"},         {"", "de"},         {"", "re"},      {"", "dis"},
        {"", "non"},       {"", "pre"},        {"", "sub"},        {"en", "de"},    {"in", "de"},
        {"in", "ex"},      {"im", "ex"},       {"im", "e"},        {"as", "des"},   {"micro", "macro"},
        {"hyper", "hypo"}, {"inter", "intra"}, {"intra", "extra"}, {"endo", "exo"}, {"ante", "anti"},
        {"pre", "pro"},    {"pre", "post"},    {"mc", "mac"},
    };
    static affix_pair endings[] = {
        {"er", "ee"},   {"or", "ee"},   {"ate", "ite"}, {"ate", "ide"},
        {"ite", "ide"}, {"ane", "ene"}, {"ose", "ase"},
    };
    unsigned tail = 0;
    while (tail < shorter->size &&
           shorter->text[shorter->size - 1 - tail] == longer->text[longer->size - 1 - tail])
        tail++;
    return has_affixes(shorter, longer, tail, false, beginnings, sizeof beginnings / sizeof *beginnings) ||
           has_affixes(shorter, longer, same, true, endings, sizeof endings / sizeof *endings);
}

/* Endings that make another name, or another form of a word, but that are also mistaken for each other. */
static bool differ_by_ending(const struct token *shorter, const struct token *longer, unsigned same)
{
    static affix_pair endings[] = {
        {"ton", "town"},  {"son", "ston"},   {"berg", "burg"}, {"berg", "borg"}, {"burg", "borg"},
        {"burg", "bury"}, {"son", "sen"},    {"ez", "es"},     {"ski", "ska"},   {"ed", "es"},
        {"ed", "er"},     {"er", "es"},      {"ia", "ic"},     {"ism", "ist"},   {"mont", "mount"},
        {"ford", "fort"}, {"field", "feld"}, {"land", "lund"}, {"man", "mann"},  {"ton", "don"},
    };
    return has_affixes(shorter, longer, same, true, endings, sizeof endings / sizeof *endings);
}

static bool is_vowel(char letter)
{
    return letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u' || letter == 'y';
}

/* `shorter` is the start of `longer`. */
static enum edit added_ending(const struct token *shorter, const struct token *longer, unsigned cost)
{
    if (cost != TYPO_SPELLING)
        return cost == TYPO_DOUBLE ? EDIT_PLAIN : EDIT_ENDING;
    if (longer->size > shorter->size + 1)
        return EDIT_SILENT_ENDING;
    /* oe for a last ø */
    return shorter->size > 3 && shorter->text[shorter->size - 1] == 'o' ? EDIT_SPELLING : EDIT_ENDING;
}

/* Whether a word is likely to end in these two letters. */
static bool may_end_a_word(char first, char last)
{
    static const char *const followers[26] = {
        ['c' - 'a'] = "hktz",  ['d' - 'a'] = "t",       ['f' - 'a'] = "t",   ['g' - 'a'] = "hnt",
        ['h' - 'a'] = "lmnrt", ['k' - 'a'] = "ht",      ['m' - 'a'] = "bnp", ['n' - 'a'] = "cdghktxz",
        ['p' - 'a'] = "fht",   ['s' - 'a'] = "chkmptz", ['t' - 'a'] = "hz",  ['x' - 'a'] = "t",
    };
    if (first < 'a' || first > 'z' || is_vowel(first) || is_vowel(last) || strchr("lrw", first) ||
        last == 's' || last == first)
        return true;
    return followers[first - 'a'] && strchr(followers[first - 'a'], last);
}

/* "portland" and "portlanf": with `b` in place `at`, only one of the two could be a word. */
static bool spoils_ending(const struct token *word, unsigned at, char b)
{
    if (word->size <= LONGEST_CODE || at + 2U < word->size)
        return false;
    const char *end = word->text + word->size - 2;
    return may_end_a_word(end[0], end[1]) !=
           (at + 1U < word->size ? may_end_a_word(b, end[1]) : may_end_a_word(end[0], b));
}

/* `word` has another letter than `b` in place `at`. */
static enum edit replaced_letter(const struct token *word, unsigned at, char b, unsigned cost)
{
    char a = word->text[at];
    if (cost == TYPO_SOUND)
        return EDIT_BY_EAR;
    if (is_vowel(a) != is_vowel(b)) {
        if (cost != TYPO_KEY || word->size <= LONGEST_CODE)
            return EDIT_UNSAYABLE;
        return strchr("lr", is_vowel(a) ? b : a) && is_vowel(word->text[at - 1]) ? EDIT_SAYABLE_KEY
                                                                                 : EDIT_STRAY_KEY;
    }
    if ((cost == TYPO_KEY || cost == TYPO_KEY_AND_SOUND) && spoils_ending(word, at, b))
        return EDIT_STRAY_KEY;
    /* Before a consonant, m and n both make a name: "stamford", "stanford". */
    if ((a == 'm' || a == 'n') && cost == TYPO_KEY_AND_SOUND && at + 1U < word->size &&
        !is_vowel(word->text[at + 1]))
        return EDIT_OTHER_LETTER;
    return cost == TYPO_KEY || cost == TYPO_KEY_AND_SOUND ? EDIT_PLAIN : EDIT_OTHER_LETTER;
}

/* Whether a speaker would notice little if the letter at `at` went: it is doubled, or a consonant beside
 * another. */
static bool is_weak_consonant(const struct token *word, unsigned at)
{
    const char *letter = word->text + at;
    if (!at || at + 1U == word->size || is_vowel(*letter))
        return false;
    if (letter[0] == letter[-1]) /* beside a third consonant, it looks like a slip */
        return at > 1 && is_vowel(letter[-2]) && is_vowel(letter[1]);
    return !is_vowel(letter[-1]) || !is_vowel(letter[1]);
}

/* The bytes in the ending that makes the word a surname, or with `places` a place's name too; or 0. */
static unsigned name_ending(const struct token *word, bool places)
{
    static const struct {
        char text[7];
        bool of_place;
    } endings[] = {{"son", false}, {"sen", false}, {"man", false},   {"mann", false}, {"ski", false},
                   {"sky", false}, {"ska", false}, {"sville", true}, {"ville", true}, {"field", true},
                   {"burg", true}, {"berg", true}, {"town", true},   {"wood", true},  {"dale", true}};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        unsigned size = (unsigned)strlen(endings[i].text);
        if ((places || !endings[i].of_place) && word->size >= LEAST_STEM + size &&
            !memcmp(word->text + word->size - size, endings[i].text, size))
            return size;
    }
    return 0;
}

/* `longer` has one more letter, at `at`. Returns EDIT_PLAIN unless that makes another name. */
static enum edit name_variant(const struct token *shorter, const struct token *longer, unsigned at)
{
    /* An s or an e may join a stem to its ending: "Maryville" and "Marysville". In "Thistle" it is needed. */
    bool joins = at && (longer->text[at] == 's' || (longer->text[at] == 'e' && longer->text[at - 1] != 'l'));
    unsigned ending = joins ? name_ending(shorter, true) : 0;
    if (ending &&
        (at == shorter->size - ending || (at == shorter->size - ending + 1 && longer->text[at - 1] == 's')))
        return EDIT_OTHER_ENDING;
    return is_weak_consonant(longer, at) && name_ending(shorter, false) && name_ending(longer, false)
               ? EDIT_FAMILY
               : EDIT_PLAIN;
}

enum edit edit_between(const struct token *shorter, const struct token *longer, unsigned cost)
{
    unsigned same = 0;
    while (same < shorter->size && shorter->text[same] == longer->text[same])
        same++;
    unsigned added = longer->size - shorter->size;
    char letter = longer->text[same];
    if (cost > TYPO_SWAP && differ_by_affix(shorter, longer, same))
        return EDIT_AFFIX;
    if (cost != TYPO_SWAP && differ_by_ending(shorter, longer, same))
        return EDIT_OTHER_ENDING;
    if (same == shorter->size)
        return added_ending(shorter, longer, cost);
    if (cost == added * TYPO_SPELLING || (cost == TYPO_DOUBLE && letter == 'a')) /* aa for å */
        return EDIT_SPELLING;
    enum edit variant = added == 1 && cost <= TYPO_GAP ? name_variant(shorter, longer, same) : EDIT_PLAIN;
    if (variant != EDIT_PLAIN)
        return variant;
    if (added == 1 && letter == 'h' && cost > TYPO_SWAP && cost < TYPO_GAP &&
        (longer->size <= LONGEST_SHORT_WORD || !strchr("gk", longer->text[same - 1])))
        return EDIT_BY_EAR; /* "carlton", "charlton" */
    if (!added && !memcmp(shorter->text + same + 1, longer->text + same + 1, shorter->size - same - 1U))
        return replaced_letter(shorter, same, letter, cost);
    return cost == TYPO_SWAP ? EDIT_SWAP : EDIT_PLAIN;
}
