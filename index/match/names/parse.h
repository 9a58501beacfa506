/* Turns a name or a text into a phrase. Differences that never matter end here: case, most punctuation, "the"
 * and "and", short forms, dotted initials, and Roman against Arabic numerals. */
#ifndef CANOND_NAMES_PARSE_H
#define CANOND_NAMES_PARSE_H

#include "index/profile/profile.h"

/* The keys under `words` in the profiles. */
enum {
    CLASS_IGNORED = CLASS_FIRST_OWN,
    CLASS_LINK,
    CLASS_NUMBER,

    CLASS_CONTRAST,
    CLASS_COMMON,
    CLASS_PROPER,
    CLASS_LEGAL_FORM,
    CLASS_LEADING_LEGAL_FORM,
    CLASS_REGION,
    CLASS_NUMBER_SIGN,
    CLASS_REAL,
};

static inline bool is_a(const struct lexeme *lexeme, unsigned class)
{
    return lexeme && lexeme->classes >> class & 1;
}

uint8_t name_parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase);
uint8_t text_parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase);

#endif
