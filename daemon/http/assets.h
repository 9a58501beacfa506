/* Files that the build puts into the binary: the review page and the OpenAPI description. */
#ifndef CANOND_HTTP_ASSETS_H
#define CANOND_HTTP_ASSETS_H

#include <stddef.h>

struct asset {
    const char *name;
    const char *data;
    size_t size;
};

/* Ends with a NULL name. */
extern const struct asset assets[];

#endif
