/* The odds that two paired words are one word, spelt or spaced or shortened in two ways. */
#include "index/match/names/odds.h"
#include "index/profile/lexicon.h"
#include "index/text/typo.h"

/* In parts of a bit; a slope is in sixteenths. Fitted on labelled names, towns and misspellings. */
enum {
    TYPO_BASE = -56,
    TYPO_A_LETTER = 24, /* a longer word is less likely to lie near another by chance */
    TYPO_LONGEST = 14,
    TYPO_COST_SLOPE = 16,
    TYPO_SOUNDS_REAL = -64, /* "wellington" and "wallington" */
    TYPO_AT_END = -40,      /* "robert" and "roberta" */
    TYPO_TRANSLITERATED = 64,
    TYPO_OF_KNOWN_WORD = 56,
    TYPO_OF_PROPER_WORD = 0,
    TYPO_AFFIX = -256,
    TYPO_SILENT_ENDING = 96,
    TYPO_SWAPPED = 0,
    TYPO_ONE_GAP = 0,
    TYPO_UNSAYABLE = 8,
    TYPO_NEXT_KEY = 0,
    TYPO_ONE_LETTER = -16,
    TYPO_BY_EAR_SLOPE = 16,
    TYPO_TIDINESS_SLOPE = 24,
    TYPO_LOPSIDED_KNEE = 32,
    TYPO_VERY_LOPSIDED_SLOPE = 10,
    TYPO_STANDING_IN_CONTEXT_SLOPE = 2,
    TYPO_CROWD_SLOPE = 3,
    TYPO_REPEATED = -32,
    TYPO_STANDING_BESIDE_ONE_SLOPE = 12,
    TYPO_CONTEXT_SLOPE = 6,
    CLIP_A_SHARED_WORD = 16,
    CLIP_OF_ONE_LETTER = 32,
    PLURAL_BASE = -32,
    PLURAL_A_LETTER = 4,
    PLURAL_SURPLUS_SLOPE = 10,
    TYPO_SURPLUS_SLOPE = 3,
    TYPO_MESSINESS_SLOPE = 24,
    TYPO_LOPSIDED_SLOPE = 24,
    TYPO_STANDING_SLOPE = 64,
    TYPO_ATTESTED_SLOPE = 16,
    TYPO_BOTH_ATTESTED_SLOPE = 40,
    TYPO_SHARE = 32, /* the uses of a word for each use of any one typo of it, at least */

    JOIN_BASE = 64,
    JOIN_A_LETTER = 8,
    JOIN_MESSINESS_SLOPE = 16,

    CLIP_BASE = -80,
    CLIP_A_LETTER = 8,
    CLIP_OF_KNOWN_WORD = 96,
    CLIP_SURPLUS_SLOPE = 8,
    CLIP_MESSINESS_SLOPE = 24,
    CLIP_LOPSIDED_SLOPE = 12,
    CLIP_STANDING_SLOPE = 10,
};

/* The uses of a word other than by the form that it is in. */
static uint32_t other_uses(const struct trial *trial, unsigned side, const struct token *token)
{
    uint32_t uses = names_word_uses(trial->evidence, token, trial->side[side]->phrase.scope);
    return uses - (uses && trial->side[side]->filed);
}

/* A word that is used elsewhere is real, unless its uses are a small share of the other word's. */
static int attestation_odds(const struct trial *trial, const struct token *a, const struct token *b)
{
    if (a->role != ROLE_WORD && a->role != ROLE_PROPER)
        return TYPO_OF_KNOWN_WORD;
    if (b->role != ROLE_WORD && b->role != ROLE_PROPER)
        return TYPO_OF_KNOWN_WORD;
    uint64_t a_uses = other_uses(trial, 0, a);
    uint64_t b_uses = other_uses(trial, 1, b);
    uint64_t fewer = a_uses < b_uses ? a_uses : b_uses;
    uint64_t more = a_uses + b_uses - fewer;
    int real = bits_of((fewer + 1) * TYPO_SHARE) - bits_of(more + TYPO_SHARE);
    return scaled(bits_of(more + 1) - bits_of(fewer + 1), TYPO_ATTESTED_SLOPE) -
           scaled(real > 0 ? real : 0, TYPO_BOTH_ATTESTED_SLOPE) +
           (a->role != b->role ? TYPO_OF_PROPER_WORD : 0);
}

typedef const char affix_pair[2][8];

/* `stem` bytes at the end of both words are the same, or with `ending` at the start. */
static bool has_affixes(const struct token *a, const struct token *b, unsigned stem, bool ending,
                        affix_pair *pairs, size_t count)
{
    enum {
        LEAST_STEM = 3,
        LONGEST_AFFIX = 5
    };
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
        {"pre", "pro"},    {"pre", "post"},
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

static bool is_vowel(char letter)
{
    return letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u' || letter == 'y';
}

/* Some edits are how languages make new words, and others make nothing that anyone would say. */
static int edit_odds(const struct token *shorter, const struct token *longer, unsigned cost)
{
    unsigned same = 0;
    while (same < shorter->size && shorter->text[same] == longer->text[same])
        same++;
    unsigned added = longer->size - shorter->size;
    if (cost == TYPO_DOUBLE && added == 1 && same && longer->text[same] == 'a')
        return TYPO_TRANSLITERATED; /* aa for å */
    if (cost > TYPO_SWAP && differ_by_affix(shorter, longer, same))
        return TYPO_AFFIX;
    if (same == shorter->size && cost == TYPO_SPELLING && added == 1 && same > 3 &&
        shorter->text[same - 1] == 'o')
        return TYPO_TRANSLITERATED; /* oe for a last ø */
    if (same == shorter->size)
        return added == 3 && cost == TYPO_SPELLING ? TYPO_SILENT_ENDING
               : cost == TYPO_DOUBLE               ? 0
                                                   : TYPO_AT_END;
    if (cost == added * TYPO_SPELLING)
        return TYPO_TRANSLITERATED;
    if (added == 1 && cost < TYPO_GAP && cost > TYPO_SWAP && longer->text[same] == 'h')
        return TYPO_SOUNDS_REAL; /* "carlton" and "charlton" */
    if (added || memcmp(shorter->text + same + 1, longer->text + same + 1, shorter->size - same - 1U))
        return cost == TYPO_SWAP ? TYPO_SWAPPED : added == 1 && cost <= TYPO_GAP ? TYPO_ONE_GAP : 0;
    if (cost == TYPO_SOUND)
        return TYPO_SOUNDS_REAL;
    return is_vowel(shorter->text[same]) != is_vowel(longer->text[same]) ? TYPO_UNSAYABLE
           : cost == TYPO_KEY                                            ? TYPO_NEXT_KEY
                                                                         : TYPO_ONE_LETTER;
}

static int typo_odds(const struct trial *trial, const struct token *a, const struct token *b, unsigned cost)
{
    const struct token *longer = a->size > b->size ? a : b;
    const struct token *shorter = longer == a ? b : a;
    int length = (int)token_length(longer);
    int support =
        scaled(trial->messiness, trial->messiness > 0 ? TYPO_MESSINESS_SLOPE : TYPO_TIDINESS_SLOPE) +
        scaled(clamp(trial->lopsidedness, 0, TYPO_LOPSIDED_KNEE), TYPO_LOPSIDED_SLOPE) +
        scaled(trial->lopsidedness, TYPO_VERY_LOPSIDED_SLOPE) -
        scaled(trial->standing, trial->context > 1 ? TYPO_STANDING_IN_CONTEXT_SLOPE
                                : trial->context   ? TYPO_STANDING_BESIDE_ONE_SLOPE
                                                   : TYPO_STANDING_SLOPE) +
        (trial->messiness > 0 ? scaled(trial->messiness, trial->context * TYPO_CONTEXT_SLOPE) : 0);
    support += trial->standing && !trial->context ? TYPO_REPEATED : 0;
    if (token_is_plural_of(longer, shorter))
        return PLURAL_BASE + clamp(length, 0, TYPO_LONGEST) * PLURAL_A_LETTER + support +
               scaled(trial->surplus, PLURAL_SURPLUS_SLOPE) +
               (longer->role == ROLE_COMMON ? TYPO_OF_KNOWN_WORD : 0);
    /* In a stream, a misspelling by ear is as likely as one by hand. */
    int edit = edit_odds(shorter, longer, cost);
    if (edit == TYPO_SOUNDS_REAL && trial->messiness > 0)
        edit += scaled(trial->messiness, TYPO_BY_EAR_SLOPE);
    /* Long real words come in families too, so only a stream vouches for the longest. */
    return TYPO_BASE +
           clamp(length, 0, trial->messiness > BIT ? 2 * TYPO_LONGEST : TYPO_LONGEST) * TYPO_A_LETTER -
           scaled((int)cost * BIT, TYPO_COST_SLOPE) + edit + attestation_odds(trial, a, b) + support +
           scaled(trial->surplus, trial->surplus > 0 ? TYPO_SURPLUS_SLOPE : TYPO_CROWD_SLOPE);
}

/* `side` is that of `part`. */
static int clip_odds(const struct trial *trial, unsigned side, const struct token *part,
                     const struct token *whole)
{
    /* A frequent short name says nothing for a rare longer one: "Lynn" and "Lynnfield". */

    int lopsidedness =
        trial->side[side]->weight < trial->side[!side]->weight || trial->context ? trial->lopsidedness : 0;
    bool known = whole->role != ROLE_WORD && whole->role != ROLE_PROPER && trial->anchored;
    return CLIP_BASE + trial->context * CLIP_A_SHARED_WORD +
           (token_is_initial(part) ? CLIP_OF_ONE_LETTER : 0) +
           clamp((int)token_length(part), 0, 8) * CLIP_A_LETTER + (known ? CLIP_OF_KNOWN_WORD : 0) +
           scaled(known || token_is_initial(part) ? trial->surplus : trial->proven_surplus,
                  CLIP_SURPLUS_SLOPE) +
           scaled(trial->messiness, CLIP_MESSINESS_SLOPE) + scaled(lopsidedness, CLIP_LOPSIDED_SLOPE) -
           scaled(trial->standing, CLIP_STANDING_SLOPE);
}

static int join_odds(const struct trial *trial, const struct token *a, const struct token *b)
{
    int length = (int)token_length(a->size > b->size ? a : b);
    return JOIN_BASE + clamp(length, 0, 12) * JOIN_A_LETTER + scaled(trial->messiness, JOIN_MESSINESS_SLOPE);
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

void trial_charge_spellings(struct trial *trial)
{
    const struct aligned *own = &trial->aligned[0];
    const struct aligned *other = &trial->aligned[1];
    for (unsigned i = 0; i < own->tokens->count; i++) {
        struct pair pair = own->pair[i];
        if (pair.how <= EQUAL || other->pair[pair.partner].partner != i)
            continue;
        const struct token *a = &own->tokens->token[i];
        const struct token *b = &other->tokens->token[pair.partner];
        const struct token *shorter = a->size < b->size ? a : b;
        const struct token *longer = shorter == a ? b : a;
        if (pair.how == JOINED) {
            trial_charge(trial, join_odds(trial, a, b), a, "is spaced unlike", b);
        } else if (pair.how == MISSPELT) {
            int odds = typo_odds(trial, a, b, pair.cost);
            if (shorter->size + 1 < longer->size && !memcmp(a->text, b->text, shorter->size))
                odds = larger(odds, clip_odds(trial, shorter == b, shorter, longer));
            trial_charge(trial, odds, a, "may well be another word than", b);
        } else {
            trial_charge(trial,
                         clip_odds(trial, shorter == b, shorter, pair.how == ACRONYM ? shorter : longer), a,
                         "need not stand for", b);
        }
    }
}
