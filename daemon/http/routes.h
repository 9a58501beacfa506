#ifndef CANOND_HTTP_ROUTES_H
#define CANOND_HTTP_ROUTES_H

#include "daemon/http/guard.h"
#include "daemon/http/request.h"

enum pace {
    PACE_QUICK, /* microseconds of work */
    PACE_SLOW,
};

struct route {
    const char *method;
    const char *path;       /* as in openapi.yaml */
    const char *parameters; /* that its query may hold, each between spaces; NULL ignores the query */
    enum access access;
    enum pace pace;
    request_handler handle;
};

/* Ends with a NULL method. */
extern const struct route routes[];

struct route_match {
    const struct route *route; /* NULL if there is none */
    canond_bytes dictionary, id;
    char allowed[32]; /* with no route: the methods that the path has, if any */
};

struct route_match route_find(const char *method, const char *path);
/* Finds the request's dictionary, checks its parameters and runs the handler. */
enum outcome route_run(const struct route_match *match, struct request *request);

#endif
