/* How far apart two phrases are. Each difference between them has odds, counted in bits, of being a slip
 * rather than the sign of another thing. Even odds are half the horizon, three bits halve or double that,
 * and the distances of several differences add up. */
#ifndef CANOND_NAMES_ODDS_H
#define CANOND_NAMES_ODDS_H

#include "index/match/names/align.h"
#include "index/match/names/evidence.h"

/* Odds and information are integers, in these parts of a bit. */
#define BIT 16
#define NEVER (-64 * BIT)

/* Two forms being compared. The odds of each difference rise with the support that they have as a whole. */
struct trial {
    const struct evidence *evidence;
    const struct side *side[2];
    struct aligned aligned[2];
    struct census census;

    /* 0 in a dictionary too small to tell. Below 0 where nothing comes twice, as in a list of real things;
     * above it in a stream, where typos are to be expected. */
    int messiness;
    int variety;        /* below 0 where hardly anything comes in two spellings, however often it comes */
    int identity;       /* the information that it takes to pick out one form */
    int lopsidedness;   /* one form is far more frequent than the other */
    int standing;       /* even the rarer form comes often */
    int typo_standing;  /* and too often to be a typo of the other */
    bool anchored;      /* both have a distinctive word, spelt alike */
    int context;        /* other words that both have, but for links and legal forms: 0 to 3 */
    int proven_surplus; /* as much of the next as a stream of variants vouches for */
    int surplus;        /* information in all words that both have, less `identity` */

    bool renamed; /* one starts with a distinctive word that the other lacks */
    uint32_t distance;
    uint32_t worst; /* the distance of the difference that `reason` names */
    char *reason;
};

/* `aligned` must be complete. Works out the support. */
void trial_open(struct trial *trial);
/* Adds a difference, and returns its distance. `a` and `b` are for the reason, as in reason_write. */
uint32_t trial_charge(struct trial *trial, int odds, const struct token *a, const char *relation,
                      const struct token *b);
/* Likewise for a word that only one side has, or each in place of the other; nothing if both are NULL. */
void trial_charge_extra(struct trial *trial, int odds, const struct token *a, const struct token *b);
/* Likewise for words in another order. */
void trial_charge_order(struct trial *trial, int odds);
/* Adds the differences within the paired words. */
void trial_charge_spellings(struct trial *trial);
/* Adds those, and gives the verdict. */
struct comparison trial_close(struct trial *trial);
/* What the word says about which thing is meant. */
int trial_information(const struct trial *trial, const struct token *token);

/* These add the words that only one side has, and the order of words. */
void name_charge_wording(struct trial *trial);
void text_charge_wording(struct trial *trial);

/* The binary logarithm, in parts of a bit, to within a tenth of a bit. `value` is not 0. */
static inline int bits_of(uint64_t value)
{
    int zeros = __builtin_clzll(value);
    return (63 - zeros) * BIT + (int)(value << zeros >> 59 & (BIT - 1));
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

static inline int clamp(int value, int low, int high)
{
    return larger(low, smaller(value, high));
}

/* `value` times `sixteenths` / 16. */
static inline int scaled(int value, int sixteenths)
{
    return value * sixteenths / 16;
}

#endif
