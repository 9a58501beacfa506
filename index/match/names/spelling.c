/* The odds that two paired words are one word, spelt or spaced or shortened in two ways. */
#include "index/match/names/odds.h"
#include "index/text/typo.h"

/* In parts of a bit; a slope is in sixteenths. Fitted on labelled names, towns and misspellings. */
enum {
    TYPO_BASE = -56,
    TYPO_A_LETTER = 24, /* a longer word is less likely to lie near another by chance */
    TYPO_LONGEST = 14,
    TYPO_COST_SLOPE = 16,
    TYPO_SOUNDS_REAL = -48, /* "wellington" and "wallington" */
    TYPO_AT_END = -40,      /* "robert" and "roberta" */
    TYPO_TRANSLITERATED = 64,
    TYPO_OF_KNOWN_WORD = 56,
    TYPO_OF_PROPER_WORD = 0,
    TYPO_PLURAL = 16,
    TYPO_SURPLUS_SLOPE = 3,
    TYPO_MESSINESS_SLOPE = 24,
    TYPO_LOPSIDED_SLOPE = 24,
    TYPO_STANDING_SLOPE = 24,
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
    CLIP_STANDING_SLOPE = 8,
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

/* Some edits are how languages make new words, and others make nothing that anyone would say. */
static int edit_odds(const struct token *shorter, const struct token *longer, unsigned cost)
{
    if (cost % TYPO_SPELLING == 0 && longer->size - shorter->size == (int)(cost / TYPO_SPELLING) &&
        shorter->text[shorter->size - 1] == longer->text[longer->size - 1])
        return TYPO_TRANSLITERATED;
    if (shorter->size < longer->size && !memcmp(shorter->text, longer->text, shorter->size))
        return longer->text[shorter->size] == 's' ? TYPO_PLURAL : cost == TYPO_DOUBLE ? 0 : TYPO_AT_END;
    if (shorter->size == longer->size && cost == TYPO_SOUND)
        return TYPO_SOUNDS_REAL;
    return 0;
}

static int typo_odds(const struct trial *trial, const struct token *a, const struct token *b, unsigned cost)
{
    const struct token *longer = a->size > b->size ? a : b;
    int odds = TYPO_BASE + clamp((int)token_length(longer), 0, TYPO_LONGEST) * TYPO_A_LETTER -
               scaled((int)cost * BIT, TYPO_COST_SLOPE);
    /* In a stream, a misspelling by ear is as likely as one by hand. */
    int edit = edit_odds(longer == a ? b : a, longer, cost);
    odds += edit < 0 && trial->messiness > BIT ? edit / 2 : edit;
    return odds + attestation_odds(trial, a, b) + scaled(trial->surplus, TYPO_SURPLUS_SLOPE) +
           scaled(trial->messiness, TYPO_MESSINESS_SLOPE) + scaled(trial->lopsidedness, TYPO_LOPSIDED_SLOPE) -
           scaled(trial->standing, TYPO_STANDING_SLOPE);
}

static int clip_odds(const struct trial *trial, const struct token *part, const struct token *whole)
{
    bool known = whole->role != ROLE_WORD && whole->role != ROLE_PROPER && trial->shared;
    return CLIP_BASE + clamp((int)token_length(part), 0, 8) * CLIP_A_LETTER +
           (known ? CLIP_OF_KNOWN_WORD : 0) + scaled(trial->surplus, CLIP_SURPLUS_SLOPE) +
           scaled(trial->messiness, CLIP_MESSINESS_SLOPE) + scaled(trial->lopsidedness, CLIP_LOPSIDED_SLOPE) -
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
                odds = larger(odds, clip_odds(trial, shorter, longer));
            trial_charge(trial, odds, a, "may well be another word than", b);
        } else {
            trial_charge(trial, clip_odds(trial, shorter, pair.how == ACRONYM ? shorter : longer), a,
                         "need not stand for", b);
        }
    }
}
