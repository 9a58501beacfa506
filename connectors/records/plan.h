/* A layout's paths, merged into one tree that a reader follows while it walks a value once.
 *
 *   root -- tenant                      Each step has a cell for what is found there. Cells belong to the
 *        `- stops -- [] -- street       nearest `[]` above them, their owner, or to the root: every element
 *                       `- city         of `stops` gets fresh cells for `street` and `city`.
 */
#ifndef CANOND_RECORDS_PLAN_H
#define CANOND_RECORDS_PLAN_H

#include "connectors/records/records.h"

#define PLAN_MAX_STEPS 512
#define PLAN_MAX_PATHS 16 /* of one field */
#define PLAN_MAX_ARRAYS 4 /* `[]` in one path */
#define PLAN_MAX_PATH 255 /* bytes */
#define PLAN_MEMBER "canond"

enum step_kind {
    STEP_MEMBER,
    STEP_EACH,
    STEP_INDEX,
};

enum step_role {
    ROLE_NONE,
    ROLE_STRING,   /* a path ends here */
    ROLE_ENVELOPE, /* must be an object or null */
    ROLE_ANSWERS,  /* the member that canond writes */
};

struct step {
    enum step_kind kind;
    enum step_role role;
    uint32_t key_size, index;
    struct step *child, *sibling, *parent;
    struct step *owner;    /* itself for the root and for `[]` */
    uint16_t number, cell; /* in the plan; among its owner's cells */
    uint16_t cell_count;   /* of an owner */
    uint16_t arrays;       /* how many `[]` lead here */
    bool replaced;
    const char *path; /* one that passes through it, for messages */
    char key[];
};

struct planned_field {
    const struct record_field *options;
    char *name; /* empty for a plain-text value with no name */
    size_t name_size;
    canond_bytes separator;
    const struct step *parts[PLAN_MAX_PATHS], *scope;
    size_t part_count;
    const struct step *anchor; /* the field has one string for each element of this owner */
    unsigned least_percent;
};

struct plan {
    const struct record_layout *layout;
    bool in_headers;
    struct step *steps[PLAN_MAX_STEPS];
    size_t step_count;
    struct step *root, *scope;
    struct step *payload; /* with an envelope; where a record has it, the answers go inside it */
    struct step *answers, *payload_answers;
    struct planned_field fields[RECORD_MAX_FIELDS];
    size_t field_count;
};

/* As record_layout_check. Free the plan after a failure too. */
bool plan_build(struct plan *plan, const struct record_layout *layout, size_t *field, canond_error *error);
void plan_free(struct plan *plan);

/* Both return NULL where no path goes on. */
static inline const struct step *step_member(const struct step *step, const void *key, size_t size)
{
    for (step = step->child; step; step = step->sibling)
        if (step->key_size == size && step->kind == STEP_MEMBER &&
            __builtin_memcmp(step->key, key, size) == 0)
            break;
    return step;
}

static inline const struct step *step_element(const struct step *step, uint64_t index)
{
    for (step = step->child; step; step = step->sibling)
        if (step->kind == STEP_EACH || (step->kind == STEP_INDEX && step->index == index))
            break;
    return step;
}

#endif
