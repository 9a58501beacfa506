/* The keys under which a form is filed. Each kind survives other differences:
 *
 *   "wynkoop meyer dental inc"
 *   anagram    the letters, in any order        swaps, doubled letters, spacing, word order
 *   sounds     a lone word's consonants         any number of those, and of wrong vowels
 *   opening    a text's first 16 letters        spacing, with anything that happens further on
 *   piece      wyn.. ..oop mey.. ..yer          one edit in each word
 *   word       wynkoop, meyer                   anything that happens to the other words
 *
 * A piece is the q-gram at one end of a word, with the initials of the other words. One edit leaves a word at
 * least one of its two. Common words and legal forms would make long lists that say little, and get no keys.
 */
#ifndef CANOND_NAMES_KEYS_H
#define CANOND_NAMES_KEYS_H

#include "index/match/matcher.h"
#include "index/match/names/tokens.h"

#define PIECE_LETTER_BITS 5
#define PIECE_REST_BITS 30

/* The high half of a sketch is the set of the other words' letters, or of a lone word's own. The low half is,
 * for a piece, the next six letters inwards, and for a word, two bits for each word of the name. In a text,
 * all of a word's sketch is one bit for each word. */
struct key {
    uint64_t hash;
    uint64_t sketch;
};

/* Set in the anagram of a form so long that its twins are no chance, and in no other whole key. It lies in
 * the half that struct wholes keeps, so the forms under one key agree on it. */
#define KEY_OF_LONG_ANAGRAM (UINT64_C(1) << 33)

#define KEYS_MAX_PIECES 4

/* Keys end where the next kind begins. Those of `counted` words are not filed, only counted. */
struct key_counts {
    uint16_t pieces, words, counted;
    bool one_word, numbered;
};

struct keys {
    struct key_counts ends;
    uint64_t whole[2]; /* anagram, then sounds, opening or 0; they need no sketch */
    struct key key[KEYS_MAX_PIECES + TOKENS_MAX];
};

/* A probe is the start of a struct keys, and holds all the keys of most forms. */
#define KEYS_IN_PROBE ((sizeof(struct probe) - offsetof(struct keys, key)) / sizeof(struct key))

void keys_make(struct keys *keys, const struct phrase *phrase, bool prose);
void keys_to_probe(struct probe *probe, const struct phrase *phrase, bool prose);
/* Without `phrase`, only the keys that the probe holds are filled in. */
void keys_from_probe(struct keys *keys, const struct probe *probe, const struct phrase *phrase, bool prose);

/* Frequent forms are filed under their pieces a second time, where no crowd can hide them. */
static inline uint64_t key_of_frequent(struct key piece)
{
    return piece.hash & ~KEY_OF_LONG_ANAGRAM;
}

static inline bool word_is_filed(const struct token *token)
{
    return (token_is_distinctive(token) && !token_is_initial(token)) || token->role == ROLE_NUMBER;
}

static inline bool word_is_counted(const struct token *token)
{
    return token->role == ROLE_COMMON || token->role == ROLE_CONTRAST;
}

uint64_t key_of_word(const struct token *token, uint64_t scope);

#endif
