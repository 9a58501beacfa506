/* How two names of streets, buildings or places are related, by their words alone. */
#ifndef CANOND_ADDRESS_WORDING_H
#define CANOND_ADDRESS_WORDING_H

#include "index/match/address/parts.h"

/* From near to far. */
enum kinship {
    KIN_SAME,
    KIN_RESTYLED,   /* spaces, articles, initials or the order of words */
    KIN_MISSPELLED, /* or another name that is spelled much like it */
    KIN_SHORTENED,  /* one lacks words before the last: "Garibaldi", "Giuseppe Garibaldi" */
    KIN_CONTAINED,  /* one lacks the last word, or one that tells names apart: "Kiln", "Old Kiln" */
    KIN_NONE,
};

struct wording {
    enum kinship kinship;
    /* For KIN_MISSPELLED. */
    unsigned total;   /* in the units of typo_cost */
    unsigned typo;    /* of the word that is least like a slip */
    unsigned letters; /* of the shorter spelling of that word */
    bool twin;        /* that word differs as real names often do: "Hamburg", "Homburg" */
    bool reordered;   /* the words that both have come in another order */
};

/* How much speaks for two spellings being one name. */
enum support {
    SUPPORT_WEAK,
    SUPPORT_USUAL,
    SUPPORT_STRONG
};

struct wording wording_compare(const canond_profile *profile, struct span a, struct span b);
bool wording_is_slip(struct wording wording, enum support support);

#endif
