/* Revision. Counts and neighbours arrive later than strings, so a decision is made again when a form's weight
 * has doubled or a form has appeared or moved near it. Records drive it, never the clock, and one record sets
 * off a bounded number of decisions. */
#ifndef CANOND_REVISE_H
#define CANOND_REVISE_H

#include "index/decide/survey.h"

/* For a new form, with the survey that placed it. */
void revise_around(canond_dictionary *d, uint32_t spelling, const struct survey *survey);
/* For a new form too: decides again the links elsewhere that its evidence puts in doubt. */
void revise_unsettled(canond_dictionary *d, const struct phrase *phrase, const struct probe *probe);
/* Decides the spelling's form again, and then the forms that it bears on. */
void revise_form(canond_dictionary *d, uint32_t spelling);

/* Whenever its weight passes a power of two; but only of sixteen if no other cluster was in sight of it. */
static inline bool revision_is_due(const canond_dictionary *d, uint32_t form, uint32_t weight_before)
{
    uint32_t weight = form_at(d, form)->weight;
    if (weight < d->matcher->first_revision_weight || (weight ^ weight_before) <= weight_before)
        return false;
    return form_at(d, form)->margin != MARGIN_APART || (31 - __builtin_clz(weight)) % 4 == 0;
}

#endif
