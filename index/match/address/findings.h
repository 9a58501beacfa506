/* What two addresses say about each other, before any evidence: where they contradict, and else how each part
 * of one relates to that of the other. */
#ifndef CANOND_ADDRESS_FINDINGS_H
#define CANOND_ADDRESS_FINDINGS_H

#include "index/match/address/wording.h"

enum postcodes {
    POSTCODES_UNKNOWN, /* not both are stated */
    POSTCODES_SAME,
    POSTCODES_ADJACENT, /* EH3 7LJ, EH3 7QA */
    POSTCODES_NEAR,     /* 15219, 15222; EH3 7LJ, EH3 9QA */
    POSTCODES_SLIP,     /* one edit apart, and else far */
    POSTCODES_FAR,
};

enum places {
    PLACES_UNKNOWN, /* not both are stated, or not in one script */
    PLACES_SAME,    /* every name that one gives, the other gives too */
    PLACES_PARTLY,  /* "Freiburg", "Freiburg im Breisgau" */
    PLACES_ALIKE,   /* "Boston", "Bolton"; "Orange", "East Orange" */
    PLACES_OVERLAP, /* two villages of one post town */
    PLACES_OTHER,
};

struct place_slips {
    bool any;
    bool twin; /* as in struct wording */
};

struct findings {
    struct parts a, b;
    enum role contradiction; /* ROLE_COUNT if there is none; if there is, the rest is not set */
    uint32_t one_sided;      /* bits of enum role: stated by one of the two */
    struct wording street, building;
    enum postcodes postcodes;
    enum places places;
    struct place_slips place_slips;
    bool place_left_out; /* one names a village or quarter that the other does not */
};

void findings_gather(struct findings *findings, const canond_profile *profile, const struct phrase *a,
                     const struct phrase *b);

bool type_may_be_english(const canond_profile *profile, const struct parts *parts);

/* The leading bytes that postcodes of one area, or of one district, share. */
size_t postcode_area(struct span postcode);
size_t postcode_district(struct span postcode);

#endif
