/* An explanation as text for a person, 80 columns wide where the strings allow. */
#ifndef CANOND_EXPLAIN_DRAWING_H
#define CANOND_EXPLAIN_DRAWING_H

#include <stdio.h>

#include "index/canond.h"

/* `json` is as daemon/explain/json.h describes it. Returns false, and prints nothing, if it is not. */
bool explanation_draw(FILE *stream, canond_bytes json, canond_error *error);

#endif
