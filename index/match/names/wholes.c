#include "index/match/names/wholes.h"

#include "index/base/slot_index.h"

/* Hashes that share a first form must share the others too. */
static uint64_t hash_of_others(uint64_t hash)
{
    return table_key_of(hash, SLOT_WIDTH) << 32;
}

void wholes_init(struct wholes *wholes, struct memory *memory)
{
    table_init(&wholes->first, memory, SLOT_WIDTH);
    inverse_init(&wholes->others, memory, false);
}

void wholes_regions(struct wholes *wholes, region_visitor visit, void *context)
{
    visit(context, &wholes->first.region);
    inverse_regions(&wholes->others, visit, context);
}

void wholes_prefetch(const struct wholes *wholes, uint64_t hash)
{
    slot_index_prefetch(&wholes->first, hash);
    inverse_prefetch(&wholes->others, hash_of_others(hash));
}

bool wholes_add(struct wholes *wholes, uint64_t hash, uint32_t form)
{
    if (slot_index_first(&wholes->first, hash)) {
        inverse_add(&wholes->others, hash_of_others(hash), form, 0);
        return true;
    }
    slot_index_add(&wholes->first, hash, form);
    return false;
}

bool wholes_remove(struct wholes *wholes, uint64_t hash, uint32_t form)
{
    struct slot_entry *first = slot_index_first(&wholes->first, hash);
    struct inverse_list others = inverse_get(&wholes->others, hash_of_others(hash));
    if (!others.count) {
        table_remove(&wholes->first, first, SLOT_WIDTH);
        return false;
    }
    if (first->slot == form)
        form = first->slot = others.ids[others.count - 1];
    inverse_remove(&wholes->others, hash_of_others(hash), form);
    return true;
}

void wholes_list(const struct wholes *wholes, uint64_t hash, uint32_t most, struct region *forms)
{
    const struct slot_entry *first = slot_index_first(&wholes->first, hash);
    if (!first)
        return;
    struct inverse_list others = inverse_get(&wholes->others, hash_of_others(hash));
    if (others.count >= most)
        return;
    *REGION_PUSH(forms, uint32_t) = first->slot;
    for (uint32_t i = 0; i < others.count; i++)
        *REGION_PUSH(forms, uint32_t) = others.ids[i];
}
