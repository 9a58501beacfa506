/* Parts that carry a label: "Apt 4-B", "2nd floor", "Block C", "PO Box 418". */
#include "index/match/address/scan.h"

#define MOST_FLOOR_DIGITS 3 /* so that "FL 33101" stays Florida */
#define SHORTEST_ZIP 5
#define LABELS (ANY_UNIT | OF_CLASS(PO_BOX))

static bool is_other_number_free(const struct scan *scan, unsigned at)
{
    return (scan->numbers & scan->free & ~token_bit(at)) != 0;
}

/* In "Red Wing MN 55066", what looks like a label ends the town. */
static bool is_region_after_town(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    return at > 2 && token->classes & OF_CLASS(REGION) && token[1].digits >= SHORTEST_ZIP &&
           scan_continues(scan, at - 1) && set_has(scan->free & scan->words & ~scan->types, at - 2);
}

static bool is_identifier(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (!set_has(scan->free, at) || token->marks & MARK_COMMA)
        return false;
    if (token->shape != SHAPE_WORD)
        return token->shape != SHAPE_ORDINAL ||
               !(token[1].classes & (OF_CLASS(FLOOR) | OF_CLASS(STREET_TYPE)));
    if (token->classes & OF_CLASS(CARDINAL))
        return true;
    if (token[1].marks & MARK_APOSTROPHE || token[1].classes & OF_CLASS(STREET_TYPE))
        return false;
    const uint32_t taken = ANY_TYPE | LABELS | OF_CLASS(ARTICLE) | OF_CLASS(POSITION) | OF_CLASS(FLOOR_NAME) |
                           OF_CLASS(STREET_ENDING);
    return token_is_letter(token) ||
           (token->size == 2 && !(token->classes & taken) && !is_region_after_town(scan, at));
}

/* In "Via della Scala 4" and "Garden Flat 5 Mill Lane", the only number is the house's. */
static bool is_house(const struct scan *scan, unsigned label)
{
    const struct token *before = &scan->tokens[label - 1];
    if (!set_has(scan->numbers, label + 1) || set_has(scan->breaks, label) ||
        scan->tokens[label].classes & OF_CLASS(PO_BOX))
        return false;
    if (before->classes & OF_CLASS(ARTICLE))
        return true;
    if (scan->numbers & token_range(0, label) & scan->free || set_has(scan->numbers, label + 2))
        return false;
    if (scan_continues(scan, label + 2) &&
        scan_classes(scan, label + 2, scan_run_end(scan, label + 2)) & ANY_TYPE)
        return !(scan->numbers & token_range(label + 2, scan_run_end(scan, label + 2)));
    return scan->tokens[label].size > 3 && before->shape == SHAPE_WORD && set_has(scan->free, label - 1) &&
           !(before->classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(STREET_ENDING) | OF_CLASS(BUILDING)));
}

/* "4 B" and "B-4" are "4b" and "b4". */
static void join_identifier(struct scan *scan, unsigned at)
{
    struct token *token = &scan->tokens[at], *next = token + 1;
    if (token->classes & OF_CLASS(CARDINAL))
        token_standardise(token, CLASS_CARDINAL);
    if (!scan_continues(scan, at + 1))
        return;
    bool letter_after = token->shape == SHAPE_NUMBER && token_is_letter(next) && !(next->classes & LABELS) &&
                        (!scan_continues(scan, at + 2) ||
                         !(next->classes & (OF_CLASS(DIRECTION) | OF_CLASS(ARTICLE) | ANY_TYPE))) &&
                        !(next[1].marks & MARK_DOT);
    bool number_after = token_is_letter(token) && set_has(scan->numbers, at + 1) && next->digits < 4 &&
                        (next->marks == MARK_HYPHEN || scan->numbers & scan->free & token_range(0, at));
    if (letter_after || number_after) {
        scan_extend(scan, token, 0, next->text, next->size);
        scan_drop(scan, at + 1);
    }
}

/* "Postfach 10 20 30", but not the house of "Box 10 20 Mill Lane". */
static void join_digit_pairs(struct scan *scan, unsigned first)
{
    struct token *token = &scan->tokens[first];
    for (unsigned at = first + 1;
         scan_continues(scan, at) && scan->tokens[at].shape == SHAPE_NUMBER && scan->tokens[at].size == 2 &&
         !(scan_continues(scan, at + 1) &&
           scan_classes(scan, at + 1, scan_run_end(scan, at + 1)) & (ANY_TYPE | OF_CLASS(STREET_ENDING)));
         at++) {
        scan_extend(scan, token, 0, scan->tokens[at].text, 2);
        scan_drop(scan, at);
    }
}

static bool is_floor_value(const struct scan *scan, unsigned at, bool before_label)
{
    const struct token *token = &scan->tokens[at];
    if (!set_has(scan->free, at) || set_has(scan->breaks, before_label ? at + 1 : at))
        return false;
    if (token->classes & OF_CLASS(FLOOR_NAME) || (before_label && token->classes & OF_CLASS(QUALIFIER)))
        return true;
    if (token->shape == SHAPE_WORD)
        return !before_label && !(token->classes & OF_CLASS(COUNTRY)) && is_identifier(scan, at);
    return token->digits <= MOST_FLOOR_DIGITS &&
           (!before_label || token->shape == SHAPE_ORDINAL || is_other_number_free(scan, at));
}

/* "2e étage", "2o piso" and "2a planta", but not "2A Floor". */
static bool has_ordinal_letter(const struct token *value)
{
    return value->shape == SHAPE_NUMBERED && value->size == value->digits + 1 &&
           strchr("eoa", value->text[value->digits]) && !token_is(value + 1, "floor") &&
           !token_is(value + 1, "fl");
}

static void read_floor(struct scan *scan, unsigned label)
{
    const struct token *previous = &scan->tokens[label - 1];
    bool before = is_floor_value(scan, label - 1, true), after = is_floor_value(scan, label + 1, false);
    if (before && after && previous->shape == SHAPE_NUMBER && !(previous[1].marks & (MARK_DOT | MARK_DEGREE)))
        before = false;
    if (!before && (!after || is_house(scan, label)))
        return;
    unsigned at = before ? label - 1 : label + 1;
    struct token *value = &scan->tokens[at];
    if (value->classes & OF_CLASS(FLOOR_NAME))
        token_standardise(value, CLASS_FLOOR_NAME);
    else if (value->classes & OF_CLASS(CARDINAL))
        token_standardise(value, CLASS_CARDINAL);
    else if (value->classes & OF_CLASS(SHORT_FORM))
        token_standardise(value, CLASS_SHORT_FORM);
    else if (before && has_ordinal_letter(value))
        value->size--;
    else if (!before && value->size == 1 && value->digits && value->marks == (MARK_SPACE | MARK_HYPHEN))
        scan_extend(scan, value, ' ', "below", strlen("below")); /* Floor -1 */
    scan_drop(scan, label);
    scan_assign(scan, at, ROLE_FLOOR);
}

/* "Blk 120 Tampines Avenue 3" */
static bool numbers_house(const struct scan *scan, unsigned at)
{
    return set_has(scan->numbers, at) && !(scan->numbers & scan->free & token_range(0, at)) &&
           scan_continues(scan, at + 1) && scan->tokens[at + 1].shape == SHAPE_WORD &&
           scan_classes(scan, at + 1, scan_run_end(scan, at + 1)) & (ANY_TYPE | OF_CLASS(STREET_ENDING));
}

/* The label stays unless it says no more than the role: "room 5" is not "flat 5", but "suite 5" is. */
static void read_labelled(struct scan *scan, unsigned label, unsigned class, enum role role)
{
    struct token *token = &scan->tokens[label];
    if (!is_identifier(scan, label + 1) || is_house(scan, label))
        return;
    /* A short label is an initial or part of a name, unless a number follows. */
    if (token[1].shape == SHAPE_WORD && (token->size < 3 || (role == ROLE_BOX && token->size < 5)))
        return;
    if (token->size == 1 && !(scan->numbers & token_range(0, label)))
        return;
    if ((token_is(token, "c p") || token_is(token, "cp")) && token[1].digits == 5) {
        scan_drop(scan, label); /* in Spanish, the label of a postcode */
        return;
    }
    scan->postal_box |= role == ROLE_BOX && !token_is(token, "box");
    token_standardise(token, class);
    if (token_is(token, "block") && numbers_house(scan, label + 1)) {
        scan_drop(scan, label);
        return;
    }
    if (token_is(token, "unit") || token_is(token, "block") || token_is(token, "po box"))
        scan_drop(scan, label);
    else
        scan_assign(scan, label, role);
    (role == ROLE_BOX ? join_digit_pairs : join_identifier)(scan, label + 1);
    scan_assign(scan, label + 1, role);
}

void scan_units(struct scan *scan)
{
    if (!(scan->classes & LABELS))
        return;
    for (unsigned at = 1; at <= scan->last; at++) {
        uint32_t classes = scan->tokens[at].classes;
        if (!(classes & LABELS) || !set_has(scan->free, at))
            continue;
        if (classes & OF_CLASS(FLOOR))
            read_floor(scan, at);
        else if (classes & OF_CLASS(UNIT))
            read_labelled(scan, at, CLASS_UNIT, ROLE_UNIT);
        else if (classes & OF_CLASS(BLOCK))
            read_labelled(scan, at, CLASS_BLOCK, ROLE_BLOCK);
        else
            read_labelled(scan, at, CLASS_PO_BOX, ROLE_BOX);
    }
}
