#include "daemon/pipeline/cluster.h"

#include "connectors/error.h"
#include "daemon/service/log.h"
#include "daemon/service/metrics.h"

#include <stdlib.h>
#include <string.h>

/* A full queue stops librdkafka 2.0 from fetching for a second, so it should hold a second's work. */
enum {
    PREFETCH_KIB = 128 * 1024,
    PREFETCH_SHARES = 8,
};

/* librdkafka mends by itself all that it logs, so nothing of its own is worse than a warning. */
static void log_kafka(int priority, const char *message)
{
    if (priority > LOG_LEVEL_WARNING) {
        log_debug("kafka: %s", message);
        return;
    }
    metrics_add(METRIC_KAFKA_ERRORS, 1);
    log_warning("kafka: %s", message);
}

bool cluster_open(struct cluster *cluster, const struct config *config, canond_error *error)
{
    const struct config_properties *given = &config->kafka.properties;
    struct kafka_property *properties = calloc(given->count + 1, sizeof *properties);
    if (!properties)
        return error_set(error, "out of memory");
    cluster->settings = (struct kafka_settings){
        .brokers = config->kafka.brokers,
        .group = config->name,
        .properties = properties,
        .property_count = given->count,
        .session_timeout_ms = config->kafka.session_timeout_ms,
        .prefetch_kib =
            config->shards < PREFETCH_SHARES ? PREFETCH_KIB / config->shards : PREFETCH_KIB / PREFETCH_SHARES,
        .log = log_kafka,
    };
    for (size_t i = 0; i < given->count; i++) {
        const struct config_property *item = &given->items[i];
        properties[i] = (struct kafka_property){item->name, item->value};
        if (strstr(item->name, "password") || strstr(item->name, "secret") || strstr(item->name, "key.pem"))
            log_hide_secret(item->value);
        if (!kafka_property_check(&properties[i], error))
            return error_set(error, "%s:%u: kafka.properties.%s: %s", config->path, item->line, item->name,
                             error->message);
    }
    cluster->admin = kafka_admin_new(&cluster->settings, error);
    return cluster->admin != NULL;
}

void cluster_close(struct cluster *cluster)
{
    kafka_admin_free(cluster->admin);
    free((void *)cluster->settings.properties);
    *cluster = (struct cluster){0};
}

void cluster_explain(const struct cluster *cluster, canond_error *error)
{
    const char *trouble = kafka_known_trouble(&cluster->settings);
    if (trouble)
        error_set(error, "%s; librdkafka is %s: %s", error->message, kafka_library_version(), trouble);
}
