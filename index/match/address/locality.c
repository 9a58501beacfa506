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

/* Four digits between the street and ", Dunmore" are a flat. */
static bool precedes_town(const struct scan *scan, unsigned at)
{
    const struct token *next = &scan->tokens[at + 1];
    return scan->tokens[at].size == SHORTEST_POSTCODE &&
           set_has(scan->breaks & scan->free & scan->words, at + 1) &&
           !(next->classes & (OF_CLASS(REGION) | OF_CLASS(COUNTRY)));
}

/* With no house before it, it could be one: "Perry Highway, 10441". */
static bool is_houseless_postcode(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at], *previous = token - 1;
    bool past_first_segment = scan->breaks & token_range(2, at);
    bool past_town =
        at > 2 && scan->types & token_range(2, at - 1) && !(scan->tokens[1].classes & OF_CLASS(LEADING_TYPE));
    if (past_first_segment || past_town)
        return token->digits >= 5 ||
               (token->digits == 4 && !(previous->classes & (ANY_TYPE | OF_CLASS(DIRECTION))));
    return token->digits >= 5 &&
           (scan_continues(scan, at + 1) || (at > 2 && previous->classes & OF_CLASS(REGION)));
}

static bool is_postcode(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at], *previous = token - 1;
    if (at == 1 || token->marks & MARK_HASH || !has_postcode_shape(scan, at) || starts_street(scan, at))
        return false;
    bool apart = set_has(scan->breaks, at) || !set_has(scan->free, at - 1);
    bool after_house = follows_house(scan, at) || scan->stated & OF_ROLE(BOX);
    if (after_house && token->digits >= 5)
        return true;
    if (!apart && previous->classes & OF_CLASS(ROUTE))
        return false;
    if (!after_house)
        return is_houseless_postcode(scan, at);
    bool on_street = !apart && previous->classes & OF_CLASS(STREET_TYPE); /* "12 Main St 1204" */
    return continues_postcode(scan, at) || token->size == 6 || (!on_street && !precedes_town(scan, at));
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
    token_set before = token_range(0, at);
    if ((scan_role(scan, ROLE_POSTCODE) | scan_role(scan, ROLE_BOX)) & before)
        return true;
    if (!(scan->free & ~scan->numbers & before))
        return false;
    bool ambiguous = token->classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(DIRECTION));
    if (set_has(scan->breaks, at) || first_type(scan) + ambiguous < at)
        return true;
    if (ambiguous)
        return false;
    /* The street has no type: "30 Broadway, Denver Colorado", "30 Broadway Denver CO". */
    unsigned start = scan_run_start(scan, at);
    bool after_house =
        scan->numbers & scan->free & token_range(0, start) && !set_has(scan->numbers, start - 1);
    if (after_house && !(scan->numbers & token_range(start, at)))
        return true;
    return token->size <= 3 && at > 3 && !(token[-1].classes & (OF_CLASS(ARTICLE) | OF_CLASS(LEADING_TYPE)));
}

static bool repeats(const struct scan *scan, unsigned at, enum role role, unsigned class)
{
    const struct token *token = &scan->tokens[at];
    return token->classes >> class & 1 && scan->stated >> role & 1 &&
           lexeme_standard(token->lexeme, class).text == scan->tokens[set_first(scan->roles[role])].text;
}

/* Straight after the street and its comma, "Port Washington" and "North Wales" are towns. */
static bool ends_longer_name(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    return token->size > 3 && scan_continues(scan, at) && first_type(scan) + 2 == at &&
           set_has(scan->breaks, at - 1) && token[-1].size > 2 &&
           token[-1].classes & (OF_CLASS(QUALIFIER) | OF_CLASS(DIRECTION));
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

/* Returns whether the token was one. Either may be stated twice. */
static bool take_region_or_country(struct scan *scan, unsigned at)
{
    struct token *token = &scan->tokens[at];
    bool country = token->classes & OF_CLASS(COUNTRY) && !(scan->stated & OF_ROLE(REGION));
    unsigned class = country ? CLASS_COUNTRY : CLASS_REGION;
    enum role role = country ? ROLE_COUNTRY : ROLE_REGION;
    if (!(token->classes >> class & 1) || !is_past_street(scan, at) || ends_longer_name(scan, at) ||
        (!country && is_only_place(scan, at)))
        return false;
    if (repeats(scan, at, role, class)) {
        scan_drop(scan, at);
        return true;
    }
    if (scan->stated >> role & 1)
        return false;
    token_standardise(token, class);
    scan_assign(scan, at, role);
    return true;
}

/* The "Cedex 07" after a French town only repeats the postcode. */
static void drop_cedex(struct scan *scan)
{
    for (unsigned at = set_first(scan->roles[ROLE_POSTCODE]) + 1; at <= scan->last; at++) {
        if (!token_is(&scan->tokens[at], "cedex"))
            continue;
        scan_drop(scan, at);
        if (scan_continues(scan, at + 1) && set_has(scan->numbers, at + 1) && scan->tokens[at + 1].size <= 2)
            scan_drop(scan, at + 1);
    }
}

/* "PA 16501 1234" */
static bool ends_with_spaced_zip(const struct scan *scan)
{
    const struct token *last = &scan->tokens[scan->last];
    return scan->last > 3 && last->shape == SHAPE_NUMBER && last->size == 4 && last->marks == MARK_SPACE &&
           last[-1].shape == SHAPE_NUMBER && last[-1].size == 5 && last[-2].classes & OF_CLASS(REGION);
}

void scan_locality(struct scan *scan)
{
    if (ends_with_spaced_zip(scan))
        scan_drop(scan, scan->last);
    for (token_set left = scan->numbers & scan->free; left && !(scan->stated & OF_ROLE(POSTCODE));
         left &= ~token_bit(set_last(left)))
        if (is_postcode(scan, set_last(left)))
            take_postcode(scan, set_last(left));
    if (scan->classes & OF_CLASS(NUMBERED_PLACE) && scan->stated & OF_ROLE(POSTCODE))
        drop_cedex(scan);
    while (scan->free && take_region_or_country(scan, set_last(scan->free)))
        continue;
}
