/* A running pipeline as a host. */
#ifndef CANOND_PIPELINE_HOST_H
#define CANOND_PIPELINE_HOST_H

#include "daemon/client/host.h"
#include "daemon/pipeline/pipeline.h"

/* Both are borrowed for the host's life. Returns NULL when memory runs out. */
struct host *pipeline_host_new(struct pipeline *pipeline, const struct config *config);
void pipeline_host_free(struct host *host);

#endif
