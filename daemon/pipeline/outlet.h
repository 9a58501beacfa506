/* A producer for a pipeline's topics, and the records that canond writes about its dictionaries. */
#ifndef CANOND_PIPELINE_OUTLET_H
#define CANOND_PIPELINE_OUTLET_H

#include "connectors/buffer.h"
#include "connectors/kafka/producer.h"
#include "daemon/pipeline/marker.h"
#include "daemon/pipeline/topics.h"

#include <yajl/yajl_gen.h>

/* The most that a broker allows by default, for a transaction that holds a whole dictionary. */
#define OUTLET_LONG_TIMEOUT_MS 900000

struct outlet {
    struct kafka_producer *producer;
    const struct topics *topics;
    unsigned shard;     /* whose changelog and events it writes */
    uint64_t identity;  /* of that changelog */
    unsigned changelog; /* its number with the producer */
    yajl_gen json;
    struct buffer key, value, text;
};

/* Close it even after a failure. */
bool outlet_open(struct outlet *outlet, const struct cluster *cluster, const struct topics *topics,
                 unsigned shard, uint64_t timeout_ms, canond_error *error);
void outlet_close(struct outlet *outlet);
/* Whether memory ran out, so that a record was left out: commit nothing. */
bool outlet_failed(const struct outlet *outlet);

/* A canond_fact_sink. */
bool outlet_send_fact(void *outlet, canond_bytes key, canond_bytes value);
/* `*offset` gets the marker's offset by the time of the commit. */
void outlet_send_marker(struct outlet *outlet, const struct marker *marker, int64_t *offset);
/* Likewise for a record that changes nothing. */
void outlet_send_probe(struct outlet *outlet, int64_t *offset);
/* To the clusters topic and, if it changes earlier answers, to the events topic. */
void outlet_send_event(struct outlet *outlet, const char *dictionary, const canond_event *event);
/* Every cluster of the dictionary. */
canond_status outlet_send_clusters(struct outlet *outlet, const char *name, canond_dictionary *dictionary);
/* Kafka compacts no segment until a later write has closed it, so an idle clusters topic needs these. */
void outlet_send_ticks(struct outlet *outlet);

#endif
