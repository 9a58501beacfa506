/* Answers and items as JSON: in HTTP messages, and as the lines of an export. What is read borrows its text
 * from the document. */
#ifndef CANOND_WIRE_H
#define CANOND_WIRE_H

#include "daemon/client/item.h"
#include "daemon/client/json.h"

#define WIRE_MAX_BATCH 10000 /* strings or items in one request */

/* One object, with `fault` as its member `error` unless that is NULL. False: out of memory. */
bool answer_write_json(yajl_gen json, const canond_answer *answer, const char *fault);
canond_answer answer_read_json(const struct json *object);

/* One object. Its first member, `kind`, is master, string, retired, issued, merge, separate or pin. */
void item_write_json(yajl_gen json, const struct item *item);
/* An object with no `kind`, or a bare string, is a master entry. */
bool item_read_json(const struct json *value, struct item *item, canond_error *error);

#endif
