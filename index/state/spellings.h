/* Spellings: each distinct string as it was sent, with its count. */
#ifndef CANOND_SPELLINGS_H
#define CANOND_SPELLINGS_H

#include "index/state/forms.h"

static inline uint64_t input_hash(const canond_input *input)
{
    return hash_bytes(input->string.data, input->string.size, scope_hash(input->scope));
}

/* Borrowed until text is next stored. */
static inline canond_input spelling_input(const canond_dictionary *d, uint32_t slot)
{
    const struct spelling *spelling = spelling_at(d, slot);
    const char *text = heap_at(&d->texts, spelling->text);
    return (canond_input){{text + spelling->scope_size, spelling->size}, {text, spelling->scope_size}, 0};
}

static inline bool spelling_is(const canond_dictionary *d, uint32_t slot, const canond_input *input)
{
    canond_input own = spelling_input(d, slot);
    return bytes_equal(own.string, input->string) && bytes_equal(own.scope, input->scope);
}

/* It changes only when the count doubles, which keeps repeats cheap. A pin vouches for a spelling as much as
 * many records would. */
static inline uint32_t spelling_weight(const struct spelling *spelling)
{
    enum {
        HEAVIEST = 1 << 24,
        PIN_WEIGHT = 64
    };
    uint32_t count = spelling->count < HEAVIEST ? spelling->count : HEAVIEST;
    return (1U << (31 - __builtin_clz(count | 1))) + (spelling->pinned ? PIN_WEIGHT : 0);
}

static inline uint32_t spelling_seen(const canond_dictionary *d, uint32_t slot)
{
    return slot < REGION_COUNT(&d->seen, uint32_t) ? REGION_ITEMS(&d->seen, uint32_t)[slot] : 0;
}

/* An order that every replica agrees on. */
int spelling_order(const canond_dictionary *d, uint32_t a, uint32_t b);

/* Also finds one that was erased since the last commit: its cluster is then 0. */
uint32_t spelling_find(const canond_dictionary *d, const canond_input *input, uint64_t hash);
/* 0 unless the input has no fault and is in a cluster now. */
uint32_t spelling_find_live(const canond_dictionary *d, const canond_input *input);

/* Stores the text in the taken `slot`. The spelling exists once it has entered a form. */
void spelling_store(canond_dictionary *d, uint32_t slot, const canond_input *input, uint64_t hash);
/* Wipes the text of a spelling that does not exist, and frees its slot. */
void spelling_release(canond_dictionary *d, uint32_t slot);

struct spelling_state spelling_state(const canond_dictionary *d, uint32_t slot);
/* Makes a stored spelling exist, move or vanish. It touches no cluster's founder or canonical form.
 * `reading` is that of its text, or NULL. */
void spelling_set_state_read(canond_dictionary *d, uint32_t slot, struct spelling_state state,
                             struct reading *reading);

static inline void spelling_set_state(canond_dictionary *d, uint32_t slot, struct spelling_state state)
{
    spelling_set_state_read(d, slot, state, NULL);
}
void spelling_set_count(canond_dictionary *d, uint32_t slot, uint32_t count);
void spelling_set_seen(canond_dictionary *d, uint32_t slot, uint32_t seen);

#endif
