/* Reads committed records from partitions that its owner chooses. One thread uses it. */
#ifndef CANOND_KAFKA_READER_H
#define CANOND_KAFKA_READER_H

#include "connectors/kafka/kafka.h"

enum kafka_record_kind {
    KAFKA_RECORD,
    KAFKA_END, /* no record: all that is committed before `offset` has been read */
};

/* All that it points to lives until kafka_record_release, which must come before the reader is freed. */
struct kafka_record {
    enum kafka_record_kind kind;
    const char *topic;
    int32_t partition;
    int64_t offset;
    int64_t timestamp_ms;    /* 0 if it has none */
    canond_bytes key, value; /* `data` is NULL for a null, which is not the same as empty */
    void *message;
};

void kafka_record_release(struct kafka_record *record);
/* The value of its last header of this name; `data` is NULL if there is none. */
canond_bytes kafka_record_header(const struct kafka_record *record, const char *name);

struct kafka_reader;

/* With `skip_lost`, an offset that the partition does not hold leads to its earliest record. */
struct kafka_reader *kafka_reader_new(const struct kafka_settings *settings, bool skip_lost,
                                      canond_error *error);
void kafka_reader_free(struct kafka_reader *reader);

/* Adds a partition to those that it reads. */
bool kafka_reader_add(struct kafka_reader *reader, const struct kafka_position *start, canond_error *error);

#define KAFKA_POLL_MOST 512

struct kafka_poll {
    size_t count;
    bool failed; /* reading cannot go on without missing records; `count` is still right */
    bool lost;   /* it failed because a partition does not hold the next offset */
};

/* Waits up to `timeout_ms` for a first record, and returns what has arrived, up to KAFKA_POLL_MOST. */
struct kafka_poll kafka_reader_poll(struct kafka_reader *reader, int timeout_ms, struct kafka_record *records,
                                    canond_error *error);
/* How many offsets follow `position`, as of the last fetch. */
uint64_t kafka_reader_lag(struct kafka_reader *reader, const struct kafka_position *position);

#endif
