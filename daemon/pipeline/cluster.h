/* The Kafka cluster that a config names. */
#ifndef CANOND_PIPELINE_CLUSTER_H
#define CANOND_PIPELINE_CLUSTER_H

#include "connectors/kafka/admin.h"
#include "daemon/config/config.h"

/* Its clients point into it, so it must not move. */
struct cluster {
    struct kafka_settings settings;
    struct kafka_admin *admin;
};

/* Checks the config's properties, and waits for no broker. Close it even after a failure. */
bool cluster_open(struct cluster *cluster, const struct config *config, canond_error *error);
void cluster_close(struct cluster *cluster);

/* Adds to `error`, which tells of a broker that gave no answer, what is known of the cause. */
void cluster_explain(const struct cluster *cluster, canond_error *error);

#endif
