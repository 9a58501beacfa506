/* The HTTP interface, served from threads of its own. */
#ifndef CANOND_HTTP_SERVER_H
#define CANOND_HTTP_SERVER_H

#include "daemon/client/host.h"
#include "daemon/config/config.h"

struct http_server;

/* Start it once the state folder is locked and before a restore, so that /readyz can tell of that. `host` is
 * borrowed until the server stops, and `config` only for the call. Returns NULL and fills `error` on failure.
 */
struct http_server *http_server_start(const struct config *config, const struct host *host,
                                      canond_error *error);
/* Takes up the token and the host names of a reloaded config. */
bool http_server_reload(struct http_server *server, const struct config *config, canond_error *error);
/* Waits for requests under way, so the host must finish or fail their changes. NULL is fine. */
void http_server_stop(struct http_server *server);

#endif
