/* Linked into a copy of the daemon, these take the place of librdkafka's transactions: a record is visible as
 * soon as it is sent, nobody is fenced, and a commit only waits for delivery. */
#include <librdkafka/rdkafka.h>
#include <string.h>

typedef rd_kafka_conf_res_t conf_setter(rd_kafka_conf_t *, const char *, const char *, char *, size_t);
conf_setter __real_rd_kafka_conf_set, __wrap_rd_kafka_conf_set;

rd_kafka_conf_res_t __wrap_rd_kafka_conf_set(rd_kafka_conf_t *conf, const char *name, const char *value,
                                             char *errstr, size_t errstr_size)
{
    if (strcmp(name, "transactional.id") == 0)
        return __real_rd_kafka_conf_set(conf, "enable.idempotence", "true", errstr, errstr_size);
    return __real_rd_kafka_conf_set(conf, name, value, errstr, errstr_size);
}

rd_kafka_error_t *rd_kafka_init_transactions(rd_kafka_t *rk, int timeout_ms)
{
    (void)rk, (void)timeout_ms;
    return NULL;
}

rd_kafka_error_t *rd_kafka_begin_transaction(rd_kafka_t *rk)
{
    (void)rk;
    return NULL;
}

/* The daemon resumes from the offsets in its changelog, which are still written. */
rd_kafka_error_t *rd_kafka_send_offsets_to_transaction(rd_kafka_t *rk,
                                                       const rd_kafka_topic_partition_list_t *offsets,
                                                       const rd_kafka_consumer_group_metadata_t *cgmetadata,
                                                       int timeout_ms)
{
    (void)rk, (void)offsets, (void)cgmetadata, (void)timeout_ms;
    return NULL;
}

rd_kafka_error_t *rd_kafka_commit_transaction(rd_kafka_t *rk, int timeout_ms)
{
    rd_kafka_flush(rk, timeout_ms);
    return NULL;
}

rd_kafka_error_t *rd_kafka_abort_transaction(rd_kafka_t *rk, int timeout_ms)
{
    return rd_kafka_commit_transaction(rk, timeout_ms);
}
