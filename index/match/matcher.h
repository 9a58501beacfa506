/* What one kind of string needs: how it is read, filed, found again and compared. The rest of the engine
 * (border, clusters, revision, facts) is the same for every kind.
 *
 * Restoring never decides anything again, and files forms in another order under other ids. So:
 * 1. The evidence is a function of the set of forms and their weights: each change has an exact inverse.
 * 2. No result depends on the order of a list or the value of a form id. Skip a list that is too long, or
 *    narrow it by sketch or by a finer key; never take its first N.
 * 3. Evidence keeps no text of a form that is gone.
 * 4. Costs are integers, so that all machines agree.
 */
#ifndef CANOND_MATCHER_H
#define CANOND_MATCHER_H

#include "index/base/region.h"
#include "index/canond.h"
#include "index/match/phrase.h"

/* The parts that an answer's `differs` names. */
enum part {
    PART_HOUSE_NUMBER,
    PART_UNIT,
    PART_FLOOR,
    PART_BUILDING,
    PART_DIRECTION,
    PART_STREET,
    PART_STREET_TYPE,
    PART_PO_BOX,
    PART_PLACE,
    PART_REGION,
    PART_POSTCODE,
    PART_COUNTRY,
    PART_WORDS,
    PART_NUMBER,
    PART_LEGAL_FORM,
    PART_COUNT
};

/* From this weight, a form stands out from a crowd of its misspellings. */
#define WEIGHT_FREQUENT 16

/* A form on one side of a comparison. */
struct side {
    struct phrase phrase;
    uint32_t weight; /* about its number of records: each spelling's count, rounded down to a power of two */
    bool filed;      /* it is in the evidence already; false for a new string and for a look-up */
};

/* Distances are shares of the horizon, the distance at which strings have nothing to do with each other.
 * A string joins its nearest cluster when the plateau behind that cluster, up to the next one or to the
 * horizon, is wider than the gap before it. So a lone neighbour is joined below HORIZON / 2, and in a crowd
 * only a much nearer one is. */
#define HORIZON 1024U

struct comparison {
    /* The two state different things, and may not share a cluster. Symmetric. */
    enum {
        VERDICT_COMPATIBLE,
        VERDICT_DISTINCT,     /* by today's evidence, e.g. both words are real: not linked, but a bystander */
        VERDICT_CONTRADICTION /* e.g. another house number: dropped, and checked against every member */
    } verdict;
    /* HORIZON or more is out of sight. A distinct neighbour nearer than that narrows the plateau, which is
     * how a crowded neighbourhood keeps short names apart. */
    uint32_t distance;
};

#define REASON_SIZE 256

/* Room for whatever `read` works out once for the other calls, such as hashed keys. */
struct probe {
    uint64_t words[26];
};

/* The matcher's own containers. */
struct evidence;

/* Lets the evidence read a filed form again, rather than keep what it seldom needs. */
struct form_reader {
    struct phrase (*phrase)(const void *context, uint32_t form);
    const void *context;
};

struct matcher {
    /* Pure and thread-safe. `text` is valid UTF-8 within CANOND_MAX_STRING. An empty phrase means that the
     * string is blank or a placeholder. Returns its fullness: among a cluster's spellings, only those of the
     * highest fullness may be canonical. */
    uint8_t (*parse)(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase);
    /* Pure and thread-safe. */
    void (*read)(const canond_profile *profile, const struct phrase *phrase, struct probe *probe);
    size_t probe_size; /* the bytes at a probe's start that `read` uses */
    const char *(*role_name)(uint8_t role);
    /* Bits of enum part: what `canonical` adds to `phrase`, or changes. Pure. */
    uint32_t (*differs)(const struct phrase *phrase, const struct phrase *canonical);

    /* `evidence` is `evidence_size` zeroed bytes. All that lasts must be in the regions. */
    size_t evidence_size;
    void (*evidence_init)(struct evidence *evidence, const canond_profile *profile, struct form_reader reader,
                          struct memory *memory);
    void (*evidence_regions)(struct evidence *evidence, region_visitor visit, void *context);

    /* Hints, some strings ahead of `search` and `file`: stage 0 for table slots, then 1 for what they name.
     */
    void (*prefetch)(const struct evidence *evidence, const struct probe *probe, unsigned stage);
    /* Makes the form findable (`change` 1), or no longer (-1). */
    void (*file)(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                 uint32_t form, int change);
    /* A filed form's weight changed. It rises from 0 after `file`, and falls to 0 before unfiling. NULL if
     * the evidence ignores weights. */
    void (*weigh)(struct evidence *evidence, const struct phrase *phrase, uint32_t form, uint32_t before,
                  uint32_t after);

    /* Appends to `forms`, as uint32_t, the filed forms that may lie within the horizon. Repeats and the
     * form itself do no harm. `compare` is mostly called with this `a` next, but not always: work that
     * is kept must be checked against the phrase's bytes, and dropped when the evidence changes. */
    void (*search)(struct evidence *evidence, const struct side *a, const struct probe *probe,
                   struct region *forms);
    /* `reason`, unless NULL, gets plain words when they are not compatible, with `a` as the subject: "house
     * number 14 is not 16". */
    struct comparison (*compare)(struct evidence *evidence, const struct side *a, const struct side *b,
                                 char reason[REASON_SIZE]);
    /* Whether `compare` would find a contradiction, for any two phrases. Pure. NULL for a matcher whose
     * contradictions also rest on evidence: `compare` is asked instead. */
    bool (*contradicts)(const canond_profile *profile, const struct phrase *a, const struct phrase *b,
                        char reason[REASON_SIZE]);
    /* Whether the two have the same words but for typos. Pure. NULL if every form in a crowd is to be
     * compared. */
    bool (*misspells)(const canond_profile *profile, const struct phrase *a, const struct phrase *b);
    /* Equal for phrases that state the same guarded parts, however they spell the rest. Pure. A large
     * cluster files a new form only if no filed member has its signature. */
    uint64_t (*signature)(const struct phrase *phrase);

    /* For a form that was just filed: appends to `forms` those out of its sight whose links it puts in doubt,
     * so that they are decided again. May be NULL. */
    void (*unsettled)(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                      struct region *forms);

    /* Higher for a phrase whose words are better attested: breaks ties for the canonical form. May be NULL.
     */
    uint32_t (*attestation)(struct evidence *evidence, const struct phrase *phrase);

    /* Unless 0, a probe's first words, this many, are keys or 0, and what `search` finds changes only when a
     * form with one of those keys is filed or unfiled. Searches then run early, so that what they find can be
     * fetched. */
    unsigned search_keys;
    /* A form is looked at again whenever its weight passes a power of two that is at least this. */
    uint32_t first_revision_weight;
    /* Percent of links that are right, by the margin of the decision: [0] for a plateau barely wider than
     * the gap, [7] for a gap of nearly nothing. Calibrated on labelled data. */
    uint8_t confidence[8];
};

extern const struct matcher address_matcher, name_matcher, text_matcher;

const struct matcher *profile_matcher(const canond_profile *profile);
/* Changes with anything in the profile that changes phrases or evidence. */
uint64_t profile_fingerprint(const canond_profile *profile);

#endif
