/* Where a Redis server is, and how canond uses it. */
#ifndef CANOND_REDIS_OPTIONS_H
#define CANOND_REDIS_OPTIONS_H

#include <stdint.h>

struct redis_options {
    const char *url;                /* holds no password, so it may be logged */
    const char *host, *socket_path; /* from `url`; one of them is NULL */
    uint64_t port, database;
    const char *user, *password;
    const char *prefix; /* of every key, before its first colon */
    uint64_t timeout_ms;
    uint64_t max_backlog_bytes; /* past it, changes are dropped and a refill takes their place */
};

#endif
