/* Finds the rows of a master list whose ids and strings do not pair off one to one. */
#ifndef CANOND_CLI_IMPORT_IDS_H
#define CANOND_CLI_IMPORT_IDS_H

#include "connectors/buffer.h"
#include "index/canond_corrections.h"

/* Zero is an empty list. */
struct import_ids {
    struct buffer uses, repeats;
    size_t next_repeat;
};

void import_ids_note(struct import_ids *ids, const canond_master *master, uint64_t line);
/* After the last row. Refuses a list that gives one id to two strings. */
bool import_ids_check(struct import_ids *ids, const char *file, canond_error *error);
/* After that, for each row in order: the line that gave its string another id, or 0. */
uint64_t import_ids_earlier_line(struct import_ids *ids, uint64_t line);
void import_ids_free(struct import_ids *ids);

#endif
