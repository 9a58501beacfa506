/* The keys under which a form is filed. Each kind survives other differences:
 *
 *   "wynkoop meyer dental inc"
 *   skeleton   the consonants, in any order     swaps, doubled letters, vowels, spacing, word order
 *   word       wynkoop, meyer                   anything that happens to the other words
 *   piece      wyn.. ..oop mey.. ..yer          one edit in each word
 *
 * A piece is a q-gram at one end of a word, with the initials of the words around it. One edit leaves a word
 * at least one of its two. Common words and legal forms make long lists that say little, and get no keys. */
#ifndef CANOND_NAMES_KEYS_H
#define CANOND_NAMES_KEYS_H

#include "index/match/names/tokens.h"

/* A piece's sketch: the next six letters inwards, five bits each, then the set of the form's other letters.
 */
#define PIECE_LETTER_BITS 5
#define PIECE_REST_BITS 30

/* A word's sketch: in a text, a bit for each of its words. In a name, two of 32 bits for each, then the set
 * of the other words' letters. */
struct key {
    uint64_t hash;
    uint64_t sketch;
};

#define KEYS_MAX_PIECES 8

struct keys {
    uint64_t skeleton;

    unsigned piece_count, word_count;
    bool one_word; /* then its pieces' sketches hold the set of its own letters */
    struct key piece[KEYS_MAX_PIECES];
    struct key word[TOKENS_MAX];
};

void keys_make(struct keys *keys, const struct tokens *tokens, uint64_t scope, bool prose);

/* Whether the word has a key. */
static inline bool key_is_made_for(const struct token *token)
{
    return (token_is_distinctive(token) && !token_is_initial(token)) || token->role == ROLE_NUMBER;
}

uint64_t key_of_word(const struct token *token, uint64_t scope);

#endif
