/* The two published batch methods that canond stands on:
 * - GPC: Mazeika and Böhlen, "Cleansing databases of misspelled proper nouns", CleanDB 2006.
 * - CLOSS: Kazimianec and Mazeika, "Clustering of short strings in large databases", TIR 2009.
 *
 * They compare strings as they are, with no profile and no guards, so they do merge "14 Main St" with
 * "16 Main St". The same strings in the same order, with the same options, give the same groups.
 */
#ifndef CANOND_PAPERS_H
#define CANOND_PAPERS_H

#include "canond.h"

#define CANOND_PAPERS_MAX_Q 8
#define CANOND_PAPERS_MAX_DEGREE 8
#define CANOND_PAPERS_MAX_RANGE 64 /* of `smoothing_range` and `margin` */

typedef enum {
    CANOND_METHOD_GPC,
    CANOND_METHOD_CLOSS,
} canond_method;

typedef enum {
    CANOND_SMOOTHING_ADAPTIVE, /* the range grows with the length of the centre */
    CANOND_SMOOTHING_FIXED,    /* `smoothing_range` for every string; 0 is no smoothing */
} canond_smoothing;

/* Zero is the default of every member. */
typedef struct {
    canond_method method;
    unsigned q;                 /* characters in a gram; 0 means 2 */
    unsigned sample;            /* GPC: intersections sampled at each overlap; 0 counts exactly */
    uint64_t seed;              /* of the sample */
    canond_smoothing smoothing; /* CLOSS */
    unsigned smoothing_range;
    unsigned degree; /* CLOSS: of the polynomial fitted to the graph, at least 2 */
    unsigned margin; /* CLOSS: k, where the border lies at least k * q grams below full overlap */
    /* Called now and then, unless NULL, with the number of strings dealt with. Return false to stop. */
    bool (*progress)(void *context, size_t done);
    void *progress_context;
} canond_papers_options;

typedef struct {
    canond_bytes string; /* UTF-8, at most CANOND_MAX_STRING bytes */
    uint64_t count;      /* how often it occurs */
} canond_counted;

typedef struct {
    uint32_t group;     /* numbered from 0, in the order of each group's first string */
    uint32_t canonical; /* the index of the group's most frequent string; of equals, the first */
} canond_grouping;

/* Groups `count` different strings, and fills groupings[i] for strings[i].
 * CANOND_INVALID: a string is too long or has a count of 0, or an option is out of range. */
canond_status canond_papers_cluster(const canond_papers_options *options, const canond_counted *strings,
                                    size_t count, canond_grouping *groupings);

#endif
