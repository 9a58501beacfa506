/* A record of JSON Lines may lack a member, so only the end of the file shows that a path is wrong. */
#ifndef CANOND_FILES_PATH_CHECK_H
#define CANOND_FILES_PATH_CHECK_H

#include "connectors/files/table.h"

struct path_check {
    bool found; /* a string, in any record; the reader sets it */
    struct buffer first_record;
    const char *first_field;
    const char *unseen[TABLE_MAX_FIELDS + 2]; /* paths whose last key no record has mentioned */
    size_t unseen_count;
};

void path_check_begin(struct path_check *check, const struct table_layout *layout);
void path_check_free(struct path_check *check);
void path_check_search(struct path_check *check, canond_bytes record);
/* Names a path that no record had, and the first record's members. */
bool path_check_end(struct path_check *check, const char *file, canond_error *error);

static inline void path_check_note(struct path_check *check, canond_bytes record)
{
    if (check->unseen_count)
        path_check_search(check, record);
}

#endif
