/* The odds that two paired words are one word, spelt or spaced or shortened in two ways. */
#include "index/match/names/edits.h"
#include "index/match/names/odds.h"

/* In parts of a bit; a slope is in sixteenths. Fitted on labelled names, towns and misspellings. */
enum {
    TYPO_BASE = -56,
    TYPO_A_LETTER = 24, /* a longer word is less likely to lie near another by chance */
    TYPO_LONGEST = 14,
    TYPO_SURPLUS_SLOPE = 3,
    TYPO_BY_EAR_SLOPE = 20,

    TYPO_OF_KNOWN_WORD = 72,
    TYPO_ATTESTED_SLOPE = 12,
    TYPO_BOTH_ATTESTED_SLOPE = 40,
    TYPO_SHARE = 16, /* the uses of a word for each use of any one typo of it, at least */
    RECORDS_A_USE = 4,

    TYPO_MESSINESS_SLOPE = 24,
    TYPO_CONTEXT_SLOPE = 8,
    TYPO_LOPSIDED_SLOPE = 10,
    TYPO_LOPSIDED_AT_ALL_SLOPE = 24, /* more, for the first two bits */
    TYPO_LONE_REPEATED = -48,        /* the rarer form repeats, and no other word agrees */
    TYPO_LONE_STANDING_SLOPE = 80,
    TYPO_STANDING_SLOPE = 10, /* where one other word agrees */

    PLURAL_BASE = -32,
    PLURAL_A_LETTER = 4,
    PLURAL_SURPLUS_SLOPE = 10,
    PLURAL_OF_GIVEN_NAME = -48, /* is a surname: "William", "Williams" */

    JOIN_BASE = 64,
    JOIN_A_LETTER = 8,

    CLIP_BASE = -80,
    CLIP_A_LETTER = 6,
    CLIP_A_SHARED_WORD = 16,
    CLIP_TO_INITIAL = 32,
    CLIP_OF_KNOWN_WORD = 96,
    CLIP_SURPLUS_SLOPE = 8,
    CLIP_MESSINESS_SLOPE = 24,
    CLIP_LOPSIDED_SLOPE = 12,
    CLIP_STANDING_SLOPE = 10,
};

/* The uses of a word other than by the form that it is in. A frequent form breeds misspellings that lend each
 * other's typos uses, and lists few right ones. So in the same company, its records count for its own word.
 */
static uint64_t other_uses(const struct trial *trial, unsigned side, const struct token *token)
{
    uint32_t uses = names_word_uses(trial->evidence, token, trial->side[side]->phrase.scope);
    uint32_t records = trial->context > 1 ? trial->side[side]->weight / RECORDS_A_USE : 0;
    return (uint64_t)uses - (uses && trial->side[side]->filed) + records;
}

/* A word that is used elsewhere is real, unless its uses are a small share of the other word's. */
static int attestation_odds(const struct trial *trial, const struct token *a, const struct token *b)
{
    if (!token_is_distinctive(a) || !token_is_distinctive(b))
        return TYPO_OF_KNOWN_WORD;
    uint64_t a_uses = other_uses(trial, 0, a);
    uint64_t b_uses = other_uses(trial, 1, b);
    uint64_t fewer = a_uses < b_uses ? a_uses : b_uses;
    uint64_t more = a_uses + b_uses - fewer;
    int real = bits_of((fewer + 1) * TYPO_SHARE) - bits_of(more + TYPO_SHARE);
    return scaled(bits_of(more + 1) - bits_of(fewer + 1), TYPO_ATTESTED_SLOPE) -
           scaled(larger(real, 0), TYPO_BOTH_ATTESTED_SLOPE);
}

static int typo_support(const struct trial *trial)
{
    int support = scaled(trial->messiness, TYPO_MESSINESS_SLOPE) +
                  scaled(larger(trial->messiness, 0), trial->context * TYPO_CONTEXT_SLOPE) +
                  scaled(trial->lopsidedness, TYPO_LOPSIDED_SLOPE) +
                  scaled(smaller(trial->lopsidedness, 2 * BIT), TYPO_LOPSIDED_AT_ALL_SLOPE);
    if (!trial->typo_standing || trial->context > 1)
        return support;
    if (trial->context)
        return support - scaled(trial->typo_standing, TYPO_STANDING_SLOPE);
    return support + TYPO_LONE_REPEATED - scaled(trial->typo_standing, TYPO_LONE_STANDING_SLOPE);
}

static int plural_odds(const struct trial *trial, const struct token *plural, const struct token *single)
{
    return PLURAL_BASE + smaller((int)token_length(plural), TYPO_LONGEST) * PLURAL_A_LETTER +
           typo_support(trial) + scaled(trial->surplus, PLURAL_SURPLUS_SLOPE) +
           (plural->role == ROLE_COMMON ? TYPO_OF_KNOWN_WORD : 0) +
           (single->role == ROLE_PROPER ? PLURAL_OF_GIVEN_NAME : 0);
}

static int typo_odds(const struct trial *trial, const struct token *shorter, const struct token *longer,
                     unsigned cost)
{
    static const int odds_of[] = {
        [EDIT_PLAIN] = 0,     [EDIT_SPELLING] = 64,      [EDIT_SILENT_ENDING] = 96,  [EDIT_SWAP] = 16,
        [EDIT_UNSAYABLE] = 8, [EDIT_OTHER_LETTER] = -32, [EDIT_BY_EAR] = -64,        [EDIT_ENDING] = -72,
        [EDIT_AFFIX] = -256,  [EDIT_STRAY_KEY] = 48,     [EDIT_OTHER_ENDING] = -144, [EDIT_SAYABLE_KEY] = 32,
        [EDIT_FAMILY] = -128,
    };
    int length = (int)token_length(longer);

    enum edit edit = edit_between(shorter, longer, cost);
    /* In a stream, a misspelling by ear is as likely as one by hand. */
    int by_ear = edit == EDIT_BY_EAR || edit == EDIT_OTHER_ENDING || edit == EDIT_FAMILY
                     ? scaled(larger(trial->messiness, 0), TYPO_BY_EAR_SLOPE)
                     : 0;
    /* Long real words come in families too, so only a stream vouches for the longest. */
    length = smaller(length, trial->messiness > BIT ? 2 * TYPO_LONGEST : TYPO_LONGEST);
    return TYPO_BASE + length * TYPO_A_LETTER - (int)cost * BIT + odds_of[edit] + by_ear +
           typo_support(trial) + scaled(trial->surplus, TYPO_SURPLUS_SLOPE);
}

/* `side` is that of `part`. */
static int clip_odds(const struct trial *trial, unsigned side, const struct token *part,
                     const struct token *whole)
{
    /* A frequent short name says nothing for a rare longer one: "Lynn" and "Lynnfield". */
    int lopsidedness =
        trial->side[side]->weight < trial->side[!side]->weight || trial->context ? trial->lopsidedness : 0;
    bool known = !token_is_distinctive(whole) && trial->anchored;
    return CLIP_BASE + trial->context * CLIP_A_SHARED_WORD + (token_is_initial(part) ? CLIP_TO_INITIAL : 0) +
           smaller((int)token_length(part), 8) * CLIP_A_LETTER + (known ? CLIP_OF_KNOWN_WORD : 0) +
           scaled(known || token_is_initial(part) ? trial->surplus : trial->proven_surplus,
                  CLIP_SURPLUS_SLOPE) +
           scaled(trial->messiness, CLIP_MESSINESS_SLOPE) + scaled(lopsidedness, CLIP_LOPSIDED_SLOPE) -
           scaled(trial->typo_standing, CLIP_STANDING_SLOPE);
}

static int join_odds(const struct trial *trial, const struct token *a, const struct token *b)
{
    int length = (int)token_length(a->size > b->size ? a : b);
    return JOIN_BASE + smaller(length, 12) * JOIN_A_LETTER + trial->messiness;
}

void trial_charge_spellings(struct trial *trial)
{
    const struct aligned *own = &trial->aligned[0];
    const struct aligned *other = &trial->aligned[1];
    uint32_t worst_typo = 0, lesser_typos = 0;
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
            int odds = token_is_plural_of(longer, shorter)
                           ? plural_odds(trial, longer, shorter)
                           : typo_odds(trial, shorter, longer, pair.cost) + attestation_odds(trial, a, b);
            if (shorter->size + 1 < longer->size && !memcmp(a->text, b->text, shorter->size))
                odds = larger(odds, clip_odds(trial, shorter == b, shorter, longer));
            uint32_t distance = trial_charge(trial, odds, a, "may well be another word than", b);
            lesser_typos += distance < worst_typo ? distance : worst_typo;
            worst_typo = distance > worst_typo ? distance : worst_typo;
        } else {
            trial_charge(trial,
                         clip_odds(trial, shorter == b, shorter, pair.how == ACRONYM ? shorter : longer), a,
                         "need not stand for", b);
        }
    }
    /* They are two things if any one typo is really another word. Such chances add up, and a distance is
     * about the cube root of a chance. */
    trial->distance -= lesser_typos * 3 / 4;
}
