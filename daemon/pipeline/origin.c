#include "daemon/pipeline/origin.h"

#include "daemon/service/log.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>

#define ORIGIN_HEADER "canond.origin"

/* Little-endian. The header ends after the topic's NUL. */
struct packed_origin {
    uint64_t partition, offset, timestamp_ms;
    char topic[KAFKA_TOPIC_SIZE];
};

enum {
    TOPIC_AT = offsetof(struct packed_origin, topic)
};

struct origin origin_of(const struct kafka_record *record, bool routed)
{
    canond_bytes header = routed ? kafka_record_header(record, ORIGIN_HEADER) : (canond_bytes){0};
    if (header.size <= TOPIC_AT || header.data[header.size - 1] != '\0')
        return (struct origin){
            record, false, record->topic, record->partition, record->offset, record->timestamp_ms};
    struct packed_origin packed;
    memcpy(&packed, header.data, TOPIC_AT);
    return (struct origin){
        .record = record,
        .routed = true,
        .topic = header.data + TOPIC_AT,
        .partition = (int32_t)(le64toh(packed.partition) & INT32_MAX),
        .offset = (int64_t)le64toh(packed.offset),
        .timestamp_ms = (int64_t)le64toh(packed.timestamp_ms),
    };
}

static struct kafka_message whole(const struct origin *origin, enum topic_role topic, int32_t partition)
{
    return (struct kafka_message){
        .topic = topic,
        .partition = partition,
        .key = origin->record->key,
        .value = origin->record->value,
        .headers_of = origin->record,
        .without_last_header = origin->routed,
    };
}

struct kafka_message origin_message(const struct origin *origin, const struct topics *topics)
{
    int32_t partitions = topics->written[TOPIC_OUTPUT].partitions;
    bool by_key = origin->record->key.data && topics_input_partitions(topics, origin->topic) != partitions;
    struct kafka_message message =
        whole(origin, TOPIC_OUTPUT, by_key ? KAFKA_PARTITION_BY_KEY : origin->partition % partitions);
    message.timestamp_ms = origin->timestamp_ms;
    return message;
}

/* Here and on the rejected topic a record gets the present time: its own might expire it at once. */
void origin_route(struct term *term, const struct origin *origin, unsigned shard)
{
    struct packed_origin packed;
    packed.partition = htole64((uint64_t)origin->partition);
    packed.offset = htole64((uint64_t)origin->offset);
    packed.timestamp_ms = htole64((uint64_t)origin->timestamp_ms);
    size_t topic_size = strnlen(origin->topic, KAFKA_TOPIC_SIZE - 1);
    *(char *)mempcpy(packed.topic, origin->topic, topic_size) = '\0';
    struct kafka_header header = {bytes_of(ORIGIN_HEADER),
                                  {(const char *)&packed, TOPIC_AT + topic_size + 1}};
    struct kafka_message message = whole(origin, TOPIC_ROUTED, (int32_t)shard);
    message.headers = &header;
    message.header_count = 1;
    kafka_producer_send(term->outlet.producer, &message);
}

void origin_reject(struct term *term, const struct origin *origin, const struct record_fault *fault)
{
    char partition[24], offset[24], timestamp[24];
    snprintf(partition, sizeof partition, "%" PRId32, origin->partition);
    snprintf(offset, sizeof offset, "%" PRId64, origin->offset);
    snprintf(timestamp, sizeof timestamp, "%" PRId64, origin->timestamp_ms);
    const struct kafka_header headers[] = {
        {bytes_of("canond.cause"), bytes_of(fault->cause)},
        {bytes_of("canond.error"), bytes_of(fault->message)},
        {bytes_of("canond.topic"), bytes_of(origin->topic)},
        {bytes_of("canond.partition"), bytes_of(partition)},
        {bytes_of("canond.offset"), bytes_of(offset)},
        {bytes_of("canond.timestamp"), bytes_of(timestamp)},
    };
    int32_t partitions = term->outlet.topics->written[TOPIC_REJECTED].partitions;
    struct kafka_message message = whole(origin, TOPIC_REJECTED, origin->partition % partitions);
    message.headers = headers;
    message.header_count = sizeof headers / sizeof *headers;
    kafka_producer_send(term->outlet.producer, &message);
    if (term->tally.rejected++ == 0)
        log_warning("rejecting %s partition %s offset %s: %s", origin->topic, partition, offset,
                    fault->message);
}
