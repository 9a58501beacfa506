/* A phrase of a name or a text, unpacked for comparing.
 *
 *   "N. Tarn Freight Ltd, Leeds"  ->  n      tarn   freight   ltd       leeds
 *                                     WORD   WORD   COMMON    LEGAL     WORD, in the aside
 */
#ifndef CANOND_TOKENS_H
#define CANOND_TOKENS_H

#include "index/match/phrase.h"

enum role {
    ROLE_WORD,     /* unknown to the profile, so it may be a typo */
    ROLE_PROPER,   /* a given name or a country: real, and no typo of another such */
    ROLE_COMMON,   /* says what a firm does, not which one it is: "services" */
    ROLE_CONTRAST, /* tells siblings apart, and is never left out: "north", "college" */
    ROLE_LINK,     /* "of", "de" */
    ROLE_LEGAL,
    ROLE_REGION, /* a state or province at the end */
    ROLE_NUMBER,
    ROLE_COUNT,
    ROLE_AFTER_BREAK = 0x10, /* added to the role of the first word after a comma, bracket or the like */
};

struct token {
    const char *text;
    uint64_t head; /* the first 8 bytes */
    uint8_t size;
    uint8_t role;
    bool after_break;
    bool aside; /* it follows a break, a region or a legal form */
};

/* Enough for all but a string of single letters and digits, whose last token then holds the rest. */
#define TOKENS_MAX 352

struct tokens {
    unsigned count;
    unsigned roles; /* bit N: some token has role N */
    bool broken;    /* some token follows a break */
    struct token token[TOKENS_MAX];
};

void tokens_read(struct tokens *tokens, const struct phrase *phrase);

static inline bool tokens_have(const struct tokens *tokens, enum role role)
{
    return tokens->roles >> role & 1;
}

static inline bool token_equals(const struct token *a, const struct token *b)
{
    return a->head == b->head && a->size == b->size &&
           (a->size <= 8 || !memcmp(a->text + 8, b->text + 8, a->size - 8U));
}

/* Whether it can tell one thing from all others. */
static inline bool token_is_distinctive(const struct token *token)
{
    return token->role <= ROLE_PROPER;
}

/* Bytes in its first character, which stand for those of the others: a word keeps to one script. */
static inline unsigned token_width(const struct token *token)
{
    uint8_t lead = (uint8_t)token->head;
    return 1U + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
}

static inline unsigned token_length(const struct token *token)
{
    return (uint8_t)token->head < 0x80 ? token->size : token->size / token_width(token);
}

/* A character of Chinese, Japanese or Korean says as much as a short word. */
static inline bool token_is_syllabic(const struct token *token)
{
    return (uint8_t)token->head >= 0xE3;
}

static inline bool token_is_initial(const struct token *token)
{
    return token->role == ROLE_WORD && token->size == token_width(token) && !token_is_syllabic(token);
}

static inline bool token_is_plural_of(const struct token *plural, const struct token *single)
{
    unsigned stem = single->size - 1U;
    if (plural->size == stem + 3)
        return single->text[stem] == 'y' && !memcmp(plural->text + stem, "ies", 3) &&
               !memcmp(plural->text, single->text, stem);
    return plural->size == stem + 2 && plural->text[stem + 1] == 's' &&
           !memcmp(plural->text, single->text, stem + 1);
}

static inline bool tokens_start_alike(const struct token *a, const struct token *b)
{
    return !((a->head ^ b->head) & ((UINT64_C(1) << 8 * token_width(a)) - 1));
}

#endif
