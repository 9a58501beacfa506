/* One decision: which clusters lie around a string, which of them it may join, and where its border runs.
 * A survey changes nothing, so learning, look-ups, revision and explanations all use it. */
#ifndef CANOND_SURVEY_H
#define CANOND_SURVEY_H

#include "index/state/journal.h"

#define MAX_CONTENDERS 16

/* What a search found when it was run early: a stretch of the workspace's `foreseen`. */
struct foreseen {
    uint32_t first, count;
    bool searched;
};

struct question {
    struct side side;
    const struct probe *probe;
    struct foreseen foreseen;
    uint32_t form, cluster; /* its own, when it is decided again; else 0 */
    enum view view;
    bool master;     /* it will be pinned, so pinned clusters are out */
    bool open;       /* it may join any cluster, even in a closed dictionary */
    bool explaining; /* keep what is refused, and find the same objector every time */
};

/* A form that does not contradict the string. */
struct neighbour {
    canond_id id;
    uint32_t cluster, form, distance, weight;
    bool distinct;
};

enum standing {
    STANDING_OPEN,
    STANDING_BYSTANDER, /* a different thing nearby: it ends the plateau */
    /* The rest are left out of the graph. */
    STANDING_CONTRADICTED,
    STANDING_TORN, /* it fits a cluster that contradicts the string just as well */
    STANDING_RULED_OUT,
    STANDING_NOT_MASTER,
    STANDING_FULL,
};

struct contender {
    uint32_t cluster;
    uint32_t form, distance; /* of its nearest member */
    uint32_t weight;         /* of its heaviest member that fits */
    uint32_t objector;       /* the form, or for STANDING_RULED_OUT the rule, behind its standing */
    uint32_t compared;       /* members that are known not to contradict the string */
    enum standing standing;
    bool guarded, inside;
};

struct survey {
    struct question question;
    struct probe probe; /* room for the question's, when that is about a stored form */
    struct region candidates;
    struct region neighbours;                    /* by cluster, nearest first */
    struct contender contenders[MAX_CONTENDERS]; /* nearest first */
    size_t contender_count;

    struct contender *chosen; /* the nearest inside the border, or NULL */
    struct contender *rival;  /* what ends the plateau, or NULL for the horizon */
    bool torn;                /* the rival contradicts another cluster that fits */
    bool own_torn;            /* and one of the two is the form's own */
    uint8_t joined_margin, apart_margin;
    unsigned border;
    uint32_t graph[CANOND_GRAPH_LEVELS + 1]; /* these two only if there are contenders */
};

static inline unsigned overlap_at(uint32_t distance)
{
    return distance < HORIZON ? CANOND_GRAPH_LEVELS - distance / (HORIZON / CANOND_GRAPH_LEVELS) : 0;
}

/* neighbours.c: fills the neighbours and contenders. */
void survey_gather(canond_dictionary *d, struct survey *survey);
/* A question about a stored form. It borrows `probe` and the form's phrase. */
struct question question_about(const canond_dictionary *d, uint32_t form, struct probe *probe);

/* guard.c: settles the contender's standing. */
void survey_guard(canond_dictionary *d, struct survey *survey, struct contender *contender);

enum fit {
    FIT_WELL,
    FIT_DISTINCT,
    FIT_CONTRADICTORY
};

/* Whether two clusters could be one. */
enum fit clusters_fit(canond_dictionary *d, uint32_t cluster, uint32_t other);
struct comparison forms_compare(canond_dictionary *d, uint32_t form, uint32_t other);
bool form_contradicts(const canond_dictionary *d, const struct phrase *phrase, uint32_t form);

/* border.c: does all of the above, and draws the border. The result lasts until the next survey. */
struct survey *survey_run(canond_dictionary *d, struct question question);

#endif
