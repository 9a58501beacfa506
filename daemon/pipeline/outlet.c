#include "daemon/pipeline/outlet.h"

#include "connectors/error.h"
#include "daemon/client/json.h"
#include "daemon/pipeline/changelog.h"

#include <stdio.h>

#define TICK_KEY "tick"

bool outlet_open(struct outlet *outlet, const struct cluster *cluster, const struct topics *topics,
                 unsigned shard, uint64_t timeout_ms, canond_error *error)
{
    char id[KAFKA_TOPIC_SIZE + 16];
    snprintf(id, sizeof id, "%s.%u", topics->written[TOPIC_CHANGELOG].name, shard);
    struct kafka_producer_options options = {id, timeout_ms, topics_batch_bytes(topics)};
    *outlet = (struct outlet){
        .topics = topics, .shard = shard, .changelog = TOPIC_CHANGELOG, .json = yajl_gen_alloc(NULL)};
    if (!outlet->json)
        return error_set(error, "out of memory");
    outlet->producer = kafka_producer_new(&cluster->settings, &options, error);
    for (unsigned role = 0; outlet->producer && role < topics->written_count; role++)
        kafka_producer_topic(outlet->producer, topics->written[role].name, role == TOPIC_REJECTED);
    return outlet->producer != NULL;
}

void outlet_close(struct outlet *outlet)
{
    kafka_producer_free(outlet->producer);
    if (outlet->json)
        yajl_gen_free(outlet->json);
    buffer_free(&outlet->key);
    buffer_free(&outlet->value);
    buffer_free(&outlet->text);
    *outlet = (struct outlet){0};
}

bool outlet_failed(const struct outlet *outlet)
{
    return outlet->key.failed || outlet->value.failed || outlet->text.failed;
}

static void send_to_changelog(struct outlet *outlet, canond_bytes key, canond_bytes payload, int64_t *offset)
{
    struct kafka_message message = {outlet->changelog, (int32_t)outlet->shard, .key = key, .offset = offset};
    if (payload.data) {
        changelog_wrap(&outlet->value, outlet->identity, key, payload);
        message.value = buffer_bytes(&outlet->value);
    }
    kafka_producer_send(outlet->producer, &message);
}

bool outlet_send_fact(void *outlet, canond_bytes key, canond_bytes value)
{
    send_to_changelog(outlet, key, value, NULL);
    return !outlet_failed(outlet);
}

void outlet_send_marker(struct outlet *outlet, const struct marker *marker, int64_t *offset)
{
    marker_write(marker, &outlet->text);
    send_to_changelog(outlet, bytes_of(CHANGELOG_MARKER_KEY), buffer_bytes(&outlet->text), offset);
}

void outlet_send_probe(struct outlet *outlet, int64_t *offset)
{
    send_to_changelog(outlet, bytes_of(CHANGELOG_PROBE_KEY), (canond_bytes){0}, offset);
}

static canond_bytes cluster_key(struct outlet *outlet, const char *dictionary, canond_id id)
{
    char text[CANOND_ID_SIZE];
    outlet->key.size = 0;
    buffer_append_text(&outlet->key, dictionary);
    buffer_append_byte(&outlet->key, ':');
    buffer_append(&outlet->key, text, canond_id_format(id, text));
    return buffer_bytes(&outlet->key);
}

static yajl_gen begin_json(struct outlet *outlet, const char *dictionary, canond_bytes scope,
                           uint64_t version)
{
    yajl_gen_clear(outlet->json);
    yajl_gen_reset(outlet->json, NULL);
    yajl_gen_map_open(outlet->json);
    json_put_text(outlet->json, "dictionary", dictionary);
    json_put_optional(outlet->json, "scope", scope);
    json_put_integer(outlet->json, "version", (int64_t)version);
    return outlet->json;
}

static void send_json(struct outlet *outlet, enum topic_role topic, int32_t partition, canond_bytes key)
{
    yajl_gen_map_close(outlet->json);
    kafka_producer_send(outlet->producer, &(struct kafka_message){topic, partition, .key = key,
                                                                  .value = json_written(outlet->json)});
}

static void send_cluster(struct outlet *outlet, const char *dictionary, const canond_cluster *cluster,
                         uint64_t version)
{
    canond_bytes key = cluster_key(outlet, dictionary, cluster->id);
    if (!cluster->current) {
        kafka_producer_send(outlet->producer,
                            &(struct kafka_message){TOPIC_CLUSTERS, KAFKA_PARTITION_BY_KEY, .key = key});
        return;
    }
    yajl_gen json = begin_json(outlet, dictionary, cluster->scope, version);
    json_put_id(json, "cluster", cluster->id);
    if (cluster->current == cluster->id)
        json_put_bytes(json, "canonical", cluster->canonical);
    else
        json_put_id(json, "merged_into", cluster->current);
    send_json(outlet, TOPIC_CLUSTERS, KAFKA_PARTITION_BY_KEY, key);
}

void outlet_send_event(struct outlet *outlet, const char *dictionary, const canond_event *event)
{
    static const char *const names[CANOND_EVENT_CLOSED + 1] = {
        [CANOND_EVENT_MERGED] = "merged",       [CANOND_EVENT_SPLIT] = "split",
        [CANOND_EVENT_CANONICAL] = "canonical", [CANOND_EVENT_FORGOTTEN] = "forgotten",
        [CANOND_EVENT_CLOSED] = "closed",
    };
    bool ends_id = event->kind == CANOND_EVENT_MERGED || event->kind == CANOND_EVENT_CLOSED;
    bool names_form = event->cluster && event->kind != CANOND_EVENT_FORGOTTEN;
    canond_cluster cluster = {event->cluster, event->cluster, event->scope, .canonical = event->canonical};
    if (names_form)
        send_cluster(outlet, dictionary, &cluster, event->version);
    cluster.id = event->from;
    if (ends_id)
        send_cluster(outlet, dictionary, &cluster, event->version);
    if (!names[event->kind])
        return;

    yajl_gen json = begin_json(outlet, dictionary, event->scope, event->version);
    json_put_text(json, "event", names[event->kind]);
    json_put_optional(json, "string", event->string);
    if (event->from)
        json_put_id(json, "from", event->from);
    if (names_form) {
        json_put_id(json, "cluster", event->cluster);
        json_put_bytes(json, "canonical", event->canonical);
    }
    /* One partition a shard keeps its events in order. */
    send_json(outlet, TOPIC_EVENTS, (int32_t)outlet->shard % outlet->topics->written[TOPIC_EVENTS].partitions,
              cluster_key(outlet, dictionary, names_form ? event->cluster : event->from));
}

struct cluster_scan {
    struct outlet *outlet;
    const char *dictionary;
    uint64_t version;
};

static bool send_scanned(void *context, const canond_cluster *cluster)
{
    const struct cluster_scan *scan = context;
    send_cluster(scan->outlet, scan->dictionary, cluster, scan->version);
    return true;
}

canond_status outlet_send_clusters(struct outlet *outlet, const char *name, canond_dictionary *dictionary)
{
    struct cluster_scan scan = {outlet, name, canond_statistics_get(dictionary).version};
    canond_status status = CANOND_OK;
    for (uint64_t cursor = 0; status == CANOND_OK && cursor != CANOND_SCAN_END;)
        status = canond_scan_clusters(dictionary, &cursor, UINT32_MAX, send_scanned, &scan);
    return status;
}

void outlet_send_ticks(struct outlet *outlet)
{
    for (int32_t i = 0; i < outlet->topics->written[TOPIC_CLUSTERS].partitions; i++)
        kafka_producer_send(outlet->producer,
                            &(struct kafka_message){TOPIC_CLUSTERS, i, .key = bytes_of(TICK_KEY)});
}
