#include "index/match/names/odds.h"

#include "index/match/names/guards.h"

#define HALVING (3 * BIT)

enum {
    USUAL_REPEATS = 36, /* a dictionary says nothing either way if one form in this many comes again */
    REPEATS_PRIOR = 3,  /* it takes this many such forms, or the lack of them, to start saying anything */
    USUAL_TWINS = 128,  /* likewise, if one long form in this many has the letters of another */
    LEAST_MESSINESS = -128,
    MOST_MESSINESS = 32,
    FORMS_PRIOR = 1024, /* a small dictionary is a sample of a world of at least this many things */
    KNOWN_WORD_INFORMATION = 64,
    INFORMATION_A_LETTER = 32,
    MOST_SURPLUS = 256,
    TINY_SHARE = 96, /* one in 64 */

    ANY_STANDING = 64, /* from here, two forms that differ in any way that counts are both real */
};

int trial_information(const struct trial *trial, const struct token *token)
{
    if (token->role == ROLE_LINK || token->role == ROLE_LEGAL || token->role == ROLE_REGION)
        return 0;
    int most =
        token->role == ROLE_COMMON || token->role == ROLE_CONTRAST
            ? KNOWN_WORD_INFORMATION
            : (int)(token_is_syllabic(token) ? token->size : token_length(token) + 1) * INFORMATION_A_LETTER;
    uint32_t uses = names_word_uses(trial->evidence, token, trial->side[0]->phrase.scope);
    return clamp(trial->identity - bits_of(uses ? uses : 1), 0, most);
}

static void weigh_shared_words(struct trial *trial)
{
    const struct aligned *a = &trial->aligned[0];
    int all = 0;
    int misspelt = 0;
    trial->anchored = false;
    trial->context = 0;
    for (unsigned i = 0; i < a->tokens->count; i++) {
        const struct token *token = &a->tokens->token[i];
        misspelt += a->pair[i].how == MISSPELT;
        if (a->pair[i].how != EQUAL && a->pair[i].how != JOINED)
            continue;
        int information = trial_information(trial, token);
        all += information;
        trial->anchored |= token_is_distinctive(token);
        trial->context += information && trial->context < 3 && a->pair[i].how == EQUAL;
    }
    trial->context = smaller(trial->context + larger(misspelt - 1, 0), 3);
    int surplus = all - trial->identity;
    trial->surplus = smaller(surplus, MOST_SURPLUS);
    trial->proven_surplus =
        clamp(trial->surplus, NEVER, clamp(trial->messiness, 0, 2 * BIT) * MOST_SURPLUS / (2 * BIT));
}

/* How far the share of `some` in `all` lies above one in `usual`, after `prior` made-up cases at that share.
 */
static int bits_against_usual(uint64_t some, uint64_t all, uint64_t usual, uint64_t prior)
{
    return bits_of((some + prior) * usual) - bits_of(all + prior * usual);
}

void trial_open(struct trial *trial)
{
    struct census census = trial->census = names_census(trial->evidence, trial->side[0]->phrase.scope);
    int repeats = bits_against_usual((uint64_t)census.repeated + census.twins, census.forms, USUAL_REPEATS,
                                     REPEATS_PRIOR);
    trial->variety = bits_against_usual(census.twins, census.long_anagrams, USUAL_TWINS, 1);
    /* A tidy source repeats itself too, but makes no typos. */
    int most = clamp(MOST_MESSINESS + 2 * trial->variety, 0, MOST_MESSINESS);
    trial->messiness = clamp(repeats, LEAST_MESSINESS, most);
    trial->identity = bits_of((uint64_t)census.forms + FORMS_PRIOR);
    int a = bits_of(trial->side[0]->weight ? trial->side[0]->weight : 1);
    int b = bits_of(trial->side[1]->weight ? trial->side[1]->weight : 1);
    trial->lopsidedness = a > b ? a - b : b - a;
    trial->standing = smaller(a, b);
    /* In a long stream even a typo comes often, but it stays a tiny share of its parent's count. */
    trial->typo_standing = larger(trial->standing - larger(trial->lopsidedness - TINY_SHARE, 0) * 2, 0);
    trial->distance = trial->worst = 0;
    trial->renamed = false;
    weigh_shared_words(trial);
}

static uint32_t distance_of(int odds)
{
    /* A straight line between one halving and the next. */
    unsigned above_horizon = (unsigned)clamp(odds + HALVING, 0, 12 * HALVING);
    uint32_t start = HORIZON >> above_horizon / HALVING;
    return start - start * (above_horizon % HALVING) / (2 * HALVING);
}

uint32_t trial_charge(struct trial *trial, int odds, const struct token *a, const char *relation,
                      const struct token *b)
{
    uint32_t distance = distance_of(odds);
    trial->distance += distance;
    if (distance > trial->worst) {
        trial->worst = distance;
        reason_write(trial->reason, a, relation, b);
    }
    return distance;
}

void trial_charge_extra(struct trial *trial, int odds, const struct token *a, const struct token *b)
{
    if (a && b)
        trial_charge(trial, odds, a, "is not", b);
    else if (a || b)
        trial_charge(trial, odds, a ? a : b, a ? "is added" : "is left out", NULL);
}

void trial_charge_order(struct trial *trial, int odds)
{
    trial_charge(trial, odds, trial->aligned[0].tokens->token, "and the other words come in another order",
                 NULL);
}

struct comparison trial_close(struct trial *trial)
{
    uint32_t by_wording = trial->distance;
    if (by_wording < HORIZON)
        trial_charge_spellings(trial);
    /* Two real names are distinct, so that a typo between them cannot link them. */
    bool respelt = trial->distance - by_wording >= HORIZON / 2;
    bool reworded = by_wording >= HORIZON / 2;
    bool unrelated =
        trial->aligned[0].unpaired && trial->aligned[1].unpaired && !trial->anchored && by_wording >= HORIZON;
    bool distinct = (respelt && trial->typo_standing) ||
                    ((unrelated || (reworded && trial->renamed)) && trial->standing) ||
                    (reworded && trial->standing >= ANY_STANDING) ||
                    (trial->distance >= HORIZON / 2 && trial->typo_standing >= ANY_STANDING);
    return (struct comparison){distinct ? VERDICT_DISTINCT : VERDICT_COMPATIBLE,
                               trial->distance < HORIZON ? trial->distance : HORIZON};
}
