/* A string after normalising: its words, each with a role, packed into bytes.
 *
 *   "14a N. Main St"  ->  [house|3|14a] [direction|1|n] [street|4|main] [type|2|st]
 *
 * Strings with equal phrases in one scope are one *form*, and always share a cluster unless a user says no.
 */
#ifndef CANOND_PHRASE_H
#define CANOND_PHRASE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PHRASE_MAX_BYTES 4000
#define TERM_MAX_BYTES 255

/* Borrowed. At least 16 bytes past the end may be read. */
struct phrase {
    const uint8_t *bytes;
    uint32_t size;
    uint64_t scope; /* a hash, 0 for none: seed every key with it, so that scopes share no evidence */
};

struct term {
    const char *text;
    uint8_t size;
    uint8_t role; /* the matcher's own numbering */
};

/* for (uint32_t at = 0; phrase_next(phrase, &at, &term);) */
static inline bool phrase_next(const struct phrase *phrase, uint32_t *at, struct term *term)
{
    if (*at >= phrase->size)
        return false;
    const uint8_t *start = phrase->bytes + *at;
    *term = (struct term){(const char *)start + 2, start[1], start[0]};
    *at += 2U + start[1];
    return true;
}

struct phrase_builder {
    uint8_t *bytes; /* PHRASE_MAX_BYTES of room, and 64 more that may be scribbled on */
    uint32_t size;
    bool overflowed; /* the engine then matches the string only with itself */
};

/* A word that is too long for one term becomes several. */
static inline void phrase_append(struct phrase_builder *builder, uint8_t role, const char *text, size_t size)
{
    do {
        size_t piece = size < TERM_MAX_BYTES ? size : TERM_MAX_BYTES;
        if (builder->size + 2 + piece > PHRASE_MAX_BYTES) {
            builder->overflowed = true;
            return;
        }
        uint8_t *start = builder->bytes + builder->size;
        start[0] = role;
        start[1] = (uint8_t)piece;
        memcpy(start + 2, text, piece);
        builder->size += (uint32_t)(2 + piece);
        text += piece;
        size -= piece;
    } while (size);
}

#endif
