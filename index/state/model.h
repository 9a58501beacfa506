/* What a dictionary holds.
 *
 *   cluster 1k3f ── form [14|n|main|st] ────── "14 N Main St" x9 (canonical)   "14 North Main Street" x2
 *               └── form [14|n|mian|st] ────── "14 N Mian St" x1
 *
 * Spellings, clusters and rules are facts. Forms, the tables and the matcher's evidence follow from them, in
 * whatever order they arrive; so no decision may depend on a slot's number or on the order of a list. */
#ifndef CANOND_MODEL_H
#define CANOND_MODEL_H

#include <assert.h>

#include "index/base/inverse.h"
#include "index/base/pool.h"
#include "index/canond.h"
#include "index/state/refiled.h"

/* How a form came to be in its cluster. */
enum {
    MARGIN_APART = 0,    /* plus 0 to 100: it opened the cluster, and came this close to joining another */
    MARGIN_WATCHED = 1,  /* another cluster is in sight, so counts may yet change things */
    MARGIN_TORN = 101,   /* it fits two clusters that contradict each other */
    MARGIN_JOINED = 128, /* plus 0 to 100: how clearly it joined */
    MARGIN_PLACED = 254, /* by a batch method or an import; revision leaves it there */
    MARGIN_RULED = 255,  /* by a user's merge; likewise */
};

/* The same for all of a form's spellings. Equal phrases with different links are separate forms. */
struct link {
    uint32_t cluster; /* 0: the spelling does not exist */
    bool listed;      /* others can find it and are checked against it; see decide/listing.h */
    uint8_t margin;
};

struct spelling {
    uint32_t text; /* in `texts`: the scope, then the string */
    uint32_t form, cluster;
    uint32_t count;
    uint32_t next, previous; /* in its form */
    uint32_t change;         /* 1 + its place in the journal, or 0 */
    unsigned size : 11, scope_size : 8, fullness : 8;
    unsigned ruled : 1, pinned : 1, master : 1; /* these follow from the rules */
};

struct form {
    uint32_t phrase; /* in `phrases`: the scope's hash if `scoped`, then the phrase */
    uint32_t cluster;
    uint32_t first_spelling;
    uint32_t weight;
    uint32_t next, previous; /* a ring through its cluster, with the listed forms first */
    uint16_t size;
    uint8_t margin;
    bool listed, scoped;
    bool opaque; /* the profile cannot read it, so it equals only itself */
    uint8_t unused[2];
};

enum cluster_life {
    CLUSTER_NONE,
    CLUSTER_LIVE,
    CLUSTER_RETIRED /* leads to wherever its founder is */
};

/* The part of a cluster that is a fact. */
struct cluster_state {
    uint32_t founder, canonical;
    uint8_t life;
    uint8_t takeovers; /* times that a count has changed the canonical form */
};

struct cluster {
    uint32_t founder, canonical;
    canond_id id;
    uint32_t first_form;
    uint32_t ruled;  /* how many of its spellings rules name */
    uint32_t change; /* as in a spelling */
    unsigned listed : 22, takeovers : 8, life : 2;
};

enum rule_kind {
    RULE_MERGE,
    RULE_SEPARATE,
    RULE_PIN,
    RULE_MASTER, /* a pin that users do not see among the rules; its note is their reference */
    RULE_KINDS
};

struct rule {
    uint32_t a, b; /* spellings; `b` is 0 for pins */
    canond_id id;
    union {
        int64_t time_ms;
        uint64_t scope; /* of a master entry */
    };
    uint32_t note; /* in `texts` */
    uint16_t note_size;
    uint8_t kind;
    bool fresh : 1, dropped : 1; /* since the last commit */
};

static_assert(sizeof(struct spelling) == POOL_RECORD && sizeof(struct form) == POOL_RECORD &&
                  sizeof(struct cluster) == POOL_RECORD && sizeof(struct rule) == POOL_RECORD,
              "pools hold 32-byte records");

/* The counters that are facts. All are uint64_t, and are stored in this order. */
struct head {
    uint64_t version, last_serial, erasures;
    uint64_t clock, swept_clock, window_least, window_size, window_last_ms; /* retention.c */
    uint64_t digest;                                                        /* of all records: digest.h */
    uint64_t first_delta, obsolete_delta, sweep_delta, next_delta, sweep_page, sweep_credit, sweep_debt;
};

/* The part of a spelling that is a fact, but for its text. */
struct spelling_state {
    struct link link;
    uint32_t count, seen;
};

/* Each record as it was at the last commit. It serves aborts, committed reads and the changed facts. */
struct journal {
    struct region spellings, clusters, rules;
    struct head head;
    uint64_t strings, live_clusters;
    struct head next_head; /* as canond_changed_facts last wrote it */
    bool recording;
};

struct workspace;

struct canond_dictionary {
    struct memory memory;
    canond_status failure;
    canond_options options;
    const struct matcher *matcher;
    struct evidence *evidence;
    /* Those above never change, and the thread that reads ahead uses them: keep what does change out of their
     * cache lines. */
    char apart[CACHE_LINE];
    struct refiled refiled;

    struct head head;
    uint64_t strings, live_clusters;
    bool digest_stale; /* it changed with no journal */
    bool settled;      /* false between canond_apply_fact and canond_settle */

    struct pool spellings, forms, clusters, rules;
    struct heap texts, phrases;
    struct table spelling_by_text, form_by_phrase, cluster_by_id;
    struct inverse references; /* from a spelling to its rules and retired clusters; from a user's id */
    struct region seen;        /* seconds, by spelling; empty until retention is used */

    struct journal journal;
    uint64_t applied_digest; /* what the records add up to, while facts arrive */
    struct region fact, pages;
    struct memory fact_memory; /* theirs, so that facts can be written while another thread reads */
    struct workspace *workspace;
};

/* Which state a read shows. */
enum view {
    VIEW_LIVE,
    VIEW_COMMITTED
};

/* Opens each public function that may allocate. */
#define DICTIONARY_ENTER(d) DICTIONARY_ENTER_WITH(d, memory)
#define DICTIONARY_ENTER_WITH(d, allocator)         \
    do {                                            \
        if ((d)->failure)                           \
            return (d)->failure;                    \
        if (setjmp((d)->allocator.exhausted))       \
            return (d)->failure = CANOND_NO_MEMORY; \
    } while (0)

static inline struct spelling *spelling_at(const canond_dictionary *d, uint32_t slot)
{
    return pool_at(&d->spellings, slot);
}

static inline struct form *form_at(const canond_dictionary *d, uint32_t slot)
{
    return pool_at(&d->forms, slot);
}

static inline struct cluster *cluster_at(const canond_dictionary *d, uint32_t slot)
{
    return pool_at(&d->clusters, slot);
}

static inline struct rule *rule_at(const canond_dictionary *d, uint32_t slot)
{
    return pool_at(&d->rules, slot);
}

/* Keys of `references`. */
enum reference_kind {
    REFERENCE_RULES = 1,
    REFERENCE_RETIRED,
    REFERENCE_RULE_ID, /* id 0 lists all rules that have an id */
};

/* Visits every region that lasts. */
void dictionary_regions(canond_dictionary *d, region_visitor visit, void *context);

#endif
