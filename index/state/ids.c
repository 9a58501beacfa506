/* Ids as text. They start with a consonant and have no vowels, so that a spreadsheet reads none of them as a
 * number or a date, and none spells a word. */
#include <string.h>

#include "index/canond.h"

static const char ALPHABET[] = "bcdfghjkmnpqrstvwxz0123456789";
#define CONSONANTS 19
#define SYMBOLS (sizeof ALPHABET - 1)
#define HIGHEST_ID (UINT64_MAX / 2) /* leaves room to issue more after any id that is imported */

size_t canond_id_format(canond_id id, char text[CANOND_ID_SIZE])
{
    size_t size = 0;
    if (id) {
        text[size++] = ALPHABET[id % CONSONANTS];
        for (id /= CONSONANTS; id; id /= SYMBOLS)
            text[size++] = ALPHABET[id % SYMBOLS];
    }
    text[size] = '\0';
    return size;
}

canond_id canond_id_parse(canond_bytes text)
{
    canond_id id = 0;
    for (size_t at = text.size; at-- > 0;) {
        size_t base = at ? SYMBOLS : CONSONANTS;
        const char *symbol = memchr(ALPHABET, text.data[at], base);
        if (!symbol || id > HIGHEST_ID / base)
            return 0;
        id = id * base + (size_t)(symbol - ALPHABET);
        if (!id)
            return 0; /* a leading zero */
    }
    return id;
}
