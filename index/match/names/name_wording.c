/* The odds that two names mean one thing although one has words that the other lacks, or has them in another
 * order. With no evidence, only a legal form or a link may be left out. */
#include "index/match/names/odds.h"

/* In parts of a bit; a slope is in sixteenths. Fitted on labelled names, towns and misspellings. */
enum {
    LEGAL_FORM_LEFT_OUT = 80,
    LEGAL_FORM_CHANGED = -40,
    LINK_LEFT_OUT = 48,
    ASIDE_LEFT_OUT = -40,
    SEAT_LEFT_OUT = -8, /* what follows a legal form */
    REGION_LEFT_OUT = -8,
    COMMON_LEFT_OUT = -24,
    OWN_LEFT_OUT = -96,
    INITIAL_LEFT_OUT = -32,
    REPEAT_LEFT_OUT = -24,
    COMMON_AT_START = 0, /* "Royal" */
    OWN_AT_START = -48,

    FIRM_EXTENDED = 16,
    SHORTER_IS_COMPLETE = -16, /* it has its legal form */
    TIDINESS_SLOPE = 32,
    NOT_AT_END = -24,

    BOTH_SIDES = -48,
    NOTHING_DISTINCTIVE = -96,
    INVERTED = 80, /* "Smith, John" */
    ROTATED = 8,
    SHUFFLED = -40,

    MESSINESS_SLOPE = 32,
    LOPSIDED_SLOPE = 6,
    STANDING_SLOPE = 10,
    SURPLUS_SLOPE = 2,
    CONTEXT_SLOPE = 4,
};

/* The words of one side that the other lacks. */
struct extras {
    const struct token *legal_form, *link, *aside, *main; /* the first of each kind, or NULL */
    int aside_odds, main_odds;
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static bool is_repeat(const struct tokens *tokens, const struct token *token)
{
    for (const struct token *other = tokens->token; other < tokens->token + tokens->count; other++)
        if (other != token && token_equals(other, token))
            return true;
    return false;
}

static int main_word_odds(const struct tokens *tokens, const struct token *token, bool at_end)
{
    if (token->role == ROLE_NUMBER || token->role == ROLE_CONTRAST)
        return NEVER;
    if (is_repeat(tokens, token))
        return REPEAT_LEFT_OUT;
    if (token_is_initial(token))
        return token == tokens->token ? NEVER : INITIAL_LEFT_OUT; /* "N Adams" */
    if (token->role == ROLE_COMMON)
        return COMMON_LEFT_OUT + (at_end ? 0 : token == tokens->token ? COMMON_AT_START : NOT_AT_END);
    /* What follows a firm's name describes it. What follows a town's or a person's names another. */
    if (at_end)
        return OWN_LEFT_OUT +
               (tokens_have(tokens, ROLE_LEGAL) || tokens_have(tokens, ROLE_COMMON) ? FIRM_EXTENDED : 0);
    return OWN_LEFT_OUT + (token == tokens->token ? OWN_AT_START : NOT_AT_END);
}

static int aside_odds(const struct token *first)
{
    if (first->role == ROLE_REGION)
        return REGION_LEFT_OUT;
    if (first->role == ROLE_NUMBER || first->role == ROLE_CONTRAST)
        return NEVER;
    return first[-1].role == ROLE_LEGAL ? SEAT_LEFT_OUT : ASIDE_LEFT_OUT;
}

static struct extras find_extras(const struct aligned *side)
{
    struct extras extras = {0};
    if (!side->unpaired)
        return extras;
    unsigned end = side->tokens->count; /* of the paired words */
    while (end && (side->pair[end - 1].how == UNPAIRED || side->tokens->token[end - 1].role == ROLE_LEGAL))
        end--;
    for (unsigned i = 0; i < side->tokens->count; i++) {
        const struct token *token = &side->tokens->token[i];
        if (side->pair[i].how != UNPAIRED)
            continue;
        if (token->role == ROLE_LEGAL) {
            extras.legal_form = extras.legal_form ? extras.legal_form : token;
        } else if (token->role == ROLE_LINK && i) { /* but "La Prairie" is not "Prairie" */
            extras.link = extras.link ? extras.link : token;
        } else if (token->aside && i >= end) {
            extras.aside_odds = extras.aside ? extras.aside_odds : aside_odds(token);
            extras.aside = extras.aside ? extras.aside : token;
        } else {
            int odds = main_word_odds(side->tokens, token, i >= end);
            extras.main_odds = extras.main ? smaller(extras.main_odds, odds) : odds;
            extras.main = extras.main ? extras.main : token;
        }
    }
    return extras;
}

static bool pairs_a_distinctive_word(const struct aligned *side)
{
    for (unsigned i = 0; i < side->tokens->count; i++)
        if (side->pair[i].how != UNPAIRED && token_is_distinctive(&side->tokens->token[i]))
            return true;
    return false;
}

static bool moves_a_number(const struct aligned *side)
{
    unsigned last = 0;
    for (unsigned i = 0; i < side->tokens->count; i++) {
        if (side->tokens->token[i].role != ROLE_NUMBER || side->pair[i].how == UNPAIRED)
            continue;
        if (side->pair[i].partner < last)
            return true;
        last = side->pair[i].partner;
    }
    return false;
}

static void charge_order(struct trial *trial, int support)
{
    const struct tokens *a = trial->aligned[0].tokens;
    const struct tokens *b = trial->aligned[1].tokens;
    unsigned jumps = align_jumps(&trial->aligned[0]);
    if (!jumps)
        return;
    int odds = SHUFFLED + support;
    bool inverted = jumps == 1 && a->broken != b->broken;
    bool linked = tokens_have(a, ROLE_LINK) || tokens_have(b, ROLE_LINK);
    /* "University of Miami" is not "Miami University". */
    if (moves_a_number(&trial->aligned[0]) || (linked && !inverted))
        odds = NEVER;
    else if (inverted)
        odds = INVERTED;
    else if (jumps == 1 && a->count == b->count && !tokens_have(a, ROLE_CONTRAST))
        odds = ROTATED + trial->messiness;
    trial_charge(trial, odds, a->token, "and the other words come in another order", NULL);
}

static void charge_extra(struct trial *trial, int odds, const struct token *a, const struct token *b)
{
    if (a && b)
        trial_charge(trial, odds, a, "is not", b);
    else if (a || b)
        trial_charge(trial, odds, a ? a : b, a ? "is added" : "is left out", NULL);
}

void name_charge_wording(struct trial *trial)
{
    struct extras a = find_extras(&trial->aligned[0]);
    struct extras b = find_extras(&trial->aligned[1]);
    int support = scaled(trial->messiness, trial->messiness > 0 ? MESSINESS_SLOPE : TIDINESS_SLOPE) +
                  scaled(trial->lopsidedness, LOPSIDED_SLOPE) - scaled(trial->standing, STANDING_SLOPE) +
                  scaled(trial->proven_surplus, SURPLUS_SLOPE) +
                  (trial->messiness > 0 ? scaled(trial->messiness, trial->context * CONTEXT_SLOPE) : 0);
    if (!pairs_a_distinctive_word(&trial->aligned[0]))
        support += NOTHING_DISTINCTIVE;

    charge_extra(trial,
                 a.legal_form && b.legal_form ? LEGAL_FORM_CHANGED + support
                                              : LEGAL_FORM_LEFT_OUT + trial->messiness / 2,
                 a.legal_form, b.legal_form);
    if (!a.main && !b.main && !a.aside && !b.aside)
        charge_extra(trial, (a.link && b.link ? BOTH_SIDES : 0) + LINK_LEFT_OUT + trial->messiness, a.link,
                     b.link);
    bool both = (a.main || a.aside) && (b.main || b.aside);
    if (a.aside || b.aside)
        charge_extra(trial,
                     smaller(a.aside ? a.aside_odds : 0, b.aside ? b.aside_odds : 0) + support +
                         (both ? BOTH_SIDES : 0),
                     a.aside, b.aside);
    trial->renamed = (a.main == trial->aligned[0].tokens->token && token_is_distinctive(a.main)) ||
                     (b.main == trial->aligned[1].tokens->token && token_is_distinctive(b.main));
    const struct tokens *longer = trial->aligned[!a.main].tokens;
    bool extended = !a.main != !b.main && a.main != longer->token && b.main != longer->token;
    if (extended && tokens_have(trial->aligned[!b.main].tokens, ROLE_LEGAL))
        support += SHORTER_IS_COMPLETE;
    if (a.main || b.main)
        charge_extra(trial, a.main_odds + b.main_odds + support + (both ? BOTH_SIDES : 0), a.main, b.main);
    charge_order(trial, support);
}
