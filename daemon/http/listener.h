/* The socket on which HTTP is served. */
#ifndef CANOND_HTTP_LISTENER_H
#define CANOND_HTTP_LISTENER_H

#include "daemon/config/config.h"

struct listener {
    int socket;
    bool loopback;
    char url[128]; /* at which this machine reaches it */
};

/* Port 0 takes any free one. */
bool listener_open(const struct config_http *http, struct listener *listener, canond_error *error);

#endif
