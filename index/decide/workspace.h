/* Scratch space that a dictionary reuses from call to call. Nothing in it affects an answer. */
#ifndef CANOND_WORKSPACE_H
#define CANOND_WORKSPACE_H

#include "index/decide/arrivals.h"
#include "index/decide/survey.h"

#define RECENT_FORMS 512

struct workspace {
    struct survey survey;
    struct survey reverse; /* from a neighbour's side */
    struct {
        uint32_t form, search;
    } recent[RECENT_FORMS]; /* spots most repeats among a search's candidates */
    uint32_t search;

    struct region leaving, staying, unlisted, doomed, seeds; /* lists for moves, erasure and rules */
    struct region foreseen;                                  /* forms that the searches of a group found */
    struct region unsettled;                                 /* spellings to decide again */
    struct region seed_places;    /* by spelling; right only where that seed is the spelling */
    struct region words, reasons; /* of the last explanation */
    canond_neighbour explained[MAX_CONTENDERS];

    struct lookahead *lookahead;
    size_t unknown_share; /* of recent inputs, in 1024ths */
    struct group group;
};

void workspace_init(struct workspace *workspace, struct memory *memory);
void workspace_free(struct workspace *workspace);

static inline void slots_push(struct region *list, uint32_t slot)
{
    *REGION_PUSH(list, uint32_t) = slot;
}

typedef int (*slot_order)(const canond_dictionary *d, uint32_t a, uint32_t b);
void slots_sort(const canond_dictionary *d, struct region *list, slot_order order);

/* Orders spellings by their forms. */
static inline int form_of_order(const canond_dictionary *d, uint32_t a, uint32_t b)
{
    return form_order(d, spelling_at(d, a)->form, spelling_at(d, b)->form);
}

#endif
