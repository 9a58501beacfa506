/* Answers: how a string relates to the canonical form of its cluster. */
#ifndef CANOND_ANSWER_H
#define CANOND_ANSWER_H

#include "index/decide/arrivals.h"
#include "index/decide/survey.h"

static inline canond_answer answer_none(const canond_dictionary *d, enum view view)
{
    return (canond_answer){.canonical = {"", 0}, .version = version_view(d, view)};
}

/* The user's id for the cluster that has this canonical form; empty if there is none. */
canond_bytes answer_reference(const canond_dictionary *d, uint32_t canonical, enum view view);
/* These two are for a spelling that exists in the view. The first gives its cluster even where a closed
 * dictionary would not. */
void answer_member(const canond_dictionary *d, uint32_t spelling, enum view view, canond_answer *answer);
void answer_known(const canond_dictionary *d, uint32_t spelling, enum view view, canond_answer *answer);
/* For any arrival, learning nothing. */
void answer_arrival(canond_dictionary *d, struct arrival *arrival, enum view view, canond_answer *answer);

/* For a usable arrival whose string is unknown. */
struct question question_of(const canond_dictionary *d, struct arrival *arrival, enum view view);

#endif
