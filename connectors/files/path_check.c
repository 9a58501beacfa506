#include "connectors/files/path_check.h"

#include <ctype.h>
#include <yajl/yajl_tree.h>

#include "connectors/error.h"

#define MOST_LISTED 300 /* bytes of member names in a message */

void path_check_begin(struct path_check *check, const struct table_layout *layout)
{
    *check = (struct path_check){.first_field = layout->fields[0], .unseen_count = layout->field_count};
    memcpy(check->unseen, layout->fields, sizeof layout->fields);
    if (layout->scope_field)
        check->unseen[check->unseen_count++] = layout->scope_field;
    if (layout->extra_count)
        check->unseen[check->unseen_count++] = layout->extras[0];
}

void path_check_free(struct path_check *check)
{
    buffer_free(&check->first_record);
}

/* Appends the record's members to the message. Returns whether `name` is one. */
static bool list_members(struct buffer *record, const char *name, canond_error *error)
{
    buffer_append_byte(record, '\0');
    yajl_val object = record->failed ? NULL : yajl_tree_parse(record->data, NULL, 0);
    bool listed = false;
    for (size_t i = 0; YAJL_IS_OBJECT(object) && i < object->u.object.len; i++) {
        const char *key = object->u.object.keys[i];
        listed |= strcmp(key, name) == 0;
        if (strlen(error->message) < MOST_LISTED)
            error_set(error, "%s%s \"%.60s\"", error->message, i ? "," : "; the first record has", key);
    }
    yajl_tree_free(object);
    for (char *letter = error->message; *letter; letter++)
        *letter = iscntrl((unsigned char)*letter) ? ' ' : *letter;
    return listed;
}

/* Says yes where it cannot tell, as for a key that JSON may escape. */
static bool mentions_last_key(canond_bytes record, const char *path)
{
    const char *key = strrchr(path, '.') ? strrchr(path, '.') + 1 : path;
    size_t size = strcspn(key, "[");
    for (size_t i = 0; i < size; i++)
        if (!isalnum((unsigned char)key[i]) && !strchr("_- ", key[i]))
            return true;
    const char *end = record.data + record.size;
    for (const char *at = record.data; size && (at = memmem(at, (size_t)(end - at), key, size)); at++)
        if (at + size < end && at[size] == '"' && (at[-1] == '"' || at[-1] == '.'))
            return true;
    return size == 0;
}

void path_check_search(struct path_check *check, canond_bytes record)
{
    if (check->first_record.size == 0)
        buffer_append_bytes(&check->first_record, record);
    for (size_t i = check->unseen_count; i-- > 0;)
        if (mentions_last_key(record, check->unseen[i]))
            check->unseen[i] = check->unseen[--check->unseen_count];
}

bool path_check_end(struct path_check *check, const char *file, canond_error *error)
{
    if (check->first_record.size == 0 || (check->found && check->unseen_count == 0))
        return true;
    const char *path = check->unseen_count ? check->unseen[0] : check->first_field;
    error_set(error, "%s: no record has text in \"%s\"", file, path);
    return list_members(&check->first_record, path, error) && check->unseen_count == 0;
}
