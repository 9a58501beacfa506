/* What people tell a dictionary: rules, master lists and erasure. Each call is a change like canond_learn:
 * it raises events and the version, and is committed or aborted with the rest. */
#ifndef CANOND_CORRECTIONS_H
#define CANOND_CORRECTIONS_H

#include "canond.h"

#define CANOND_MAX_NOTE 1024     /* bytes */
#define CANOND_MAX_REFERENCE 255 /* bytes */

typedef enum {
    CANOND_RULE_MERGE,    /* `a` and `b` share a cluster */
    CANOND_RULE_SEPARATE, /* they never do */
    CANOND_RULE_PIN,      /* `a` is its cluster's canonical form */
} canond_rule_kind;

const char *canond_rule_kind_name(canond_rule_kind kind);

typedef struct {
    canond_id id; /* unique across shards; written and read as cluster ids are */
    canond_rule_kind kind;
    canond_bytes scope, a, b, note;
    int64_t time_ms;
} canond_rule;

/* A string that the dictionary lacks is added with a count of 0. `rule->id` is 0 for a new rule, and gets its
 * id. CANOND_CONFLICT: it contradicts a rule or master entry, which `error` names. */
canond_status canond_rule_add(canond_dictionary *dictionary, canond_rule *rule, canond_error *error);
/* Drops the rule and puts its strings back in the engine's hands. */
canond_status canond_rule_undo(canond_dictionary *dictionary, canond_id id, canond_error *error);

typedef bool (*canond_rule_sink)(void *context, const canond_rule *rule);
/* The committed rules, oldest first. */
canond_status canond_rules(canond_dictionary *dictionary, canond_rule_sink sink, void *context);

typedef struct {
    canond_bytes scope, string;
    canond_bytes reference; /* the user's id for it; may be empty */
} canond_master;

/* Pins `master` as the canonical form of a cluster that holds no other master entry. With a reference that
 * is known, it replaces that entry's string, and the cluster keeps its id. A string that has another
 * reference takes the new one. */
canond_status canond_master_import(canond_dictionary *dictionary, const canond_master *master,
                                   canond_id *cluster, canond_error *error);

/* Hears that masters[index] was left out, and why. */
typedef void (*canond_refusal_sink)(void *context, size_t index, const char *cause);
/* The same for each in turn, and faster. */
canond_status canond_master_import_all(canond_dictionary *dictionary, const canond_master *masters,
                                       size_t count, canond_refusal_sink refused, void *context);

/* Erases the string, or every string of its cluster, with the rules that name them. It counts among the
 * erasures even if `*erased` is 0, since old facts may hold a string that has expired. */
canond_status canond_forget(canond_dictionary *dictionary, const canond_input *input, bool whole_cluster,
                            uint64_t *erased);

/* ---- For review. These scan as canond_scan_strings does, at millions of places in a few milliseconds. ----
 */

typedef struct {
    canond_bytes scope, string;
    uint64_t records;   /* of the string and its equal spellings */
    bool joined;        /* it narrowly joined its cluster; otherwise it narrowly stayed out of another */
    unsigned closeness; /* 1 to 100, where 100 could have gone either way */
} canond_close_call;

typedef bool (*canond_close_call_sink)(void *context, const canond_close_call *call);
/* Leaves out what a rule has settled, and what touches fewer than `least_records`. canond_explain names the
 * other side. */
canond_status canond_scan_close_calls(canond_dictionary *dictionary, uint64_t *cursor, size_t limit,
                                      uint64_t least_records, canond_close_call_sink sink, void *context);

/* The strings that hold `text`, in any ASCII letter case. */
canond_status canond_scan_containing(canond_dictionary *dictionary, uint64_t *cursor, size_t limit,
                                     canond_bytes text, canond_entry_sink sink, void *context);

#endif
