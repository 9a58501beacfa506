/* What the other steps left: flats without a label, buildings, landmarks and places. No number is ever
 * passed over, except in a landmark. */
#include "index/match/address/scan.h"

#define MARKS_FLAT (OF_CLASS(POSITION) | OF_CLASS(FLOOR_NAME))
#define FLAT_ROLES (OF_ROLE(UNIT) | OF_ROLE(FLOOR) | OF_ROLE(BLOCK))

static token_set flat_tokens(const struct scan *scan)
{
    return scan_role(scan, ROLE_UNIT) | scan_role(scan, ROLE_FLOOR) | scan_role(scan, ROLE_BLOCK);
}

/* The bare word "flat" counts only where nothing else says which. */
static void take_flat_word(struct scan *scan, unsigned at)
{
    struct token *token = &scan->tokens[at];
    enum role role = ROLE_UNIT;
    if (token->classes & OF_CLASS(FLOOR_NAME)) {
        token_standardise(token, CLASS_FLOOR_NAME);
        role = ROLE_FLOOR;
    } else if (token->classes & OF_CLASS(POSITION)) {
        token_standardise(token, CLASS_POSITION);
    } else if (token->classes & OF_CLASS(UNIT) && token->size > 2) {
        token_standardise(token, CLASS_UNIT);
        if (token_is(token, "unit") && scan->stated & FLAT_ROLES) {
            scan_drop(scan, at);
            return;
        }
    } else if (token->classes & OF_CLASS(CARDINAL)) {
        token_standardise(token, CLASS_CARDINAL);
    } else if (token->classes & OF_CLASS(ARTICLE) && token->size > 1) {
        scan_drop(scan, at);
        return;
    } else if (token->classes & OF_CLASS(DIRECTION) && token->size > 1) {
        token_standardise(token, CLASS_DIRECTION);
    } else if (token->classes & OF_CLASS(QUALIFIER) && token->classes & OF_CLASS(SHORT_FORM)) {
        token_standardise(token, CLASS_SHORT_FORM);
    }
    scan_assign(scan, at, role);
}

/* "2º" is a floor, "4 B" and "4B" one flat. Returns the next token. */
static unsigned take_number(struct scan *scan, unsigned at, unsigned end)
{
    struct token *token = &scan->tokens[at], *next = token + 1;
    if (next->marks & MARK_DEGREE && !(scan->stated & OF_ROLE(FLOOR))) {
        scan_assign(scan, at, ROLE_FLOOR);
        return at + 1;
    }
    scan_assign(scan, at, ROLE_UNIT);
    if (token->shape != SHAPE_NUMBER || at + 1 == end || !token_is_letter(next) ||
        (at + 2 < end && next->classes & OF_CLASS(DIRECTION)))
        return at + 1;
    scan_extend(scan, token, 0, next->text, next->size);
    scan_drop(scan, at + 1);
    return at + 2;
}

static bool is_long_number(const struct token *token)
{
    return token->shape == SHAPE_NUMBER && token->size >= 4;
}

/* "der" and "links" are also words of names. */
static bool surely_marks_flat(const struct token *token)
{
    return token->classes & MARKS_FLAT && !(token->classes & (OF_CLASS(ARTICLE) | OF_CLASS(STREET_ENDING)));
}

static bool names_flat(const struct token *token)
{
    return token->classes & OF_CLASS(UNIT) && token->size > 3;
}

static bool describes_flat(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *last = &scan->tokens[end - 1];
    for (unsigned at = start; at < end; at++)
        if (surely_marks_flat(&scan->tokens[at]) || (at == start && names_flat(&scan->tokens[at])))
            return true;
    return names_flat(last) || (end == start + 2 && token_is_letter(last)) ||
           (end == start + 1 &&
            (token_is_letter(last) || (last->classes & OF_CLASS(QUALIFIER) && scan->stated & FLAT_ROLES)));
}

static void read_leading_words(struct scan *scan, unsigned start, unsigned end, bool place_follows)
{
    uint32_t classes = scan_classes(scan, start, end);
    /* With no house number a building has to agree anyway, and its name may be misspelled. */
    if (describes_flat(scan, start, end) &&
        (scan->stated & (OF_ROLE(HOUSE) | FLAT_ROLES) || end <= start + 2)) {
        for (unsigned at = start; at < end; at++)
            take_flat_word(scan, at);
        return;
    }
    const struct token *first = &scan->tokens[start];
    bool stated = (first->classes & OF_CLASS(PLACE_KIND) && !(classes & OF_CLASS(BUILDING))) ||
                  set_has(scan_role(scan, ROLE_POSTCODE), start - 1) || (uint8_t)first->text[0] >= 0xD0;
    bool guessed =
        !place_follows && scan->stated & (OF_ROLE(HOUSE) | OF_ROLE(BOX)) &&
        !(classes & (OF_CLASS(BUILDING) | OF_CLASS(STREET_TYPE) | OF_CLASS(BLOCK) | OF_CLASS(LANDMARK)));
    if (end == start + 1 && first->classes & OF_CLASS(COUNTRY) && (stated || guessed) &&
        !(scan->stated & OF_ROLE(COUNTRY))) {
        token_standardise(&scan->tokens[start], CLASS_COUNTRY);
        scan_assign(scan, start, ROLE_COUNTRY);
    } else if ((stated && scan->stated & OF_ROLE(HOUSE)) || guessed) {
        scan->place_guessed |= !stated;
        scan_name(scan, start, end, ROLE_PLACE);
    } else {
        scan_name(scan, start, end, ROLE_BUILDING);
    }
}

static void read_leading(struct scan *scan, unsigned start, unsigned end, bool place_follows)
{
    const struct token *first = &scan->tokens[start];
    if (is_long_number(first) && !(scan->stated & OF_ROLE(POSTCODE)) && first->size <= 7 &&
        !(first->marks & MARK_HASH) && (first->size > 4 || start + 1 < end) &&
        !(scan_classes(scan, start, end) & (ANY_TYPE | OF_CLASS(BUILDING))))
        scan_assign(scan, start++, ROLE_POSTCODE);
    while (start < end && scan->tokens[start].shape != SHAPE_WORD &&
           (scan->tokens[start].shape != SHAPE_ORDINAL || start + 1 == end))
        start = take_number(scan, start, end);
    if (start == end)
        return;
    if (token_range(start, end) & scan->numbers) /* "Cabin 2" */
        scan_name(scan, start, end, ROLE_UNIT);
    else
        read_leading_words(scan, start, end, place_follows);
}

/* "EH6", "V6B": half a postcode. "B2" straight after the street is a flat. */
static bool is_partial_postcode(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (token->shape != SHAPE_CODE || token->size > 4 || scan->stated & OF_ROLE(POSTCODE) ||
        token->marks & MARK_HASH || scan->free & ~token_range(0, scan_run_end(scan, at)) ||
        !is_ascii_letter(token->text[0]) || memchr(token->text, '-', token->size))
        return false;
    return set_has(scan_role(scan, ROLE_PLACE) | scan->free, at - 1) ||
           (set_has(scan->breaks, at) && token->size > 2 &&
            !(is_digit(token->text[1]) && is_digit(token->text[2])));
}

/* A postcode stated twice, and perhaps not quite the same. */
static bool repeats_postcode(const struct scan *scan, const struct token *token)
{
    if (!(scan->stated & OF_ROLE(POSTCODE)) || !is_long_number(token))
        return false;
    const struct token *postcode = &scan->tokens[set_first(scan->roles[ROLE_POSTCODE])];
    return token->size == postcode->size && !memcmp(token->text, postcode->text, token->size);
}

static bool is_district(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    return token->size <= 3 && !set_has(scan->breaks, at) && token[-1].classes & OF_CLASS(NUMBERED_PLACE);
}

static bool is_flat_word(const struct scan *scan, unsigned at, unsigned start, unsigned end)
{
    const struct token *token = &scan->tokens[at], *next = token + 1;
    bool first = at == start, last = at + 1 == end;
    bool after_flat = set_has(flat_tokens(scan), at - 1) && !set_has(scan->breaks, at);
    if (token->classes & MARKS_FLAT && token->size == 2 &&
        (!first || set_has(scan_role(scan, ROLE_PLACE), at - 1)))
        return false; /* after a town, "BG" is a province */
    if (token->classes & MARKS_FLAT)
        return surely_marks_flat(token) ? first || last || token->size > 4 : first && (last || after_flat);

    if (token_is_letter(token))
        return first && (last || after_flat || token->marks & MARK_HASH ||
                         (!token->classes && !(next->marks & (MARK_DOT | MARK_APOSTROPHE))));
    if (token->classes & OF_CLASS(CARDINAL) && first && last)
        return true;
    if (token->marks & MARK_HASH ||
        (after_flat && token[-1].classes & ANY_UNIT && token[-1].shape == SHAPE_WORD))
        return true; /* "Suite Alpha" */
    if (token->classes & ANY_UNIT && token->size > 2)
        return first && (last || next->size <= 3 ||
                         !(token->classes & OF_CLASS(TITLE) || next->classes & OF_CLASS(PLACE_KIND)));
    if (!(token->classes & (OF_CLASS(QUALIFIER) | OF_CLASS(DIRECTION) | OF_CLASS(STREET_ENDING))) || !first)
        return false;
    /* "Upper", "East Wing", "Garden Flat" */
    return last ? token->classes & OF_CLASS(QUALIFIER) || after_flat
                : next->classes & (ANY_UNIT | MARKS_FLAT) && next->size > 2;
}

/* "14th & Carson", but not "Apt 3 & 4" or "Tyne & Wear". */
static bool is_crossing(const struct scan *scan, unsigned start, unsigned end)
{
    uint16_t marks = 0;
    for (unsigned at = start; at < end; at++)
        marks |= scan->tokens[at].marks;
    return marks & MARK_AMPERSAND && !(scan->numbers & token_range(start, end)) &&
           !token_is_letter(&scan->tokens[end - 1]) &&
           (scan->tokens[start].marks & MARK_AMPERSAND ||
            scan_classes(scan, start, end) & OF_CLASS(STREET_TYPE));
}

/* Words that run on from the street, before the comma and the town, say what is at the house: "12 Main St
 * Shoe Store, Bronx". */
static enum role role_of_words(const struct scan *scan, unsigned start, unsigned end)
{
    bool runs_on = set_has((scan_role(scan, ROLE_TYPE) | scan_role(scan, ROLE_STREET)) & ~(scan->breaks >> 1),
                           start - 1) &&
                   scan->stated & OF_ROLE(HOUSE);
    if (!runs_on || !set_has(scan->breaks & scan->free & scan->words, end) || scan->tokens[end].size <= 3)
        return ROLE_PLACE;
    bool code = end == start + 1 && scan->tokens[start].size <= 3;
    return code || scan_classes(scan, start, end) & ANY_UNIT ? ROLE_UNIT : ROLE_BUILDING;
}

/* "c/o Smith 4B", but not "at Route 9A" or "between 4 and 5". */
static bool ends_with_flat(const struct scan *scan, unsigned start, unsigned end)
{
    return (scan->numbers & token_range(start, end)) == token_bit(end - 1) && scan->stated & OF_ROLE(HOUSE) &&
           !(scan->tokens[end - 2].classes & (OF_CLASS(ROUTE) | OF_CLASS(DIRECTION) | OF_CLASS(STREET_TYPE)));
}

/* "Cabin A". Where the town should stand, it is one with a district or cut short: "8000 Aarhus C". */
static bool is_lettered_site(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *label = &scan->tokens[start], *letter = label + 1;
    if (scan->stated & (OF_ROLE(REGION) | OF_ROLE(POSTCODE)) && !(scan->free >> end) &&
        !(scan->stated & OF_ROLE(PLACE)))
        return false;
    return end == start + 2 && token_is_letter(letter) && !(letter->classes & OF_CLASS(DIRECTION)) &&
           label->shape == SHAPE_WORD && label->size > 2 && !(label->classes & (ANY_UNIT | MARKS_FLAT)) &&
           !set_has(scan_role(scan, ROLE_POSTCODE), start - 1);
}

static void read_trailing(struct scan *scan, unsigned start, unsigned end)
{
    const struct token *first = &scan->tokens[start];
    if (first->classes & OF_CLASS(LANDMARK) || is_crossing(scan, start, end)) {
        if (ends_with_flat(scan, start, end))
            scan_assign(scan, --end, ROLE_UNIT);
        start += (first->classes & OF_CLASS(LANDMARK)) && start + 1 < end;
        scan_name(scan, start, end, ROLE_LANDMARK);
        return;
    }
    if (end == start + 1 && first->classes & OF_CLASS(DIRECTION) && first->size > 1 &&
        !(scan->stated & (OF_ROLE(QUADRANT) | FLAT_ROLES))) {
        token_standardise(&scan->tokens[start], CLASS_DIRECTION);
        scan_assign(scan, start, ROLE_QUADRANT);
        return;
    }
    if (is_lettered_site(scan, start, end)) {
        scan_name(scan, start, end, ROLE_UNIT);
        return;
    }
    enum role role = role_of_words(scan, start, end);
    unsigned words = start; /* where the words that are still to be placed begin */
    for (unsigned at = start; at < end;) {
        const struct token *token = &scan->tokens[at];
        bool named = token->shape == SHAPE_ORDINAL && at + 1 < end && !(token[1].classes & MARKS_FLAT) &&
                     !token_is_letter(token + 1);
        if (token->shape == SHAPE_WORD ? !is_flat_word(scan, at, words, end)
                                       : named || is_district(scan, at)) {
            at++;
            continue;
        }
        unsigned next = at + 1;
        bool labelled = false; /* "Cabin 2" */
        if (token->shape == SHAPE_WORD) {
            take_flat_word(scan, at);
        } else if (repeats_postcode(scan, token)) {
            scan_drop(scan, at);
        } else if (is_partial_postcode(scan, at)) {
            scan_assign(scan, at, ROLE_POSTCODE);
            next += next + 1 == end && token[1].shape == SHAPE_NUMBER && token[1].size == 1; /* "EH3 9" */
        } else {
            labelled = at == words + 1 && !set_has(scan_role(scan, ROLE_POSTCODE), words - 1);
            next = take_number(scan, at, end);
        }
        scan_name(scan, words, at, labelled ? ROLE_UNIT : role);
        words = at = next;
    }
    scan_name(scan, words, end, role);
}

/* Where the type comes before the name, floor and door are written "3º B", "3-B" or "piso 3, puerta B". */
static void join_floor_and_door(struct scan *scan)
{
    token_set floor = scan->roles[ROLE_FLOOR], door = scan->roles[ROLE_UNIT];
    struct token *number = &scan->tokens[set_first(floor)];
    const struct token *letter = &scan->tokens[set_first(door)];
    if (floor & (floor - 1) || door & (door - 1) || number->size != number->digits ||
        !token_is_letter(letter) || !(scan_role(scan, ROLE_TYPE) << 1 & scan_role(scan, ROLE_STREET)))
        return;
    scan_extend(scan, number, 0, letter->text, letter->size);
    scan->roles[ROLE_UNIT] = floor;
    scan->stated &= ~OF_ROLE(FLOOR);
}

void scan_rest(struct scan *scan)
{
    token_set anchors = scan_role(scan, ROLE_STREET) | scan_role(scan, ROLE_HOUSE);
    anchors = anchors ? anchors : scan_role(scan, ROLE_BOX);
    token_set leading = anchors ? token_range(0, set_first(anchors)) : 0;
    while (scan->free & ~leading) {
        unsigned start = set_first(scan->free & ~leading), end = scan_run_end(scan, start);
        read_trailing(scan, start, end);
        scan->free &= ~token_range(start, end);
    }
    bool place_follows = scan->stated & OF_ROLE(PLACE);
    while (scan->free) {
        unsigned start = set_first(scan->free);
        read_leading(scan, start, scan_run_end(scan, start), place_follows);
    }
    if (scan->stated & OF_ROLE(FLOOR) && scan->stated & OF_ROLE(UNIT))
        join_floor_and_door(scan);
    if (scan->postal_box && scan->stated & OF_ROLE(HOUSE)) {
        scan_assign_set(scan, scan->roles[ROLE_BOX], ROLE_MAILBOX);
        scan->stated &= ~OF_ROLE(BOX);
    }
}
