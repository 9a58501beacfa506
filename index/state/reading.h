/* A string as the profile reads it. Pure, so that another thread can read ahead. */
#ifndef CANOND_READING_H
#define CANOND_READING_H

#include "index/base/bytes.h"
#include "index/base/hash.h"
#include "index/state/model.h"

#define READING_ROOM (PHRASE_MAX_BYTES + 64)

struct reading {
    struct phrase phrase;
    uint64_t hash; /* of the phrase in its scope */
    uint8_t fullness;
    bool blank;  /* or a placeholder */
    bool opaque; /* the phrase is the bare text */
    bool probed;
    struct probe probe;
};

static inline uint64_t scope_hash(canond_bytes scope)
{
    return scope.size ? hash_bytes(scope.data, scope.size, 0) | 1 : 0;
}

static inline uint64_t phrase_hash(const struct phrase *phrase)
{
    return hash_bytes(phrase->bytes, phrase->size, phrase->scope);
}

static inline bool phrase_equal(const struct phrase *a, const struct phrase *b)
{
    return a->size == b->size && a->scope == b->scope && memcmp(a->bytes, b->bytes, a->size) == 0;
}

/* An order that every replica agrees on. */
static inline int bytes_order(const void *a, size_t a_size, const void *b, size_t b_size)
{
    int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
    return order ? order : (a_size > b_size) - (a_size < b_size);
}

/* The input must have no fault. The phrase goes into `room`, of READING_ROOM bytes. */
void reading_make(const canond_dictionary *d, const canond_input *input, uint8_t *room,
                  struct reading *reading);

/* Worked out on first use: many new spellings have a known form and never need it. */
static inline const struct probe *reading_probe(const canond_dictionary *d, struct reading *reading)
{
    if (!reading->probed)
        d->matcher->read(d->options.profile, &reading->phrase, &reading->probe);
    reading->probed = true;
    return &reading->probe;
}

#endif
