#include "connectors/kafka/reader.h"

#include "connectors/error.h"
#include "connectors/kafka/client.h"

#include <inttypes.h>
#include <stdlib.h>
#include <syslog.h>

enum {
    RECORDS_A_KIB = 4, /* librdkafka's own memory for a record is about a quarter of a KiB */
    FIRST_WITH_QUEUE_BACKOFF = 0x02020000,
};

struct kafka_reader {
    struct kafka_client client;
    rd_kafka_queue_t *queue;
};

struct kafka_reader *kafka_reader_new(const struct kafka_settings *settings, bool skip_lost,
                                      canond_error *error)
{
    struct number_text kib = number_text(settings->prefetch_kib);
    struct number_text records = number_text(settings->prefetch_kib * RECORDS_A_KIB);
    const struct kafka_property tuning[] = {
        {"fetch.wait.max.ms", "100"}, /* the end of a partition is reported only after one such wait */
        {"fetch.error.backoff.ms", "50"},
        {"queued.min.messages", records.text},
        {"queued.max.messages.kbytes", kib.text},
        {rd_kafka_version() >= FIRST_WITH_QUEUE_BACKOFF ? "fetch.queue.backoff.ms" : NULL, "10"},
        {NULL, NULL},
    };
    const struct kafka_property fixed[] = {
        {"group.id", settings->group}, /* librdkafka wants one, though the reader never joins it */
        {"isolation.level", "read_committed"},
        {"enable.auto.commit", "false"},
        {"enable.auto.offset.store", "false"},
        {"enable.partition.eof", "true"},
        {"auto.offset.reset", skip_lost ? "earliest" : "error"},
        {NULL, NULL},
    };
    struct kafka_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (!kafka_client_open(&reader->client, settings,
                           &(struct kafka_client_plan){RD_KAFKA_CONSUMER, tuning, fixed, NULL}, error)) {
        free(reader);
        return NULL;
    }
    rd_kafka_poll_set_consumer(reader->client.handle);
    reader->queue = rd_kafka_queue_get_consumer(reader->client.handle);
    return reader;
}

void kafka_reader_free(struct kafka_reader *reader)
{
    if (!reader)
        return;
    rd_kafka_queue_destroy(reader->queue);
    kafka_client_free(&reader->client);
}

bool kafka_reader_add(struct kafka_reader *reader, const struct kafka_position *start, canond_error *error)
{
    rd_kafka_topic_partition_list_t *list = kafka_client_partition_list(start, 1);
    rd_kafka_error_t *failure = rd_kafka_incremental_assign(reader->client.handle, list);
    rd_kafka_topic_partition_list_destroy(list);
    if (!failure)
        return true;
    error_set(error, "cannot read %s partition %d: %s", start->topic, start->partition,
              rd_kafka_error_string(failure));
    rd_kafka_error_destroy(failure);
    return false;
}

static struct kafka_record record_of(rd_kafka_message_t *message)
{
    int64_t timestamp = rd_kafka_message_timestamp(message, NULL);
    struct kafka_record record = {
        .kind = message->err ? KAFKA_END : KAFKA_RECORD,
        .topic = rd_kafka_topic_name(message->rkt),
        .partition = message->partition,
        .offset = message->offset,
        .timestamp_ms = timestamp > 0 ? timestamp : 0,
        .message = message,
    };
    if (!message->err) {
        record.key = (canond_bytes){message->key, message->key_len};
        record.value = (canond_bytes){message->payload, message->len};
    }
    return record;
}

/* librdkafka goes on past a batch that it cannot decode, which would lose its records. */
static bool skips_records(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR__BAD_COMPRESSION || code == RD_KAFKA_RESP_ERR__BAD_MSG ||
           code == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED || code == RD_KAFKA_RESP_ERR__FATAL;
}

static void note_error(const struct kafka_reader *reader, const rd_kafka_message_t *message,
                       struct kafka_poll *poll, canond_error *error)
{
    canond_error text;
    error_set(&text, "reading %s partition %d at offset %" PRId64 ": %s",
              message->rkt ? rd_kafka_topic_name(message->rkt) : "Kafka", message->partition, message->offset,
              rd_kafka_message_errstr(message));
    poll->lost = message->err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET;
    poll->failed = poll->lost || skips_records(message->err) ||
                   message->err == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
    if (poll->failed)
        *error = text;
    else
        reader->client.log(LOG_WARNING, text.message);
}

struct kafka_poll kafka_reader_poll(struct kafka_reader *reader, int timeout_ms, struct kafka_record *records,
                                    canond_error *error)
{
    /* A batch call waits until it is full, so only the first record is waited for. */
    rd_kafka_message_t *messages[KAFKA_POLL_MOST];
    ssize_t arrived = rd_kafka_consume_batch_queue(reader->queue, 0, messages, KAFKA_POLL_MOST);
    if (arrived <= 0 && timeout_ms > 0)
        arrived = rd_kafka_consume_batch_queue(reader->queue, timeout_ms, messages, 1);

    struct kafka_poll poll = {0};
    for (ssize_t i = 0; i < arrived; i++) {
        rd_kafka_message_t *message = messages[i];
        if (!poll.failed && (!message->err || message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF)) {
            records[poll.count++] = record_of(message);
            continue;
        }
        if (!poll.failed)
            note_error(reader, message, &poll, error);
        rd_kafka_message_destroy(message);
    }
    return poll;
}

uint64_t kafka_reader_lag(struct kafka_reader *reader, const struct kafka_position *position)
{
    int64_t low = 0, high = 0;
    rd_kafka_get_watermark_offsets(reader->client.handle, position->topic, position->partition, &low, &high);
    return high > position->offset ? (uint64_t)(high - position->offset) : 0;
}

void kafka_record_release(struct kafka_record *record)
{
    rd_kafka_message_destroy(record->message);
    record->message = NULL;
}

canond_bytes kafka_record_header(const struct kafka_record *record, const char *name)
{
    rd_kafka_headers_t *headers;
    const void *value;
    size_t size;
    if (rd_kafka_message_headers(record->message, &headers) ||
        rd_kafka_header_get_last(headers, name, &value, &size))
        return (canond_bytes){0};
    return (canond_bytes){value, size};
}
