/* A file that the build has put into the binary. An array of them ends with a NULL name. */
#ifndef CANOND_EMBEDDED_H
#define CANOND_EMBEDDED_H

#include <stddef.h>

struct embedded_file {
    const char *name; /* with its extension */
    const unsigned char *data;
    size_t size;
};

#endif
