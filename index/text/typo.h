/* The cost of explaining one folded word as a slip for another. An edit costs less the likelier a typist or
 * a speller is to make it, so "philadelpiha" is near "philadelphia" while "zambia" is far from "gambia". */
#ifndef CANOND_TYPO_H
#define CANOND_TYPO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Costs of one edit. An edit of the first letter costs TYPO_AT_START more, unless it sounds the same. */
enum {
    TYPO_SPELLING = 3,      /* ue for u, oe for o, ae for a, ph for f */
    TYPO_DOUBLE = 4,        /* a letter doubled, or a double letter single */
    TYPO_SWAP = 5,          /* two neighbours change places */
    TYPO_KEY_AND_SOUND = 6, /* both of the next key and alike in sound: m for n */
    TYPO_SOUND = 7,         /* a vowel for a vowel, c for k, s for z ... */
    TYPO_GAP = 8,           /* a letter left out or put in; a little less for a vowel */
    TYPO_KEY = 9,           /* the next key */
    TYPO_OTHER = 12,        /* any other letter */
    TYPO_HARD = 24,         /* any edit of a digit, or of a character that is a syllable or a word (CJK) */
    TYPO_AT_START = 5,
};

/* Symmetric. Returns more than `limit`, quickly, if the cost is more than `limit`. Takes UTF-8, and edits
 * whole characters. Words that differ over more than 64 characters are past any limit. */
unsigned typo_cost(const char *a, size_t a_size, const char *b, size_t b_size, unsigned limit);

/* Whether the words are equal but for one edit of ASCII, however unlikely. */
bool typo_is_single(const char *a, size_t a_size, const char *b, size_t b_size);

/* The set of a word's letters: bit 1 for a, to bit 26 for z. Other bytes share these bits. */
static inline uint32_t typo_letters(const char *text, size_t size)
{
    uint32_t letters = 0;
    for (size_t i = 0; i < size; i++)
        letters |= 1U << (text[i] & 31);
    return letters;
}

#endif
