/* What a reader has found in one value, by the steps of a plan. JSON and Avro readers fill it alike. */
#ifndef CANOND_RECORDS_FINDS_H
#define CANOND_RECORDS_FINDS_H

#include "connectors/buffer.h"
#include "connectors/records/plan.h"

struct span {
    uint32_t start, size;
};

static inline uint32_t span_end(struct span span)
{
    return span.start + span.size;
}

static inline canond_bytes span_bytes(const char *base, struct span span)
{
    return (canond_bytes){span.size ? base + span.start : NULL, span.size};
}

struct cell {
    struct span text; /* decoded, in `finds.text` */
    struct span raw;  /* as JSON wrote it, in the value */
    bool visited;
};

/* The root, or one element of an array that a `[]` reads. */
struct element {
    const struct step *owner;
    uint32_t parent, first_cell, position;
};

struct finds {
    const struct plan *plan;
    struct buffer elements, cells;
    struct buffer *text;           /* the batch's */
    uint32_t open[PLAN_MAX_STEPS]; /* by owner: its latest element */
    struct record_fault *fault;
    enum record_status status;
};

void finds_begin(struct finds *finds, struct record_fault *fault);
void finds_free(struct finds *finds);

/* Whatever returns false here has set `status` and filled `fault`. */
__attribute__((format(printf, 3, 4))) bool finds_reject(struct finds *finds, const char *cause,
                                                        const char *format, ...);
bool finds_out_of_memory(struct finds *finds);
bool finds_too_deep(struct finds *finds);

/* The reader has come to a value at `step`, which is at `position` if its parent is an array. */
bool finds_visit(struct finds *finds, const struct step *step, uint64_t position);
/* That value is a string, or a number in these digits. */
bool finds_string(struct finds *finds, const struct step *step, canond_bytes text);
/* That value is neither, nor null. */
bool finds_other(struct finds *finds, const struct step *step, bool is_object, const char *what);

static inline bool finds_boolean(struct finds *finds, const struct step *step)
{
    return finds_other(finds, step, false, "true or false");
}

/* The cell of `step` that goes with `element`: its own, or that of an element around it. */
static inline struct cell *finds_cell(const struct finds *finds, uint32_t element, const struct step *step)
{
    const struct element *elements = BUFFER_ITEMS(&finds->elements, struct element);
    while (elements[element].owner != step->owner)
        element = elements[element].parent;
    return BUFFER_ITEMS(&finds->cells, struct cell) + elements[element].first_cell + step->cell;
}

static inline struct cell *finds_open_cell(const struct finds *finds, const struct step *step)
{
    return finds_cell(finds, finds->open[step->owner->number], step);
}

#endif
