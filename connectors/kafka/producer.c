#include "connectors/kafka/producer.h"

#include "connectors/error.h"
#include "connectors/kafka/client.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_OVERHEAD = 100, /* the headings of a batch and of one record */
    HEADER_OVERHEAD = 10,
    METADATA_TIMEOUT_MS = 2000,
    COMMIT_CALLS = 3,
};

struct kafka_producer {
    struct kafka_client client;
    rd_kafka_topic_t *topics[KAFKA_MAX_TOPICS];
    unsigned topic_count;
    /* The worst that has happened to the open transaction. */
    enum kafka_outcome outcome;
    unsigned refusing_topic;
    canond_error cause;
};

static bool is_refusal(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE || code == RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE ||
           code == RD_KAFKA_RESP_ERR_INVALID_RECORD || code == RD_KAFKA_RESP_ERR_INVALID_MSG ||
           code == RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP;
}

static void note_message_failure(struct kafka_producer *producer, const rd_kafka_topic_t *topic,
                                 rd_kafka_resp_err_t code)
{
    enum kafka_outcome outcome = is_refusal(code) ? KAFKA_REFUSED : KAFKA_RETRY;
    if (outcome <= producer->outcome)
        return;
    producer->outcome = outcome;
    const char *name = rd_kafka_topic_name(topic);
    for (unsigned i = 0; i < producer->topic_count; i++)
        if (strcmp(rd_kafka_topic_name(producer->topics[i]), name) == 0)
            producer->refusing_topic = i;
    error_set(&producer->cause, "writing to %s: %s", name, rd_kafka_err2str(code));
}

/* Destroys `failure`, which may be NULL. */
static void note_call_failure(struct kafka_producer *producer, rd_kafka_error_t *failure)
{
    if (!failure)
        return;
    enum kafka_outcome outcome = rd_kafka_error_txn_requires_abort(failure) ? KAFKA_RETRY : KAFKA_BROKEN;
    if (outcome > producer->outcome) {
        producer->outcome = outcome;
        error_set(&producer->cause, "%s", rd_kafka_error_string(failure));
    }
    rd_kafka_error_destroy(failure);
}

static void on_delivery(rd_kafka_t *handle, const rd_kafka_message_t *message, void *producer)
{
    (void)handle;
    if (message->err)
        note_message_failure(producer, message->rkt, message->err);
    else if (message->_private)
        *(int64_t *)message->_private = message->offset;
}

static void set_callbacks(rd_kafka_conf_t *conf)
{
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
}

struct kafka_producer *kafka_producer_new(const struct kafka_settings *settings,
                                          const struct kafka_producer_options *options, canond_error *error)
{
    struct number_text timeout = number_text(options->transaction_timeout_ms);
    struct number_text batch = number_text(options->batch_bytes);
    const struct kafka_property tuning[] = {
        {"retry.backoff.ms", "5"}, /* back-to-back transactions are often told to wait for the last one */
        /* A commit skips the wait. With a short one, librdkafka 2.0 spins while it may not send yet. */
        {"linger.ms", "500"},
        {"batch.size", batch.text},
        {"queue.buffering.max.messages", "1000000"},
        {"queue.buffering.max.kbytes", "262144"},
        {NULL, NULL},
    };
    const struct kafka_property fixed[] = {
        {"transactional.id", options->transactional_id},
        {"transaction.timeout.ms", timeout.text},
        {"partitioner", "murmur2_random"},
        {"message.max.bytes", "100000000"}, /* each topic has a limit of its own */
        {NULL, NULL},
    };
    struct kafka_producer *producer = calloc(1, sizeof *producer);
    if (!producer) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (kafka_client_open(&producer->client, settings,
                          &(struct kafka_client_plan){RD_KAFKA_PRODUCER, tuning, fixed, set_callbacks},
                          error))
        return producer;
    free(producer);
    return NULL;
}

void kafka_producer_free(struct kafka_producer *producer)
{
    if (!producer)
        return;
    rd_kafka_purge(producer->client.handle, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
    for (unsigned i = 0; i < producer->topic_count; i++)
        rd_kafka_topic_destroy(producer->topics[i]);
    kafka_client_free(&producer->client);
}

unsigned kafka_producer_topic(struct kafka_producer *producer, const char *name, bool compress)
{
    assert(producer->topic_count < KAFKA_MAX_TOPICS);
    rd_kafka_topic_conf_t *conf = rd_kafka_default_topic_conf_dup(producer->client.handle);
    if (compress)
        rd_kafka_topic_conf_set(conf, "compression.codec", "zstd", NULL, 0);
    rd_kafka_topic_t *topic = rd_kafka_topic_new(producer->client.handle, name, conf);
    assert(topic); /* it fails only for a name or settings that have been checked before */
    producer->topics[producer->topic_count] = topic;
    return producer->topic_count++;
}

/* Otherwise the first transaction waits up to a second to learn its topics' leaders. */
static void fetch_metadata(struct kafka_producer *producer)
{
    const struct rd_kafka_metadata *metadata;
    if (!rd_kafka_metadata(producer->client.handle, 0, NULL, &metadata, METADATA_TIMEOUT_MS))
        rd_kafka_metadata_destroy(metadata);
}

static bool is_forbidden(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED ||
           code == RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT ||
           code == RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE;
}

enum kafka_outcome kafka_producer_fence(struct kafka_producer *producer, int timeout_ms, canond_error *error)
{
    fetch_metadata(producer);
    rd_kafka_error_t *failure = rd_kafka_init_transactions(producer->client.handle, timeout_ms);
    if (!failure)
        return KAFKA_DONE;
    enum kafka_outcome outcome = rd_kafka_error_is_retriable(failure) ? KAFKA_RETRY : KAFKA_BROKEN;
    if (is_forbidden(rd_kafka_error_code(failure)))
        outcome = KAFKA_REFUSED;
    error_set(error, "cannot start transactions: %s", rd_kafka_error_string(failure));
    rd_kafka_error_destroy(failure);
    return outcome;
}

void kafka_producer_begin(struct kafka_producer *producer)
{
    producer->outcome = KAFKA_DONE;
    note_call_failure(producer, rd_kafka_begin_transaction(producer->client.handle));
}

/* Calls `visit` for each header of the message. False: those of its record cannot be read. */
static bool visit_headers(const struct kafka_message *message,
                          void (*visit)(void *context, const struct kafka_header *header), void *context)
{
    rd_kafka_headers_t *own = NULL;
    rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR__NOENT;
    if (message->headers_of)
        code = rd_kafka_message_headers(message->headers_of->message, &own);
    size_t count = code ? 0 : rd_kafka_header_cnt(own);
    for (size_t i = 0; i + message->without_last_header < count; i++) {
        const char *name;
        const void *value;
        size_t size;
        rd_kafka_header_get_all(own, i, &name, &value, &size);
        visit(context, &(struct kafka_header){{name, strlen(name)}, {value, size}});
    }
    for (size_t i = 0; i < message->header_count; i++)
        visit(context, &message->headers[i]);
    return !code || code == RD_KAFKA_RESP_ERR__NOENT;
}

static void add_header_size(void *total, const struct kafka_header *header)
{
    *(size_t *)total += header->name.size + header->value.size + HEADER_OVERHEAD;
}

size_t kafka_message_size(const struct kafka_message *message)
{
    size_t total = BATCH_OVERHEAD + message->key.size + message->value.size;
    return visit_headers(message, add_header_size, &total) ? total : SIZE_MAX;
}

static void add_header(void *context, const struct kafka_header *header)
{
    rd_kafka_headers_t **list = context;
    if (!*list)
        *list = rd_kafka_headers_new(4);
    rd_kafka_header_add(*list, header->name.data, (ssize_t)header->name.size, header->value.data,
                        (ssize_t)header->value.size);
}

void kafka_producer_send(struct kafka_producer *producer, const struct kafka_message *message)
{
    rd_kafka_topic_t *topic = producer->topics[message->topic];
    rd_kafka_headers_t *headers = NULL;
    visit_headers(message, add_header, &headers);
    while (producer->outcome == KAFKA_DONE) {
        rd_kafka_resp_err_t code = rd_kafka_producev(
            producer->client.handle, RD_KAFKA_V_RKT(topic), RD_KAFKA_V_PARTITION(message->partition),
            RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_KEY(message->key.data, message->key.size),
            RD_KAFKA_V_VALUE((void *)message->value.data, message->value.size),
            RD_KAFKA_V_TIMESTAMP(message->timestamp_ms), RD_KAFKA_V_HEADERS(headers),
            RD_KAFKA_V_OPAQUE(message->offset), RD_KAFKA_V_END);
        if (!code)
            return; /* the headers are librdkafka's now */
        if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL && rd_kafka_outq_len(producer->client.handle) > 0) {
            rd_kafka_poll(producer->client.handle, 10);
            continue;
        }
        note_message_failure(producer, topic, code);
        if (code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION)
            fetch_metadata(producer); /* the topic has grown */
    }
    if (headers)
        rd_kafka_headers_destroy(headers);
}

static void send_offsets(struct kafka_producer *producer, struct kafka_group *group,
                         const struct kafka_position *offsets, size_t count)
{
    /* A group starts with its client. Its metadata holds the generation, by which the broker fences. */
    rd_kafka_consumer_group_metadata_t *metadata =
        rd_kafka_consumer_group_metadata(((struct kafka_client *)group)->handle);
    rd_kafka_topic_partition_list_t *list = kafka_client_partition_list(offsets, count);
    note_call_failure(producer,
                      rd_kafka_send_offsets_to_transaction(producer->client.handle, list, metadata, -1));
    rd_kafka_topic_partition_list_destroy(list);
    rd_kafka_consumer_group_metadata_destroy(metadata);
}

/* A call that timed out may still take effect, so it is taken up again. */
static rd_kafka_error_t *end_transaction(rd_kafka_error_t *(*call)(rd_kafka_t *, int), rd_kafka_t *handle)
{
    for (unsigned calls = 1;; calls++) {
        rd_kafka_error_t *failure = call(handle, -1);
        if (!failure || !rd_kafka_error_is_retriable(failure) || calls == COMMIT_CALLS)
            return failure;
        rd_kafka_error_destroy(failure);
    }
}

enum kafka_outcome kafka_producer_commit(struct kafka_producer *producer, struct kafka_group *group,
                                         const struct kafka_position *offsets, size_t count,
                                         unsigned *refusing_topic, canond_error *error)
{
    if (producer->outcome == KAFKA_DONE && count > 0)
        send_offsets(producer, group, offsets, count);
    if (producer->outcome == KAFKA_DONE) {
        rd_kafka_error_t *failure = end_transaction(rd_kafka_commit_transaction, producer->client.handle);
        if (!failure)
            return KAFKA_DONE;
        /* Only a message that failed proves that the commit was never sent. */
        rd_kafka_poll(producer->client.handle, 0);
        bool in_doubt = producer->outcome == KAFKA_DONE;
        note_call_failure(producer, failure);
        if (in_doubt)
            producer->outcome = KAFKA_BROKEN;
    }
    rd_kafka_poll(producer->client.handle, 0); /* a delivery report may tell of a refusal behind it */
    *refusing_topic = producer->refusing_topic;
    *error = producer->cause;
    return producer->outcome;
}

bool kafka_producer_abort(struct kafka_producer *producer, canond_error *error)
{
    rd_kafka_error_t *failure = end_transaction(rd_kafka_abort_transaction, producer->client.handle);
    if (!failure)
        return true;
    error_set(error, "%s", rd_kafka_error_string(failure));
    rd_kafka_error_destroy(failure);
    return false;
}
