/* House numbers with a letter, a flat or a range. */
#include <stdio.h>

#include "index/match/address/layout.h"

#define WIDEST_RANGE 40U
#define FIRST_SPACED_RANGE 20U   /* "Calle Mayor 2 4" is a floor */
#define FIRST_SLASHED_RANGE 100U /* "Ogrodowa 10/12" is a flat */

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
    return letter->text[0] >= 'a' && letter->text[0] <= 'h' && !(letter->classes & OF_CLASS(DIRECTION)) &&
           name_follows && !token_is_letter(next);
}

static const struct token *first_of(const struct scan *scan, enum role role)
{
    token_set tokens = scan_role(scan, role);
    return &scan->tokens[tokens ? set_first(tokens) : 0];
}

static bool is_canadian(const struct scan *scan)
{
    const struct token *postcode = first_of(scan, ROLE_POSTCODE), *region = first_of(scan, ROLE_REGION);
    return (postcode->shape == SHAPE_CODE && postcode->size == 6 && is_digit(postcode->text[5])) ||
           (region->size &&
            span_is(country_of_region(scan->profile, (struct span){region->text, region->size}), "canada"));
}

/* The flat comes first in the Australian "2/15 Smith St" and the Canadian "5-123 Main St". */
static bool starts_with_flat(const struct scan *scan, const struct token *house, const char *separator)
{
    const struct token *postcode = first_of(scan, ROLE_POSTCODE);
    size_t first = (size_t)(separator - house->text), second = house->size - first - 1;
    if (!is_digit(separator[1]) || memchr(house->text, ' ', house->size))
        return false;
    if (*separator == '-')
        return is_canadian(scan) && (first != second || memcmp(house->text, separator + 1, first) > 0);
    return postcode->shape != SHAPE_CODE && first < 3 &&
           (first < second || (postcode->digits == 4 && postcode->size == 4));
}

static bool split_flat(struct scan *scan, unsigned at)
{
    struct token house = scan->tokens[at];
    const char *separator = memchr(house.text, '/', house.size);
    separator = separator ? separator : memchr(house.text, '-', house.size);
    if (!separator || scan->stated & OF_ROLE(UNIT) || !starts_with_flat(scan, &house, separator) ||
        !scan_insert(scan, at))
        return false;
    scan->tokens[at] = house;
    scan->tokens[at].size = (uint16_t)(separator - house.text);
    scan->tokens[at + 1].text = separator + 1;
    scan->tokens[at + 1].size = (uint16_t)(house.size - scan->tokens[at].size - 1);
    scan->tokens[at + 1].digits = (uint8_t)count_digits(separator + 1, scan->tokens[at + 1].size);
    scan_assign(scan, at, ROLE_UNIT);
    return true;
}

/* 0 unless it is a few digits. */
static unsigned value_of(struct span digits)
{
    unsigned value = 0;
    for (size_t at = 0; at < digits.size; at++) {
        if (!is_digit(digits.text[at]) || at > 5)
            return 0;
        value = value * 10 + (unsigned)(digits.text[at] - '0');
    }
    return value;
}

static bool is_range(unsigned first, unsigned last)
{
    return first && last > first && last - first <= WIDEST_RANGE && (last - first) % 2 == 0;
}

/* "10-14" and "4753-59", but not the "69-01" of Queens or the "105-2" of Amsterdam. */
static bool split_range(struct scan *scan, unsigned at)
{
    struct token house = scan->tokens[at];
    if (house.digits == house.size)
        return false;
    struct span end = {house.text + house.digits + 1, house.size - house.digits - 1U};
    unsigned first = value_of((struct span){house.text, house.digits}), last = value_of(end);
    if (first >= 1000 && end.size == 2)
        last += first - first % 100;
    char separator = house.text[house.digits];
    if (!is_range(first, last) || (separator != '-' && (separator != '/' || first < FIRST_SLASHED_RANGE)) ||
        !scan_insert(scan, at + 1))
        return false;
    char digits[16];
    scan_extend(scan, &scan->tokens[at + 1], 0, digits, (size_t)snprintf(digits, sizeof digits, "%u", last));
    scan->tokens[at].size = house.digits;
    scan_assign(scan, at + 1, ROLE_RANGE_END);
    return true;
}

/* "358 370 E 71st St" */
static bool is_spaced_range(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at], *next = token + 1;
    if (next->shape != SHAPE_NUMBER || !set_has(scan->free, at) || !scan_continues(scan, at + 1) ||
        (token->marks | next->marks | next[1].marks) & (MARK_HASH | MARK_DEGREE) ||
        next[1].classes & OF_CLASS(STREET_TYPE))
        return false;
    unsigned first = value_of((struct span){token->text, token->size});
    return first >= FIRST_SPACED_RANGE && is_range(first, value_of((struct span){next->text, next->size}));
}

void layout_take_house(struct scan *scan, struct layout *layout)
{
    unsigned at = layout->house, added = 0;
    struct token *house = &scan->tokens[at];
    bool leads = at < layout->start;
    if (house->shape == SHAPE_WORD) {
        token_standardise(house, CLASS_CARDINAL);
    } else if (is_house_letter(scan, layout)) {
        scan_extend(scan, house, 0, house[1].text, house[1].size);
        scan_drop(scan, at + 1);
        layout->start += layout->start == at + 1;
    } else if (is_spaced_range(scan, at)) {
        scan_assign(scan, at + 1, ROLE_RANGE_END);
        layout->start += layout->start == at + 1;
    } else if (house->shape == SHAPE_NUMBERED && leads && split_flat(scan, at)) {
        at++;
        added = 1U + split_range(scan, at); /* "3/10-12" */
    } else if (house->shape == SHAPE_NUMBERED && (uint8_t)scan->tokens[layout->start].text[0] < 0x80) {
        added = split_range(scan, at); /* the Russian "10-12" is a house and a flat */
    }
    scan_assign(scan, at, ROLE_HOUSE);
    layout->start += leads ? added : 0;
    layout->end += leads ? added : 0;
}
