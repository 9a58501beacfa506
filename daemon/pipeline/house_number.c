/* Each run of digits is ranked by what stands beside it, and the first of the best rank wins:
 *
 *     Flat 2, 14 Mill Lane, LS9 4QZ     14         Mill Lane, 14A            14
 *     10500 W 21st St, 15090            10500      Rose Cottage, GU34 5AR    none */
#include "daemon/pipeline/house_number.h"

#include <string.h>

enum rank {
    RANK_NONE,      /* may be left out or spelled out: a postcode, an ordinal */
    RANK_SECONDARY, /* of a flat or a road */
    RANK_LONG,      /* as long as a postcode, but standing where a house number would */
    RANK_PLAIN,
};

enum {
    WORD_SIZE = 16,
    POSTCODE_DIGITS = 5,
};

/* Lower case, between spaces. */
static const char SECONDARY_WORDS[] =
    " ap app appt apartment apt bldg block box building bureau cr dept escalier etage fl flat floor flr "
    "highway hwy "
    "int interno level lot lvl office piso planta plot pmb rm room route rt rte scala shop space spc sr ste "
    "studio suite trlr unit units us whg wohnung ";
static const char ORDINAL_ENDINGS[] = " st nd rd th er re eme ";

struct number {
    uint64_t value;
    size_t start, end, digits;
};

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static char byte_at(canond_bytes text, size_t at)
{
    return at < text.size ? text.data[at] : '\0'; /* also before the start, where `at` wraps round */
}

/* Reads an ASCII or full-width digit, and returns its size in bytes, or 0. */
static size_t read_digit(canond_bytes text, size_t at, unsigned *digit)
{
    bool wide = byte_at(text, at) == '\xef' && byte_at(text, at + 1) == '\xbc';
    *digit = wide ? (unsigned char)byte_at(text, at + 2) - 0x90U
                  : (unsigned char)byte_at(text, at) - (unsigned)'0';
    if (*digit > 9)
        return 0;
    return wide ? 3 : 1;
}

static struct number read_number(canond_bytes text, size_t at)
{
    struct number number = {.start = at, .end = at};
    unsigned digit;
    for (size_t size; (size = read_digit(text, number.end, &digit)); number.end += size) {
        number.value = number.value * 10 + digit;
        number.digits++;
    }
    return number;
}

static size_t letters_from(canond_bytes text, size_t at)
{
    size_t count = 0;
    while (is_letter(byte_at(text, at + count)))
        count++;
    return count;
}

static size_t letters_before(canond_bytes text, size_t end)
{
    size_t count = 0;
    while (is_letter(byte_at(text, end - count - 1)))
        count++;
    return count;
}

static bool is_listed(const char *list, canond_bytes text, size_t start, size_t size)
{
    char word[WORD_SIZE + 3] = " ";
    if (size == 0 || size > WORD_SIZE)
        return false;
    for (size_t i = 0; i < size; i++)
        word[i + 1] = (char)(text.data[start + i] | 0x20);
    word[size + 1] = ' ';
    return strstr(list, word) != NULL;
}

/* "Apt 4", "Ste. #4", "Flat 1/4", "Unit B-4" and "#4", but not "#4 Mill Lane". */
static bool is_secondary(canond_bytes text, const struct number *number)
{
    size_t at = number->start;
    size_t dash = byte_at(text, at - 1) == '-';
    if (letters_before(text, at - dash) == 1)
        at -= dash + 1;
    bool hashed = false;
    for (char byte; (byte = byte_at(text, at - 1)) && strchr(" .#:-", byte); at--)
        hashed |= byte == '#';
    size_t size = letters_before(text, at);
    return (hashed && at > 0) || is_listed(SECONDARY_WORDS, text, at - size, size);
}

/* "EH11", "4AS" and "1Y7", as against "No14", "14A" and "14Mill". */
static bool is_in_code(canond_bytes text, const struct number *number)
{
    size_t before = letters_before(text, number->start), after = letters_from(text, number->end);
    unsigned digit;
    if (before > 0 && before <= 2 && !is_listed(" no nr ", text, number->start - before, before))
        return true;
    return (after == 1 && read_digit(text, number->end + 1, &digit)) ||
           (after == 2 && number->start > 0 && (number->digits == 1 || number->digits == 4));
}

static bool opens_a_part(canond_bytes text, const struct number *number)
{
    size_t next = number->end + (byte_at(text, number->end) == ' ');
    unsigned digit;
    return number->start == 0 || is_letter(byte_at(text, next)) || read_digit(text, next, &digit);
}

static enum rank rank_of(canond_bytes text, const struct number *number)
{
    if (is_listed(ORDINAL_ENDINGS, text, number->end, letters_from(text, number->end)))
        return RANK_NONE;
    if (is_secondary(text, number))
        return RANK_SECONDARY;
    if (is_in_code(text, number))
        return RANK_NONE;
    if (number->digits < POSTCODE_DIGITS)
        return RANK_PLAIN;
    return opens_a_part(text, number) ? RANK_LONG : RANK_NONE;
}

/* The rest of a range, a fraction or a ZIP+4 goes with its start. */
static size_t end_of_group(canond_bytes text, const struct number *number)
{
    size_t at = number->end + letters_from(text, number->end);
    while ((byte_at(text, at) == '-' || byte_at(text, at) == '/') && read_number(text, at + 1).digits)
        at = read_number(text, at + 1).end;
    return at;
}

uint64_t house_number_of(canond_bytes address)
{
    struct number best = {0}, first_long = {0};
    enum rank best_rank = RANK_NONE;
    for (size_t at = 0; at < address.size && best_rank != RANK_PLAIN;) {
        struct number number = read_number(address, at);
        if (number.digits == 0) {
            at++;
            continue;
        }
        at = end_of_group(address, &number);
        enum rank rank = rank_of(address, &number);
        if (number.digits >= POSTCODE_DIGITS && first_long.digits) {
            number = first_long; /* only one of two can be the postcode */
            rank = RANK_LONG;
        } else if (number.digits >= POSTCODE_DIGITS) {
            first_long = number;
        }
        if (rank > best_rank) {
            best = number;
            best_rank = rank;
        }
    }
    return best.value;
}
