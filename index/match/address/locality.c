/* The postcode, region and country, read from the end. */
#include "index/match/address/scan.h"

#define SHORTEST_POSTCODE 4
#define LONGEST_POSTCODE 9

static bool is_hyphenated(const struct token *token, size_t first, size_t second)
{
    if (token->digits != first || token->size != first + 1 + second || token->text[first] != '-')
        return false;
    for (size_t at = first + 1; at < token->size; at++)
        if (!is_digit(token->text[at]))
            return false;
    return true;
}

/* Whether a street follows, which makes the number a house's. "St" and "La" start towns too. */
static bool starts_street(const struct scan *scan, unsigned at)
{
    if (!scan_continues(scan, at + 1))
        return false;
    const struct token *next = &scan->tokens[at + 1];
    unsigned end = scan_run_end(scan, at + 1);
    if (next->classes & OF_CLASS(DIRECTION) && end == at + 2 && next[-2].classes & OF_CLASS(DIRECTION))
        return true; /* 460 South 1000 East */
    if (next->classes & (OF_CLASS(LEADING_TYPE) | OF_CLASS(STREET_TYPE)) &&
        !(next->classes & OF_CLASS(TITLE)) && next->size > 2)
        return true;
    for (unsigned word = at + 2; word < end; word++)
        if (scan->tokens[word].classes & OF_CLASS(STREET_TYPE) &&
            (word + 1 == end || !(scan->tokens[word].classes & OF_CLASS(TITLE))))
            return true;
    return false;
}

/* The second half of "1011 AB" or "113 61". */
static bool continues_postcode(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at], *next = token + 1;
    if (token->shape != SHAPE_NUMBER || !scan_continues(scan, at + 1) || next->size != 2 ||
        next->marks != MARK_SPACE)
        return false;
    if (token->digits == 3)
        return next->shape == SHAPE_NUMBER && (set_has(scan->breaks, at) || set_has(scan->numbers, at - 1));
    return token->digits == 4 && is_ascii_letter(next->text[0]) && is_ascii_letter(next->text[1]) &&
           !(next[1].marks & (MARK_DOT | MARK_HYPHEN));
}

static bool has_postcode_shape(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (token->shape == SHAPE_NUMBER)
        return (token->size >= SHORTEST_POSTCODE && token->size <= LONGEST_POSTCODE) ||
               continues_postcode(scan, at);
    return (token->digits == 4 && token->size == 6 && is_ascii_letter(token->text[4]) &&
            is_ascii_letter(token->text[5])) ||
           is_hyphenated(token, 5, 4) || is_hyphenated(token, 5, 3) || is_hyphenated(token, 4, 3) ||
           is_hyphenated(token, 3, 4) || is_hyphenated(token, 2, 3);
}

static bool follows_house(const struct scan *scan, unsigned at)
{
    for (token_set left = scan->numbers & scan->free & token_range(0, at); left; left &= left - 1)
        if (!(scan->tokens[set_first(left) - 1].classes & OF_CLASS(ROUTE)) ||
            set_has(scan->breaks, set_first(left)))
            return true;
    return false;
}

static bool is_postcode(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at], *previous = token - 1;
    if (at == 1 || token->marks & MARK_HASH || !has_postcode_shape(scan, at) || starts_street(scan, at))
        return false;
    bool apart = set_has(scan->breaks, at) || !set_has(scan->free, at - 1);
    bool after_number = follows_house(scan, at) || scan->stated & OF_ROLE(BOX);
    if (after_number && token->digits >= 5)
        return true;
    if (!apart && previous->classes & OF_CLASS(ROUTE))
        return false;
    if (after_number) /* but "12 Main St 1204" is a flat */
        return apart || !(previous->classes & OF_CLASS(STREET_TYPE)) || continues_postcode(scan, at) ||
               token->size == 6;
    /* With no house before it, it could be one: "Perry Highway, 10441". */
    bool in_first_segment = !(scan->breaks & token_range(2, at));
    bool after_street =
        scan->types & token_range(2, at - 1) && !(scan->tokens[1].classes & OF_CLASS(LEADING_TYPE));
    if (in_first_segment && !after_street)
        return token->digits >= 5 &&
               (scan_continues(scan, at + 1) || (at > 2 && previous->classes & OF_CLASS(REGION)));
    return token->digits >= 5 ||
           (token->digits == 4 && !(previous->classes & (ANY_TYPE | OF_CLASS(DIRECTION))));
}

static void take_postcode(struct scan *scan, unsigned at)
{
    struct token *token = &scan->tokens[at];
    if (continues_postcode(scan, at)) {
        scan_extend(scan, token, 0, token[1].text, token[1].size);
        scan_drop(scan, at + 1);
    } else if (token->size >= LONGEST_POSTCODE && token->size - token->digits != 4) {
        token->size = 5; /* the rest of a ZIP+4 only repeats the street and the number */
    } else if (token->text[token->digits] == '-' && token->size > token->digits) {
        struct token whole = *token;
        token->size = token->digits;
        scan_extend(scan, token, 0, whole.text + whole.digits + 1, whole.size - whole.digits - 1U);
    }
    if (token->marks == MARK_HYPHEN && token[-1].shape == SHAPE_WORD && token[-1].size <= 2 &&
        !(token[-1].classes & OF_CLASS(REGION)))
        scan_drop(scan, at - 1); /* D-10115 */
    scan_assign(scan, at, ROLE_POSTCODE);
}

/* The first street type with a name before it, or one past the last token. */
static unsigned first_type(const struct scan *scan)
{
    for (token_set left = scan->types & ~scan->breaks & ~(scan->numbers << 1); left; left &= left - 1)
        if (!(scan->tokens[set_first(left) - 1].classes & OF_CLASS(DIRECTION)))
            return set_first(left);
    return scan->last + 1;
}

/* Whether the street is over by this token, so that "Washington" or "Ct" is no part of it. */
static bool is_past_street(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (!(scan->free & ~scan->numbers & token_range(0, at)) && !(scan->stated & OF_ROLE(BOX)))
        return false;
    bool ambiguous = token->classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(DIRECTION));
    if (set_has(scan->breaks, at) ||
        (scan_role(scan, ROLE_POSTCODE) | scan_role(scan, ROLE_BOX)) & token_range(0, at))
        return true;
    if (first_type(scan) + ambiguous < at ||
        (scan->breaks & token_range(2, at) && !set_has(scan->numbers & scan->breaks, 1) && !ambiguous &&
         !(scan->numbers & scan->free & token_range(scan_run_start(scan, at), at))))
        return true;
    return !ambiguous && token->size <= 3 && at > 3 && !set_has(scan->free, at + 1) &&
           !(token->classes & OF_CLASS(CARDINAL)) &&
           !(scan->tokens[at - 1].classes & (OF_CLASS(ARTICLE) | OF_CLASS(LEADING_TYPE)));
}

static bool repeats(const struct scan *scan, unsigned at, enum role role, unsigned class)
{
    const struct token *token = &scan->tokens[at];
    return token->classes >> class & 1 && scan->stated >> role & 1 &&
           lexeme_standard(token->lexeme, class).text == scan->tokens[set_first(scan->roles[role])].text;
}

/* In "5th Ave, New York" the name is the town's. */
static bool is_only_place(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (token->size <= 3)
        return false;
    if (!set_has(scan->free, at - 1) || set_has(scan->numbers, at - 1) ||
        token[-1].classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(DIRECTION) | OF_CLASS(ARTICLE)))
        return true;
    return set_has(scan->breaks, at) && first_type(scan) + 1 >= at &&
           (scan_run_start(scan, at - 1) <= 2 ||
            scan->numbers & scan->free & token_range(scan_run_start(scan, at - 1), at));
}

static void take_regions(struct scan *scan)
{
    for (token_set left = scan->free; left; left &= ~token_bit(set_last(left))) {
        unsigned at = set_last(left);
        struct token *token = &scan->tokens[at];
        if (!(token->classes & (OF_CLASS(REGION) | OF_CLASS(COUNTRY))) || !is_past_street(scan, at))
            return;
        if (repeats(scan, at, ROLE_REGION, CLASS_REGION) && !is_only_place(scan, at)) {
            scan_drop(scan, at);
        } else if (token->classes & OF_CLASS(COUNTRY) && !(scan->stated & OF_ROLE(REGION))) {
            token_standardise(token, CLASS_COUNTRY);
            if (scan->stated & OF_ROLE(COUNTRY) &&
                token->text != scan->tokens[set_first(scan->roles[ROLE_COUNTRY])].text) {
                *token = (struct token){token->lexeme->text,
                                        token->lexeme,
                                        token->classes,
                                        token->lexeme->size,
                                        token->marks,
                                        SHAPE_WORD,
                                        0};
                return;
            }
            scan->roles[ROLE_COUNTRY] = 0;
            scan_assign(scan, at, ROLE_COUNTRY);
        } else if (token->classes & OF_CLASS(REGION) && !(scan->stated & OF_ROLE(REGION)) &&
                   !is_only_place(scan, at)) {
            token_standardise(token, CLASS_REGION);
            scan_assign(scan, at, ROLE_REGION);
        } else {
            return;
        }
    }
}

void scan_locality(struct scan *scan)
{
    for (token_set left = scan->numbers & scan->free; left && !(scan->stated & OF_ROLE(POSTCODE));
         left &= ~token_bit(set_last(left)))
        if (is_postcode(scan, set_last(left)))
            take_postcode(scan, set_last(left));
    if (scan->classes & (OF_CLASS(REGION) | OF_CLASS(COUNTRY)))
        take_regions(scan);
}
