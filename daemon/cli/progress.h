/* A bar on standard error, shown only on a terminal and only once the work has taken a while. */
#ifndef CANOND_CLI_PROGRESS_H
#define CANOND_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool on_terminal, drawn;
    int64_t started_ms, next_ms;
};

struct progress progress_start(void);
/* With a `total` of 0, `done` is shown as bytes. */
void progress_show(struct progress *progress, const char *label, uint64_t done, uint64_t total);
void progress_clear(struct progress *progress);
double progress_seconds(const struct progress *progress);

#endif
