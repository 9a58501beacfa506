/* Padded q-grams over code points, each with its occurrence number, as 64-bit hashes.
 *
 *   "george", q = 2  ->  #g ge eo or rg ge' e$        ge' is the second "ge", and equals only a second "ge"
 *
 * So a string's grams are all different, and the overlap of two strings is the size of an intersection. The
 * padding equals no character, not even # or $. */
#ifndef CANOND_QGRAM_H
#define CANOND_QGRAM_H

#include <stddef.h>
#include <stdint.h>

#define QGRAM_MAX_Q 8
#define QGRAM_MAX_TEXT 4096 /* bytes */
/* Room for the grams of `size` bytes. */
#define QGRAM_ROOM(size) ((size) + QGRAM_MAX_Q - 1)

/* Writes the grams of UTF-8 `text` from left to right, and returns their number: code points + q - 1.
 * Grams under different seeds are unrelated. */
size_t qgram_split(const char *text, size_t size, unsigned q, uint64_t seed, uint64_t *grams);

#endif
