#include "connectors/kafka/client.h"

#include "connectors/error.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    FIRST_WITH_WORKING_SCRAM = 0x02060100,
    DESTROY_WITHIN_S = 3,
};

static const char *const RESERVED[] = {
    "acks",
    "allow.auto.create.topics",
    "auto.commit.enable",
    "auto.offset.reset",
    "bootstrap.servers",
    "delivery.report.only.error",
    "enable.auto.commit",
    "enable.auto.offset.store",
    "enable.idempotence",
    "enable.partition.eof",
    "group.id",
    "group.instance.id",
    "group.protocol",
    "isolation.level",
    "metadata.broker.list",
    "partition.assignment.strategy",
    "request.required.acks",
    "transaction.timeout.ms",
    "transactional.id",
};

static const struct kafka_property COMMON_TUNING[] = {
    {"client.id", "canond"},
    {"socket.nagle.disable", "true"},
    {"socket.keepalive.enable", "true"},
    {"reconnect.backoff.ms", "50"},
    {"reconnect.backoff.max.ms", "1000"},
    {"topic.metadata.refresh.fast.interval.ms", "50"},
    {"log.connection.close", "false"},
    {"allow.auto.create.topics", "false"},
    {NULL, NULL},
};

static bool set(rd_kafka_conf_t *conf, const struct kafka_property *property, canond_error *error)
{
    return rd_kafka_conf_set(conf, property->name, property->value, error->message, sizeof error->message) ==
           RD_KAFKA_CONF_OK;
}

static bool set_all(rd_kafka_conf_t *conf, const struct kafka_property *list, canond_error *error)
{
    for (; list && list->name; list++)
        if (!set(conf, list, error))
            return false;
    return true;
}

bool kafka_property_check(const struct kafka_property *property, canond_error *error)
{
    /* librdkafka takes each setting of a topic with this prefix too. */
    const char *name = property->name + (strncmp(property->name, "topic.", 6) == 0 ? 6 : 0);
    for (size_t i = 0; i < sizeof RESERVED / sizeof *RESERVED; i++)
        if (strcmp(name, RESERVED[i]) == 0)
            return error_set(error, "canond sets this itself, since its guarantees rest on it");
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    bool accepted = set(conf, property, error);
    rd_kafka_conf_destroy(conf);
    return accepted;
}

const char *kafka_known_trouble(const struct kafka_settings *settings)
{
    for (size_t i = 0; i < settings->property_count; i++) {
        const struct kafka_property *property = &settings->properties[i];
        if (strncmp(property->name, "sasl.mechanism", 14) == 0 &&
            strncasecmp(property->value, "SCRAM", 5) == 0 && rd_kafka_version() < FIRST_WITH_WORKING_SCRAM)
            return "the linked librdkafka is too old for SCRAM on Kafka 4, which then answers as if the "
                   "password were wrong: use librdkafka 2.6.1 or later, or another mechanism";
    }
    return NULL;
}

const char *kafka_library_version(void)
{
    return rd_kafka_version_str();
}

static void on_log(const rd_kafka_t *handle, int priority, const char *facility, const char *message)
{
    /* One set of properties serves producers and consumers, so each finds some that are not its own. */
    if (strcmp(facility, "CONFWARN") == 0)
        return;
    const struct kafka_client *client = rd_kafka_opaque(handle);
    const char *after_thread = strstr(message, "]: ");
    client->log(priority, after_thread ? after_thread + 3 : message);
}

/* librdkafka has logged these already. */
static void on_error(rd_kafka_t *handle, int code, const char *message, void *opaque)
{
    (void)handle;
    struct kafka_client *client = opaque;
    if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
        error_set(&client->last_trouble, "%s", message);
}

bool kafka_client_open(struct kafka_client *client, const struct kafka_settings *settings,
                       const struct kafka_client_plan *plan, canond_error *error)
{
    client->settings = settings;
    client->log = settings->log;
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_opaque(conf, client);
    rd_kafka_conf_set_log_cb(conf, on_log);
    rd_kafka_conf_set_error_cb(conf, on_error);
    if (plan->set_callbacks)
        plan->set_callbacks(conf);

    bool ok = set(conf, &(struct kafka_property){"bootstrap.servers", settings->brokers}, error) &&
              set_all(conf, COMMON_TUNING, error) && set_all(conf, plan->tuning, error);
    for (size_t i = 0; ok && i < settings->property_count; i++)
        ok = set(conf, &settings->properties[i], error);
    if (ok && set_all(conf, plan->fixed, error))
        client->handle = rd_kafka_new(plan->type, conf, error->message, sizeof error->message);
    if (client->handle)
        return true;
    rd_kafka_conf_destroy(conf);
    return error_set(error, "cannot make a Kafka client: %s", error->message);
}

static void *destroy(void *context)
{
    struct kafka_client *client = context;
    rd_kafka_destroy_flags(client->handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    free(client);
    return NULL;
}

/* librdkafka can hang here for good, as 2.0 does once a topic that it read has been deleted. */
void kafka_client_free(struct kafka_client *client)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, destroy, client) != 0) {
        destroy(client);
        return;
    }
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += DESTROY_WITHIN_S;
    if (pthread_timedjoin_np(thread, NULL, &until) != 0)
        pthread_detach(thread);
}

rd_kafka_topic_partition_list_t *kafka_client_partition_list(const struct kafka_position *positions,
                                                             size_t count)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)count);
    for (size_t i = 0; i < count; i++)
        rd_kafka_topic_partition_list_add(list, positions[i].topic, positions[i].partition)->offset =
            positions[i].offset;
    return list;
}

struct number_text number_text(uint64_t number)
{
    struct number_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64, number);
    return result;
}
