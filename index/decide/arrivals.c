#include "index/decide/arrivals.h"

#include "index/base/slot_index.h"
#include "index/decide/lookahead.h"
#include "index/decide/workspace.h"

#define EACH_ARRIVAL(arrival, group) \
    for (struct arrival *arrival = (group)->arrivals; arrival < (group)->arrivals + (group)->count; arrival++)

static void start(struct arrival *arrival, const canond_input *input)
{
    arrival->input = input;
    arrival->hash = input->string.size <= CANOND_MAX_STRING ? input_hash(input) : 0;
    arrival->spelling = arrival->form = 0;
    arrival->read = false;
}

/* Returns the bytes of `room` that it took. */
static size_t read_into(const canond_dictionary *d, struct arrival *arrival, uint8_t *room)
{
    arrival->read = true;
    arrival->usable = false;
    if (canond_input_fault(arrival->input))
        return 0;
    reading_make(d, arrival->input, room, &arrival->reading);
    arrival->usable = !arrival->reading.blank;
    return arrival->reading.phrase.size;
}

struct arrival arrival_of(const canond_dictionary *d, const canond_input *input, uint8_t *room)
{
    struct arrival arrival;
    start(&arrival, input);
    read_into(d, &arrival, room);
    arrival.spelling = spelling_find(d, input, arrival.hash);
    return arrival;
}

void group_start(struct group *group, const canond_input *inputs, size_t count)
{
    group->count = count;
    group->room_used = 0;
    for (size_t i = 0; i < count; i++)
        start(&group->arrivals[i], &inputs[i]);
}

void group_read(const canond_dictionary *d, struct group *group, struct arrival *arrival)
{
    if (!arrival->read)
        group->room_used += read_into(d, arrival, group->room + group->room_used);
}

static uint32_t guess(const struct table *table, uint64_t hash)
{
    const struct slot_entry *entry = slot_index_first(table, hash);
    return entry ? entry->slot : 0;
}

static void prefetch_text(const canond_dictionary *d, const struct spelling *spelling)
{
    const char *text = heap_at(&d->texts, spelling->text);
    memory_prefetch(text);
    memory_prefetch(text + spelling->scope_size + spelling->size - 1);
}

static void prefetch_phrase(const canond_dictionary *d, const struct form *form)
{
    memory_prefetch(heap_at(&d->phrases, form->phrase));
    memory_prefetch(heap_at(&d->phrases, form->phrase) + form->size);
}

/* Returns how many look new. */
static size_t fetch_spellings(const canond_dictionary *d, struct group *group)
{
    EACH_ARRIVAL (arrival, group)
        slot_index_prefetch(&d->spelling_by_text, arrival->hash);
    size_t unknown = 0;
    EACH_ARRIVAL (arrival, group) {
        arrival->spelling = guess(&d->spelling_by_text, arrival->hash);
        memory_prefetch(spelling_at(d, arrival->spelling));
        unknown += !arrival->spelling;
    }
    return unknown;
}

static void fetch_for_new(const canond_dictionary *d, struct group *group)
{
    struct arrival *fresh[GROUP_SIZE];
    size_t count = 0;
    EACH_ARRIVAL (arrival, group) {
        if (arrival->spelling)
            continue;
        group_read(d, group, arrival);
        if (!arrival->usable || arrival->reading.opaque)
            continue;
        slot_index_prefetch(&d->form_by_phrase, arrival->reading.hash);
        fresh[count++] = arrival;
    }
    for (size_t i = 0; i < count; i++) {
        if ((fresh[i]->form = guess(&d->form_by_phrase, fresh[i]->reading.hash)))
            memory_prefetch(form_at(d, fresh[i]->form));
        else
            d->matcher->prefetch(d->evidence, reading_probe(d, &fresh[i]->reading), 0);
    }
    for (size_t i = 0; i < count; i++) {
        if (!fresh[i]->form) {
            d->matcher->prefetch(d->evidence, &fresh[i]->reading.probe, 1);
            continue;
        }
        const struct form *form = form_at(d, fresh[i]->form);
        prefetch_phrase(d, form);
        memory_prefetch(spelling_at(d, form->first_spelling));
        memory_prefetch(cluster_at(d, form->cluster));
    }
}

static void fetch_answers(const canond_dictionary *d, struct group *group)
{
    bool detailed = !d->options.brief;
    uint32_t slots[GROUP_SIZE];
    size_t count = 0;
    EACH_ARRIVAL (arrival, group) {
        const struct spelling *spelling = spelling_at(d, arrival->spelling);
        slots[count] = arrival->spelling ? spelling->cluster : form_at(d, arrival->form)->cluster;
        if (arrival->spelling)
            prefetch_text(d, spelling);
        if (detailed || d->journal.recording)
            memory_prefetch(form_at(d, spelling->form));
        memory_prefetch(cluster_at(d, slots[count]));
        count += slots[count] != 0;
    }
    for (size_t i = 0; i < count; i++) {
        slots[i] = cluster_at(d, slots[i])->canonical;
        memory_prefetch(spelling_at(d, slots[i]));
    }
    for (size_t i = 0; i < count; i++) {
        prefetch_text(d, spelling_at(d, slots[i]));
        if (detailed)
            memory_prefetch(form_at(d, spelling_at(d, slots[i])->form));
    }
}

static bool handle_group(canond_dictionary *d, struct group *group, enum view view, arrival_handler handle,
                         void *context)
{
    size_t unknown = fetch_spellings(d, group);
    lookahead_note(d, unknown, group->count);
    if (unknown)
        fetch_for_new(d, group);
    fetch_answers(d, group);
    EACH_ARRIVAL (arrival, group) {
        /* Earlier arrivals of the group may have added or erased it. */
        if (!pool_holds(&d->spellings, arrival->spelling) ||
            !spelling_is(d, arrival->spelling, arrival->input))
            arrival->spelling = spelling_find(d, arrival->input, arrival->hash);
        if (!spelling_cluster(d, arrival->spelling, view))
            group_read(d, group, arrival);
        if (!handle(d, arrival, context))
            return false;
    }
    return true;
}

bool arrivals_handle(canond_dictionary *d, const canond_input *inputs, size_t count, enum view view,
                     arrival_handler handle, void *context)
{
    bool going = true;
    while (count && going) {
        size_t ahead = lookahead_start(d, inputs, count), span = ahead;
        if (!span)
            span = count < GROUP_SIZE ? count : GROUP_SIZE;
        for (size_t at = 0; at < span && going; at += GROUP_SIZE) {
            struct group *group = ahead ? lookahead_take(d) : NULL;
            if (!group) {
                group = &d->workspace->group;
                group_start(group, inputs + at, span - at < GROUP_SIZE ? span - at : GROUP_SIZE);
            }
            going = handle_group(d, group, view, handle, context);
        }
        if (ahead)
            lookahead_stop(d);
        inputs += span;
        count -= span;
    }
    return going;
}
