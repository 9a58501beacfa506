#include "daemon/service/health.h"

#include "daemon/service/clock.h"
#include "daemon/service/notify.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    FEED_EVERY_MS = 500,
    STALLED_AFTER_MS = 150000, /* a commit may block for four transaction timeouts */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct health_fault faults[HEALTH_PART_COUNT];
static _Atomic int64_t progress_ms;

const char *health_part_name(enum health_part part)
{
    static const char *const names[HEALTH_PART_COUNT] = {"kafka", "registry", "store", "redis"};
    return names[part];
}

void health_report(enum health_part part, const char *cause)
{
    pthread_mutex_lock(&lock);
    snprintf(faults[part].cause, sizeof faults[part].cause, "%s", cause ? cause : "");
    pthread_mutex_unlock(&lock);
}

struct health_fault health_fault(enum health_part part)
{
    pthread_mutex_lock(&lock);
    struct health_fault fault = faults[part];
    pthread_mutex_unlock(&lock);
    return fault;
}

void health_progress(void)
{
    int64_t now = clock_steady_ms();
    if (now - progress_ms < FEED_EVERY_MS)
        return;
    progress_ms = now;
    notify_watchdog();
}

bool health_stalled(void)
{
    /* An operator who allows longer transactions has to lengthen the watchdog, and the probe follows it. */
    int64_t last = progress_ms, watchdog_ms = notify_watchdog_ms();
    return last != 0 && clock_steady_ms() - last > (watchdog_ms ? watchdog_ms * 5 / 6 : STALLED_AFTER_MS);
}
