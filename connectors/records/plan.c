#include "connectors/records/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "connectors/error.h"

struct builder {
    struct plan *plan;
    struct step *base; /* where users' paths start */
    canond_error *error;
};

static struct step *add_step(struct builder *builder, struct step *parent, enum step_kind kind,
                             canond_bytes key, uint32_t index, const char *path)
{
    struct plan *plan = builder->plan;
    struct step *step = plan->step_count < PLAN_MAX_STEPS ? calloc(1, sizeof *step + key.size + 1) : NULL;
    if (!step) {
        error_set(builder->error, "the paths have more than %d steps in all", PLAN_MAX_STEPS);
        return NULL;
    }
    step->kind = kind;
    step->key_size = (uint32_t)key.size;
    step->index = index;
    step->path = path;
    memcpy(step->key, key.data, key.size);
    step->number = (uint16_t)plan->step_count;
    plan->steps[plan->step_count++] = step;

    step->owner = parent && kind != STEP_EACH ? parent->owner : step;
    step->cell = step->owner->cell_count++;
    if (parent) {
        step->parent = parent;
        step->arrays = (uint16_t)(parent->arrays + (kind == STEP_EACH));
        step->sibling = parent->child;
        parent->child = step;
    }
    return step;
}

static struct step *add_member(struct builder *builder, struct step *parent, const char *key,
                               enum step_role role)
{
    struct step *step = add_step(builder, parent, STEP_MEMBER, (canond_bytes){key, strlen(key)}, 0, key);
    if (step)
        step->role = role;
    return step;
}

static struct step *follow(struct builder *builder, struct step *parent, enum step_kind kind,
                           canond_bytes key, uint32_t index, const char *path)
{
    if (parent->role == ROLE_STRING) {
        error_set(builder->error, "path %s goes on where %s ends", path, parent->path);
        return NULL;
    }
    for (struct step *step = parent->child; step; step = step->sibling) {
        if (step->kind != kind && step->kind != STEP_MEMBER && kind != STEP_MEMBER) {
            error_set(builder->error, "paths %s and %s read one array with both [] and a position",
                      step->path, path);
            return NULL;
        }
        if (step->kind != kind || step->index != index || step->key_size != key.size ||
            memcmp(step->key, key.data, key.size) != 0)
            continue;
        if (step->role != ROLE_ANSWERS)
            return step;
        error_set(builder->error, "path %s reads the member that holds the answers", path);
        return NULL;
    }
    return add_step(builder, parent, kind, key, index, path);
}

/* Reads `[]`, `[*]` or `[N]` at `*cursor`. */
static struct step *follow_brackets(struct builder *builder, struct step *step, const char **cursor,
                                    const char *path)
{
    const char *inside = *cursor + 1;
    size_t digits = strspn(inside, "0123456789");
    const char *close = inside + (*inside == '*' ? 1 : digits);
    if (*close != ']' || digits > 9) {
        error_set(builder->error,
                  "path %s: brackets hold nothing, or a position from 0; write \\[ for one in a key", path);
        return NULL;
    }
    *cursor = close + 1;
    return follow(builder, step, digits ? STEP_INDEX : STEP_EACH, (canond_bytes){"", 0},
                  digits ? (uint32_t)strtoul(inside, NULL, 10) : 0, path);
}

static struct step *follow_key(struct builder *builder, struct step *step, const char **cursor,
                               const char *path)
{
    char key[PLAN_MAX_PATH];
    size_t size = 0;
    const char *at = *cursor;
    for (; *at && *at != '.' && *at != '['; at++) {
        if (*at == '\\' && at[1])
            at++;
        key[size++] = *at;
    }
    *cursor = at;
    if (!size) {
        error_set(builder->error, "path \"%s\" lacks a key; write \\. for a dot in a key", path);
        return NULL;
    }
    return follow(builder, step, STEP_MEMBER, (canond_bytes){key, size}, 0, path);
}

static struct step *add_path(struct builder *builder, const char *path)
{
    if (strlen(path) > PLAN_MAX_PATH) {
        error_set(builder->error, "a path is longer than %d bytes", PLAN_MAX_PATH);
        return NULL;
    }
    const char *cursor = strncmp(path, "$.", 2) == 0 ? path + 2 : path;
    struct step *step = follow_key(builder, builder->base, &cursor, path);
    while (step && *cursor) {
        if (*cursor == '[') {
            step = follow_brackets(builder, step, &cursor, path);
        } else if (*cursor++ == '.') {
            step = follow_key(builder, step, &cursor, path);
        } else {
            error_set(builder->error, "path %s lacks a dot after ]", path);
            return NULL;
        }
    }
    if (!step)
        return NULL;
    if (step->child) {
        error_set(builder->error, "path %s goes on where %s ends", step->child->path, path);
        return NULL;
    }
    if (step->arrays > PLAN_MAX_ARRAYS) {
        error_set(builder->error, "path %s passes through more than %d arrays", path, PLAN_MAX_ARRAYS);
        return NULL;
    }
    step->role = ROLE_STRING;
    step->path = path;
    return step;
}

static bool within(const struct step *step, const struct step *ancestor)
{
    while (step && step != ancestor)
        step = step->parent;
    return step != NULL;
}

static bool name_field(struct builder *builder, struct planned_field *field)
{
    const struct record_field *options = field->options;
    const struct text_list *words =
        options->name ? &(struct text_list){(const char *[]){options->name}, 1} : &options->paths;
    for (size_t i = 0; i < words->count; i++)
        field->name_size += strlen(words->items[i]) + (i > 0);
    char *end = field->name = calloc(1, field->name_size + 1);
    if (!end)
        return error_set(builder->error, "out of memory");
    for (size_t i = 0; i < words->count; i++)
        end = stpcpy(stpcpy(end, i ? "+" : ""), words->items[i]);
    for (const struct planned_field *other = builder->plan->fields; other < field; other++)
        if (other->name && strcmp(other->name, field->name) == 0)
            return error_set(builder->error, "two fields are called %s; give one a `name`", field->name);
    return true;
}

static bool plan_paths(struct builder *builder, struct planned_field *field)
{
    const struct record_field *options = field->options;
    if (options->paths.count < 1 || options->paths.count > PLAN_MAX_PATHS)
        return error_set(builder->error, "a field needs a `path`, or a list of up to %d", PLAN_MAX_PATHS);
    for (size_t i = 0; i < options->paths.count; i++) {
        struct step *step = add_path(builder, options->paths.items[i]);
        if (!step)
            return false;
        if (within(step->owner, field->anchor))
            field->anchor = step->owner;
        else if (!within(field->anchor, step->owner))
            return error_set(builder->error, "path %s is in another array than the field's other paths",
                             step->path);
        if (options->replace && step->replaced)
            return error_set(builder->error, "two fields replace %s", step->path);
        step->replaced |= options->replace;
        field->parts[field->part_count++] = step;
    }
    field->scope = builder->plan->scope;
    if (options->scope && !(field->scope = add_path(builder, options->scope)))
        return false;
    if (field->scope && !within(field->anchor, field->scope->owner))
        return error_set(builder->error, "scope %s is in an array that the field is not in",
                         field->scope->path);
    return true;
}

static bool plan_field(struct builder *builder, struct planned_field *field)
{
    const struct plan *plan = builder->plan;
    const struct record_field *options = field->options;
    const char *separator = options->separator ? options->separator : ", ";
    field->separator = (canond_bytes){separator, strlen(separator)};
    field->least_percent = (unsigned)ceil(options->min_confidence * 100 - 1e-6);
    field->anchor = plan->root;
    if (options->dictionary >= RECORD_MAX_FIELDS)
        return error_set(builder->error, "there are more than %d dictionaries", RECORD_MAX_FIELDS);
    if (options->replace && plan->in_headers)
        return error_set(builder->error, "`replace` changes the value, but the answers go in headers");
    if (options->replace && options->paths.count > 1)
        return error_set(builder->error, "`replace` needs a field with one path");
    if (plan->layout->format != RECORD_TEXT)
        return plan_paths(builder, field) && name_field(builder, field);

    if (options->paths.count || options->scope || plan->layout->scope)
        return error_set(builder->error,
                         "a plain-text value has no members, so there is no `path` or `scope`");
    plan->root->role = ROLE_STRING;
    field->parts[field->part_count++] = plan->root;
    return name_field(builder, field);
}

static bool plan_frame(struct builder *builder)
{
    struct plan *plan = builder->plan;
    builder->base = plan->root = add_member(builder, NULL, "", ROLE_NONE);
    if (!plan->root)
        return false;
    plan->root->path = "the value";
    if (!plan->in_headers && !(plan->answers = add_member(builder, plan->root, PLAN_MEMBER, ROLE_ANSWERS)))
        return false;
    if (plan->layout->envelope == RECORD_ENVELOPE_NONE)
        return true;

    builder->base = plan->payload = add_member(builder, plan->root, "payload", ROLE_ENVELOPE);
    if (!plan->payload)
        return false;
    if (!plan->in_headers &&
        !(plan->payload_answers = add_member(builder, plan->payload, PLAN_MEMBER, ROLE_ANSWERS)))
        return false;
    if (plan->layout->envelope == RECORD_ENVELOPE_DEBEZIUM)
        builder->base = add_member(builder, plan->payload, "after", ROLE_ENVELOPE);
    return builder->base != NULL;
}

bool plan_build(struct plan *plan, const struct record_layout *layout, size_t *field, canond_error *error)
{
    *plan =
        (struct plan){.layout = layout,
                      .in_headers = layout->format != RECORD_JSON || layout->placement == RECORD_IN_HEADERS};
    struct builder builder = {.plan = plan, .error = error};
    *field = layout->field_count;
    if (layout->field_count > RECORD_MAX_FIELDS)
        return error_set(error, "there are more than %d fields", RECORD_MAX_FIELDS);
    if (!plan_frame(&builder) || (layout->scope && !(plan->scope = add_path(&builder, layout->scope))))
        return false;
    if (plan->scope && plan->scope->arrays)
        return error_set(error, "a record has one scope, so it cannot hold []; a field's own `scope` can");

    for (*field = 0; *field < layout->field_count; ++*field) {
        plan->fields[plan->field_count++].options = &layout->fields[*field];
        if (!plan_field(&builder, &plan->fields[*field]))
            return false;
    }
    if (layout->envelope != RECORD_ENVELOPE_DEBEZIUM)
        return true;

    /* Without schemas there is no `payload`, so the same steps hang from a top-level `after` too. */
    struct step *after = add_member(&builder, plan->root, "after", ROLE_ENVELOPE);
    if (after)
        after->child = builder.base->child;
    return after != NULL;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->step_count; i++)
        free(plan->steps[i]);
    for (size_t i = 0; i < plan->field_count; i++)
        free(plan->fields[i].name);
}

bool record_layout_check(const struct record_layout *layout, size_t *field, canond_error *error)
{
    struct plan plan;
    bool sound = plan_build(&plan, layout, field, error);
    plan_free(&plan);
    return sound;
}
