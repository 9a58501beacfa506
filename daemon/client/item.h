/* One row of a master list or of an export. */
#ifndef CANOND_ITEM_H
#define CANOND_ITEM_H

#include "index/canond_corrections.h"

enum item_kind {
    ITEM_MASTER,  /* an entry of a user's list; never exported */
    ITEM_STRING,  /* an import reads all of `entry` but the answer's match, confidence, differs and version */
    ITEM_RETIRED, /* an import reads `id` and `current`, and routes by `scope` and `canonical` */
    ITEM_RULE,
};

struct item {
    enum item_kind kind;
    union {
        canond_master master;
        canond_entry entry;
        canond_cluster retired;
        canond_rule rule;
    };
};

typedef bool (*item_sink)(void *context, const struct item *item);

/* Hears that items[index] was left out, and why. */
typedef void (*item_refusal_sink)(void *context, size_t index, const char *cause);

#endif
