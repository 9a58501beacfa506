#include "daemon/pipeline/topics.h"

#include "connectors/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DAY_MS (24LL * 60 * 60 * 1000)

enum {
    KAFKA_DEFAULT_MAX_BYTES = 1048588,
    MOST_BATCH_BYTES = 1000000,
    LEAST_OWN_BYTES = CANOND_MAX_FACT_VALUE + 4096,
    /* A rejected record gains headers, and its input topic may have held it compressed. */
    LEAST_REJECTED_BYTES = 8 << 20,
    ORIGIN_ROOM = 1024,
    MOST_TIMES_SHORT = 10,
};

/* Forgotten text leaves a compacted topic within the lag, and any other a segment after its retention. */
static const struct {
    const char *suffix;
    bool per_shard; /* one partition a shard, and the number of shards in its name */
    struct kafka_topic_settings settings;
} PLANS[TOPIC_ROLE_COUNT] = {
    [TOPIC_REJECTED] = {"rejected", false, {"delete", .retention_ms = 30 * DAY_MS, .segment_ms = DAY_MS}},
    [TOPIC_CHANGELOG] = {"changelog", true, {"compact", .max_compaction_lag_ms = 2 * DAY_MS}},
    [TOPIC_CLUSTERS] = {"clusters", false, {"compact", .max_compaction_lag_ms = 2 * DAY_MS}},
    [TOPIC_EVENTS] = {"events", false, {"delete", .retention_ms = 7 * DAY_MS, .segment_ms = DAY_MS}},
    [TOPIC_ROUTED] = {"routed", true, {"delete", .retention_ms = 7 * DAY_MS, .segment_ms = DAY_MS}},
};

bool topics_init(struct topics *topics, const struct config *config, canond_error *error)
{
    topics->config = config;
    topics->written_count = config->shards > 1 ? TOPIC_ROLE_COUNT : TOPIC_ROUTED;
    for (unsigned role = 0; role < topics->written_count; role++) {
        struct topic *topic = &topics->written[role];
        if (role == TOPIC_OUTPUT)
            snprintf(topic->name, sizeof topic->name, "%s", config->output.topic);
        else if (PLANS[role].per_shard && config->shards > 1)
            snprintf(topic->name, sizeof topic->name, "%s.%s-%" PRIu64, config->name, PLANS[role].suffix,
                     config->shards);
        else
            snprintf(topic->name, sizeof topic->name, "%s.%s", config->name, PLANS[role].suffix);
        topic->max_bytes = KAFKA_DEFAULT_MAX_BYTES;
    }
    topics->inputs = calloc(config->input.topics.count, sizeof *topics->inputs);
    if (!topics->inputs)
        return error_set(error, "out of memory");
    topics->input_count = config->input.topics.count;
    for (size_t i = 0; i < topics->input_count; i++)
        snprintf(topics->inputs[i].name, KAFKA_TOPIC_SIZE, "%s", config->input.topics.items[i]);
    return true;
}

void topics_free(struct topics *topics)
{
    free(topics->inputs);
    topics->inputs = NULL;
}

static enum kafka_answer count_partitions(struct topic *topic, struct cluster *cluster, canond_error *error)
{
    int32_t partitions = 0;
    enum kafka_answer answer = kafka_admin_partitions(cluster->admin, topic->name, &partitions, error);
    if (answer == KAFKA_ANSWERED)
        topic->partitions = partitions;
    return answer;
}

struct inspection {
    struct topics *topics;
    struct cluster *cluster;
    bool create;
    topic_report report;
    void *context;
    struct kafka_new_topic like_input; /* what the output topic takes over */
    int32_t replication;               /* since a broker's default is one copy, even in a cluster */
    bool wrong;
    canond_error first_wrong;
};

#define FIND(inspection, finding, ...)            \
    do {                                          \
        canond_error text;                        \
        error_set(&text, __VA_ARGS__);            \
        note_finding(inspection, finding, &text); \
    } while (0)

static void note_finding(struct inspection *inspection, enum topic_finding finding, const canond_error *text)
{
    if (finding == TOPIC_WRONG && !inspection->wrong) {
        inspection->wrong = true;
        inspection->first_wrong = *text;
    }
    inspection->report(inspection->context, finding, text->message);
}

/* Where settings may not be read, they are taken on trust, and stay zero. */
static enum kafka_answer describe(struct inspection *inspection, const struct topic *topic,
                                  struct kafka_topic_settings *settings, canond_error *error)
{
    enum kafka_answer answer = kafka_admin_describe(inspection->cluster->admin, topic->name, settings, error);
    if (answer != KAFKA_DENIED)
        return answer;
    note_finding(inspection, TOPIC_DOUBTFUL, error);
    return KAFKA_ANSWERED;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The output should take, and keep, whatever any input does. */
static void widen_to_input(struct kafka_new_topic *output, int32_t partitions,
                           const struct kafka_topic_settings *input)
{
    struct kafka_topic_settings *own = &output->settings;
    if (output->partitions == 0)
        *own = *input;
    if (strcmp(own->cleanup_policy, input->cleanup_policy) != 0)
        snprintf(own->cleanup_policy, sizeof own->cleanup_policy, "delete");
    bool for_ever = own->retention_ms < 0 || input->retention_ms < 0;
    own->retention_ms = for_ever ? -1 : greater(own->retention_ms, input->retention_ms);
    own->max_message_bytes = greater(own->max_message_bytes, input->max_message_bytes);
    own->timestamp_after_max_ms = greater(own->timestamp_after_max_ms, input->timestamp_after_max_ms);
    output->partitions = (int32_t)greater(output->partitions, partitions);
}

static enum kafka_answer inspect_input(struct inspection *inspection, struct topic *topic,
                                       canond_error *error)
{
    enum kafka_answer answer = count_partitions(topic, inspection->cluster, error);
    if (answer != KAFKA_ANSWERED)
        return answer;
    inspection->replication =
        (int32_t)greater(inspection->replication, kafka_admin_safe_replication(inspection->cluster->admin));
    if (topic->partitions == 0) {
        FIND(inspection, TOPIC_MISSING, "the input topic %s does not exist", topic->name);
        return KAFKA_ANSWERED;
    }
    struct kafka_topic_settings settings = {0};
    answer = describe(inspection, topic, &settings, error);
    widen_to_input(&inspection->like_input, topic->partitions, &settings);
    FIND(inspection, TOPIC_FINE, "topic %s, partitions: %d", topic->name, topic->partitions);
    return answer;
}

static struct kafka_new_topic plan_topic(const struct inspection *inspection, enum topic_role role)
{
    const struct config *config = inspection->topics->config;
    struct kafka_new_topic plan = {.partitions = 1, .settings = PLANS[role].settings};
    int64_t input_bytes = inspection->like_input.settings.max_message_bytes;
    if (role == TOPIC_OUTPUT)
        plan = inspection->like_input;
    else if (role == TOPIC_REJECTED)
        plan.settings.max_message_bytes = greater(input_bytes + ORIGIN_ROOM, LEAST_REJECTED_BYTES);
    else
        plan.partitions = (int32_t)config->shards;
    if (role == TOPIC_ROUTED)
        plan.settings.max_message_bytes =
            (int64_t)inspection->topics->written[TOPIC_OUTPUT].max_bytes + ORIGIN_ROOM;
    plan.name = inspection->topics->written[role].name;
    plan.replication =
        config->kafka.replication ? (int32_t)config->kafka.replication : inspection->replication;
    return plan;
}

static void judge(struct inspection *inspection, enum topic_role role, const struct kafka_topic_settings *has)
{
    const struct topic *topic = &inspection->topics->written[role];
    const struct kafka_topic_settings *needs = &PLANS[role].settings;
    uint64_t shards = inspection->topics->config->shards;
    bool known = has->cleanup_policy[0] && needs->cleanup_policy[0];
    if (PLANS[role].per_shard && (uint64_t)topic->partitions != shards)
        FIND(inspection, TOPIC_WRONG, "%s has %d partitions, and needs %" PRIu64 ": one for each shard",
             topic->name, topic->partitions, shards);
    else if (known && strcmp(has->cleanup_policy, needs->cleanup_policy) != 0)
        FIND(inspection, TOPIC_WRONG,
             "%s has cleanup.policy=%s, which loses data: it needs cleanup.policy=%s", topic->name,
             has->cleanup_policy, needs->cleanup_policy);
    else if (role == TOPIC_CHANGELOG && topic->max_bytes < LEAST_OWN_BYTES)
        FIND(inspection, TOPIC_WRONG, "%s needs a max.message.bytes of at least %d", topic->name,
             LEAST_OWN_BYTES);
    else if (known && needs->retention_ms && has->retention_ms < 0)
        FIND(inspection, TOPIC_DOUBTFUL, "%s has no limit in retention.ms, so forgotten text stays in it",
             topic->name);
    else if (known && needs->max_compaction_lag_ms && has->max_compaction_lag_ms == INT64_MAX)
        FIND(inspection, TOPIC_DOUBTFUL, "%s has no max.compaction.lag.ms, so forgotten text may stay in it",
             topic->name);
    else
        FIND(inspection, TOPIC_FINE, "topic %s, partitions: %d", topic->name, topic->partitions);
}

static enum kafka_answer inspect_written(struct inspection *inspection, enum topic_role role,
                                         canond_error *error)
{
    struct topic *topic = &inspection->topics->written[role];
    enum kafka_answer answer = count_partitions(topic, inspection->cluster, error);
    if (answer != KAFKA_ANSWERED)
        return answer;
    if (topic->partitions == 0) {
        struct kafka_new_topic plan = plan_topic(inspection, role);
        if (!inspection->topics->config->kafka.manage_topics) {
            FIND(inspection, TOPIC_WRONG, "the topic %s does not exist, and kafka.manage_topics is false",
                 topic->name);
            return KAFKA_ANSWERED;
        }
        if (!inspection->create) {
            FIND(inspection, TOPIC_FINE, "topic %s will be created", topic->name);
            return KAFKA_ANSWERED;
        }
        answer = kafka_admin_create(inspection->cluster->admin, &plan, error);
        if (answer == KAFKA_ANSWERED)
            answer = count_partitions(topic, inspection->cluster, error);
        if (answer != KAFKA_ANSWERED)
            return answer;
        if (topic->partitions == 0) {
            error_set(error, "the brokers do not know of the new topic %s yet", topic->name);
            return KAFKA_NO_ANSWER;
        }
    }
    struct kafka_topic_settings settings = {0};
    answer = describe(inspection, topic, &settings, error);
    if (settings.max_message_bytes > 0)
        topic->max_bytes = (size_t)settings.max_message_bytes;
    topic->needs_keys = strstr(settings.cleanup_policy, "compact") != NULL;
    if (answer == KAFKA_ANSWERED)
        judge(inspection, role, &settings);
    return answer;
}

enum kafka_answer topics_prepare(struct topics *topics, struct cluster *cluster, bool create,
                                 topic_report report, void *context, canond_error *error)
{
    struct inspection inspection = {topics, cluster, create, report, context, .wrong = false};
    enum kafka_answer answer = KAFKA_ANSWERED;
    for (size_t i = 0; answer == KAFKA_ANSWERED && i < topics->input_count; i++)
        answer = inspect_input(&inspection, &topics->inputs[i], error);
    for (unsigned role = 0; answer == KAFKA_ANSWERED && role < topics->written_count; role++)
        answer = inspect_written(&inspection, role, error);
    if (answer == KAFKA_DENIED)
        note_finding(&inspection, TOPIC_WRONG, error);
    if (!inspection.wrong)
        return answer;
    *error = inspection.first_wrong;
    return KAFKA_DENIED;
}

static enum kafka_answer refresh(struct topics *topics, struct topic *topic, struct cluster *cluster,
                                 canond_error *error)
{
    int32_t found = 0;
    if (kafka_admin_partitions(cluster->admin, topic->name, &found, error) != KAFKA_ANSWERED)
        return KAFKA_NO_ANSWER;
    if (found > topic->partitions)
        topic->partitions = found;
    /* A broker that has just started may not know of a topic yet, so one such answer proves nothing. */
    topic->times_short = found < topic->partitions ? topic->times_short + 1 : 0;
    topics->doubts += topic->times_short == 1;
    if (topic->times_short < MOST_TIMES_SHORT)
        return KAFKA_ANSWERED;
    if (found == 0) {
        error_set(error, "the topic %s has been deleted: make it again, or restart canond", topic->name);
        return KAFKA_NO_ANSWER;
    }
    error_set(error, "the topic %s was made anew with fewer partitions: start canond again", topic->name);
    return KAFKA_DENIED;
}

enum kafka_answer topics_refresh(struct topics *topics, struct cluster *cluster, canond_error *error)
{
    /* The output first: where both have grown, records then keep their partitions throughout. */
    enum kafka_answer answer = KAFKA_ANSWERED;
    for (unsigned role = 0; answer == KAFKA_ANSWERED && role < topics->written_count; role++)
        answer = refresh(topics, &topics->written[role], cluster, error);
    for (size_t i = 0; answer == KAFKA_ANSWERED && i < topics->input_count; i++)
        answer = refresh(topics, &topics->inputs[i], cluster, error);
    return answer;
}

int32_t topics_input_partitions(const struct topics *topics, const char *name)
{
    for (size_t i = 0; i < topics->input_count; i++)
        if (strcmp(topics->inputs[i].name, name) == 0)
            return topics->inputs[i].partitions;
    return 0;
}

size_t topics_batch_bytes(const struct topics *topics)
{
    size_t least = MOST_BATCH_BYTES;
    for (unsigned role = 0; role < topics->written_count; role++)
        if (topics->written[role].max_bytes < least)
            least = topics->written[role].max_bytes;
    return least;
}
