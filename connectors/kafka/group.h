/* Membership of a consumer group, used only to deal out the partitions of one topic. It reads no records. */
#ifndef CANOND_KAFKA_GROUP_H
#define CANOND_KAFKA_GROUP_H

#include "connectors/kafka/kafka.h"

struct kafka_group_options {
    const char *topic;
    const char *member_name; /* what the other members see */
    /* Called from kafka_group_poll and kafka_group_leave. */
    void (*on_deal)(void *context, int32_t partition, bool held);
    /* Called after each deal, even one that changed nothing for this member. */
    void (*after_deal)(void *context);
    void *context;
};

struct kafka_group;

struct kafka_group *kafka_group_join(const struct kafka_settings *settings,
                                     const struct kafka_group_options *options, canond_error *error);
/* One thread calls it, at least once a minute. False: this client can never be a member. */
bool kafka_group_poll(struct kafka_group *group, int timeout_ms, canond_error *error);
/* Tells the group, so that the partitions move at once, and frees `group`, which may be NULL. */
void kafka_group_leave(struct kafka_group *group);

#endif
