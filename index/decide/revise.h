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
/* Does so if that is due, now that the form's weight has risen. */
void revise_if_due(canond_dictionary *d, uint32_t spelling, uint32_t weight_before);

#endif
