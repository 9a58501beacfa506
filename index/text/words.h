/* Folds UTF-8 into the words that matching works on.
 *
 *   "Café Ｎo. 48½"  ->  cafe | SPACE no | DOT+SPACE 48 | SPACE 1 | SLASH 2
 *
 * Folding is NFKC and lower case. It drops invisible characters and the diacritics of Latin, Greek and
 * Cyrillic, and the optional vowels of Arabic and Hebrew, but keeps the marks of other scripts, where they
 * tell words apart. Letters such as ł ø ß æ become l o ss ae, and digits of any script become 0 to 9. */
#ifndef CANOND_WORDS_H
#define CANOND_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bits of what a word holds. */
enum word_kind {
    WORD_LETTERS = 1,
    WORD_DIGITS = 2,
    WORD_MIXED = WORD_LETTERS | WORD_DIGITS, /* "14a" */
};

enum word_script {
    SCRIPT_ASCII,
    SCRIPT_SPACED, /* has bytes past ASCII: Cyrillic, Greek, Arabic, Devanagari ... */
    /* Han, kana, Hangul, Thai, Lao, Khmer, Burmese. A run of these is one word, which ends at any other
     * letter or digit, so the next word may have no marks before it: "青葉町3丁目" is three words. */
    SCRIPT_UNSPACED,
};

/* Bits of the punctuation between two words. */
enum mark {
    MARK_SPACE = 1 << 0,
    MARK_COMMA = 1 << 1, /* also ; | 、 and line breaks */
    MARK_DOT = 1 << 2,
    MARK_HYPHEN = 1 << 3, /* any dash or minus */
    MARK_SLASH = 1 << 4,
    MARK_APOSTROPHE = 1 << 5,
    MARK_AMPERSAND = 1 << 6,
    MARK_HASH = 1 << 7, /* also № */
    MARK_OPEN = 1 << 8, /* any bracket */
    MARK_CLOSE = 1 << 9,
    MARK_PLUS = 1 << 10,
    MARK_COLON = 1 << 11,
    MARK_DEGREE = 1 << 12, /* ° º ª: "2º" is the word 2, and this mark */
    MARK_OTHER = 1 << 13,
};

struct word {
    uint16_t start, size; /* in `text` */
    uint16_t before;      /* enum mark */
    uint8_t kind;         /* enum word_kind */
    uint8_t script;       /* enum word_script */
    /* For where the order of marks matters, as in "C++" and " -5": the first two and the last, or 0. */
    char first_marks[2], last_mark;
};

#define WORDS_MAX 1024
#define WORDS_MAX_BYTES 4096

/* For the stack; needs no clearing. */
struct words {
    uint32_t count;
    bool overflowed; /* the end of the string did not fit, and is left out */
    /* word[count] is empty, and has the marks after the last word. */
    struct word word[WORDS_MAX + 1];
    /* The words end to end, so that neighbours read as one are one slice. 32 more bytes may be read. */
    char text[WORDS_MAX_BYTES + 64];
};

/* Pure, and allocates nothing. Bytes that are not UTF-8 count as MARK_OTHER. Currency signs, emoji, arrows
 * and ± ≤ ≥ are words of their own; other symbols are marks too. */
void words_split(struct words *words, const char *text, size_t size);

static inline bool is_digit(char byte)
{
    return (unsigned)(byte - '0') < 10;
}

static inline const char *word_text(const struct words *words, const struct word *word)
{
    return words->text + word->start;
}

#endif
