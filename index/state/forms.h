/* Forms: the spellings that share a phrase and a link. This keeps the clusters' rings and the matcher's
 * evidence in step with them. A form may vanish into its twin when it is relinked, so code that makes changes
 * holds on to spellings instead. */
#ifndef CANOND_FORMS_H
#define CANOND_FORMS_H

#include "index/state/reading.h"

/* Borrowed until a form is next made. */
static inline struct phrase form_phrase(const canond_dictionary *d, const struct form *form)
{
    struct phrase phrase = {(const uint8_t *)heap_at(&d->phrases, form->phrase), form->size, 0};
    if (form->scoped) {
        memcpy(&phrase.scope, phrase.bytes, sizeof phrase.scope);
        phrase.bytes += sizeof phrase.scope;
    }
    return phrase;
}

static inline void form_prefetch_phrase(const canond_dictionary *d, const struct form *form)
{
    memory_prefetch(heap_at(&d->phrases, form->phrase));
    memory_prefetch(heap_at(&d->phrases, form->phrase) + form->size);
}

static inline struct link form_link(const struct form *form)
{
    return (struct link){form->cluster, form->listed, form->margin};
}

static inline bool link_equal(struct link a, struct link b)
{
    return a.cluster == b.cluster && a.listed == b.listed && a.margin == b.margin;
}

static inline bool form_is_filed(const struct form *form)
{
    return form->listed && !form->opaque;
}

static inline struct side form_side(const canond_dictionary *d, uint32_t slot)
{
    const struct form *form = form_at(d, slot);
    return (struct side){form_phrase(d, form), form->weight, form_is_filed(form)};
}

static inline uint32_t form_after(const canond_dictionary *d, uint32_t slot)
{
    const struct form *form = form_at(d, slot);
    return form->next == cluster_at(d, form->cluster)->first_form ? 0 : form->next;
}

#define EACH_FORM(slot, d, cluster) \
    for (uint32_t slot = cluster_at(d, cluster)->first_form; slot; slot = form_after(d, slot))
#define EACH_LISTED_FORM(slot, d, cluster)                                                     \
    for (uint32_t slot = cluster_at(d, cluster)->first_form; slot && form_at(d, slot)->listed; \
         slot = form_after(d, slot))
#define EACH_SPELLING(slot, d, form) \
    for (uint32_t slot = form_at(d, form)->first_spelling; slot; slot = spelling_at(d, slot)->next)

/* The form of its canonical spelling. */
static inline uint32_t cluster_centre(const canond_dictionary *d, uint32_t cluster)
{
    return spelling_at(d, cluster_at(d, cluster)->canonical)->form;
}

/* Heavier first, then by what every replica agrees on. Negative if `a` comes first. */
int form_order(const canond_dictionary *d, uint32_t a, uint32_t b);

/* Whether a person or a batch method put it where it is. */
bool form_is_anchored(const canond_dictionary *d, uint32_t form);

/* The first by form_order of the forms with this phrase, or 0. */
uint32_t form_find(const canond_dictionary *d, const struct reading *reading);

/* Puts a spelling that has no form into the one with this phrase and link, which is made if need be. */
void form_enter(canond_dictionary *d, uint32_t spelling, struct reading *reading, struct link link);
/* Puts it into a form that exists. */
void form_admit(canond_dictionary *d, uint32_t slot, uint32_t spelling);
void form_leave(canond_dictionary *d, uint32_t spelling);
void form_add_weight(canond_dictionary *d, uint32_t slot, int64_t change);
/* Changes the link of all its spellings. */
void form_relink(canond_dictionary *d, uint32_t slot, struct link link);

#endif
