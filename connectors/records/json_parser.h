/* Reads a JSON value with yajl, which alone judges what is JSON. */
#ifndef CANOND_RECORDS_JSON_PARSER_H
#define CANOND_RECORDS_JSON_PARSER_H

#include "connectors/records/json.h"
#include "connectors/records/shapes.h"

struct json_parser;

/* It notes each value's scalars and visits in `shapes`, while they are wanted. */
struct json_parser *json_parser_new(struct shapes *shapes);
void json_parser_free(struct json_parser *parser);

/* As json_read, for a value with no space at its end. */
bool json_parser_read(struct json_parser *parser, struct finds *finds, canond_bytes value, size_t start,
                      struct buffer *kept, struct json_splice *splice);

#endif
