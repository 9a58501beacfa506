#include "index/match/names/shortlist.h"

#define MOST_IN_A_THRONG 16

/* Of the entries from `first` on, which are more than `wanted`, keeps the best: `step` ranks at a time, until
 * it has `wanted` or would have more than `most`. */
static inline void keep_best(struct shortlist *shortlist, unsigned first, unsigned step, unsigned wanted,
                             unsigned most)
{
    unsigned at_step[LEVELS * MAGNITUDES] = {0};
    for (unsigned i = first; i < shortlist->count; i++)
        at_step[(uint8_t)shortlist->entry[i] / step]++;
    unsigned steps = 0;
    for (unsigned kept = 0; kept < wanted && kept + at_step[steps] <= most; steps++)
        kept += at_step[steps];
    unsigned end = first;
    for (unsigned i = first; i < shortlist->count; i++)
        if ((uint8_t)shortlist->entry[i] < steps * step)
            shortlist->entry[end++] = shortlist->entry[i];
    shortlist->count = end;
    shortlist->cut = true;
}

void shortlist_settle(struct shortlist *shortlist, unsigned wanted)
{
    if (shortlist->count - shortlist->settled > wanted) {
        keep_best(shortlist, shortlist->settled, MAGNITUDES, wanted, MOST_OF_A_LIST);
        shortlist->thronged |= shortlist->count == shortlist->settled;
    }
    shortlist->settled = shortlist->count;
}

void shortlist_abandon(struct shortlist *shortlist)
{
    shortlist->count = shortlist->settled;
    shortlist->cut = shortlist->thronged = true;
}

void shortlist_finish(struct shortlist *shortlist, unsigned wanted, struct region *forms)
{
    wanted = shortlist->thronged ? MOST_IN_A_THRONG : wanted;
    if (shortlist->count > wanted)
        keep_best(shortlist, 0, 1, wanted, shortlist->thronged ? wanted : MOST_OF_A_LIST);
    for (unsigned i = 0; i < shortlist->count; i++)
        *REGION_PUSH(forms, uint32_t) = (uint32_t)(shortlist->entry[i] >> 8);
}
