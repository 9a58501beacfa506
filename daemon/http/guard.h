/* Who may ask: the checks of Host, origin and token. Any thread may use a guard. */
#ifndef CANOND_HTTP_GUARD_H
#define CANOND_HTTP_GUARD_H

#include "daemon/config/config.h"

enum access {
    ACCESS_PUBLIC, /* tells nothing of users' data */
    ACCESS_READ,   /* needs the token if the config has one, as it must off loopback */
    ACCESS_CHANGE, /* always needs it */
};

/* Request headers; NULL for one that is absent. */
struct credentials {
    const char *host, *origin, *fetch_site, *authorization;
};

struct verdict {
    unsigned refusal; /* an HTTP status, or 0 */
    bool has_token;
};

struct guard;

struct guard *guard_new(const struct config *config, bool loopback, canond_error *error);
bool guard_reload(struct guard *guard, const struct config *config, canond_error *error);
void guard_free(struct guard *guard);

/* A refusal fills `error`. */
struct verdict guard_check(struct guard *guard, const struct credentials *credentials, enum access access,
                           canond_error *error);

#endif
