/* An address while it is being read. Each step gives roles to some of the tokens that are still free:
 *
 *             apt   4b    63    juniper  st    ,  boston  ma      02110
 *   units     -     unit
 *   locality                                              region  postcode
 *   street                house street   type
 *   rest                                          place
 *
 * A run is a row of free tokens with no comma or bracket inside. */
#ifndef CANOND_ADDRESS_SCAN_H
#define CANOND_ADDRESS_SCAN_H

#include "index/match/address/parts.h"
#include "index/text/words.h"

#define SCAN_MAX_TOKENS 60
#define SCAN_MAX_BYTES 768 /* of folded text */

enum shape {
    SHAPE_NONE, /* before the first token and after the last */
    SHAPE_WORD,
    SHAPE_NUMBER,   /* 14 */
    SHAPE_NUMBERED, /* 14a, 10-14, 48 1/2 */
    SHAPE_ORDINAL,  /* 21st, third: its text is the digits */
    SHAPE_CODE,     /* b12 */
};

struct token {
    const char *text;
    const struct lexeme *lexeme;
    uint32_t classes;
    uint16_t size;
    uint16_t marks; /* enum mark: those before it */
    uint8_t shape;
    uint8_t digits; /* at its start */
};

/* Bit N: tokens[N]. */
typedef uint64_t token_set;

struct scan {
    const canond_profile *profile;
    unsigned last;      /* tokens count from 1 */
    uint32_t classes;   /* of any token */
    unsigned flaws;     /* broken, clipped and misspelled words */
    uint32_t stated;    /* bits of enum role: those of `roles` that are set */
    bool place_guessed; /* from words before the street */
    bool postal_box;    /* the box is surely at a post office: a bare "Box 2" may be a flat */
    token_set free;
    token_set words, types; /* SHAPE_WORD; CLASS_STREET_TYPE */
    token_set unknown;      /* words with no class, as they were first read */
    token_set numbers;      /* SHAPE_NUMBER and SHAPE_NUMBERED */
    token_set breaks;       /* those that start a segment, and the one after the last */
    token_set roles[ROLE_COUNT];
    struct token tokens[SCAN_MAX_TOKENS + 4];
    size_t scratch_used;
    char scratch[8 * SCAN_MAX_BYTES];
};

#define ANY_TYPE (OF_CLASS(STREET_TYPE) | OF_CLASS(LEADING_TYPE) | OF_CLASS(JOINED_TYPE))
#define ANY_UNIT (OF_CLASS(UNIT) | OF_CLASS(FLOOR) | OF_CLASS(BLOCK))

static inline token_set token_bit(unsigned at)
{
    return (token_set)1 << at % 64;
}

/* From `start` up to, not with, `end`. */
static inline token_set token_range(unsigned start, unsigned end)
{
    return token_bit(end) - token_bit(start);
}

static inline bool set_has(token_set set, unsigned at)
{
    return set >> at & 1;
}

static inline unsigned set_first(token_set set)
{
    return (unsigned)__builtin_ctzll(set);
}

static inline unsigned set_last(token_set set)
{
    return 63U - (unsigned)__builtin_clzll(set);
}

static inline token_set scan_role(const struct scan *scan, enum role role)
{
    return scan->stated >> role & 1 ? scan->roles[role] : 0;
}

static inline void scan_assign_set(struct scan *scan, token_set set, enum role role)
{
    scan->roles[role] = scan_role(scan, role) | set;
    scan->stated |= (uint32_t)(set != 0) << role;
    scan->free &= ~set;
}

static inline void scan_assign(struct scan *scan, unsigned at, enum role role)
{
    scan_assign_set(scan, token_bit(at), role);
}

static inline void scan_drop(struct scan *scan, unsigned at)
{
    scan->free &= ~token_bit(at);
}

/* Whether the token is free and in the same run as the one before it would be. */
static inline bool scan_continues(const struct scan *scan, unsigned at)
{
    return set_has(scan->free & ~scan->breaks, at);
}

/* The token after the run that holds `at`. */
static inline unsigned scan_run_end(const struct scan *scan, unsigned at)
{
    return at + 1 + set_first((~scan->free | scan->breaks) >> (at + 1));
}

static inline unsigned scan_run_start(const struct scan *scan, unsigned at)
{
    return set_last((~scan->free << 1 | scan->breaks) & token_range(0, at + 1));
}

static inline uint32_t scan_classes(const struct scan *scan, unsigned start, unsigned end)
{
    uint32_t classes = 0;
    for (unsigned at = start; at < end; at++)
        classes |= scan->tokens[at].classes;
    return classes;
}

static inline bool token_is(const struct token *token, const char *word)
{
    return span_is((struct span){token->text, token->size}, word);
}

static inline bool token_is_letter(const struct token *token)
{
    return token->shape == SHAPE_WORD &&
           (token->size == 1 || (token->size == 2 && (uint8_t)token->text[0] >= 0xC0));
}

/* The token must be of the class. */
static inline void token_standardise(struct token *token, unsigned class)
{
    struct lexicon_text standard = lexeme_standard(token->lexeme, class);
    token->text = standard.text;
    token->size = (uint16_t)standard.size;
}

static inline void token_set_lexeme(struct token *token, const struct lexeme *lexeme)
{
    token->lexeme = lexeme;
    token->classes = lexeme ? lexeme->classes : 0;
}

void scan_start(struct scan *scan, const canond_profile *profile);
/* Makes `token`'s text longer. `separator` may be 0. */
void scan_extend(struct scan *scan, struct token *token, char separator, const char *text, size_t size);
/* Opens a free, empty token at `at`. False if there is no room. */
bool scan_insert(struct scan *scan, unsigned at);
void scan_remove(struct scan *scan, unsigned at);

/* The steps, in order. The first two return false for a string with too many tokens. */
bool scan_tokens(struct scan *scan, const struct words *words);
bool scan_east_asian(struct scan *scan, const struct words *words); /* in place of all the others */
void scan_repair(struct scan *scan);
void scan_units(struct scan *scan);
void scan_locality(struct scan *scan);
void scan_street(struct scan *scan);
void scan_rest(struct scan *scan);

/* Gives the words of a name their standard spelling, and the role. */
void scan_name(struct scan *scan, unsigned start, unsigned end, enum role role);

uint8_t address_parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase);

#endif
