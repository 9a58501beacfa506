/* What the engines report during a transaction, kept until it can be published outside their lock. */
#ifndef CANOND_PIPELINE_EVENTS_H
#define CANOND_PIPELINE_EVENTS_H

#include "connectors/buffer.h"

struct mirror;

struct event_log {
    struct buffer entries;
    struct mirror *mirror; /* hears of each event too; may be NULL */
};

/* For event_relay.hear. */
void event_log_add(void *context, unsigned dictionary, const canond_event *event);
/* Reads the entry at `*cursor`, which starts at 0. The event's text is borrowed from the log. */
bool event_log_next(const struct event_log *log, size_t *cursor, unsigned *dictionary, canond_event *event);
void event_log_free(struct event_log *log);

#endif
