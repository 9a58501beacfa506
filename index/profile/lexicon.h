/* What a profile knows of words: a folded word, or a few joined by single spaces, leads to its classes and to
 * its standard form in each.
 *
 *   "fl" -> {floor, region} -> senses [ "fl" | "florida" ]
 */
#ifndef CANOND_LEXICON_H
#define CANOND_LEXICON_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define LEXICON_MAX_TEXT 63 /* bytes of an entry */
#define LEXICON_MAX_CLASSES 32

/* Folded words, joined by single spaces. At least 16 bytes past the end may be read. */
struct lexicon_text {
    const char *text;
    uint32_t size;
};

struct lexeme {
    uint64_t head; /* the first 8 bytes */
    const char *text;
    struct lexicon_text *senses; /* one for each class, in the order of their bits */
    uint32_t classes;            /* bit N: class N of the profile's schema; 0 if it only starts a sequence */
    uint8_t size;
    uint8_t longest;     /* words in the longest entry that starts with this word; 1 if none is longer */
    uint16_t respelling; /* 1 + the index of an entry that stands for it and is about as long, or 0 */
};

struct lexicon {
    uint32_t *slots; /* 8 bits of the hash, then 24 of 1 + the lexeme's index */
    struct lexeme *lexemes;
    uint32_t mask, count;
};

/* The first 8 bytes of a word, zero-padded: equal for equal words, and all of a short one. */
static inline uint64_t lexicon_head(const char *text, size_t size)
{
    uint64_t head;
    memcpy(&head, text, sizeof head);
    return size >= 8 ? head : head & ((UINT64_C(1) << (size * 8)) - 1);
}

static inline uint32_t lexicon_hash(uint64_t head, size_t size)
{
    return (uint32_t)(((head + size) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

/* NULL for an unknown word. 8 bytes at `text` must be readable. */
static inline const struct lexeme *lexicon_find(const struct lexicon *lexicon, const char *text, size_t size)
{
    uint64_t head = lexicon_head(text, size);
    uint32_t hash = lexicon_hash(head, size);
    for (uint32_t at = hash >> 8, slot; (slot = lexicon->slots[at & lexicon->mask]); at++) {
        if (slot >> 24 != (hash & 0xff))
            continue;
        const struct lexeme *lexeme = &lexicon->lexemes[(slot & 0xffffff) - 1];
        if (lexeme->head == head && lexeme->size == size &&
            (size <= 8 || !memcmp(lexeme->text + 8, text + 8, size - 8)))
            return lexeme;
    }
    return NULL;
}

/* The lexeme must be of that class. The standard form is itself an entry of the class. */
static inline struct lexicon_text lexeme_standard(const struct lexeme *lexeme, unsigned class)
{
    unsigned rank = 0;
    for (uint32_t before = lexeme->classes & ((1U << class) - 1); before; before &= before - 1)
        rank++;
    return lexeme->senses[rank];
}

/* These return false when memory runs out. */
bool lexicon_init(struct lexicon *lexicon);
/* Replaces any earlier sense of `word` in that class. If `standard` is in the class already, `word` gets its
 * standard form. Both texts hold 1 to LEXICON_MAX_TEXT bytes. */
bool lexicon_add(struct lexicon *lexicon, struct lexicon_text word, unsigned class,
                 struct lexicon_text standard);
void lexicon_free(struct lexicon *lexicon);

#endif
