/* The records of one source mostly differ only in their strings and numbers. A shape is what is left of a
 * value that the JSON parser has accepted, once those scalars are cut out:
 *
 *   {"id":  _  ,"to":{"street":  _  }}
 *
 * A value with the same bytes around other scalars is JSON too, and has its fields in the same gaps, so it
 * needs no parsing. Shapes only save time: they refuse nothing, and what fits none goes to the parser. */
#ifndef CANOND_RECORDS_SHAPES_H
#define CANOND_RECORDS_SHAPES_H

#include "connectors/records/finds.h"

#define SHAPE_MAX_SCALARS 2048

/* A value that a path leads to. */
struct visit {
    const struct step *step;
    uint32_t position; /* in its array */
    uint32_t scalar;   /* its number from 1, or 0 for an object or array */
};

struct shape {
    uint32_t first_visit, visit_count;
    uint32_t last_scalar, distance; /* the answers go this far behind that scalar */
};

/* Zero is empty. */
struct shapes {
    struct buffer pieces, text, shapes, visits;
    uint32_t misses;

    /* Of the value in hand, with their quotes. Number 0 is empty, and stands at the value's start. */
    struct span scalars[SHAPE_MAX_SCALARS + 1];
    /* The parser fills these, if `wanted`. */
    bool wanted;
    uint32_t scalar_count;
    struct buffer new_visits;
};

void shapes_free(struct shapes *shapes);

/* Returns the shape of the value at `start` and fills `scalars`, or returns NULL. The value is then UTF-8,
 * and no scalar that a path leads to has an escape. `*size` is the offset of its end; the rest is not looked
 * at. */
const struct shape *shapes_match(struct shapes *shapes, canond_bytes text, uint32_t start, size_t *size);

/* Comes before the parser, and sets `wanted`. */
void shapes_begin(struct shapes *shapes, uint32_t start);
/* Comes after it, with the offset at which the answers go. `value` ends in its closing bracket. */
void shapes_add(struct shapes *shapes, canond_bytes value, uint32_t splice);

static inline const struct visit *shape_visits(const struct shapes *shapes, const struct shape *shape)
{
    return BUFFER_ITEMS(&shapes->visits, struct visit) + shape->first_visit;
}

static inline uint32_t shape_splice(const struct shapes *shapes, const struct shape *shape)
{
    return span_end(shapes->scalars[shape->last_scalar]) + shape->distance;
}

#endif
