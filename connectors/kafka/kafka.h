/* What all of canond's Kafka clients share. librdkafka's types stay inside this folder. */
#ifndef CANOND_KAFKA_H
#define CANOND_KAFKA_H

#include "index/canond.h"

#define KAFKA_TOPIC_SIZE 250 /* holds any topic's name, with its NUL */

struct kafka_property {
    const char *name, *value;
};

/* Borrowed for the life of each client that is made from it. */
struct kafka_settings {
    const char *brokers;
    const char *group;
    const struct kafka_property *properties; /* librdkafka's own; they override canond's tuning */
    size_t property_count;
    uint64_t session_timeout_ms;
    uint64_t prefetch_kib; /* of each reader */
    /* Hears of trouble that librdkafka deals with by itself, on any thread. The priority is syslog's. */
    void (*log)(int priority, const char *message);
};

struct kafka_position {
    const char *topic;
    int32_t partition;
    int64_t offset;
};

/* Returns false for a property that librdkafka refuses, that would break canond's guarantees, or that cannot
 * work with the linked version. It connects to nothing. */
bool kafka_property_check(const struct kafka_property *property, canond_error *error);

/* What is known to go wrong with these settings and the linked librdkafka, or NULL. */
const char *kafka_known_trouble(const struct kafka_settings *settings);
const char *kafka_library_version(void);

#endif
