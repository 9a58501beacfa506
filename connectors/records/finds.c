#include "connectors/records/finds.h"

#include <stdarg.h>
#include <stdio.h>

void finds_begin(struct finds *finds, struct record_fault *fault)
{
    buffer_clear(&finds->elements);
    buffer_clear(&finds->cells);
    finds->fault = fault;
    finds->status = RECORD_ACCEPTED;
}

void finds_free(struct finds *finds)
{
    buffer_free(&finds->elements);
    buffer_free(&finds->cells);
}

bool finds_reject(struct finds *finds, const char *cause, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(finds->fault->message, sizeof finds->fault->message, format, values);
    va_end(values);
    finds->fault->cause = cause;
    finds->status = RECORD_REJECTED;
    return false;
}

bool finds_out_of_memory(struct finds *finds)
{
    finds_reject(finds, "no_memory", "out of memory");
    finds->status = RECORD_NO_MEMORY;
    return false;
}

bool finds_too_deep(struct finds *finds)
{
    return finds_reject(finds, "too_deep", "the value is nested more than %d deep", RECORD_MAX_DEPTH);
}

static bool open_element(struct finds *finds, const struct step *owner, uint64_t position)
{
    size_t number = BUFFER_COUNT(&finds->elements, struct element);
    size_t first_cell = BUFFER_COUNT(&finds->cells, struct cell);
    if (number > RECORD_MAX_STRINGS)
        return finds_reject(finds, "too_large", "the arrays of %s have more than %d elements", owner->path,
                            RECORD_MAX_STRINGS);
    struct element *element = BUFFER_PUSH(&finds->elements, struct element);
    void *cells = buffer_extend(&finds->cells, owner->cell_count * sizeof(struct cell));
    if (!element || !cells)
        return finds_out_of_memory(finds);
    memset(cells, 0, owner->cell_count * sizeof(struct cell));
    *element = (struct element){owner, owner->parent ? finds->open[owner->parent->owner->number] : 0,
                                (uint32_t)first_cell, (uint32_t)position};
    finds->open[owner->number] = (uint32_t)number;
    return true;
}

bool finds_visit(struct finds *finds, const struct step *step, uint64_t position)
{
    if (step->owner == step)
        return open_element(finds, step, position);
    struct cell *cell = finds_open_cell(finds, step);
    if (cell->visited) /* readers disagree on which of the two counts */
        return finds_reject(finds, "duplicate_key", "the key \"%s\" of %s stands twice", step->key,
                            step->path);
    cell->visited = true;
    return true;
}

bool finds_string(struct finds *finds, const struct step *step, canond_bytes text)
{
    if (step->role != ROLE_STRING)
        return finds_other(finds, step, false, "a string or number");
    if (text.size > CANOND_MAX_STRING)
        return finds_reject(finds, "too_large", "%s has %zu bytes; the limit is %d", step->path, text.size,
                            CANOND_MAX_STRING);
    finds_open_cell(finds, step)->text = (struct span){(uint32_t)finds->text->size, (uint32_t)text.size};
    buffer_append_bytes(finds->text, text);
    return true;
}

bool finds_other(struct finds *finds, const struct step *step, bool is_object, const char *what)
{
    if (step->role == ROLE_STRING)
        return finds_reject(finds, "invalid_field", "%s is %s, not a string", step->path, what);
    if (is_object || step->role == ROLE_NONE)
        return true;
    if (step->role == ROLE_ENVELOPE)
        return finds_reject(finds, "unsupported_framing", "the envelope's \"%s\" is %s, not an object",
                            step->key, what);
    return finds_reject(finds, "invalid_field", "the record has a member \"%s\" of its own, which is %s",
                        step->key, what);
}
