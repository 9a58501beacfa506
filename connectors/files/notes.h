/* Where the first reading found each row's string, kept in a temporary file so that later readings need not
 * parse the row again. Notes only save time: where there is no room for them, rows are parsed as before. */
#ifndef CANOND_FILES_NOTES_H
#define CANOND_FILES_NOTES_H

#include <stdio.h>

#include "index/canond.h"

/* NULL stands for no notes. */
FILE *notes_open(void);
FILE *notes_rewind(FILE *notes);
void notes_close(FILE *notes);

/* Takes every row in turn. `input` is NULL for a row that holds more than that to remember. */
void notes_add(FILE *notes, canond_bytes row, const canond_input *input);
/* Likewise. False: the row must be parsed. */
bool notes_next(FILE *notes, canond_bytes row, canond_input *input);

#endif
