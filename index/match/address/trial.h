/* A comparison of two addresses under way: its verdict so far, and what the dictionary says of each. */
#ifndef CANOND_ADDRESS_TRIAL_H
#define CANOND_ADDRESS_TRIAL_H

#include "index/match/address/evidence.h"
#include "index/match/address/findings.h"

/* Distances. A lone neighbour is joined below HORIZON / 2. */
enum {
    COST_DETAIL = 16,   /* a part left out that the others imply */
    COST_RESTYLED = 24, /* also each misspelling, besides its typo cost */
    COST_PER_TYPO = 6,
    COST_LEFT_OUT = 80, /* a part left out that could have told two addresses apart */
    COST_NO_LOCALITY = 112,
    COST_REPLACED = 160, /* a part stated otherwise, which the evidence overrules */
    COST_DOUBTFUL = 384, /* likewise, with nothing to say which is right: joins, for a person to review */
    COST_BARELY = 480,   /* in all: joins with the least confidence */
    COST_UNPROVEN = 640, /* too far to join, but no obstacle if a third address links the two */
    COST_DISTINCT = 896,
};

struct trial {
    const struct evidence *evidence;
    const struct side *a, *b;
    struct findings findings;
    struct comparison result;
    char *reason;
    bool doubtful; /* the streets may be two real names, and nothing backs either */
    bool sited[2]; /* the site of `a`, or of `b`, is set */
    struct site sites[2];
};

enum party {
    PARTY_A,
    PARTY_B
};

/* The forms, the two on trial aside, that back one of them. Each count is a cache miss, so it is asked for
 * only where it matters. */
typedef uint32_t (*backing)(struct trial *trial, enum party party);

static inline void charge(struct trial *trial, uint32_t cost)
{
    trial->result.distance += cost;
}

static inline bool is_ample(const struct trial *trial)
{
    return evidence_is_ample(trial->evidence, trial->a->phrase.scope);
}

static inline bool is_numbered(const struct trial *trial)
{
    return trial->findings.a.stated & (OF_ROLE(HOUSE) | OF_ROLE(BOX) | OF_ROLE(BUILDING));
}

void findings_describe(const struct findings *findings, enum role role, const char *ground,
                       char reason[REASON_SIZE]);
/* Keeps the two apart, though a third spelling that is like both may still link them. */
void trial_object(struct trial *trial, enum role role, const char *ground);
/* Keeps them apart even by way of a third that leaves the part out. */
void trial_refuse(struct trial *trial, enum role role, const char *ground);
struct site trial_site(struct trial *trial, enum party party);
uint32_t street_backing(struct trial *trial, enum party party);
uint32_t locality_backing(struct trial *trial, enum party party);
/* By the records of the two themselves. That alone is little: a small town has few records too. */
bool trial_is_outweighed(const struct trial *trial);
bool trial_backs_both(struct trial *trial, backing count);
bool trial_backs_either(struct trial *trial, backing count);
bool trial_backs_only_one(struct trial *trial, backing count);
/* Whether either street is seen in a town other than those that the two state. */
bool trial_is_elsewhere(struct trial *trial);
/* Two streets seldom share a house number in the thousands. */
bool trial_has_rare_number(const struct trial *trial);

/* judge_locality.c */
void judge_locality(struct trial *trial);

#endif
