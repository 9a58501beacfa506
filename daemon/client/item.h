/* One row of a master list or of an export. */
#ifndef CANOND_ITEM_H
#define CANOND_ITEM_H

#include "index/canond_corrections.h"

enum item_kind {
    ITEM_MASTER,  /* an entry of a user's list; never exported */
    ITEM_STRING,  /* an import reads all of `entry` but the answer's confidence, differs and version */
    ITEM_RETIRED, /* an import reads `id`, `current` and `founder`, and routes by `scope` and `canonical` */
    ITEM_RULE,
    ITEM_ISSUED, /* no id up to `last_id` may be given out again, even if its cluster is gone */
};

struct item {
    enum item_kind kind;
    union {
        canond_master master;
        canond_entry entry;
        canond_cluster retired;
        canond_rule rule;
        canond_id last_id;
    };
};

/* The string and scope that decide the item's shard. */
canond_input item_input(const struct item *item);
/* NULL, or why no dictionary would take the item: some text in it is too long or not UTF-8. */
const char *item_fault(const struct item *item);

/* Whether any comes from an export and so carries a cluster's id, which means nothing in another dictionary.
 */
bool items_name_clusters(const struct item *items, size_t count);
#define ITEMS_NEED_EMPTY_DICTIONARY \
    "an export can only be imported into an empty dictionary, or its ids would join strangers"

/* The inverses of canond_match_name, which takes an unknown name for `unmatched`, and canond_rule_kind_name.
 */
canond_match match_of_name(canond_bytes name);
bool rule_kind_of_name(canond_bytes name, canond_rule_kind *kind);

typedef bool (*item_sink)(void *context, const struct item *item);

/* Hears that items[index] was left out, and why. */
typedef void (*item_refusal_sink)(void *context, size_t index, const char *cause);

#endif
