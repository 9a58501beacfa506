#include "connectors/kafka/admin.h"

#include "connectors/error.h"
#include "connectors/kafka/client.h"

#include <stdlib.h>
#include <string.h>

enum {
    TIMEOUT_MS = 3000,
    CREATE_TIMEOUT_MS = 15000,
    USUAL_REPLICATION = 3,
};

struct kafka_admin {
    struct kafka_client client;
    int32_t live_broker, brokers, replicas; /* as of the last count of partitions */
};

struct kafka_admin *kafka_admin_new(const struct kafka_settings *settings, canond_error *error)
{
    const struct kafka_property fixed[] = {
        {"group.id", settings->group},
        {"enable.auto.commit", "false"},
        {"isolation.level", "read_uncommitted"}, /* so that a partition's end is its real end */
        {NULL, NULL},
    };
    struct kafka_admin *admin = calloc(1, sizeof *admin);
    if (!admin) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (kafka_client_open(&admin->client, settings,
                          &(struct kafka_client_plan){RD_KAFKA_CONSUMER, NULL, fixed, NULL}, error))
        return admin;
    free(admin);
    return NULL;
}

void kafka_admin_free(struct kafka_admin *admin)
{
    if (admin)
        kafka_client_free(&admin->client);
}

static enum kafka_answer answer_of(rd_kafka_resp_err_t code)
{
    switch (code) {
    case RD_KAFKA_RESP_ERR_NO_ERROR:
        return KAFKA_ANSWERED;
    case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED:
    case RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION:
    case RD_KAFKA_RESP_ERR_INVALID_REPLICATION_FACTOR:
    case RD_KAFKA_RESP_ERR_INVALID_PARTITIONS:
    case RD_KAFKA_RESP_ERR_INVALID_CONFIG:
    case RD_KAFKA_RESP_ERR_POLICY_VIOLATION:
    case RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE:
        return KAFKA_DENIED;
    default:
        return KAFKA_NO_ANSWER;
    }
}

enum kafka_answer kafka_admin_partitions(struct kafka_admin *admin, const char *topic, int32_t *partitions,
                                         canond_error *error)
{
    rd_kafka_t *handle = admin->client.handle;
    rd_kafka_topic_t *named = rd_kafka_topic_new(handle, topic, NULL);
    const struct rd_kafka_metadata *metadata = NULL;
    rd_kafka_resp_err_t code = named ? rd_kafka_metadata(handle, 0, named, &metadata, TIMEOUT_MS)
                                     : RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION;
    if (named)
        rd_kafka_topic_destroy(named);
    canond_error *trouble = &admin->client.last_trouble;
    rd_kafka_poll(handle, 0);
    if (!code) {
        trouble->message[0] = '\0';
    } else {
        error_set(error, "no answer from Kafka at %s: %s", admin->client.settings->brokers,
                  trouble->message[0] ? trouble->message : rd_kafka_err2str(code));
        return answer_of(code);
    }
    if (metadata->broker_cnt > 0)
        admin->live_broker = metadata->brokers[0].id;
    code = metadata->topic_cnt == 1 ? metadata->topics[0].err : RD_KAFKA_RESP_ERR__BAD_MSG;
    if (!code || code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
        *partitions = code ? 0 : metadata->topics[0].partition_cnt;
        admin->brokers = metadata->broker_cnt;
        admin->replicas = *partitions ? metadata->topics[0].partitions[0].replica_cnt : 0;
        code = RD_KAFKA_RESP_ERR_NO_ERROR;
    } else {
        error_set(error, "topic %s: %s", topic, rd_kafka_err2str(code));
    }
    rd_kafka_metadata_destroy(metadata);
    return answer_of(code);
}

int32_t kafka_admin_safe_replication(const struct kafka_admin *admin)
{
    if (admin->brokers >= USUAL_REPLICATION && admin->replicas < USUAL_REPLICATION)
        return USUAL_REPLICATION;
    return admin->replicas > 1 ? admin->replicas : 0;
}

/* One call of the admin interface, which answers through a queue. */
struct request {
    rd_kafka_AdminOptions_t *options;
    rd_kafka_queue_t *queue;
    rd_kafka_event_t *reply;
};

static struct request request_new(const struct kafka_admin *admin, int timeout_ms)
{
    struct request request = {
        .options = rd_kafka_AdminOptions_new(admin->client.handle, RD_KAFKA_ADMIN_OP_ANY),
        .queue = rd_kafka_queue_new(admin->client.handle),
    };
    rd_kafka_AdminOptions_set_request_timeout(request.options, timeout_ms, NULL, 0);
    return request;
}

static rd_kafka_resp_err_t request_wait(struct request *request, canond_error *error)
{
    while (!request->reply) /* the request's own timeout brings one */
        request->reply = rd_kafka_queue_poll(request->queue, TIMEOUT_MS);
    rd_kafka_resp_err_t code = rd_kafka_event_error(request->reply);
    if (code)
        error_set(error, "%s", rd_kafka_event_error_string(request->reply));
    return code;
}

static void request_free(struct request *request)
{
    rd_kafka_event_destroy(request->reply);
    rd_kafka_queue_destroy(request->queue);
    rd_kafka_AdminOptions_destroy(request->options);
}

static void read_setting(const rd_kafka_ConfigEntry_t *entry, struct kafka_topic_settings *settings)
{
    const char *name = rd_kafka_ConfigEntry_name(entry), *value = rd_kafka_ConfigEntry_value(entry);
    if (!value)
        return;
    if (strcmp(name, "cleanup.policy") == 0)
        snprintf(settings->cleanup_policy, sizeof settings->cleanup_policy, "%s", value);
    else if (strcmp(name, "max.message.bytes") == 0)
        settings->max_message_bytes = strtoll(value, NULL, 10);
    else if (strcmp(name, "retention.ms") == 0)
        settings->retention_ms = strtoll(value, NULL, 10);
    else if (strcmp(name, "max.compaction.lag.ms") == 0)
        settings->max_compaction_lag_ms = strtoll(value, NULL, 10);
    else if (strcmp(name, "message.timestamp.after.max.ms") == 0)
        settings->timestamp_after_max_ms = strtoll(value, NULL, 10);
}

enum kafka_answer kafka_admin_describe(struct kafka_admin *admin, const char *topic,
                                       struct kafka_topic_settings *settings, canond_error *error)
{
    struct request request = request_new(admin, TIMEOUT_MS);
    /* Any broker knows a topic's settings, and not every cluster names a controller. */
    rd_kafka_AdminOptions_set_broker(request.options, admin->live_broker, NULL, 0);
    rd_kafka_ConfigResource_t *resource = rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic);
    rd_kafka_DescribeConfigs(admin->client.handle, &resource, 1, request.options, request.queue);
    rd_kafka_ConfigResource_destroy(resource);
    rd_kafka_resp_err_t code = request_wait(&request, error);
    if (!code) {
        size_t count;
        const rd_kafka_ConfigResource_t *found = rd_kafka_DescribeConfigs_result_resources(
            rd_kafka_event_DescribeConfigs_result(request.reply), &count)[0];
        code = rd_kafka_ConfigResource_error(found);
        error_set(error, "%s", rd_kafka_err2str(code));
        const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs(found, &count);
        for (size_t i = 0; i < count; i++)
            read_setting(entries[i], settings);
    }
    request_free(&request);
    if (code)
        error_set(error, "cannot read the settings of %s: %s", topic, error->message);
    return answer_of(code);
}

static void set_number(rd_kafka_NewTopic_t *topic, const char *name, int64_t value)
{
    if (value)
        rd_kafka_NewTopic_set_config(topic, name, value < 0 ? "-1" : number_text((uint64_t)value).text);
}

enum kafka_answer kafka_admin_create(struct kafka_admin *admin, const struct kafka_new_topic *topic,
                                     canond_error *error)
{
    rd_kafka_NewTopic_t *wanted = rd_kafka_NewTopic_new(
        topic->name, topic->partitions ? topic->partitions : -1, topic->replication ? topic->replication : -1,
        error->message, sizeof error->message);
    if (!wanted)
        return KAFKA_DENIED;
    if (topic->settings.cleanup_policy[0])
        rd_kafka_NewTopic_set_config(wanted, "cleanup.policy", topic->settings.cleanup_policy);
    set_number(wanted, "max.message.bytes", topic->settings.max_message_bytes);
    set_number(wanted, "segment.ms", topic->settings.segment_ms);
    set_number(wanted, "retention.ms", topic->settings.retention_ms);
    set_number(wanted, "max.compaction.lag.ms", topic->settings.max_compaction_lag_ms);
    set_number(wanted, "message.timestamp.after.max.ms", topic->settings.timestamp_after_max_ms);

    struct request request = request_new(admin, CREATE_TIMEOUT_MS);
    rd_kafka_AdminOptions_set_operation_timeout(request.options, CREATE_TIMEOUT_MS, NULL, 0);
    rd_kafka_CreateTopics(admin->client.handle, &wanted, 1, request.options, request.queue);
    rd_kafka_NewTopic_destroy(wanted);
    rd_kafka_resp_err_t code = request_wait(&request, error);
    if (!code) {
        size_t count;
        const rd_kafka_topic_result_t *result =
            rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(request.reply), &count)[0];
        code = rd_kafka_topic_result_error(result);
        const char *text = rd_kafka_topic_result_error_string(result);
        error_set(error, "%s", text ? text : rd_kafka_err2str(code));
    }
    request_free(&request);
    if (!code || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
        return KAFKA_ANSWERED;
    error_set(error, "cannot create the topic %s: %s", topic->name, error->message);
    return answer_of(code);
}

static bool ask_offsets(rd_kafka_resp_err_t (*ask)(rd_kafka_t *, rd_kafka_topic_partition_list_t *, int),
                        const struct kafka_admin *admin, struct kafka_position *positions, size_t count,
                        canond_error *error)
{
    if (count == 0)
        return true;
    rd_kafka_topic_partition_list_t *list = kafka_client_partition_list(positions, count);
    rd_kafka_resp_err_t code = ask(admin->client.handle, list, TIMEOUT_MS);
    for (size_t i = 0; !code && i < count; i++) {
        const rd_kafka_topic_partition_t *found =
            rd_kafka_topic_partition_list_find(list, positions[i].topic, positions[i].partition);
        positions[i].offset = found->offset;
        code = found->err;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return !code ||
           error_set(error, "cannot get offsets of %s: %s", positions->topic, rd_kafka_err2str(code));
}

bool kafka_admin_offsets(struct kafka_admin *admin, int64_t time_ms, struct kafka_position *positions,
                         size_t count, canond_error *error)
{
    for (size_t i = 0; i < count; i++)
        positions[i].offset = time_ms;
    if (!ask_offsets(rd_kafka_offsets_for_times, admin, positions, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        /* No record is as late as the time. */
        if (positions[i].offset < 0 && time_ms >= 0) {
            positions[i].offset = KAFKA_LATEST;
            if (!ask_offsets(rd_kafka_offsets_for_times, admin, &positions[i], 1, error))
                return false;
        }
        if (positions[i].offset < 0)
            return error_set(error, "no offset came for %s", positions[i].topic);
    }
    return true;
}

bool kafka_admin_committed(struct kafka_admin *admin, struct kafka_position *positions, size_t count,
                           canond_error *error)
{
    return ask_offsets(rd_kafka_committed, admin, positions, count, error);
}

/* Takes a big-endian number of `size` bytes; 0 once they have run out. */
static uint32_t take_number(canond_bytes *bytes, size_t size)
{
    uint32_t number = 0;
    for (; size > 0 && bytes->size > 0; size--, bytes->size--)
        number = number << 8 | (unsigned char)*bytes->data++;
    return number;
}

/* An assignment is a version and a list of topics, each a name and a list of partitions. Ours has one topic.
 */
static void visit_member(const struct rd_kafka_group_member_info *member, kafka_member_sink sink,
                         void *context)
{
    sink(context, member->client_id, -1);
    canond_bytes rest = {member->member_assignment, (size_t)member->member_assignment_size};
    take_number(&rest, 2);
    if (take_number(&rest, 4) != 1)
        return;
    take_number(&rest, take_number(&rest, 2));
    for (uint32_t count = take_number(&rest, 4); count > 0 && rest.size > 0; count--)
        sink(context, member->client_id, (int32_t)(take_number(&rest, 4) & INT32_MAX));
}

/* The newer DescribeConsumerGroups can abort the process when the coordinator is down. */
bool kafka_admin_members(struct kafka_admin *admin, kafka_member_sink sink, void *context,
                         canond_error *error)
{
    const char *name = admin->client.settings->group;
    const struct rd_kafka_group_list *list;
    rd_kafka_resp_err_t code = rd_kafka_list_groups(admin->client.handle, name, &list, TIMEOUT_MS);
    if (code && code != RD_KAFKA_RESP_ERR__PARTIAL)
        return error_set(error, "cannot describe the group %s: %s", name, rd_kafka_err2str(code));
    const struct rd_kafka_group_info *group = list->group_cnt > 0 ? list->groups : NULL;
    bool settled = !group || (!group->err && !strstr(group->state, "Rebalance"));
    for (int i = 0; group && settled && i < group->member_cnt; i++)
        visit_member(&group->members[i], sink, context);
    rd_kafka_group_list_destroy(list);
    return settled || error_set(error, "the group %s is being dealt anew, or may not be described", name);
}
