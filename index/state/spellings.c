#include "index/state/spellings.h"

#include "index/base/slot_index.h"
#include "index/state/journal.h"

int spelling_order(const canond_dictionary *d, uint32_t a, uint32_t b)
{
    canond_input left = spelling_input(d, a), right = spelling_input(d, b);
    int order = bytes_order(left.string.data, left.string.size, right.string.data, right.string.size);
    return order ? order : bytes_order(left.scope.data, left.scope.size, right.scope.data, right.scope.size);
}

uint32_t spelling_find(const canond_dictionary *d, const canond_input *input, uint64_t hash)
{
    EACH_SLOT (entry, &d->spelling_by_text, hash)
        if (spelling_is(d, entry->slot, input))
            return entry->slot;
    return 0;
}

uint32_t spelling_find_live(const canond_dictionary *d, const canond_input *input)
{
    uint32_t slot = canond_input_fault(input) ? 0 : spelling_find(d, input, input_hash(input));
    return spelling_at(d, slot)->cluster ? slot : 0;
}

void spelling_store(canond_dictionary *d, uint32_t slot, const canond_input *input, uint64_t hash)
{
    struct spelling *spelling = spelling_at(d, slot);
    spelling->text = heap_allocate(&d->texts, input->scope.size + input->string.size);
    spelling->size = input->string.size & 0x7ff;
    spelling->scope_size = (uint8_t)input->scope.size;
    char *text = heap_at(&d->texts, spelling->text);
    if (input->scope.size)
        text = mempcpy(text, input->scope.data, input->scope.size);
    memcpy(text, input->string.data, input->string.size);
    slot_index_add(&d->spelling_by_text, hash, slot);
}

void spelling_release(canond_dictionary *d, uint32_t slot)
{
    struct spelling *spelling = spelling_at(d, slot);
    canond_input input = spelling_input(d, slot);
    slot_index_remove(&d->spelling_by_text, input_hash(&input), slot);
    heap_release(&d->texts, spelling->text, input.scope.size + input.string.size);
    spelling->text = 0;
    pool_release(&d->spellings, slot);
}

struct spelling_state spelling_state(const canond_dictionary *d, uint32_t slot)
{
    const struct spelling *spelling = spelling_at(d, slot);
    return (struct spelling_state){form_link(form_at(d, spelling->form)), spelling->count,
                                   spelling_seen(d, slot)};
}

void spelling_set_count(canond_dictionary *d, uint32_t slot, uint32_t count)
{
    journal_spelling(d, slot);
    struct spelling *spelling = spelling_at(d, slot);
    int64_t before = spelling_weight(spelling);
    spelling->count = count;
    if (spelling->form && spelling_weight(spelling) != before)
        form_add_weight(d, spelling->form, spelling_weight(spelling) - before);
}

void spelling_set_seen(canond_dictionary *d, uint32_t slot, uint32_t seen)
{
    if (seen == spelling_seen(d, slot))
        return;
    journal_spelling(d, slot);
    if (slot >= REGION_COUNT(&d->seen, uint32_t))
        region_append(&d->seen, (slot + 1) * sizeof(uint32_t) - d->seen.used);
    REGION_ITEMS(&d->seen, uint32_t)[slot] = seen;
}

static void set_link(canond_dictionary *d, uint32_t slot, struct link link, struct reading *reading)
{
    struct spelling *spelling = spelling_at(d, slot);
    if (link_equal(form_link(form_at(d, spelling->form)), link))
        return;
    if (spelling->form && link.cluster && !spelling->next && !spelling->previous) {
        form_relink(d, spelling->form, link);
        return;
    }
    if (spelling->form) {
        form_leave(d, slot);
        d->strings--;
    }
    if (link.cluster) {
        uint8_t room[READING_ROOM];
        struct reading own;
        if (!reading) {
            canond_input input = spelling_input(d, slot);
            reading_make(d, &input, room, reading = &own);
        }
        spelling->fullness = reading->fullness;
        form_enter(d, slot, reading, link);
        d->strings++;
    }
}

void spelling_set_state_read(canond_dictionary *d, uint32_t slot, struct spelling_state state,
                             struct reading *reading)
{
    spelling_set_count(d, slot, state.count);
    spelling_set_seen(d, slot, state.seen);
    set_link(d, slot, state.link, reading);
}
