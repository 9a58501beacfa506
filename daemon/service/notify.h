/* What the daemon tells systemd. Without systemd, these do nothing. */
#ifndef CANOND_NOTIFY_H
#define CANOND_NOTIFY_H

#include <stdint.h>

/* After start-up, as a standby too, and after every reload, good or bad. */
void notify_ready(void);
void notify_reloading(void);
void notify_stopping(void);
/* The line that `systemctl status` shows. */
__attribute__((format(printf, 1, 2))) void notify_status(const char *format, ...);
/* Call it as a long start or stop gets on: each call buys another minute. */
void notify_more_time(void);
/* health_progress calls it. */
void notify_watchdog(void);
/* How long systemd waits for that; 0 if it does not. */
int64_t notify_watchdog_ms(void);

#endif
