/* The canond engine: one dictionary of strings, grouped into clusters that each have a canonical form.
 *
 * Caveats
 * - A dictionary is not thread-safe, not even for look-ups: hold one lock around every call. Only
 *   canond_changed_facts may run while another thread reads.
 * - The engine reads no clock and no file of state. The same calls give the same answers.
 * - Text passed to a callback is borrowed until the callback returns. A callback must not call the engine,
 *   unless its declaration says so.
 * - After CANOND_NO_MEMORY or CANOND_DAMAGED, a dictionary refuses everything but canond_dictionary_free.
 */
#ifndef CANOND_H
#define CANOND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CANOND_MAX_STRING 1024 /* bytes */
#define CANOND_MAX_SCOPE 255   /* bytes */
#define CANOND_MAX_SHARDS 1024
#define CANOND_ID_SIZE 16 /* holds any cluster id as text, with its NUL */

/* Bytes with no terminator. `data` may be NULL when `size` is 0. */
typedef struct {
    const char *data;
    size_t size;
} canond_bytes;

typedef enum {
    CANOND_OK,
    CANOND_INVALID,   /* the input is at fault; nothing changed */
    CANOND_NOT_FOUND, /* nothing changed */
    CANOND_CONFLICT,  /* a rule or setting forbids it; nothing changed */
    CANOND_STOPPED,   /* a callback returned false */
    CANOND_DAMAGED,   /* facts or an image make no sense */
    CANOND_NO_MEMORY,
} canond_status;

typedef struct {
    char message[512];
} canond_error;

const char *canond_status_text(canond_status status);

/* ---- Profiles: how one kind of string is read and compared. Immutable, so threads may share one. ---- */

typedef struct canond_profile canond_profile;

/* `name` is "address", "name", "text" or the path of a YAML file. Returns NULL and fills `error` on failure.
 */
canond_profile *canond_profile_load(const char *name, canond_error *error);
void canond_profile_free(canond_profile *profile);
/* The built-in profile that it is or extends. */
const char *canond_profile_kind(const canond_profile *profile);

/* ---- Clusters ---- */

/* Unique across shards and never reused. 0 is no cluster. */
typedef uint64_t canond_id;

/* Writes the text that users see, "" for 0, and returns its length. */
size_t canond_id_format(canond_id id, char text[CANOND_ID_SIZE]);
/* Returns 0 for text that is no id. */
canond_id canond_id_parse(canond_bytes text);

typedef enum {
    CANOND_EVENT_OPENED,    /* `string` opened `cluster` */
    CANOND_EVENT_JOINED,    /* `string`, never seen before, joined `cluster` */
    CANOND_EVENT_MOVED,     /* `string` of `from` goes to `cluster` in the merge that is announced next */
    CANOND_EVENT_MERGED,    /* every string of `from` is now in `cluster`, and `from` is retired */
    CANOND_EVENT_SPLIT,     /* `string` left `from` for `cluster`, which may be new or revived */
    CANOND_EVENT_CANONICAL, /* `cluster` has a new canonical form */
    CANOND_EVENT_FORGOTTEN, /* `string` of `from` was erased or expired */
    CANOND_EVENT_CLOSED,    /* `from` lost its last string, and leads nowhere */
} canond_event_kind;

/* Earlier answers, with the later events applied in order, equal fresh look-ups. */
typedef struct {
    canond_event_kind kind;
    uint64_t version;
    canond_bytes scope, string;
    canond_id from, cluster;
    canond_bytes canonical; /* of `cluster`, after the event */
} canond_event;

/* ---- Dictionaries ---- */

typedef struct canond_dictionary canond_dictionary;

/* Zero is the default of every member but `profile`. */
typedef struct {
    const canond_profile *profile; /* borrowed for the dictionary's life */
    unsigned shard;                /* goes into the ids of new clusters */
    bool transactional;            /* keep what canond_changed_facts, canond_abort and committed reads need */
    bool brief;                    /* leave `match`, `confidence` and `differs` out of answers: faster */
    bool closed;                   /* strings may join imported entries, and open no cluster */
    unsigned threads;           /* with 2 or more, a second thread reads ahead; the answers stay the same */
    uint64_t max_strings;       /* at this many, new strings are answered but not learned */
    uint64_t retention_seconds; /* drop strings not seen for this long, by the inputs' timestamps */
    void (*on_event)(void *context, const canond_event *event); /* not called by canond_apply_fact */
    void *event_context;
} canond_options;

/* Returns NULL when memory runs out. */
canond_dictionary *canond_dictionary_new(const canond_options *options);
void canond_dictionary_free(canond_dictionary *dictionary);

typedef struct {
    canond_bytes string;
    canond_bytes scope;   /* strings of different scopes never meet */
    int64_t timestamp_ms; /* since 1970, or 0 if unknown */
} canond_input;

typedef enum {
    CANOND_MATCH_UNMATCHED,
    CANOND_MATCH_NEW,
    CANOND_MATCH_EXACT,
    CANOND_MATCH_NORMALISED,
    CANOND_MATCH_BORDER,
    CANOND_MATCH_RULE,
} canond_match;

const char *canond_match_name(canond_match match);

typedef struct {
    canond_id cluster;      /* 0 when unmatched */
    canond_bytes canonical; /* empty when unmatched */
    canond_bytes reference; /* the user's own id, where the cluster was imported with one */
    canond_match match;
    float confidence; /* that the canonical form means the same thing; 0 to 1, in steps of 0.01 */
    uint32_t differs; /* bit N: the canonical form adds or changes canond_part_name(N) */
    uint64_t version; /* rises with each string learned and each correction */
} canond_answer;

/* NULL past the last part. */
const char *canond_part_name(unsigned bit);

/* Gets the answer to inputs[index]; indexes arrive in order. Return false to stop. */
typedef bool (*canond_answer_sink)(void *context, size_t index, const canond_answer *answer);

/* Returns NULL for an input that the engine takes, else the cause: too long, or not UTF-8. */
const char *canond_input_fault(const canond_input *input);

/* Learns each input in turn and answers it. An input that is faulty, blank or a placeholder is unmatched and
 * teaches nothing. A few hundred inputs a call are much faster than one. `sink` may be NULL. */
canond_status canond_learn(canond_dictionary *dictionary, const canond_input *inputs, size_t count,
                           canond_answer_sink sink, void *context);

/* ---- Reading. A transactional dictionary shows only what is committed. ---- */

canond_status canond_lookup(canond_dictionary *dictionary, const canond_input *inputs, size_t count,
                            canond_answer_sink sink, void *context);

typedef struct {
    canond_id id;
    canond_id current; /* `id` itself, or the live cluster that a retired id leads to */
    canond_bytes scope, canonical, reference; /* of `current` */
    canond_bytes founder;                     /* the string that `id` stays with in a split */
} canond_cluster;

typedef struct {
    canond_bytes scope, string;
    uint64_t count;
    int64_t timestamp_ms; /* last seen, to the second; 0 if unknown */
    bool master;          /* imported from a master list, with `answer.reference` if it had an id */
    bool founder;         /* its cluster's id stays with this string in a split */
    uint8_t margin; /* how clearly it joined or stayed apart, in the engine's own code; for canond_place */
    canond_answer answer;
} canond_entry;

typedef bool (*canond_cluster_sink)(void *context, const canond_cluster *cluster);
typedef bool (*canond_entry_sink)(void *context, const canond_entry *entry);

/* Its text is borrowed until the next call that changes the dictionary. */
canond_status canond_cluster_get(canond_dictionary *dictionary, canond_id id, canond_cluster *cluster);
/* The strings of the cluster that `id` is or leads to, in no set order. */
canond_status canond_cluster_members(canond_dictionary *dictionary, canond_id id, canond_entry_sink sink,
                                     void *context);

/* Scans visit up to `limit` places from `*cursor`, which starts at 0 and ends as CANOND_SCAN_END. The
 * dictionary may change between calls: whatever exists throughout is visited once. */
#define CANOND_SCAN_END UINT64_MAX
canond_status canond_scan_strings(canond_dictionary *dictionary, uint64_t *cursor, size_t limit,
                                  canond_entry_sink sink, void *context);
/* Only those of the cluster that `id` is or leads to. For one that is too large to read in one call. */
canond_status canond_scan_members(canond_dictionary *dictionary, canond_id id, uint64_t *cursor, size_t limit,
                                  canond_entry_sink sink, void *context);
/* Retired ids too. */
canond_status canond_scan_clusters(canond_dictionary *dictionary, uint64_t *cursor, size_t limit,
                                   canond_cluster_sink sink, void *context);

typedef struct {
    uint64_t strings, clusters, version, memory_bytes;
    canond_id last_id; /* no id that it has given out is higher */
    uint64_t erasures; /* calls of canond_forget: when it rises, scrub old copies of facts and images */
    bool full;         /* `max_strings` is reached */
} canond_statistics;

canond_statistics canond_statistics_get(const canond_dictionary *dictionary);
/* As they will be once the open batch is committed. */
canond_statistics canond_statistics_pending(const canond_dictionary *dictionary);

/* ---- Explanations, from the code that decides ---- */

#define CANOND_GRAPH_LEVELS 64

typedef struct {
    canond_bytes text; /* normalised */
    const char *role;
} canond_word;

typedef struct {
    canond_id cluster;
    canond_bytes canonical;
    canond_bytes nearest; /* the cluster's spelling that is closest to the string */
    unsigned overlap;     /* weighted; 0 to CANOND_GRAPH_LEVELS */
    bool chosen;
    bool refused;        /* by a guard or rule, so it is not in the graph */
    canond_bytes reason; /* in plain words, for all but the chosen */
} canond_neighbour;

typedef struct {
    canond_answer answer;
    bool known;           /* the dictionary holds this very string */
    canond_bytes summary; /* one sentence */
    const canond_word *words;
    size_t word_count;
    uint32_t graph[CANOND_GRAPH_LEVELS + 1]; /* graph[o]: the string, plus clusters with overlap o or more */
    unsigned border;                         /* clusters with this overlap or more are inside */
    const canond_neighbour *neighbours;      /* nearest first */
    size_t neighbour_count;
} canond_explanation;

/* The explanation is borrowed until the next call on the dictionary. */
canond_status canond_explain(canond_dictionary *dictionary, const canond_input *input,
                             canond_explanation *explanation);

/* ---- Clusters that were found elsewhere: by a batch method, or in another shard ---- */

/* An entry whose string equals `answer.canonical` becomes the canonical form.
 * Adds `entry`'s scope, string, count and timestamp without deciding anything. It goes to the live cluster
 * `entry->answer.cluster`, which is opened if unknown; 0 opens one with a new id. `*placed` gets the id.
 * CANOND_CONFLICT: the string is known, so only its count grew. CANOND_INVALID: faulty, blank or placeholder.
 */
canond_status canond_place(canond_dictionary *dictionary, const canond_entry *entry, canond_id *placed);
/* Records that the unknown `retired->id` leads to the live cluster `retired->current`. */
canond_status canond_place_retired(canond_dictionary *dictionary, const canond_cluster *retired);

/* For a dictionary that takes over strings from `earlier`: its new ids and versions lie beyond that one's. */
canond_status canond_carry_on(canond_dictionary *dictionary, const canond_statistics *earlier);

/* ---- Facts: the dictionary as a compacted log of keys and values ----
 *
 * Keep the facts in order, and drop any whose key comes again later. Applying what is left rebuilds the
 * dictionary exactly. A deletion only frees space, so a follower that misses one loses nothing. Keys are at
 * most CANOND_MAX_FACT_KEY bytes and hold no users' text. Values carry a format version but no checksum. */

#define CANOND_MAX_FACT_KEY 16
#define CANOND_MAX_FACT_VALUE (256 * 1024)

/* `value.data` is NULL for a deletion. */
typedef bool (*canond_fact_sink)(void *context, canond_bytes key, canond_bytes value);

/* What changed since the last commit; nothing if nothing did. It may be called again for the same facts. */
canond_status canond_changed_facts(canond_dictionary *dictionary, canond_fact_sink sink, void *context);
/* Call it once those facts are safe. */
canond_status canond_commit(canond_dictionary *dictionary);
/* Returns to the last commit. */
canond_status canond_abort(canond_dictionary *dictionary);
/* Facts that rebuild the dictionary from nothing. There must be no uncommitted change. */
canond_status canond_all_facts(canond_dictionary *dictionary, canond_fact_sink sink, void *context);

/* Restores or follows. There must be no uncommitted change. */
canond_status canond_apply_fact(canond_dictionary *dictionary, canond_bytes key, canond_bytes value);
/* Call it after the last fact of a commit and before any other use. CANOND_NOT_FOUND: the facts so far refer
 * to others that have not come, as they may part-way through a compacted log; apply more and ask again. At
 * the end of the log, that means that facts are lost. */
canond_status canond_settle(canond_dictionary *dictionary);

/* ---- Images: the whole dictionary with its inverse strings, so that it opens without rebuilding ---- */

/* Each moves exactly `size` bytes or returns false. */
typedef bool (*canond_writer)(void *context, const void *bytes, size_t size);
typedef bool (*canond_reader)(void *context, void *bytes, size_t size);

/* There must be no uncommitted change. The image carries its own checksums. */
canond_status canond_image_write(canond_dictionary *dictionary, canond_writer write, void *context);
/* Fills a new dictionary. CANOND_CONFLICT: another build or profile wrote the image. After any failure, free
 * the dictionary and rebuild it from the facts. */
canond_status canond_image_read(canond_dictionary *dictionary, canond_reader read, void *context);
/* Likewise, but most bytes go through `defer`, which may fill its page-aligned memory as late as its first
 * use. Each such call matches one call of the writer. The caller must check all bytes against damage. */
canond_status canond_image_read_lazily(canond_dictionary *dictionary, canond_reader read, canond_reader defer,
                                       void *context);

#endif
