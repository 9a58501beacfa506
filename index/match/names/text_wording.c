/* The odds that two texts mean one thing although their words differ. Rare words that both have speak for it.
 * Words added at either end, as a citation or a listing adds them, speak against it a little; words that
 * stand in the place of others speak against it a lot. */
#include <limits.h>

#include "index/match/names/odds.h"

/* In parts of a bit; a slope is in sixteenths. Fitted on labelled titles. */
enum {
    TEXT_BASE = -8,
    TEXT_SURPLUS_SLOPE = 8,
    TEXT_MOST_SHARED = 720,
    TEXT_FEWER_SLOPE = 10, /* of the side that has less of its own */
    TEXT_MORE_SLOPE = 2,
    TEXT_INSIDE_SLOPE = 2,
    TEXT_SET_OFF_SLOPE = 8, /* the weight of words that punctuation sets off from the shared ones */
    TEXT_MOST_EXTRA = 576,
    TEXT_MARKED_WORD = -112, /* a number or a word such as "not", next to the shared words */
    TEXT_SIBLING = -64,      /* the same text but for one word */
    TEXT_REPLACED = -96,     /* real words in the place of others */
    TEXT_REPLACED_AT_END = -64,
    TEXT_REPLACED_USES = 2,
    TEXT_CATALOGUE_SLOPE = 4,

    TEXT_MOST_IF_REPLACED = 48,
    TEXT_JUMP = -48,
    TEXT_STANDING_SLOPE = 16,
    TEXT_STOCK_QUALIFIER_SLOPE = 48,
    TEXT_SLIGHT_DOUBT = 8,
    TEXT_RARE_QUALIFIER_SLOPE = 96,
    TEXT_CITATION = 5,  /* words added: too many for a qualifier */
    TEXT_INVERTED = 48, /* "gloves, leather" */
    TEXT_LINK = 32,
    TEXT_TRUSTED_FORMS = 256, /* with fewer forms, there is no telling which words are rare */
    TEXT_FEW_FORMS_SLOPE = 32,
};

/* The words of one side that the other lacks. */
struct extras {
    const struct token *first; /* other than a link; NULL for none */
    const struct token *link;
    unsigned count, marked;
    int information, inside;
};

static struct extras find_extras(const struct trial *trial, const struct aligned *side)
{
    const struct token *tokens = side->tokens->token;
    unsigned start = 0;
    unsigned end = side->tokens->count;
    while (start < end && (side->pair[start].how == UNPAIRED || tokens[start].role == ROLE_LINK))
        start++;
    while (end > start && (side->pair[end - 1].how == UNPAIRED || tokens[end - 1].role == ROLE_LINK))
        end--;
    /* Widen the shared stretch to whole clauses. */
    unsigned clause_start = start < side->tokens->count ? start : 0;
    unsigned clause_end = end;
    while (clause_start && !tokens[clause_start].after_break)
        clause_start--;
    while (clause_end < side->tokens->count && !tokens[clause_end].after_break)
        clause_end++;

    struct extras extras = {0};
    for (unsigned i = 0; i < side->tokens->count; i++) {
        const struct token *token = &tokens[i];
        if (side->pair[i].how != UNPAIRED)
            continue;
        if (token->role == ROLE_LINK) {
            extras.link = token;
            continue;
        }
        int information = trial_information(trial, token);
        bool set_off = i < clause_start || i >= clause_end;
        extras.first = extras.first ? extras.first : token;
        extras.count++;
        extras.marked += !set_off && (token->role == ROLE_NUMBER || token->role == ROLE_CONTRAST);
        extras.information += set_off ? scaled(information, TEXT_SET_OFF_SLOPE) : information;
        extras.inside += i > start && i < end ? information : 0;
    }
    return extras;
}

static bool is_real_extra(const struct trial *trial, const struct aligned *side, unsigned i)
{
    if (i >= side->tokens->count || side->pair[i].how != UNPAIRED)
        return false;
    const struct token *token = &side->tokens->token[i];
    return token->role != ROLE_LINK &&
           names_word_uses(trial->evidence, token, trial->side[0]->phrase.scope) >=
               (uint32_t)TEXT_REPLACED_USES;
}

/* "oak desk, large" and "walnut desk, large" are two things, however much else they share. */
static int replacement_odds(const struct trial *trial)
{
    const struct aligned *a = &trial->aligned[0];
    const struct aligned *b = &trial->aligned[1];
    unsigned end = a->tokens->count;
    while (end && a->pair[end - 1].how == UNPAIRED)
        end--;
    int odds = 0;
    for (unsigned i = 0; i < end; i++) {
        unsigned j = a->pair[i].partner;
        if (a->pair[i].how == UNPAIRED)
            continue;
        const struct token *x = &a->tokens->token[i];
        const struct token *y = &b->tokens->token[j];
        if (is_real_extra(trial, a, i - 1) && is_real_extra(trial, b, j - 1) && !x->after_break &&
            !y->after_break)
            return TEXT_REPLACED;
        if (is_real_extra(trial, a, i + 1) && is_real_extra(trial, b, j + 1) &&
            x[1].after_break == y[1].after_break) {
            if (i + 1 < end)
                return TEXT_REPLACED;
            odds = x[1].after_break ? 0 : TEXT_REPLACED_AT_END;
        }
    }
    return odds;
}

/* Whether every word that only one side has is one that other texts use too: "large", "source files". */
static bool adds_stock_words(const struct trial *trial)
{
    for (const struct aligned *side = trial->aligned; side < trial->aligned + 2; side++) {
        for (unsigned i = 0; i < side->tokens->count; i++)
            if (side->pair[i].how == UNPAIRED && side->tokens->token[i].role != ROLE_LINK &&
                !is_real_extra(trial, side, i))
                return false;
    }
    return true;
}

static int paired_information(const struct trial *trial)
{
    const struct aligned *side = &trial->aligned[0];
    int information = 0;
    for (unsigned i = 0; i < side->tokens->count; i++) {
        struct pair pair = side->pair[i];
        if (pair.how == UNPAIRED || pair.how == ACRONYM)
            continue;
        int own = trial_information(trial, &side->tokens->token[i]);
        int other = pair.how == EQUAL
                        ? own
                        : trial_information(trial, &trial->aligned[1].tokens->token[pair.partner]);
        information += smaller(own, other);
    }
    return information;
}

/* However much it shares, a text with a few words more or other may be one more thing: "X" and "X (manual)".
 * Only a dictionary in which texts come again, and in other spellings, says that it is not. */
static int sibling_ceiling(const struct trial *trial, const struct extras *a, const struct extras *b)
{
    if (trial->typo_standing && a->count + b->count)
        return -trial->typo_standing;
    int doubt = -smaller(trial->messiness, trial->variety);
    if (doubt <= 0)
        return INT_MAX;
    if (adds_stock_words(trial))
        return -scaled(doubt, TEXT_STOCK_QUALIFIER_SLOPE);
    bool cited = a->count >= TEXT_CITATION + 2 * b->count || b->count >= TEXT_CITATION + 2 * a->count;
    return cited ? INT_MAX : scaled(TEXT_SLIGHT_DOUBT - doubt, TEXT_RARE_QUALIFIER_SLOPE);
}

static int overlap_odds(const struct trial *trial, const struct extras *a, const struct extras *b,
                        unsigned jumps)
{
    int fewer = smaller(a->information, b->information);
    int more = a->information + b->information - fewer;
    int surplus = clamp(paired_information(trial), 0, TEXT_MOST_SHARED) - trial->identity;
    int odds = TEXT_BASE + scaled(surplus, TEXT_SURPLUS_SLOPE) - scaled(fewer, TEXT_FEWER_SLOPE) -
               scaled(clamp(more, 0, TEXT_MOST_EXTRA), TEXT_MORE_SLOPE) -
               scaled(a->inside + b->inside, TEXT_INSIDE_SLOPE) +
               (a->marked + b->marked ? TEXT_MARKED_WORD : 0) +
               (a->count == 1 && b->count == 1 ? TEXT_SIBLING : 0) + (int)jumps * TEXT_JUMP -
               scaled(trial->standing, TEXT_STANDING_SLOPE);
    /* Where sizes and model numbers abound, things come in families, and any word may tell two apart. */
    bool catalogue = trial->census.numbered > trial->census.forms / 3;
    odds = smaller(odds, sibling_ceiling(trial, a, b));
    if (catalogue)
        odds -= scaled(fewer + more / 2, TEXT_CATALOGUE_SLOPE);
    /* Elsewhere only a single word counts as replaced; in Han characters, that may be several. */
    bool guarded = a->first && b->first &&
                   (catalogue || a->count + b->count == 2 ||
                    (token_is_syllabic(a->first) && token_is_syllabic(b->first)));
    int replaced = guarded ? replacement_odds(trial) : 0;
    if (replaced)
        odds = smaller(odds, TEXT_MOST_IF_REPLACED) + replaced;
    if (trial->census.forms >= TEXT_TRUSTED_FORMS)
        return odds;
    int doubt = bits_of(TEXT_TRUSTED_FORMS) - bits_of(trial->census.forms + UINT64_C(1));
    return smaller(odds, 6 * BIT - scaled(doubt, TEXT_FEW_FORMS_SLOPE));
}

void text_charge_wording(struct trial *trial)
{
    struct extras a = find_extras(trial, &trial->aligned[0]);
    struct extras b = find_extras(trial, &trial->aligned[1]);
    unsigned jumps = align_jumps(&trial->aligned[0]);
    const struct tokens *own = trial->aligned[0].tokens;
    const struct tokens *other = trial->aligned[1].tokens;
    if (a.first || b.first) {
        trial_charge_extra(trial, overlap_odds(trial, &a, &b, jumps), a.first, b.first);
    } else if (jumps == 1 && !tokens_have(own, ROLE_NUMBER) && own->broken != other->broken) {
        trial_charge_order(trial, TEXT_INVERTED);
    } else if (jumps) {
        /* "Yen to euro" is not "euro to yen". */
        bool directed = tokens_have(own, ROLE_LINK) && jumps > 1;
        trial_charge_order(trial, directed ? NEVER : overlap_odds(trial, &a, &b, jumps));
    } else if (a.link || b.link) {
        /* An article may go, but "hepatitis a vaccine" has none. */
        bool opens = !(a.link && b.link) && (a.link == own->token || b.link == other->token);
        trial_charge_extra(trial, opens ? TEXT_LINK : overlap_odds(trial, &a, &b, 0), a.link, b.link);
    }
}
