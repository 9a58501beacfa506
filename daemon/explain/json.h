/* An explanation as JSON. HTTP sends it, `canond explain --json` prints it, and the terminal drawing is made
 * from it, so all three say the same.
 *
 *   {"input": "55 W Cermak", "scope": "", "known": false, "summary": "...",
 *    "answer": {"canonical": "55 W Cermak Rd", "cluster": "1k3f", "match": "border", "confidence": 0.98,
 *               "differs": ["street_type"], "version": 7},
 *    "words": [{"text": "55", "role": "house"}, ...],
 *    "graph": {"sizes": [3, 3, ... 1], "border": 58},           sizes[o] for each overlap o from 0 to 64
 *    "neighbours": [{"cluster": "1k3f", "canonical": "...", "nearest": "...", "overlap": 58,
 *                    "verdict": "chosen" | "outside" | "refused", "reason": null | "..."}, ...]}
 *
 * `canonical` and `cluster` of the answer are null for a string that matches nothing. */
#ifndef CANOND_EXPLAIN_JSON_H
#define CANOND_EXPLAIN_JSON_H

#include <yajl/yajl_gen.h>

#include "index/canond.h"

/* Writes one object. */
void explanation_write_json(yajl_gen json, const canond_input *input, const canond_explanation *explanation);

#endif
