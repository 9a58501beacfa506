/* The forms that one search keeps. Each has a level, lower for a nearer sketch. So that the order of a list
 * is of no account, forms of one rank are kept or dropped together. */
#ifndef CANOND_NAMES_SHORTLIST_H
#define CANOND_NAMES_SHORTLIST_H

#include "index/base/inverse.h"

#define LEVELS 10
#define TOO_FAR LEVELS

#define MAGNITUDES 13
#define LONGEST_LIST (1U << (MAGNITUDES - 1))
#define MOST_LISTS 20
#define MOST_OF_A_LIST 160

struct shortlist {
    unsigned count;
    unsigned settled; /* those before it come from earlier lists */
    bool cut;         /* some form was left out to save time */
    bool thronged;    /* and so was a whole list, whose forms were too many and too much alike */
    uint64_t entry[LONGEST_LIST + MOST_LISTS * MOST_OF_A_LIST]; /* form << 8 | rank */
};

static inline void shortlist_start(struct shortlist *shortlist)
{
    shortlist->count = shortlist->settled = 0;
    shortlist->cut = shortlist->thronged = false;
}

/* Within a level, a form from a shorter list ranks first: it shares something rarer. */
static inline void shortlist_add(struct shortlist *shortlist, const struct inverse_list *list, uint32_t at,
                                 unsigned level)
{
    if (level < TOO_FAR)
        shortlist->entry[shortlist->count++] =
            (uint64_t)list->ids[at] << 8 | (level * MAGNITUDES + 31 - (unsigned)__builtin_clz(list->count));
}

/* These two end a list. The first keeps its best levels, until it has `wanted` forms; the second keeps none.
 */
void shortlist_settle(struct shortlist *shortlist, unsigned wanted);
void shortlist_abandon(struct shortlist *shortlist);

/* Appends the best forms of all lists, as uint32_t: about `wanted`, or just a few from a throng. */
void shortlist_finish(struct shortlist *shortlist, unsigned wanted, struct region *forms);

#endif
