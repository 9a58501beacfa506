/* The odds that two names mean one thing although one has words that the other lacks, or has them in another
 * order. With no evidence, only a legal form or a link may be left out. */
#include "index/match/names/odds.h"

/* In parts of a bit; a slope is in sixteenths. Fitted on labelled names, towns and misspellings. */
enum {
    LEGAL_FORM_LEFT_OUT = 160,
    LEGAL_FORM_CHANGED = -56,
    LINK_LEFT_OUT = 48,
    ASIDE_LEFT_OUT = -40,
    SEAT_LEFT_OUT = -8, /* what follows a legal form */
    REGION_LEFT_OUT = -24,
    INITIAL_LEFT_OUT = -32,
    REPEAT_LEFT_OUT = -24,
    COMMON_LEFT_OUT = -24,
    OWN_LEFT_OUT = -128, /* a word that the profile does not know */

    /* Added to those. */
    IN_THE_MIDDLE = -72,

    OWN_AFTER_A_FIRM = 64,
    SHORTER_IS_COMPLETE = -16, /* it has its legal form */
    BOTH_SIDES = -48,
    NOTHING_DISTINCTIVE = -96,

    INVERTED = 80, /* "Smith, John" */
    ROTATED = 8,
    SWAPPED = -40,
    SHUFFLED = -56,

    MESSINESS_SLOPE = 32,
    CONTEXT_SLOPE = 4,
    LOPSIDED_SLOPE = 6,
    STANDING_SLOPE = 6,
};

/* The words of one side that the other lacks. */
struct extras {
    const struct token *legal_form, *link, *aside, *main; /* the first of each kind, or NULL */
    int aside_odds, main_odds;
};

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
        return COMMON_LEFT_OUT + (at_end || token == tokens->token ? 0 : IN_THE_MIDDLE);
    /* What follows a firm's name describes it. What follows a town's or a person's names another. */
    if (at_end)
        return OWN_LEFT_OUT +
               (tokens_have(tokens, ROLE_LEGAL) || tokens_have(tokens, ROLE_COMMON) ? OWN_AFTER_A_FIRM : 0);
    return OWN_LEFT_OUT + (token == tokens->token ? 0 : IN_THE_MIDDLE / 3);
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

/* "Okafor Miriam" and "Cafe Florian" show which word is which. "Glen Rock" and "Thomas James" do not. */
static bool reads_either_way(const struct tokens *tokens)
{
    return tokens_have(tokens, ROLE_WORD) &&
           (tokens_have(tokens, ROLE_PROPER) || (tokens->count == 2 && tokens_have(tokens, ROLE_COMMON)));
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
        odds = reads_either_way(a) ? ROTATED + trial->messiness : SWAPPED + support;
    trial_charge_order(trial, odds);
}

static int wording_support(const struct trial *trial)
{
    return scaled(trial->messiness, MESSINESS_SLOPE) +
           scaled(larger(trial->messiness, 0), trial->context * CONTEXT_SLOPE) +
           scaled(trial->lopsidedness, LOPSIDED_SLOPE) - scaled(trial->standing, STANDING_SLOPE) +
           (pairs_a_distinctive_word(&trial->aligned[0]) ? 0 : NOTHING_DISTINCTIVE);
}

static void charge_main_words(struct trial *trial, const struct extras extras[2], int support)
{
    for (unsigned side = 0; side < 2; side++) {
        const struct token *first = extras[side].main;
        if (first == trial->aligned[side].tokens->token)
            trial->renamed |= token_is_distinctive(first);
        else if (first && !extras[!side].main && tokens_have(trial->aligned[!side].tokens, ROLE_LEGAL))
            support += SHORTER_IS_COMPLETE;
    }
    trial_charge_extra(trial, extras[0].main_odds + extras[1].main_odds + support, extras[0].main,
                       extras[1].main);
}

void name_charge_wording(struct trial *trial)
{
    const struct extras extras[2] = {find_extras(&trial->aligned[0]), find_extras(&trial->aligned[1])};
    const struct extras *a = &extras[0];
    const struct extras *b = &extras[1];
    int support = wording_support(trial);
    bool changed = a->legal_form && b->legal_form;
    trial_charge_extra(trial,
                       changed ? LEGAL_FORM_CHANGED + support : LEGAL_FORM_LEFT_OUT + trial->messiness / 2,
                       a->legal_form, b->legal_form);
    charge_order(trial, support);

    unsigned sides = (a->main || a->aside ? 1U : 0U) + (b->main || b->aside ? 1U : 0U);
    if (!sides) /* otherwise a link just goes with the other words */
        trial_charge_extra(trial, LINK_LEFT_OUT + (a->link && b->link ? BOTH_SIDES : 0) + trial->messiness,
                           a->link, b->link);
    support += sides == 2 ? BOTH_SIDES : 0;
    trial_charge_extra(trial, smaller(a->aside_odds, b->aside_odds) + support, a->aside, b->aside);
    charge_main_words(trial, extras, support);
}
