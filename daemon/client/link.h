/* JSON requests to a daemon, with the token, following its redirects. */
#ifndef CANOND_LINK_H
#define CANOND_LINK_H

#include "daemon/client/client.h"
#include "daemon/client/doorplate.h"
#include "daemon/client/json.h"

struct link;

/* Whether `options` name a daemon, or a folder on which one runs. */
bool link_is_possible(const struct client_options *options);
struct link *link_open(const struct client_options *options, canond_error *error);
void link_close(struct link *link);

/* With no slash at its end. */
const char *link_server(const struct link *link);
/* "" if there is none. */
const char *link_token(const struct link *link);

struct link_reply {
    canond_bytes text; /* borrowed until the next request */
    struct json_document json;
};

/* `target` is a path on the server, or a whole URL that the server gave. `body.data` may be NULL. On success,
 * free the reply's document. */
bool link_request(struct link *link, const char *method, const char *target, canond_bytes body,
                  struct link_reply *reply, canond_error *error);

/* A request that no instance can take yet is repeated after a pause, for as long as a failover takes. */
#define LINK_MOST_PAUSES 60
void link_pause(void);

/* Appends `text`, percent-encoded. */
void url_append_encoded(struct buffer *url, canond_bytes text);

#endif
