/* Some edits are how languages make new words, and others make nothing that anyone would say. */
#ifndef CANOND_NAMES_EDITS_H
#define CANOND_NAMES_EDITS_H

#include "index/match/names/tokens.h"

enum edit {
    EDIT_PLAIN,         /* a gap, the next key, or several edits */
    EDIT_SPELLING,      /* "muller", "mueller" */
    EDIT_SILENT_ENDING, /* "thoro", "thorough" */
    EDIT_SWAP,
    EDIT_UNSAYABLE,    /* a consonant for a vowel */
    EDIT_STRAY_KEY,    /* that or an ending that no word has, by the next key */
    EDIT_SAYABLE_KEY,  /* the next key, but l or r after a vowel: "kirkwood", "kirkwold" */
    EDIT_OTHER_LETTER, /* "boston", "bolton" */
    EDIT_BY_EAR,       /* "wellington", "wallington" */
    EDIT_ENDING,       /* "robert", "roberta" */
    EDIT_OTHER_ENDING, /* "middleton", "middletown" */
    EDIT_FAMILY,       /* one surname as families spell it: "thompson", "thomson" */
    EDIT_AFFIX,        /* "hypertension", "hypotension" */
};

/* The words differ, by edits that cost `cost`. */
enum edit edit_between(const struct token *shorter, const struct token *longer, unsigned cost);

#endif
