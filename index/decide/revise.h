/* Revision. Counts and neighbours arrive later than strings, so a decision is made again when a form's weight
 * has doubled or a form has appeared or moved near it. Records drive it, never the clock, and one record sets
 * off a bounded number of decisions. */
#ifndef CANOND_REVISE_H
#define CANOND_REVISE_H

#include "index/decide/survey.h"

/* For a new form, with the survey that placed it. */
void revise_around(canond_dictionary *d, uint32_t spelling, const struct survey *survey);
/* Decides the spelling's form again, and then the forms that it bears on. */
void revise_form(canond_dictionary *d, uint32_t spelling);

static inline bool revision_is_due(const canond_dictionary *d, uint32_t weight_before, uint32_t weight)
{
    return weight >= d->matcher->first_revision_weight && (weight ^ weight_before) > weight_before;
}

#endif
