/* Pairs the words of two phrases, with no regard to evidence.
 *
 *   bright water  manufactring   n      inc
 *   \__________/  |              |
 *   brightwater   manufacturing  north
 *   JOINED        MISSPELT       CLIPPED  UNPAIRED
 */
#ifndef CANOND_ALIGN_H
#define CANOND_ALIGN_H

#include "index/match/names/tokens.h"
#include "index/profile/lexicon.h"

enum pairing {
    UNPAIRED,
    EQUAL,
    JOINED,   /* the same letters, spaced otherwise */
    MISSPELT, /* within a few edits */
    CLIPPED,  /* one is the start of the other, or some of its letters: "tech", "mfrg" */
    ACRONYM,  /* one is the initials of several */
};

struct pair {
    uint16_t partner; /* the index of the other phrase's token, or of the first of several */
    uint8_t how;      /* enum pairing */
    uint8_t cost;     /* of the edits, if MISSPELT */
};

struct aligned {
    const struct tokens *tokens;
    const struct lexicon *lexicon;
    unsigned unpaired;
    struct pair pair[TOKENS_MAX];
};

/* Pairs the words that are equal. */
void align_equal_words(struct aligned *a, const struct tokens *a_tokens, struct aligned *b,
                       const struct tokens *b_tokens);
/* Then pairs what it can of the rest. */
void align_similar_words(struct aligned *a, struct aligned *b, const struct lexicon *lexicon);

/* How often the paired words, other than legal forms, jump back in the other phrase: 1 for "b c a". */
unsigned align_jumps(const struct aligned *a);

/* Whether the two could be spellings of one word, however badly. */
bool words_resemble(const struct token *a, const struct token *b);

#endif
