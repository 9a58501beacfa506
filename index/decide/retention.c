#include "index/decide/retention.h"

#include "index/decide/moves.h"
#include "index/decide/workspace.h"

#define WINDOW 8              /* the clock moves only as far as this many timestamps in a row agree */
#define SWEEPS_PER_PERIOD 128 /* a string outstays its time by at most this share of it */

uint32_t retention_seconds_of(int64_t timestamp_ms)
{
    int64_t seconds = timestamp_ms > 0 ? timestamp_ms / 1000 : 0;
    return seconds < UINT32_MAX ? (uint32_t)seconds : UINT32_MAX;
}

static void sweep(canond_dictionary *d, uint32_t spared)
{
    uint64_t clock = d->head.clock, period = d->options.retention_seconds;
    d->head.swept_clock = clock;
    d->workspace->doomed.used = 0;
    for (uint32_t slot = 1; slot < pool_slots(&d->spellings); slot++) {
        uint64_t seen = spelling_seen(d, slot);
        bool expired = seen && seen + period < clock, unknown = !seen || seen > clock + period;
        if ((!expired && !unknown) || !spelling_at(d, slot)->cluster || slot == spared)
            continue;
        if (unknown) /* it had no timestamp, or a wild one: its time starts now */
            spelling_set_seen(d, slot, (uint32_t)clock);
        else if (!spelling_at(d, slot)->ruled)
            slots_push(&d->workspace->doomed, slot);
    }
    strings_erase_doomed(d);
}

void retention_observe(canond_dictionary *d, uint32_t spelling, int64_t timestamp_ms)
{
    struct head *head = &d->head;
    uint32_t seconds = retention_seconds_of(timestamp_ms);
    if (spelling && !seconds)
        spelling_set_seen(d, spelling, 0);
    if (!seconds)
        return;
    uint32_t seen = seconds > head->clock ? seconds : (uint32_t)head->clock;
    if (spelling && seen > spelling_seen(d, spelling))
        spelling_set_seen(d, spelling, seen);

    if ((uint64_t)timestamp_ms == head->window_last_ms) /* all the strings of one record have one voice */
        return;
    head->window_last_ms = (uint64_t)timestamp_ms;
    if (!head->window_size++ || seconds < head->window_least)
        head->window_least = seconds;
    if (head->window_size < WINDOW)
        return;
    head->window_size = 0;
    if (head->window_least > head->clock)
        head->clock = head->window_least;
    uint64_t period = d->options.retention_seconds;
    if (period && head->clock > head->swept_clock + period / SWEEPS_PER_PERIOD)
        sweep(d, spelling);
}
