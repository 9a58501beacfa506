/* The daemon's settings. settings.c declares each one, with its unit, range, default and meaning.
 * Defaults are filled in, text that is not set is NULL, and a loaded config never changes. */
#ifndef CANOND_CONFIG_H
#define CANOND_CONFIG_H

#include "connectors/records/records.h"
#include "connectors/redis/options.h"

struct config_property {
    const char *name, *value; /* the value may be a secret */
    unsigned line;            /* for messages */
};

struct config_properties {
    struct config_property *items;
    size_t count;
};

struct config_kafka {
    const char *brokers;
    struct config_properties properties;
    bool manage_topics;   /* false: someone else creates them */
    uint64_t replication; /* of the topics that canond creates; 0 leaves the choice to it */
    uint64_t session_timeout_ms, transaction_timeout_ms;
};

enum config_start_kind {
    CONFIG_START_EARLIEST,
    CONFIG_START_LATEST,
    CONFIG_START_TIME,
    CONFIG_START_OFFSETS, /* a partition that is not listed starts at its earliest offset */
};

struct config_offset {
    const char *topic;
    int32_t partition;
    int64_t offset;
};

/* Where a pipeline that has never committed begins. */
struct config_start {
    enum config_start_kind kind;
    int64_t time_ms;
    struct config_offset *offsets;
    size_t offset_count;
};

enum config_lost_offsets {
    CONFIG_LOST_OFFSETS_STOP,
    CONFIG_LOST_OFFSETS_CONTINUE, /* from the earliest record that is left */
};

struct config_input {
    struct text_list topics; /* none: the daemon just serves its state folder */
    struct config_start start;
    enum config_lost_offsets lost_offsets;
};

struct config_output {
    const char *topic;
};

struct config_batch {
    uint64_t records, bytes, wait_ms;
};

enum config_route {
    CONFIG_ROUTE_NONE, /* one shard */
    CONFIG_ROUTE_SCOPE,
    CONFIG_ROUTE_HOUSE_NUMBER, /* of the only field */
};

struct config_routing {
    enum config_route by;
    bool accept_reordering;
};

struct config_dictionary {
    const char *name;
    const char *profile; /* for canond_profile_load; NULL only with no input, where the folder remembers it */
    bool closed;
    uint64_t max_strings, retention_ms; /* 0 is no limit */
};

struct config_http {
    const char *listen; /* HOST:PORT as written; NULL: no HTTP */
    const char *host;   /* its host, with no brackets */
    uint64_t port;
    const char *advertise;  /* the URL at which other instances' clients reach this one */
    const char *token;      /* always set where `host` is not loopback */
    struct text_list hosts; /* further names to accept in a Host header */
    uint64_t max_body_bytes, max_connections, timeout_ms;
};

enum config_log_level {
    CONFIG_LOG_ERROR,
    CONFIG_LOG_WARNING,
    CONFIG_LOG_INFO,
    CONFIG_LOG_DEBUG,
};

struct config_log {
    enum config_log_level level;
    bool strings; /* users' strings may be logged */
};

struct config {
    const char *path; /* of the file */
    const char *name, *state;
    struct config_kafka kafka;
    struct config_input input;
    struct config_output output;
    struct config_batch batch;
    uint64_t shards, standbys;
    struct config_routing routing;
    struct record_layout records;           /* for record_batch_new */
    struct config_dictionary *dictionaries; /* a field's `dictionary` is an index into these */
    size_t dictionary_count;                /* may be 0 with no input: serve what the folder holds */
    struct redis_options redis;             /* `url` is NULL: no mirror */
    struct config_http http;
    struct config_log log;
    struct config_memory *memory; /* owns all of the above */
};

/* Returns NULL and fills `error` with "FILE:LINE: KEY: what is wrong". No message holds a secret. */
struct config *config_load(const char *path, canond_error *error);
/* The same for the file's content. Relative paths in it start at `path`'s folder. */
struct config *config_parse(const char *path, canond_bytes text, canond_error *error);
void config_free(struct config *config);

/* The key of a setting that differs and takes effect only at a start, or NULL if a reload can apply all. */
const char *config_needs_restart(const struct config *running, const struct config *reloaded);

#endif
