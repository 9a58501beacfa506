/* Fills a canond_error and fails in one step: `return error_set(error, "cannot read %s: %m", path);` */
#ifndef CANOND_CONNECTORS_ERROR_H
#define CANOND_CONNECTORS_ERROR_H

#include "index/canond.h"

/* Returns false. The arguments may include `error->message` itself. */
__attribute__((format(printf, 2, 3))) bool error_set(canond_error *error, const char *format, ...);
/* Returns `status`. */
__attribute__((format(printf, 3, 4))) canond_status error_status(canond_error *error, canond_status status,
                                                                 const char *format, ...);

#endif
