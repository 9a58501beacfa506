/* The files of conf/profiles/, which the build turns into C. */
#ifndef CANOND_BUILTIN_H
#define CANOND_BUILTIN_H

#include <stddef.h>

struct builtin_profile {
    const char *name;
    const char *yaml;
    size_t size;
};

/* Ends with a NULL name. */
extern const struct builtin_profile builtin_profiles[];

#endif
