/* The least that an exactly-once stage can do: copies partition 0 of one topic to another, in transactions.
 *
 * usage: bench_copy BROKERS INPUT OUTPUT
 * It runs until it is killed. */
#include <err.h>
#include <librdkafka/rdkafka.h>

#define BATCH 50000
#define BATCH_WAIT_MS 20

static void check(rd_kafka_error_t *error)
{
    if (error)
        errx(1, "%s", rd_kafka_error_string(error));
}

static void set(rd_kafka_conf_t *conf, const char *name, const char *value)
{
    char cause[512];
    if (rd_kafka_conf_set(conf, name, value, cause, sizeof cause) != RD_KAFKA_CONF_OK)
        errx(1, "%s", cause);
}

static rd_kafka_t *open_client(rd_kafka_type_t type, rd_kafka_conf_t *conf, const char *brokers)
{
    char cause[512];
    set(conf, "bootstrap.servers", brokers);
    set(conf, "socket.nagle.disable", "true");
    rd_kafka_t *client = rd_kafka_new(type, conf, cause, sizeof cause);
    if (!client)
        errx(1, "%s", cause);
    return client;
}

/* Without a callback, each commit waits out a poll. */
static void on_delivery(rd_kafka_t *producer, const rd_kafka_message_t *message, void *context)
{
    (void)producer, (void)context;
    if (message->err)
        errx(1, "%s", rd_kafka_message_errstr(message));
}

static rd_kafka_t *open_producer(const char *brokers, const char *id)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    set(conf, "transactional.id", id);
    set(conf, "retry.backoff.ms", "10");
    set(conf, "delivery.report.only.error", "true");
    rd_kafka_conf_set_dr_msg_cb(conf, on_delivery);
    rd_kafka_t *producer = open_client(RD_KAFKA_PRODUCER, conf, brokers);
    check(rd_kafka_init_transactions(producer, -1));
    return producer;
}

static rd_kafka_t *open_consumer(const char *brokers, const char *group)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    set(conf, "group.id", group);
    set(conf, "enable.auto.commit", "false");
    /* A full queue stops fetching for up to a second, and a much longer one proved slower. */
    set(conf, "queued.min.messages", "500000");
    set(conf, "queued.max.messages.kbytes", "131072");
    set(conf, "max.partition.fetch.bytes", "8000000");
    return open_client(RD_KAFKA_CONSUMER, conf, brokers);
}

static void copy_batch(rd_kafka_topic_t *output, rd_kafka_t *producer, rd_kafka_message_t **messages,
                       ssize_t count)
{
    for (ssize_t i = 0; i < count; i++) {
        rd_kafka_message_t *message = messages[i];
        if (message->err)
            errx(1, "%s", rd_kafka_message_errstr(message));
        rd_kafka_resp_err_t refusal = rd_kafka_producev(
            producer, RD_KAFKA_V_RKT(output), RD_KAFKA_V_PARTITION(0),
            RD_KAFKA_V_KEY(message->key, message->key_len), RD_KAFKA_V_VALUE(message->payload, message->len),
            RD_KAFKA_V_TIMESTAMP(rd_kafka_message_timestamp(message, NULL)), RD_KAFKA_V_END);
        if (refusal)
            errx(1, "%s", rd_kafka_err2str(refusal));
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: bench_copy BROKERS INPUT OUTPUT");
    rd_kafka_t *producer = open_producer(argv[1], argv[3]);
    rd_kafka_topic_t *output = rd_kafka_topic_new(producer, argv[3], NULL);
    rd_kafka_t *consumer = open_consumer(argv[1], argv[3]);
    rd_kafka_topic_partition_list_t *position = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(position, argv[2], 0)->offset = RD_KAFKA_OFFSET_BEGINNING;
    rd_kafka_assign(consumer, position);
    rd_kafka_queue_t *queue = rd_kafka_queue_get_consumer(consumer);
    rd_kafka_consumer_group_metadata_t *group = rd_kafka_consumer_group_metadata(consumer);

    static rd_kafka_message_t *messages[BATCH];
    for (;;) {
        ssize_t count = rd_kafka_consume_batch_queue(queue, BATCH_WAIT_MS, messages, BATCH);
        if (count <= 0)
            continue;
        check(rd_kafka_begin_transaction(producer));
        copy_batch(output, producer, messages, count);
        position->elems[0].offset = messages[count - 1]->offset + 1;
        check(rd_kafka_send_offsets_to_transaction(producer, position, group, -1));
        check(rd_kafka_commit_transaction(producer, -1));
        for (ssize_t i = 0; i < count; i++)
            rd_kafka_message_destroy(messages[i]);
    }
}
