/* The house number and its street, which may come in either order. */
#include "index/match/address/scan.h"

#define SHORTEST_STEM 3
#define LONGEST_JOINED_TYPE 9
#define SHORTEST_JOINED_TYPE 3

/* How much a run looks like a street. */
enum likeness {
    LIKE_NOTHING,
    LIKE_WORDS = 2,
    LIKE_ENDING = 5,
    LIKE_JOINED = 6,
    LIKE_TYPED = 8
};

struct layout {
    unsigned house; /* 0 for none */
    unsigned start, end;
    int score;
};

/* The type at the end of "Birkenallee". */
static const struct lexeme *joined_type(const struct scan *scan, const struct token *token)
{
    if (token->classes || token->shape != SHAPE_WORD || token->size < SHORTEST_STEM + SHORTEST_JOINED_TYPE)
        return NULL;
    size_t size = token->size - SHORTEST_STEM;
    for (size = size < LONGEST_JOINED_TYPE ? size : LONGEST_JOINED_TYPE; size >= SHORTEST_JOINED_TYPE;
         size--) {
        const struct lexeme *lexeme =
            lexicon_find(&scan->profile->lexicon, token->text + token->size - size, size);
        if (lexeme && lexeme->classes & OF_CLASS(JOINED_TYPE))
            return lexeme;
    }
    return NULL;
}

static bool is_route(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    return token->classes & OF_CLASS(ROUTE) && scan_continues(scan, at + 1) &&
           set_has(scan->numbers, at + 1) &&
           (!(token[1].marks & MARK_HASH) || !(token->classes & OF_CLASS(STREET_TYPE)));
}

static enum likeness likeness(const struct scan *scan, unsigned start, unsigned end)
{
    if (!(token_range(start, end) & ~scan->numbers))
        return LIKE_NOTHING;
    const struct token *first = &scan->tokens[start];
    uint32_t later = scan_classes(scan, start + 1, end);
    if (later & ANY_TYPE || (end > start + 1 && (first->classes & OF_CLASS(LEADING_TYPE) ||
                                                 (first->classes | later) & OF_CLASS(ROUTE))))
        return LIKE_TYPED;
    if (end == start + 1 && first->classes & (OF_CLASS(LEADING_TYPE) | OF_CLASS(STREET_TYPE)))
        return LIKE_WORDS - 1;
    if (joined_type(scan, first) || (end > start + 1 && joined_type(scan, &scan->tokens[end - 1])))
        return LIKE_JOINED;
    return later & OF_CLASS(STREET_ENDING) ? LIKE_ENDING : LIKE_WORDS;
}

static void offer(struct layout *best, struct layout layout)
{
    if (layout.score > best->score)
        *best = layout;
}

/* "14 Larkspur Road", "7, Quillon Street" */
static void offer_number_first(const struct scan *scan, unsigned at, struct layout *best)
{
    const struct token *token = &scan->tokens[at];
    bool leads = scan_run_start(scan, at) == at;
    unsigned start = at + 1;
    if (leads && token_is_letter(token + 1) && scan_continues(scan, start) &&
        set_has(scan->breaks & scan->free, start + 1))
        start++;
    while (leads && start < scan->last && !set_has(scan->free, start) &&
           !set_has(scan_role(scan, ROLE_POSTCODE), start))
        start++;
    if (!set_has(scan->free, start) || (!leads && set_has(scan->breaks, start)))
        return;
    unsigned end = scan_run_end(scan, start);
    int score = (int)likeness(scan, start, end);
    if (!score)
        return;
    if (set_has(scan->breaks, start) && (at > 1 || set_has(scan->numbers, start)))
        score -= 2;
    if (token->marks & MARK_HASH && score > 3)
        score -= 3;
    offer(best, (struct layout){at, start, end, score + leads});
}

/* "Birkenhofweg 6a", "Leith Walk, 91". A number inside the name, as in "Via 20 Settembre 5", scores less. */
static void offer_street_first(const struct scan *scan, unsigned at, struct layout *best)
{
    if (!set_has(scan->free, at - 1))
        return;
    unsigned start = scan_run_start(scan, at - 1);
    int score = (int)likeness(scan, start, at);
    if (!score)
        return;
    const struct token *next = &scan->tokens[at + 1];
    bool words_follow = scan_continues(scan, at + 1) && next->shape == SHAPE_WORD && !token_is_letter(next);
    if (words_follow && scan->tokens[at - 1].classes & OF_CLASS(ARTICLE))
        score = 1;
    else if (words_follow)
        score -= set_has(scan->breaks, at) ? 2 : score == LIKE_TYPED;
    else
        score++;
    /* "2e Reigerdwarsstraat 9" */
    bool ordinal_first = scan->tokens[start].size == scan->tokens[start].digits + 1 &&
                         scan->tokens[start].text[scan->tokens[start].digits] == 'e';
    if (set_has(scan->numbers, start))
        score += ordinal_first && score < LIKE_TYPED ? 1 : -1;
    offer(best, (struct layout){at, start, at, score});
}

static bool may_be_house(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (is_route(scan, at - 1) && set_has(scan->free, at - 1))
        return false;
    /* "52 Street" is a street. */
    return !(token[1].classes & OF_CLASS(STREET_TYPE) && scan_continues(scan, at + 1) &&
             !scan_continues(scan, at + 2));
}

/* With no number: the first of the runs that look most like a street. */
static void offer_houseless(const struct scan *scan, struct layout *best)
{
    for (token_set left = scan->free; left;) {
        unsigned start = set_first(left), end = scan_run_end(scan, start);
        int score = (int)likeness(scan, start, end);
        /* A box needs no street, so plain words beside it are its town. */
        if (score >= LIKE_TYPED || !(scan->stated & OF_ROLE(BOX)))
            offer(best, (struct layout){0, start, end, score < LIKE_JOINED ? 1 : score});
        left &= ~token_range(start, end);
    }
}

static struct layout choose_layout(const struct scan *scan)
{
    struct layout best = {0};
    token_set candidates = scan->numbers & scan->free;
    for (token_set left = candidates; left && best.score <= LIKE_TYPED; left &= left - 1) {
        unsigned at = set_first(left);
        if (!may_be_house(scan, at))
            continue;
        offer_street_first(scan, at, &best);
        offer_number_first(scan, at, &best);
    }
    /* "One Market Plaza" */
    if (!best.score && set_has(scan->free, 1) && scan->tokens[1].classes & OF_CLASS(CARDINAL) &&
        scan_run_end(scan, 1) > 3)
        offer_number_first(scan, 1, &best);
    if (!best.score)
        offer_houseless(scan, &best);
    return best;
}

/* ---- The house ---- */

/* The letter of "22 A Wrenfield Road", but not of "22 A Street", "22 N Main St" or "22 J. F. Kennedy Blvd".
 */
static bool is_house_letter(const struct scan *scan, const struct layout *layout)
{
    unsigned at = layout->house + 1;
    const struct token *letter = &scan->tokens[at], *next = letter + 1;
    if (letter[-1].shape != SHAPE_NUMBER || !token_is_letter(letter) || !scan_continues(scan, at))
        return false;
    if (!scan_continues(scan, at + 1))
        return at != layout->start;
    if (next->marks & (MARK_DOT | MARK_APOSTROPHE | MARK_SLASH))
        return false;
    if (layout->start < at)
        return true;
    bool name_follows = !(next->classes & OF_CLASS(STREET_TYPE)) ||
                        (next->classes & OF_CLASS(LEADING_TYPE) && layout->end > at + 2);
    return letter->text[0] >= 'a' && letter->text[0] <= 'd' && name_follows && !token_is_letter(next);
}

static bool is_canadian(const struct token *postcode)
{
    return postcode->shape == SHAPE_CODE && postcode->size == 6 && is_digit(postcode->text[5]);
}

/* The flat comes first in the Australian "2/15 Smith St" and the Canadian "5-123 Main St". */
static bool starts_with_flat(const struct scan *scan, const struct token *house, const char *separator)
{
    token_set postcodes = scan_role(scan, ROLE_POSTCODE);
    const struct token *postcode = &scan->tokens[postcodes ? set_first(postcodes) : 0];
    size_t first = (size_t)(separator - house->text), second = house->size - first - 1;
    if (!is_digit(separator[1]) || memchr(house->text, ' ', house->size))
        return false;
    if (*separator == '-')
        return is_canadian(postcode) &&
               (first < second || (first == second && memcmp(house->text, separator + 1, first) > 0));
    return postcode->shape != SHAPE_CODE &&
           (first < second || (postcode->digits == 4 && postcode->size == 4));
}

/* Returns the number of tokens that it put before the house. */
static unsigned split_flat(struct scan *scan, unsigned at)
{
    struct token house = scan->tokens[at];
    const char *separator = memchr(house.text, '/', house.size);
    separator = separator ? separator : memchr(house.text, '-', house.size);
    if (!separator || scan->stated & OF_ROLE(UNIT) || !starts_with_flat(scan, &house, separator) ||
        !scan_insert(scan, at))
        return 0;
    scan->tokens[at] = house;
    scan->tokens[at].size = (uint16_t)(separator - house.text);
    scan->tokens[at + 1].text = separator + 1;
    scan->tokens[at + 1].size = (uint16_t)(house.size - scan->tokens[at].size - 1);
    scan_assign(scan, at, ROLE_UNIT);
    return 1;
}

static void take_house(struct scan *scan, struct layout *layout)
{
    struct token *house = &scan->tokens[layout->house];
    if (house->shape == SHAPE_WORD) {
        token_standardise(house, CLASS_CARDINAL);
    } else if (is_house_letter(scan, layout)) {
        scan_extend(scan, house, 0, house[1].text, house[1].size);
        scan_drop(scan, layout->house + 1);
        layout->start += layout->start == layout->house + 1;
    } else if (house->shape == SHAPE_NUMBERED && layout->house < layout->start) {
        unsigned shift = split_flat(scan, layout->house);
        *layout = (struct layout){layout->house + shift, layout->start + shift, layout->end + shift, 0};
    }
    scan_assign(scan, layout->house, ROLE_HOUSE);
}

/* ---- The street ---- */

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
        if (is_route(scan, at - 1) || is_route(scan, at))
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

/* Not in "North Street", where it is the name. */
static bool starts_with_direction(const struct scan *scan, unsigned start, unsigned end)
{
    const struct token *token = &scan->tokens[start], *next = token + 1;
    if (!is_direction(token) || start + 1 == end || token_is(token, "o") || next->marks & MARK_APOSTROPHE)
        return false;
    if (!is_type(next))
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
    scan_name(scan, start, end, ROLE_STREET);
}

/* "Main St Ext NW" */
static void take_trailing_typed(struct scan *scan, unsigned start, unsigned type, unsigned end)
{
    take_name(scan, start, type);
    take_as(scan, type, CLASS_STREET_TYPE, ROLE_TYPE);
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
    while (at + 1 < end && !is_route(scan, at))
        at++;
    if (at + 1 >= end)
        return false;
    take_name(scan, start, at);
    take_as(scan, at, CLASS_ROUTE, ROLE_STREET);
    scan_assign(scan, at + 1, ROLE_STREET);
    if (is_quadrant(scan, at + 2, end))
        take_as(scan, at + 2, CLASS_DIRECTION, ROLE_QUADRANT);
    return true;
}

static bool split_joined_type(struct scan *scan, unsigned at)
{
    const struct lexeme *type = joined_type(scan, &scan->tokens[at]);
    if (!type || !scan_insert(scan, at + 1))
        return false;
    struct token *stem = &scan->tokens[at];
    stem->size = (uint16_t)(stem->size - type->size);
    token_set_lexeme(stem, lexicon_find(&scan->profile->lexicon, stem->text, stem->size));
    token_set_lexeme(stem + 1, type);
    return true;
}

/* `closed`: the house number ends the run, so all of it is the street. */
static void take_untyped(struct scan *scan, unsigned start, unsigned end, bool closed)
{
    const struct token *last = &scan->tokens[end - 1];
    if (end > start + 1 && is_direction(last) &&
        !(last[-1].classes & (OF_CLASS(ARTICLE) | OF_CLASS(LEADING_TYPE))))
        take_as(scan, --end, CLASS_DIRECTION, ROLE_QUADRANT);
    unsigned type = 0;
    if (end > start + 1 && scan->tokens[start].classes & OF_CLASS(LEADING_TYPE)) {
        take_as(scan, start++, CLASS_LEADING_TYPE, ROLE_TYPE);
    } else if (end > start + 1 && scan->tokens[end - 1].classes & OF_CLASS(JOINED_TYPE)) {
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
    struct layout layout = choose_layout(scan);
    if (!layout.score)
        return;
    bool closed = layout.house >= layout.end;
    if (layout.house)
        take_house(scan, &layout);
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
    if (type && (closed || (!layout.house && end > scan->last && !(scan->stated & OF_ROLE(POSTCODE)))))
        scan_assign_set(scan, scan->free & token_range(type, end), ROLE_STREET);
}
