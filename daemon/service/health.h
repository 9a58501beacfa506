/* Whether the daemon is doing its job, as its parts report it. Any thread may call these. */
#ifndef CANOND_HEALTH_H
#define CANOND_HEALTH_H

#include <stdbool.h>

enum health_part {
    HEALTH_KAFKA,    /* a fault here makes the instance unready */
    HEALTH_REGISTRY, /* a fault in the others is shown, and look-ups go on */
    HEALTH_STORE,
    HEALTH_REDIS,
    HEALTH_PART_COUNT,
};

struct health_fault {
    char cause[200]; /* empty if there is none */
};

const char *health_part_name(enum health_part part);
/* `cause` is NULL once the part works again. It is shown to operators: no secrets, no users' strings. */
void health_report(enum health_part part, const char *cause);
struct health_fault health_fault(enum health_part part);

/* Call it whenever all the work has come round its loop, idle or not. It feeds systemd's watchdog, and is
 * cheap. Once it has been called, a long silence fails /healthz. */
void health_progress(void);
bool health_stalled(void);

#endif
