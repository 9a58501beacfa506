/* The slow half of words_split: reduces any UTF-8 to folded letters, ASCII, and three bytes of its own. */
#ifndef CANOND_UNICODE_H
#define CANOND_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* None of these occurs in UTF-8. */
enum {
    FOLDED_BREAK = 0xF8,    /* ends a word, with no mark */
    FOLDED_UNSPACED = 0xF9, /* likewise, and the next word is of SCRIPT_UNSPACED */
    FOLDED_DEGREE = 0xFA,
};

#define FOLDED_MAX_POINTS 2048
#define FOLDED_MAX_BYTES (6 * FOLDED_MAX_POINTS)

/* Returns the number of bytes written. Sets `overflowed` if the end had to be left out. */
size_t unicode_fold(uint8_t folded[FOLDED_MAX_BYTES], const char *text, size_t size, bool *overflowed);

#endif
