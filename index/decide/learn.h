#ifndef CANOND_LEARN_H
#define CANOND_LEARN_H

#include "index/decide/arrivals.h"
#include "index/decide/survey.h"

/* Where an unknown string belongs: in a form that is there, or as its survey says. */
struct placement {
    uint32_t form, cluster; /* `cluster` is 0 if it would open one */
    const struct survey *survey;
};

enum intent {
    INTENT_RECORD,
    INTENT_RULE,  /* a rule names it, so a closed dictionary takes it too */
    INTENT_MASTER /* likewise, and it joins no pinned cluster */
};

struct placement placement_find(canond_dictionary *d, struct arrival *arrival, enum intent intent);
/* Adds the string there and returns its spelling. It revises nothing. */
uint32_t placement_apply(canond_dictionary *d, struct arrival *arrival, const struct placement *placement,
                         uint32_t count);

#endif
