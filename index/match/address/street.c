/* The parts of a street: direction, name and type. */
#include "index/match/address/layout.h"

static bool is_direction(const struct token *token)
{
    return token->classes & OF_CLASS(DIRECTION);
}

static bool is_type(const struct token *token)
{
    return token->classes & OF_CLASS(STREET_TYPE);
}

/* "St" and "Dr" are titles in "N St Marks Pl" and "Rue du Dr Roux". */
static bool is_title(const struct scan *scan, unsigned at, unsigned end)
{
    const struct token *token = &scan->tokens[at];
    const uint32_t leads_name =
        OF_CLASS(DIRECTION) | OF_CLASS(QUALIFIER) | OF_CLASS(ARTICLE) | OF_CLASS(TITLE);
    if (!(token->classes & OF_CLASS(TITLE)) || at + 1 == end || !(token[-1].classes & leads_name))
        return false;
    return scan_classes(scan, at + 2, end) & OF_CLASS(STREET_TYPE);
}

/* Where words may follow the street with no comma, its type is the first one; of a row of types, the last. */
static unsigned find_trailing_type(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *tokens = scan->tokens;
    unsigned last = end - 1 - (end > start + 2 && is_direction(&tokens[end - 1]));
    bool closed = set_has(scan->breaks & scan->free, end) || set_has(scan_role(scan, ROLE_HOUSE), end);
    bool led = tokens[start].classes & OF_CLASS(LEADING_TYPE);
    if (last > start && is_type(&tokens[last]) &&
        (led || (closed && !(scan->numbers & token_range(start + 1, last)))))
        return led && tokens[last - 1].classes & OF_CLASS(ARTICLE) ? 0 : last;
    for (unsigned at = start + 1; at < end; at++) {
        if (scan_is_route(scan, at - 1) || scan_is_route(scan, at))
            return 0;
        if (!is_type(&tokens[at]) || is_title(scan, at, end) || (led && at > start + 1) ||
            (led && tokens[at].classes & OF_CLASS(TITLE)))
            continue;
        while (at + 1 < end && is_type(&tokens[at + 1]) && !(token_is(&tokens[at + 1], "st") && at + 2 < end))
            at++;
        return at;
    }
    return 0;
}

static void take_as(struct scan *scan, unsigned at, unsigned class, enum role role)
{
    token_standardise(&scan->tokens[at], class);
    scan_assign(scan, at, role);
}

/* "S St Louis", unless the last word stands where the town should: "S St Sacramento CA". */
static bool starts_with_saint(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *direction = &scan->tokens[start];
    return end == start + 3 && direction->size == 1 && direction[1].classes & OF_CLASS(TITLE) &&
           direction[2].shape == SHAPE_WORD && !direction[2].classes &&
           (end > scan->last || set_has(scan->free, end));
}

/* Not in "North Street", where it is the name. */
static bool starts_with_direction(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *token = &scan->tokens[start], *next = token + 1;
    if (!is_direction(token) || start + 1 == end || token_is(token, "o") || next->marks & MARK_APOSTROPHE)
        return false;
    if (!is_type(next) || starts_with_saint(scan, start, end))
        return true;
    return start + 2 < end && (scan_classes(scan, start + 2, end) & OF_CLASS(STREET_TYPE) ||
                               token_is_letter(next + 1) || set_has(scan->numbers, start + 2));
}

/* In "Main St North Adams", a direction that is spelled out starts the town. */
static bool is_quadrant(const struct scan *scan, unsigned at, unsigned end)
{
    const struct token *token = &scan->tokens[at];
    return at < end && is_direction(token) &&
           (at + 1 == end || token->size <= 2 || lexeme_standard(token->lexeme, CLASS_DIRECTION).size > 5);
}

static void take_name(struct scan *scan, unsigned start, unsigned end)
{
    for (struct token *token = &scan->tokens[start]; token < &scan->tokens[end]; token++)
        if (token->shape == SHAPE_NUMBERED && token->size == token->digits + 1 &&
            token->text[token->digits] == 'e' && !(token[-1].classes & OF_CLASS(ROUTE)))
            token->size--; /* 2e Avenue */
    if (end > start + 1 && is_direction(&scan->tokens[end - 1]) && scan->tokens[end - 1].size <= 2)
        token_standardise(&scan->tokens[end - 1], CLASS_DIRECTION); /* Harbor S Rd */
    scan_name(scan, start, end, ROLE_STREET);
}

/* "Main St Ext NW" */
static void take_trailing_typed(struct scan *scan, unsigned start, unsigned type, unsigned end)
{
    take_as(scan, type, CLASS_STREET_TYPE, ROLE_TYPE);
    const struct token *before = &scan->tokens[type - 1];
    bool twice = type > start + 1 && is_type(before) &&
                 lexeme_standard(before->lexeme, CLASS_STREET_TYPE).text == scan->tokens[type].text;
    scan_drop(scan, type - twice);
    take_name(scan, start, type - twice);
    for (unsigned at = type + 1; at < end; at++) {
        const struct token *token = &scan->tokens[at];
        if (token->classes & OF_CLASS(STREET_EXTENSION) &&
            (at + 1 == end || !(token->classes & OF_CLASS(QUALIFIER))))
            take_as(scan, at, CLASS_STREET_EXTENSION, ROLE_STREET);
        else if (is_quadrant(scan, at, end) && !(scan->stated & OF_ROLE(QUADRANT)))
            take_as(scan, at, CLASS_DIRECTION, ROLE_QUADRANT);
        else
            break;
    }
}

/* "State Route 54 N" */
static bool take_route(struct scan *scan, unsigned start, unsigned end)
{
    unsigned at = start;
    while (at + 1 < end && !scan_is_route(scan, at))
        at++;
    if (at + 1 >= end)
        return false;
    take_name(scan, start, at);
    take_as(scan, at, CLASS_ROUTE, ROLE_STREET);
    scan_assign(scan, at + 1, ROLE_STREET);
    struct token *number = &scan->tokens[at + 1];
    if (is_quadrant(scan, at + 2, end)) {
        take_as(scan, at + 2, CLASS_DIRECTION, ROLE_QUADRANT);
    } else if (at + 3 == end && token_is_letter(number + 1)) {
        scan_extend(scan, number, 0, number[1].text, number[1].size);
        scan_drop(scan, at + 2);
    }
    return true;
}

static bool split_joined_type(struct scan *scan, unsigned at)
{
    const struct lexeme *type = scan_joined_type(scan, &scan->tokens[at]);
    if (!type || !scan_insert(scan, at + 1))
        return false;
    struct token *stem = &scan->tokens[at];
    stem->size = (uint16_t)(stem->size - type->size);
    token_set_lexeme(stem, lexicon_find(&scan->profile->lexicon, stem->text, stem->size));
    token_set_lexeme(stem + 1, type);
    return true;
}

/* The letter of "P. Potterstraat" is no paseo, as the street has a type already. */
static bool starts_with_initial(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *first = &scan->tokens[start];
    return first->size == 1 && first[1].marks & MARK_DOT && scan_joined_type(scan, &scan->tokens[end - 1]);
}

/* `closed`: the house number ends the run, so all of it is the street. */
static void take_untyped(struct scan *scan, unsigned start, unsigned end, bool closed)
{
    const struct token *last = &scan->tokens[end - 1];
    if (end > start + 1 && is_direction(last) &&
        !(last[-1].classes & (OF_CLASS(ARTICLE) | OF_CLASS(LEADING_TYPE))))
        take_as(scan, --end, CLASS_DIRECTION, ROLE_QUADRANT);
    unsigned type = 0;
    if (end > start + 1 && scan->tokens[start].classes & OF_CLASS(LEADING_TYPE) &&
        !starts_with_initial(scan, start, end)) {
        take_as(scan, start++, CLASS_LEADING_TYPE, ROLE_TYPE);
        if (!closed && scan->stated & OF_ROLE(REGION) && token_is_letter(&scan->tokens[start]) &&
            !(scan->tokens[start + 1].marks & (MARK_DOT | MARK_APOSTROPHE)) && !set_has(scan->free, end))
            end = start + 1; /* "Ave M Brooklyn NY" */
    } else if (end > start + 1 &&
               (scan->tokens[end - 1].classes & (OF_CLASS(JOINED_TYPE) | OF_CLASS(STREET_ENDING))) ==
                   OF_CLASS(JOINED_TYPE)) {
        type = end - 1;
    } else if (split_joined_type(scan, end - 1)) {
        type = end;
    } else if (!closed && end > start + 1 && split_joined_type(scan, start)) {
        type = start + 1;
    }
    if (type)
        take_as(scan, type, CLASS_JOINED_TYPE, ROLE_TYPE);
    take_name(scan, start, type ? type : end);
}

/* "Москва ул Ленина 5", but not "Gran Via de les Corts 5". */
static unsigned skip_to_leading_type(const struct scan *scan, unsigned start, unsigned end)
{
    if (scan->tokens[start].classes & OF_CLASS(LEADING_TYPE))
        return start;
    for (unsigned at = start + 1; at + 1 < end; at++) {
        const struct token *token = &scan->tokens[at];
        if (token->classes & OF_CLASS(LEADING_TYPE) && token->size > 2 && token[-1].shape == SHAPE_WORD &&
            (!is_type(token) || (uint8_t)token->text[0] >= 0x80) &&
            !(token[-1].classes & (OF_CLASS(QUALIFIER) | OF_CLASS(ARTICLE) | OF_CLASS(DIRECTION))))
            return at;
    }
    return start;
}

void scan_street(struct scan *scan)
{
    struct layout layout = layout_choose(scan);
    if (!layout.score)
        return;
    bool closed = layout.house >= layout.end;
    if (layout.house)
        layout_take_house(scan, &layout);
    unsigned start = closed ? skip_to_leading_type(scan, layout.start, layout.end) : layout.start,
             end = layout.end;
    if (starts_with_direction(scan, start, end))
        take_as(scan, start++, CLASS_DIRECTION, ROLE_DIRECTION);
    unsigned type = find_trailing_type(scan, start, end);
    if (type)
        take_trailing_typed(scan, start, type, end);
    else if (!take_route(scan, start, end))
        take_untyped(scan, start, end, closed);
    /* With nothing else to go by, "Vine St Ramp B" is not on "Vine St". */
    if (type && !layout.house && end > scan->last && !(scan->stated & OF_ROLE(POSTCODE)))
        scan_assign_set(scan, scan->free & token_range(type, end), ROLE_STREET);
    else if (type && closed)
        scan_assign_set(scan, scan->free & ~scan->numbers & token_range(type, end), ROLE_STREET);
}
