/* Users' text on a terminal. */
#ifndef CANOND_TERMINAL_H
#define CANOND_TERMINAL_H

#include <stdio.h>

#include "index/canond.h"

/* Spells out what could move the cursor, reorder the line or go unseen: ESC becomes \u001b. */
void terminal_print(FILE *stream, canond_bytes text);

#endif
