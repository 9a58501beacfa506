#include "index/decide/fetch.h"

#include "index/base/slot_index.h"
#include "index/decide/workspace.h"

#define MOST_FETCHED ((size_t)8 * GROUP_SIZE) /* forms: more would push each other out of the cache */

static void prefetch_text(const canond_dictionary *d, const struct spelling *spelling)
{
    const char *text = heap_at(&d->texts, spelling->text);
    memory_prefetch(text);
    memory_prefetch(text + spelling->scope_size + spelling->size - 1);
}

/* `slots` holds clusters, and then their canonical spellings. */
static void fetch_canonical_forms(const canond_dictionary *d, uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slots[i] = cluster_at(d, slots[i])->canonical;
        memory_prefetch(spelling_at(d, slots[i]));
    }
    for (size_t i = 0; i < count; i++)
        prefetch_text(d, spelling_at(d, slots[i]));
}

/* A full answer compares the phrases of a spelling and its canonical form, where they differ. */
static void fetch_differing(const canond_dictionary *d, const uint32_t *spellings, const uint32_t *canonicals,
                            size_t count)
{
    uint32_t forms[2 * GROUP_SIZE];
    size_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        forms[differing] = spelling_at(d, spellings[i])->form;
        forms[differing + 1] = spelling_at(d, canonicals[i])->form;
        differing += forms[differing] != forms[differing + 1] ? 2 : 0;
    }
    for (size_t i = 0; i < differing; i++)
        memory_prefetch(form_at(d, forms[i]));
    for (size_t i = 0; i < differing; i++)
        form_prefetch_phrase(d, form_at(d, forms[i]));
}

static void fetch_around_spellings(const canond_dictionary *d, const uint32_t *spellings, size_t count,
                                   enum view view)
{
    uint32_t slots[GROUP_SIZE];
    for (size_t i = 0; i < count; i++) {
        const struct spelling *spelling = spelling_at(d, spellings[i]);
        prefetch_text(d, spelling);
        if (view == VIEW_LIVE && (d->journal.recording || !(spelling->count & (spelling->count + 1))))
            memory_prefetch(form_at(d, spelling->form)); /* for the journal, or its weight is to double */
        slots[i] = spelling->cluster;
        memory_prefetch(cluster_at(d, slots[i]));
    }
    fetch_canonical_forms(d, slots, count);
    if (!d->options.brief)
        fetch_differing(d, spellings, slots, count);
}

/* `slots` holds forms, of which the first `joined` are to get a spelling, and is used up. */
static void fetch_around_forms(const canond_dictionary *d, uint32_t *slots, size_t count, size_t joined)
{
    for (size_t i = 0; i < count; i++)
        memory_prefetch(form_at(d, slots[i]));
    for (size_t i = 0; i < count; i++) {
        const struct form *form = form_at(d, slots[i]);
        form_prefetch_phrase(d, form);
        if (i < joined)
            memory_prefetch(spelling_at(d, form->first_spelling));
        else
            memory_prefetch(form_at(d, form->previous));
        slots[i] = form->cluster;
        memory_prefetch(cluster_at(d, slots[i]));
    }
    fetch_canonical_forms(d, slots, count);
}

static void search_early(canond_dictionary *d, struct arrival **arrivals, size_t count, struct region *forms)
{
    struct region *found = &d->workspace->foreseen;
    found->used = 0;
    d->refiled = (struct refiled){0};
    for (size_t i = 0; i < count; i++) {
        const struct reading *reading = &arrivals[i]->reading;
        uint32_t first = (uint32_t)REGION_COUNT(found, uint32_t);
        d->matcher->search(d->evidence, &(struct side){reading->phrase, 1, false}, &reading->probe, found);
        arrivals[i]->foreseen =
            (struct foreseen){first, (uint32_t)REGION_COUNT(found, uint32_t) - first, true};
    }
    size_t size =
        found->used < MOST_FETCHED * sizeof(uint32_t) ? found->used : MOST_FETCHED * sizeof(uint32_t);
    if (size)
        memcpy(region_append(forms, size), found->base, size);
}

/* Appends to `forms` those that are foreseen to be compared. */
static void fetch_for_search(canond_dictionary *d, struct arrival **arrivals, size_t count,
                             struct region *forms)
{
    for (size_t i = 0; i < count; i++)
        reading_probe(d, &arrivals[i]->reading);
    for (unsigned stage = 0; stage < 2; stage++)
        for (size_t i = 0; i < count; i++)
            d->matcher->prefetch(d->evidence, &arrivals[i]->reading.probe, stage);
    if (d->matcher->search_keys)
        search_early(d, arrivals, count, forms);
}

/* Where the next records and texts will be put. */
static void fetch_room(const canond_dictionary *d, size_t count)
{
    region_prefetch_room(&d->spellings.records, count * POOL_RECORD);
    region_prefetch_room(&d->forms.records, count * POOL_RECORD);
    region_prefetch_room(&d->clusters.records, count * POOL_RECORD);
    region_prefetch_room(&d->texts.region, count * USUAL_TEXT);
    region_prefetch_room(&d->phrases.region, count * USUAL_TEXT);
}

static void fetch_for_new(canond_dictionary *d, struct group *group)
{
    struct arrival *fresh[GROUP_SIZE];
    size_t count = 0, formless = 0;
    EACH_ARRIVAL (arrival, group) {
        if (arrival->spelling)
            continue;
        group_read(d, group, arrival);
        if (arrival->usable && !arrival->reading.opaque)
            fresh[count++] = arrival;
    }
    for (size_t i = 0; i < count; i++)
        slot_index_prefetch(&d->form_by_phrase, fresh[i]->reading.hash);
    fetch_room(d, count);
    struct region *forms = &d->workspace->survey.candidates;
    forms->used = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t form = slot_index_guess(&d->form_by_phrase, fresh[i]->reading.hash);
        if (form)
            slots_push(forms, form);
        else
            fresh[formless++] = fresh[i];
    }
    fetch_for_search(d, fresh, formless, forms);
    fetch_around_forms(d, REGION_ITEMS(forms, uint32_t), REGION_COUNT(forms, uint32_t), count - formless);
}

size_t group_fetch(canond_dictionary *d, struct group *group, enum view view)
{
    EACH_ARRIVAL (arrival, group)
        slot_index_prefetch(&d->spelling_by_text, arrival->hash);
    uint32_t known[GROUP_SIZE];
    size_t count = 0;
    EACH_ARRIVAL (arrival, group) {
        known[count] = arrival->spelling = slot_index_guess(&d->spelling_by_text, arrival->hash);
        memory_prefetch(spelling_at(d, arrival->spelling));
        count += arrival->spelling != 0;
    }
    if (count < group->count)
        fetch_for_new(d, group);
    fetch_around_spellings(d, known, count, view);
    return group->count - count;
}
