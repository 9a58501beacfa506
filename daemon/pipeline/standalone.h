/* What `canond run` holds when the config names no input: a state folder, and no Kafka. */
#ifndef CANOND_PIPELINE_STANDALONE_H
#define CANOND_PIPELINE_STANDALONE_H

#include "daemon/client/host.h"
#include "daemon/config/config.h"

struct standalone;

/* Opens the config's dictionaries or, if it names none, all that the folder holds. `config` is borrowed. */
struct standalone *standalone_open(const struct config *config, canond_error *error);
/* Frees `standalone`, which may be NULL, even on failure. */
bool standalone_close(struct standalone *standalone, canond_error *error);
const struct host *standalone_host(const struct standalone *standalone);

#endif
