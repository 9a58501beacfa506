/* Opening a config's dictionaries in a state folder. */
#ifndef CANOND_PIPELINE_DICTIONARIES_H
#define CANOND_PIPELINE_DICTIONARIES_H

#include "daemon/config/config.h"
#include "daemon/state/state.h"

struct state_dictionary_options dictionary_options(const struct config_dictionary *dictionary);
/* For state_options.notice. */
void dictionary_notice(const char *message);

#endif
