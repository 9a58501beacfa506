/* The forms under keys made of a whole phrase. Most such keys have just one, kept in half the room of inverse
 * strings.
 *
 *   first: [32 bits of the key | form]        others: key -> further forms
 *
 * Which of a key's forms is the first is of no account. */
#ifndef CANOND_NAMES_WHOLES_H
#define CANOND_NAMES_WHOLES_H

#include "index/base/inverse.h"

struct wholes {
    struct table first;
    struct inverse others;
};

void wholes_init(struct wholes *wholes, struct memory *memory);
void wholes_regions(struct wholes *wholes, region_visitor visit, void *context);
void wholes_prefetch(const struct wholes *wholes, uint64_t hash);

/* Both return whether the key has some other form. */
bool wholes_add(struct wholes *wholes, uint64_t hash, uint32_t form);
bool wholes_remove(struct wholes *wholes, uint64_t hash, uint32_t form);

/* Appends the key's forms, as uint32_t, unless there are more than `most`. */
void wholes_list(const struct wholes *wholes, uint64_t hash, uint32_t most, struct region *forms);

#endif
