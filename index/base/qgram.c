#include "index/base/qgram.h"

#include <assert.h>
#include <stdbool.h>

#include "index/base/hash.h"

/* No UTF-8 sequence packs to these. */
#define PAD_START 0xFFFFFFFEU
#define PAD_END 0xFFFFFFFFU

/* A code point only has to be told from others, so its bytes are packed and not decoded. */
static size_t pad_points(const char *text, size_t size, unsigned q, uint32_t *points)
{
    size_t count = 0;
    for (unsigned i = 1; i < q; i++)
        points[count++] = PAD_START;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text[i];
        bool continues = i > 0 && (byte & 0xC0) == 0x80;
        if (continues)
            points[count - 1] = points[count - 1] << 8 | byte;
        else
            points[count++] = byte;
    }
    for (unsigned i = 1; i < q; i++)
        points[count++] = PAD_END;
    return count;
}

size_t qgram_split(const char *text, size_t size, unsigned q, uint64_t seed, uint64_t *grams)
{
    assert(q >= 1 && q <= QGRAM_MAX_Q && size <= QGRAM_MAX_TEXT);
    uint32_t points[QGRAM_MAX_TEXT + 2 * QGRAM_MAX_Q];
    size_t count = pad_points(text, size, q, points) - (q - 1);

    uint64_t seen[16] = {0}; /* spares most grams the search for earlier occurrences */
    for (size_t at = 0; at < count; at++) {
        uint64_t gram = hash_bytes(points + at, q * sizeof *points, seed);
        uint64_t *word = &seen[gram >> 60], bit = 1ULL << (gram & 63);
        if (*word & bit)
            for (size_t earlier = 0; earlier < at; earlier++)
                if (grams[earlier] == gram)
                    gram = hash_mix(gram, 1); /* the next occurrence, which can only lie further right */
        *word |= bit;
        grams[at] = gram;
    }
    return count;
}
