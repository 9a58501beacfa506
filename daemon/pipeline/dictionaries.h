/* Opening a config's dictionaries in a state folder. */
#ifndef CANOND_PIPELINE_DICTIONARIES_H
#define CANOND_PIPELINE_DICTIONARIES_H

#include "daemon/config/config.h"
#include "daemon/state/state.h"

/* Passes on the engines' events, each with its dictionary's index. Set `hear`, which may be NULL, and
 * `context`. */
struct event_relay {
    void (*hear)(void *context, unsigned dictionary, const canond_event *event);
    void *context;
    struct event_source {
        const struct event_relay *relay;
        unsigned dictionary;
    } sources[STATE_MAX_DICTIONARIES];
};

/* Those that the config names, in its order, or else all that the folder holds. `relay` must outlive them.
 * Fails like state_open. */
canond_status dictionaries_open(struct state *state, const struct config *config, struct event_relay *relay,
                                canond_error *error);
/* For state_options.notice. */
void dictionary_notice(const char *message);

#endif
