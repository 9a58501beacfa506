/* Private to this folder: making librdkafka handles. */
#ifndef CANOND_KAFKA_CLIENT_H
#define CANOND_KAFKA_CLIENT_H

#include "connectors/kafka/kafka.h"

#include <librdkafka/rdkafka.h>

/* The first member of every client, and the `opaque` of its handle. */
struct kafka_client {
    rd_kafka_t *handle;
    const struct kafka_settings *settings;
    void (*log)(int priority, const char *message); /* a copy, for a handle that outlives its settings */
    canond_error last_trouble; /* with a connection; written while the handle is polled */
};

struct kafka_client_plan {
    rd_kafka_type_t type;
    /* Each list ends with a NULL name. Users' properties override `tuning`, and `fixed` overrides them. */
    const struct kafka_property *tuning, *fixed;
    void (*set_callbacks)(rd_kafka_conf_t *conf); /* may be NULL */
};

bool kafka_client_open(struct kafka_client *client, const struct kafka_settings *settings,
                       const struct kafka_client_plan *plan, canond_error *error);
/* It leaves no group, and waits for no broker. */
/* Frees the allocation that starts with `client` too. */
void kafka_client_free(struct kafka_client *client);

rd_kafka_topic_partition_list_t *kafka_client_partition_list(const struct kafka_position *positions,
                                                             size_t count);

struct number_text {
    char text[24];
};

struct number_text number_text(uint64_t number);

#endif
