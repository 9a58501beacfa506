#include "connectors/kafka/group.h"

#include "connectors/error.h"
#include "connectors/kafka/client.h"

#include <stdlib.h>
#include <syslog.h>

/* Members hear of a change only in the answer to a heartbeat, so this is most of a clean takeover's time. */
#define HEARTBEAT_MS "250"

struct kafka_group {
    struct kafka_client client;
    struct kafka_group_options options;
    bool was_dealt; /* anything or nothing */
};

enum {
    FIRST_WITH_SAFE_EARLY_CLOSE = 0x02030000
};

static void on_rebalance(rd_kafka_t *handle, rd_kafka_resp_err_t code, rd_kafka_topic_partition_list_t *list,
                         void *opaque)
{
    struct kafka_group *group = opaque;
    bool held = code == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
    group->was_dealt |= held;
    for (int i = 0; i < list->cnt; i++) {
        list->elems[i].offset = RD_KAFKA_OFFSET_END;
        group->options.on_deal(group->options.context, list->elems[i].partition, held);
    }
    group->options.after_deal(group->options.context);
    rd_kafka_error_t *failure =
        held ? rd_kafka_incremental_assign(handle, list) : rd_kafka_incremental_unassign(handle, list);
    if (failure) {
        group->client.log(LOG_WARNING, rd_kafka_error_string(failure));
        rd_kafka_error_destroy(failure);
    } else if (held) {
        rd_kafka_pause_partitions(handle, list);
    }
}

static void set_callbacks(rd_kafka_conf_t *conf)
{
    rd_kafka_conf_set_rebalance_cb(conf, on_rebalance);
}

struct kafka_group *kafka_group_join(const struct kafka_settings *settings,
                                     const struct kafka_group_options *options, canond_error *error)
{
    struct number_text session = number_text(settings->session_timeout_ms);
    const struct kafka_property tuning[] = {
        {"session.timeout.ms", session.text},
        {"heartbeat.interval.ms", HEARTBEAT_MS},
        {NULL, NULL},
    };
    const struct kafka_property fixed[] = {
        {"group.id", settings->group},
        {"client.id", options->member_name},
        /* The other strategies take every partition away whenever anyone joins. */
        {"partition.assignment.strategy", "cooperative-sticky"},
        {"enable.auto.commit", "false"},
        {NULL, NULL},
    };
    struct kafka_group *group = calloc(1, sizeof *group);
    if (!group) {
        error_set(error, "out of memory");
        return NULL;
    }
    group->options = *options;
    if (!kafka_client_open(&group->client, settings,
                           &(struct kafka_client_plan){RD_KAFKA_CONSUMER, tuning, fixed, set_callbacks},
                           error)) {
        free(group);
        return NULL;
    }
    rd_kafka_poll_set_consumer(group->client.handle);
    rd_kafka_topic_partition_list_t *topics =
        kafka_client_partition_list(&(struct kafka_position){options->topic, RD_KAFKA_PARTITION_UA, 0}, 1);
    rd_kafka_resp_err_t code = rd_kafka_subscribe(group->client.handle, topics);
    rd_kafka_topic_partition_list_destroy(topics);
    if (!code)
        return group;
    error_set(error, "cannot join the group %s: %s", settings->group, rd_kafka_err2str(code));
    kafka_group_leave(group);
    return NULL;
}

static bool is_lasting(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR__FATAL || code == RD_KAFKA_RESP_ERR_INVALID_SESSION_TIMEOUT ||
           code == RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL ||
           code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED;
}

bool kafka_group_poll(struct kafka_group *group, int timeout_ms, canond_error *error)
{
    /* librdkafka sends a heartbeat only when its main thread wakes, which it does once a second unless asked.
     */
    rd_kafka_rebalance_protocol(group->client.handle);
    rd_kafka_message_t *message = rd_kafka_consumer_poll(group->client.handle, timeout_ms);
    if (!message)
        return true;
    bool lasting = is_lasting(message->err);
    if (message->err) {
        error_set(error, "group %s: %s", group->client.settings->group, rd_kafka_message_errstr(message));
        if (!lasting)
            group->client.log(LOG_WARNING, error->message);
    }
    rd_kafka_message_destroy(message);
    return !lasting;
}

void kafka_group_leave(struct kafka_group *group)
{
    if (!group)
        return;
    rd_kafka_consumer_close(group->client.handle);
    /* An older librdkafka aborts on destroying a member that has had no deal yet. The process is ending. */
    if (!group->was_dealt && rd_kafka_version() < FIRST_WITH_SAFE_EARLY_CLOSE)
        return;
    kafka_client_free(&group->client);
}
