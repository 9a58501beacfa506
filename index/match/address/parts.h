/* An address as a phrase: at most one term for each role, in the order of the roles.
 *
 *   "Flat 3, 41 N. Holly Bank Road, Leeds"  ->  [unit|3] [house|41] [direction|north] [street|holly bank]
 *                                               [type|rd] [place|leeds]
 *
 * Words within a term are joined by spaces, and the names within a place by commas. */
#ifndef CANOND_ADDRESS_PARTS_H
#define CANOND_ADDRESS_PARTS_H

#include "index/profile/profile.h"
#include "index/text/words.h"

enum role {
    /* These must be equal, or absent from both. */
    ROLE_UNIT,
    ROLE_FLOOR,
    ROLE_BLOCK,
    ROLE_BOX,
    ROLE_OTHER, /* a number with no known meaning, or all of a string that is no address */
    ROLE_HOUSE,
    /* These may be misspelled or left out. */
    ROLE_RANGE_END, /* the 14 of "10-14" */
    ROLE_MAILBOX,   /* a PO box beside a house */
    ROLE_BUILDING,
    ROLE_DIRECTION,
    ROLE_STREET,
    ROLE_TYPE,
    ROLE_QUADRANT, /* a direction after the street */
    ROLE_LANDMARK,
    ROLE_PLACE,
    ROLE_REGION,
    ROLE_POSTCODE,
    ROLE_COUNTRY,
    ROLE_COUNT
};

/* The keys under `words` in conf/profiles/address.yaml, which says what each means. */
enum address_class {
    CLASS_STREET_TYPE = CLASS_FIRST_OWN,
    CLASS_LEADING_TYPE,
    CLASS_JOINED_TYPE,
    CLASS_STREET_ENDING,
    CLASS_STREET_EXTENSION,
    CLASS_ROUTE,
    CLASS_DIRECTION,
    CLASS_UNIT,
    CLASS_FLOOR,
    CLASS_BLOCK,
    CLASS_FLOOR_NAME,
    CLASS_POSITION,
    CLASS_QUALIFIER,
    CLASS_PO_BOX,
    CLASS_NUMBER_SIGN,
    CLASS_HOUSE_SUFFIX,
    CLASS_ORDINAL,
    CLASS_ORDINAL_ENDING,
    CLASS_CARDINAL,
    CLASS_ARTICLE,
    CLASS_TITLE,
    CLASS_BUILDING,
    CLASS_LANDMARK,
    CLASS_PLACE_KIND,
    CLASS_NUMBERED_PLACE,
    CLASS_REGION_KIND,
    CLASS_REGION,
    CLASS_COUNTRY,
    CLASS_COUNTRY_OF_REGION,
    CLASS_OFTEN_MISSPELLED,
};

#define OF_CLASS(name) (1U << CLASS_##name)

enum address_setting {
    SETTING_LEVEL
};
enum address_level {
    LEVEL_UNIT,
    LEVEL_BUILDING
};

/* Borrowed from a phrase, so 16 bytes past the end may be read. Empty for a part that is not stated. */
struct span {
    const char *text;
    size_t size;
};

struct parts {
    const char *bytes;
    uint32_t stated;     /* bits of enum role */
    uint32_t exact_size; /* bytes of the phrase up to and with the house number */
    uint16_t start[ROLE_COUNT];
    uint8_t size[ROLE_COUNT];
};

#define OF_ROLE(name) (1U << ROLE_##name)
#define DIRECTION_ROLES (OF_ROLE(DIRECTION) | OF_ROLE(QUADRANT))

static inline void parts_read(struct parts *parts, const struct phrase *phrase)
{
    *parts = (struct parts){.bytes = (const char *)phrase->bytes};
    struct term term;
    for (uint32_t at = 0; phrase_next(phrase, &at, &term);) {
        unsigned role = term.role < ROLE_COUNT ? term.role : ROLE_OTHER;
        parts->stated |= 1U << role;
        parts->start[role] = (uint16_t)(at - term.size);
        parts->size[role] = term.size;
        parts->exact_size = role <= ROLE_HOUSE ? at : parts->exact_size;
    }
}

static inline struct span part(const struct parts *parts, enum role role)
{
    return (struct span){parts->bytes + parts->start[role], parts->size[role]};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && lexicon_head(a.text, a.size) == lexicon_head(b.text, b.size) &&
           (a.size <= 8 || !memcmp(a.text + 8, b.text + 8, a.size - 8));
}

static inline bool span_is(struct span span, const char *word)
{
    return span.size == strlen(word) && !memcmp(span.text, word, strlen(word));
}

/* Puts the shorter first, and of equals the lesser, so that what follows treats a pair alike in either order.
 */
static inline void spans_order(struct span *a, struct span *b)
{
    if (a->size < b->size || (a->size == b->size && memcmp(a->text, b->text, a->size) <= 0))
        return;
    struct span first = *b;
    *b = *a;
    *a = first;
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint64_t)(byte))

/* Whether any byte lies from `low` to `high`, which are ASCII and not 0. Tests eight at a time. */
static inline bool span_has_between(struct span span, char low, char high)
{
    uint64_t found = 0;
    for (size_t at = 0; at < span.size; at += 8) {
        uint64_t bytes = lexicon_head(span.text + at, span.size - at), seven = bytes & EACH_BYTE(0x7F);
        found |= (seven + EACH_BYTE(0x80 - low)) & ~(seven + EACH_BYTE(0x7F - high)) & ~bytes;
    }
    return found & EACH_BYTE(0x80);
}

/* Takes the text up to the next `separator` off the front of `rest`. */
static inline struct span span_take(struct span *rest, char separator)
{
    size_t size = 0;
    while (size < rest->size && rest->text[size] != separator)
        size++;
    struct span first = {rest->text, size};
    size += size < rest->size;
    *rest = (struct span){rest->text + size, rest->size - size};
    return first;
}

/* By at most one byte changed, added or left out, or two swapped. */
static inline bool span_one_edit_apart(struct span a, struct span b)
{
    while (a.size && b.size && a.text[0] == b.text[0]) {
        a = (struct span){a.text + 1, a.size - 1};
        b = (struct span){b.text + 1, b.size - 1};
    }
    while (a.size && b.size && a.text[a.size - 1] == b.text[b.size - 1]) {
        a.size--;
        b.size--;
    }
    return (a.size <= 1 && b.size <= 1) ||
           (a.size == 2 && b.size == 2 && a.text[0] == b.text[1] && a.text[1] == b.text[0]);
}

static inline uint32_t span_classes(const canond_profile *profile, struct span word)
{
    const struct lexeme *lexeme = lexicon_find(&profile->lexicon, word.text, word.size);
    return lexeme ? lexeme->classes : 0;
}

/* Empty where the region's code does not tell. */
static inline struct span country_of_region(const canond_profile *profile, struct span region)
{
    const struct lexeme *lexeme = lexicon_find(&profile->lexicon, region.text, region.size);
    if (!lexeme || !(lexeme->classes & OF_CLASS(COUNTRY_OF_REGION)))
        return (struct span){region.text, 0};
    struct lexicon_text country = lexeme_standard(lexeme, CLASS_COUNTRY_OF_REGION);
    return (struct span){country.text, country.size};
}

static inline struct span last_word(struct span name)
{
    const char *space = memrchr(name.text, ' ', name.size);
    return space ? (struct span){space + 1, (size_t)(name.text + name.size - space - 1)} : name;
}

/* 0 for a name of one word. */
static inline uint32_t last_word_classes(const canond_profile *profile, struct span name)
{
    struct span word = last_word(name);
    return word.size < name.size ? span_classes(profile, word) : 0;
}

static inline size_t count_digits(const char *text, size_t size)
{
    size_t digits = 0;
    while (digits < size && is_digit(text[digits]))
        digits++;
    return digits;
}

static inline bool is_ascii_letter(char byte)
{
    return (unsigned)(byte - 'a') < 26;
}

#endif
