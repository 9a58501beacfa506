/* Turns what a handler made of a request into a response. */
#ifndef CANOND_HTTP_REPLY_H
#define CANOND_HTTP_REPLY_H

#include "daemon/http/request.h"

#include <microhttpd.h>

/* `allowed` is the Allow header of a 405. */
enum MHD_Result reply_send(struct MHD_Connection *connection, struct request *request, enum outcome outcome,
                           const char *allowed);

#endif
