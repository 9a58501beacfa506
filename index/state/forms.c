#include "index/state/forms.h"

#include "index/base/slot_index.h"
#include "index/state/journal.h"
#include "index/state/spellings.h"

int form_order(const canond_dictionary *d, uint32_t a, uint32_t b)
{
    const struct form *first = form_at(d, a), *second = form_at(d, b);
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    struct phrase left = form_phrase(d, first), right = form_phrase(d, second);
    int order = bytes_order(left.bytes, left.size, right.bytes, right.size);
    if (order)
        return order;
    if (first->cluster != second->cluster)
        return cluster_at(d, first->cluster)->id < cluster_at(d, second->cluster)->id ? -1 : 1;
    return first->listed != second->listed ? second->listed - first->listed : first->margin - second->margin;
}

bool form_is_anchored(const canond_dictionary *d, uint32_t form)
{
    if (form_at(d, form)->margin >= MARGIN_PLACED)
        return true;
    if (cluster_at(d, form_at(d, form)->cluster)->ruled)
        EACH_SPELLING (spelling, d, form)
            if (spelling_at(d, spelling)->ruled)
                return true;
    return false;
}

static bool has_phrase(const canond_dictionary *d, uint32_t slot, const struct phrase *phrase)
{
    struct phrase own = form_phrase(d, form_at(d, slot));
    return phrase_equal(&own, phrase);
}

uint32_t form_find(const canond_dictionary *d, const struct reading *reading)
{
    uint32_t best = 0;
    EACH_SLOT (entry, &d->form_by_phrase, reading->hash)
        if (has_phrase(d, entry->slot, &reading->phrase) && (!best || form_order(d, entry->slot, best) < 0))
            best = entry->slot;
    return best;
}

static uint32_t find_linked(const canond_dictionary *d, const struct phrase *phrase, uint64_t hash,
                            struct link link)
{
    EACH_SLOT (entry, &d->form_by_phrase, hash)
        if (link_equal(form_link(form_at(d, entry->slot)), link) && has_phrase(d, entry->slot, phrase))
            return entry->slot;
    return 0;
}

static void ring_enter(canond_dictionary *d, uint32_t slot)
{
    struct form *form = form_at(d, slot);
    struct cluster *cluster = cluster_at(d, form->cluster);
    form->next = form->previous = slot;
    if (cluster->first_form) {
        form->next = cluster->first_form;
        form->previous = form_at(d, form->next)->previous;
        form_at(d, form->next)->previous = form_at(d, form->previous)->next = slot;
    }
    if (form->listed || !cluster->first_form)
        cluster->first_form = slot;
    if (form->listed)
        cluster->listed++;
}

static void ring_leave(canond_dictionary *d, uint32_t slot)
{
    const struct form *form = form_at(d, slot);
    struct cluster *cluster = cluster_at(d, form->cluster);
    form_at(d, form->previous)->next = form->next;
    form_at(d, form->next)->previous = form->previous;
    if (cluster->first_form == slot)
        cluster->first_form = form->next == slot ? 0 : form->next;
    if (form->listed)
        cluster->listed--;
}

static void file(canond_dictionary *d, const struct phrase *phrase, const struct probe *probe, uint32_t slot,
                 int change)
{
    refiled_add(&d->refiled, d->matcher, probe);
    d->matcher->file(d->evidence, phrase, probe, slot, change);
}

static void refile(canond_dictionary *d, uint32_t slot, int change)
{
    const struct form *form = form_at(d, slot);
    struct phrase phrase = form_phrase(d, form);
    struct probe probe;
    d->matcher->read(d->options.profile, &phrase, &probe);
    bool weighed = d->matcher->weigh && form->weight;
    if (weighed && change < 0)
        d->matcher->weigh(d->evidence, &phrase, slot, form->weight, 0);
    file(d, &phrase, &probe, slot, change);
    if (weighed && change > 0)
        d->matcher->weigh(d->evidence, &phrase, slot, 0, form->weight);
}

static size_t block_size(size_t phrase_size, bool scoped)
{
    return phrase_size + (scoped ? sizeof(uint64_t) : 0);
}

static uint32_t make(canond_dictionary *d, struct reading *reading, struct link link)
{
    const struct phrase *phrase = &reading->phrase;
    bool scoped = phrase->scope != 0;
    uint32_t block = heap_allocate(&d->phrases, block_size(phrase->size, scoped));
    char *bytes = heap_at(&d->phrases, block);
    if (scoped)
        bytes = mempcpy(bytes, &phrase->scope, sizeof phrase->scope);
    memcpy(bytes, phrase->bytes, phrase->size);

    uint32_t slot = pool_take(&d->forms);
    *form_at(d, slot) = (struct form){.phrase = block,
                                      .cluster = link.cluster,
                                      .size = (uint16_t)phrase->size,
                                      .margin = link.margin,
                                      .listed = link.listed,
                                      .scoped = scoped,
                                      .opaque = reading->opaque};
    slot_index_add(&d->form_by_phrase, reading->hash, slot);
    ring_enter(d, slot);
    if (form_is_filed(form_at(d, slot)))
        file(d, phrase, reading_probe(d, reading), slot, 1);
    return slot;
}

static void destroy(canond_dictionary *d, uint32_t slot)
{
    struct form *form = form_at(d, slot);
    if (form_is_filed(form))
        refile(d, slot, -1);
    ring_leave(d, slot);
    struct phrase phrase = form_phrase(d, form);
    slot_index_remove(&d->form_by_phrase, phrase_hash(&phrase), slot);
    heap_release(&d->phrases, form->phrase, block_size(form->size, form->scoped));
    *form = (struct form){0};
    pool_release(&d->forms, slot);
}

void form_add_weight(canond_dictionary *d, uint32_t slot, int64_t change)
{
    struct form *form = form_at(d, slot);
    uint32_t before = form->weight;
    form->weight += (uint32_t)change;
    if (change && d->matcher->weigh && form_is_filed(form)) {
        struct phrase phrase = form_phrase(d, form);
        d->matcher->weigh(d->evidence, &phrase, slot, before, form->weight);
    }
}

void form_admit(canond_dictionary *d, uint32_t slot, uint32_t spelling)
{
    struct form *form = form_at(d, slot);
    struct spelling *member = spelling_at(d, spelling);
    member->form = slot;
    member->cluster = form->cluster;
    member->previous = 0;
    member->next = form->first_spelling;
    if (member->next)
        spelling_at(d, member->next)->previous = spelling;
    form->first_spelling = spelling;
    if (member->ruled)
        cluster_at(d, form->cluster)->ruled++;
    form_add_weight(d, slot, spelling_weight(member));
}

void form_enter(canond_dictionary *d, uint32_t spelling, struct reading *reading, struct link link)
{
    uint32_t slot = find_linked(d, &reading->phrase, reading->hash, link);
    form_admit(d, slot ? slot : make(d, reading, link), spelling);
}

void form_leave(canond_dictionary *d, uint32_t spelling)
{
    struct spelling *member = spelling_at(d, spelling);
    uint32_t slot = member->form;
    struct form *form = form_at(d, slot);
    if (member->next)
        spelling_at(d, member->next)->previous = member->previous;
    if (member->previous)
        spelling_at(d, member->previous)->next = member->next;
    else
        form->first_spelling = member->next;
    if (member->ruled)
        cluster_at(d, form->cluster)->ruled--;
    member->form = member->cluster = member->next = member->previous = 0;
    form_add_weight(d, slot, -(int64_t)spelling_weight(member));
    if (!form->first_spelling)
        destroy(d, slot);
}

void form_relink(canond_dictionary *d, uint32_t slot, struct link link)
{
    struct form *form = form_at(d, slot);
    if (link_equal(form_link(form), link))
        return;
    if (d->journal.recording)
        EACH_SPELLING (spelling, d, slot)
            journal_spelling(d, spelling);

    struct phrase phrase = form_phrase(d, form);
    uint32_t twin = find_linked(d, &phrase, phrase_hash(&phrase), link);
    if (twin) {
        for (uint32_t spelling; (spelling = form->first_spelling);) {
            form_leave(d, spelling);
            form_admit(d, twin, spelling);
        }
        return;
    }

    if (link.listed != form->listed && !form->opaque)
        refile(d, slot, link.listed ? 1 : -1);
    if (link.cluster != form->cluster)
        EACH_SPELLING (spelling, d, slot) {
            struct spelling *member = spelling_at(d, spelling);
            member->cluster = link.cluster;
            cluster_at(d, form->cluster)->ruled -= member->ruled;
            cluster_at(d, link.cluster)->ruled += member->ruled;
        }
    ring_leave(d, slot);
    form->cluster = link.cluster;
    form->listed = link.listed;
    form->margin = link.margin;
    ring_enter(d, slot);
}
