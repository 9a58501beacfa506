#ifndef CANOND_EVENTS_H
#define CANOND_EVENTS_H

#include "index/state/spellings.h"

/* `spelling`, `from` and `cluster` are slots, or 0 where the kind of event has none. */
static inline void event_raise(const canond_dictionary *d, canond_event_kind kind, uint32_t spelling,
                               uint32_t from, uint32_t cluster)
{
    if (!d->options.on_event)
        return;
    canond_event event = {.kind = kind,
                          .version = d->head.version,
                          .from = cluster_at(d, from)->id,
                          .cluster = cluster_at(d, cluster)->id};
    if (cluster) {
        canond_input canonical = spelling_input(d, cluster_at(d, cluster)->canonical);
        event.scope = canonical.scope;
        event.canonical = canonical.string;
    }
    if (spelling) {
        canond_input input = spelling_input(d, spelling);
        event.scope = input.scope;
        event.string = kind == CANOND_EVENT_CLOSED ? event.string : input.string;
    }
    d->options.on_event(d->options.event_context, &event);
}

#endif
