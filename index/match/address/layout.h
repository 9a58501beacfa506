/* Where the house number and its street are, which may come in either order. */
#ifndef CANOND_ADDRESS_LAYOUT_H
#define CANOND_ADDRESS_LAYOUT_H

#include "index/match/address/scan.h"

struct layout {
    unsigned house;      /* 0 for none */
    unsigned start, end; /* the run that holds the street, and perhaps the town after it */
    int score;           /* 0 if there is no street */
};

struct layout layout_choose(const struct scan *scan);
/* Gives the house number its roles. The street's run may move. */
void layout_take_house(struct scan *scan, struct layout *layout);

/* The type at the end of "Birkenallee", or NULL. */
const struct lexeme *scan_joined_type(const struct scan *scan, const struct token *token);

/* Whether the token is the "Route" of "Route 9". */
static inline bool scan_is_route(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    return token->classes & OF_CLASS(ROUTE) && scan_continues(scan, at + 1) &&
           set_has(scan->numbers, at + 1) &&
           (!(token[1].marks & MARK_HASH) || !(token->classes & OF_CLASS(STREET_TYPE)));
}

#endif
