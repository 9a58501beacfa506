/* One request as a handler sees it, and the reply that it builds. */
#ifndef CANOND_HTTP_REQUEST_H
#define CANOND_HTTP_REQUEST_H

#include "daemon/client/json.h"
#include "daemon/client/operations.h"

#define REQUEST_MAX_PARAMETERS 8

struct parameter {
    canond_bytes name, value;
};

struct request {
    const char *path;
    struct parameter parameters[REQUEST_MAX_PARAMETERS];
    size_t parameter_count;
    canond_bytes id;         /* what stands for {id} in the route's path */
    const struct json *body; /* of a POST */
    bool has_token;
    uint64_t max_body_bytes;
    struct site site; /* on OUTCOME_ELSEWHERE, its shard says where to */

    unsigned status;          /* 0: as the outcome implies */
    yajl_gen json;            /* the reply; or else: */
    const char *content_type; /* of `text` */
    struct buffer text;
    bool redirect_names_shard;
    canond_error error;
};

typedef enum outcome (*request_handler)(struct request *request);

/* Sets the message, and returns `outcome`. */
__attribute__((format(printf, 3, 4))) enum outcome request_fail(struct request *request, enum outcome outcome,
                                                                const char *format, ...);

/* `data` is NULL if the query lacks it. */
canond_bytes request_parameter(const struct request *request, const char *name);
/* These leave their result alone if the query lacks the parameter, and set the message if it is wrong. */
bool request_number(struct request *request, const char *name, uint64_t least, uint64_t most,
                    uint64_t *number);
bool request_flag(struct request *request, const char *name, bool *flag);
/* Points the site at the parameter `shard`. */
bool request_shard(struct request *request);
/* Reads `q` and `scope`, and points the site at their shard. */
bool request_input(struct request *request, canond_input *input);

/* Points the site at the shard where `find` does not return CANOND_NOT_FOUND. An id tells no shard, so after
 * those held here the request is sent on to the next of the others. */
enum outcome request_locate(struct request *request, operation_work find, void *context);

/* The same request at the writer of `shard`, with a NUL after it. If that is unknown, it returns false
 * and leaves only the path and query. */
bool request_location(const struct request *request, unsigned shard, struct buffer *url);

/* Writes `next`: the query of the following page, which is `rest` in this shard, or else the next shard. */
void request_put_next(struct request *request, const char *rest);
/* Writes `error`. */
void request_put_error(struct request *request, const char *message);

#endif
