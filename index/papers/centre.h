/* A growing GPC cluster and its centre: the grams that are most frequent among the members, as many as a
 * member has on average. A string counts as often as it occurs. Of equally frequent grams, the one that the
 * cluster met first wins. */
#ifndef CANOND_PAPERS_CENTRE_H
#define CANOND_PAPERS_CENTRE_H

#include "index/papers/corpus.h"

struct centre {
    const struct corpus *corpus;
    struct region members;   /* uint32_t, in the order in which they joined */
    struct region is_member; /* a bitmap */
    size_t tallied;          /* members that the histogram holds */
    double occurrences, gram_occurrences;
    struct region histogram; /* uint64_t by gram */
    struct region met;       /* uint32_t: the grams that the histogram has, in the order of their arrival */
    struct region in_centre; /* bool by gram */
    uint32_t grams[BAG_MAX];
    unsigned size;
};

void centre_init(struct centre *centre, const struct corpus *corpus, struct memory *memory);
void centre_free(struct centre *centre);

/* Begins a cluster of one string, whose bag is the centre. */
void centre_start(struct centre *centre, uint32_t string);
/* Adds a string unless it is a member. The centre stays where it is. */
void centre_admit(struct centre *centre, uint32_t string);
/* Moves the centre to suit the members. */
void centre_update(struct centre *centre);
unsigned centre_overlap(const struct centre *centre, struct bag bag);

static inline struct bag centre_bag(const struct centre *centre)
{
    return (struct bag){centre->grams, centre->size};
}

static inline uint32_t centre_member_count(const struct centre *centre)
{
    return (uint32_t)REGION_COUNT(&centre->members, uint32_t);
}

#endif
