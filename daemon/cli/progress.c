#include "daemon/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "daemon/service/clock.h"

#define FIRST_DRAWING_MS 500
#define REDRAWING_MS 100
#define WIDTH 30
#define CLEAR_LINE "\r\033[K"

struct progress progress_start(void)
{
    int64_t now = clock_steady_ms();
    return (struct progress){
        .on_terminal = isatty(STDERR_FILENO), .started_ms = now, .next_ms = now + FIRST_DRAWING_MS};
}

void progress_show(struct progress *progress, const char *label, uint64_t done, uint64_t total)
{
    if (!progress->on_terminal || clock_steady_ms() < progress->next_ms)
        return;
    progress->next_ms = clock_steady_ms() + REDRAWING_MS;
    progress->drawn = true;
    if (total == 0) {
        (void)fprintf(stderr, CLEAR_LINE "%-10s%.1f MB", label, (double)done / 1e6);
        return;
    }
    double share = done < total ? (double)done / (double)total : 1;
    char bar[WIDTH + 1] = "";
    for (int i = 0; i < WIDTH; i++)
        bar[i] = i < share * WIDTH ? '#' : '-';
    (void)fprintf(stderr, CLEAR_LINE "%-10s[%s] %3.0f%%", label, bar, 100 * share);
}

void progress_clear(struct progress *progress)
{
    if (progress->drawn)
        (void)fputs(CLEAR_LINE, stderr);
    progress->drawn = false;
}

double progress_seconds(const struct progress *progress)
{
    return (double)(clock_steady_ms() - progress->started_ms) / 1000;
}
