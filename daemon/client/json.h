/* JSON messages, read and written with yajl. Its own tree would cut strings at a NUL and has no depth limit.
 */
#ifndef CANOND_CLIENT_JSON_H
#define CANOND_CLIENT_JSON_H

#include "connectors/buffer.h"

#include <yajl/yajl_gen.h>

#define JSON_MAX_DEPTH 16

enum json_type {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
};

/* A document is an array of these, each container followed by all that it holds. */
struct json {
    enum json_type type;
    uint32_t count; /* of its children */
    uint32_t span;  /* itself and all that it holds */
    bool last;      /* in its container */
    canond_bytes key;
    canond_bytes text; /* of a string, number or boolean; a NUL follows it */
};

struct json_document {
    struct json *root;
    char *text;
};

bool json_parse(canond_bytes text, size_t most_values, struct json_document *document, canond_error *error);
void json_free(struct json_document *document);

/* These take NULL, and give NULL, 0 or nothing for what is missing or of another type. */
const struct json *json_first(const struct json *container);
const struct json *json_next(const struct json *value);
const struct json *json_member(const struct json *object, const char *key);
canond_bytes json_string(const struct json *object, const char *key);
const char *json_c_string(const struct json *object, const char *key);
int64_t json_integer(const struct json *object, const char *key);
double json_real(const struct json *object, const char *key);
bool json_flag(const struct json *object, const char *key);
canond_id json_id(const struct json *object, const char *key);

/* Refuses a member that `shape` does not list with that type or null. The list ends with a NULL key. */
struct json_field {
    const char *key;
    enum json_type type;
};
bool json_check_shape(const struct json *object, const struct json_field *shape, canond_error *error);

/* Each writes a member of the open object. */
void json_put_key(yajl_gen json, const char *key);
void json_put_bytes(yajl_gen json, const char *key, canond_bytes value);
void json_put_text(yajl_gen json, const char *key, const char *value);
void json_put_integer(yajl_gen json, const char *key, int64_t value);
void json_put_real(yajl_gen json, const char *key, double value);
void json_put_flag(yajl_gen json, const char *key, bool value);
/* Writes null for 0. */
void json_put_id(yajl_gen json, const char *key, canond_id id);
/* Leaves an empty value out. */
void json_put_optional(yajl_gen json, const char *key, canond_bytes value);
void json_open_array(yajl_gen json, const char *key);
void json_open_object(yajl_gen json, const char *key);
/* What has been written; borrowed until the generator is next used. */
canond_bytes json_written(yajl_gen json);

#endif
