#include "daemon/pipeline/events.h"

#include "daemon/mirror/mirror.h"

/* Its scope, string and canonical form follow it. */
struct entry {
    canond_event event;
    unsigned dictionary;
};

void event_log_add(void *context, unsigned dictionary, const canond_event *event)
{
    struct event_log *log = context;
    mirror_note(log->mirror, dictionary, event);
    if (event->kind == CANOND_EVENT_JOINED || event->kind == CANOND_EVENT_MOVED)
        return; /* the output record, or the merge, says it all */
    struct entry entry = {*event, dictionary};
    if (event->kind != CANOND_EVENT_SPLIT)
        entry.event.string.size = 0; /* above all, erased text must reach no topic */
    struct buffer *entries = &log->entries;
    buffer_append(entries, &entry, sizeof entry);
    buffer_append_bytes(entries, entry.event.scope);
    buffer_append_bytes(entries, entry.event.string);
    buffer_append_bytes(entries, entry.event.canonical);
}

bool event_log_next(const struct event_log *log, size_t *cursor, unsigned *dictionary, canond_event *event)
{
    if (*cursor >= log->entries.size || log->entries.failed)
        return false;
    struct entry entry;
    memcpy(&entry, log->entries.data + *cursor, sizeof entry);
    *dictionary = entry.dictionary;
    *event = entry.event;
    event->scope.data = log->entries.data + *cursor + sizeof entry;
    event->string.data = event->scope.data + event->scope.size;
    event->canonical.data = event->string.data + event->string.size;
    *cursor += sizeof entry + event->scope.size + event->string.size + event->canonical.size;
    return true;
}

void event_log_free(struct event_log *log)
{
    buffer_free(&log->entries);
}
