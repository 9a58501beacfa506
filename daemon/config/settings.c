#include "daemon/config/settings.h"

#include <string.h>

#define TOP(key, type, member) key, SETTING_##type, offsetof(struct config, member)
#define FIELD(key, type, member) FIELD_PREFIX key, SETTING_##type, offsetof(struct config_field, member)
#define DICTIONARY(key, type, member) \
    DICTIONARY_PREFIX key, SETTING_##type, offsetof(struct config_dictionary, member)

/* docs/configuration.md repeats these rows; its test prints the line that a new one needs. */
const struct setting settings[] = {
    {TOP("name", NAME, name),
     .text = "Names the consumer group, the transactions and canond's own topics. Needed with an input."},
    {TOP("state", FILE, state),
     .text = "The state folder. Under systemd it defaults to the unit's `StateDirectory`."},
    {TOP("scope", TEXT, records.scope),
     .text = "The path of a member, such as a tenant or country. Strings of different scopes never meet."},
    {TOP("shards", COUNT, shards), .fallback = "1", .least = "1", .most = "1024",
     .text = "How many writers share the work. More than one needs `routing.by`."},

    {TOP("standbys", COUNT, standbys), .fallback = "1", .most = "1024",
     .text = "With several shards, how many other instances follow each. All follow an only shard."},

    {TOP("routing.by", CHOICE, routing.by), .fallback = "none", .choices = "none, scope, house_number",
     .text = "What decides a record's shard."},
    {TOP("routing.accept_reordering", SWITCH, routing.accept_reordering), .fallback = "false",
     .text = "Accepts that routing by house number reorders the records of one key."},

    {TOP("kafka.brokers", ADDRESSES, kafka.brokers),
     .text = "The bootstrap brokers, each `HOST:PORT`. Needed with an input."},
    {TOP("kafka.properties", PROPERTIES, kafka.properties),
     .text = "Any librdkafka properties, such as those for TLS and SASL."},
    {TOP("kafka.manage_topics", SWITCH, kafka.manage_topics), .fallback = "true",
     .text = "Creates missing topics. Set it to false where someone else manages them."},
    {TOP("kafka.replication", COUNT, kafka.replication), .fallback = "0", .most = "32767",
     .text =
         "Of the topics that canond creates. 0 is the input's, and at least 3 with three brokers or more."},
    {TOP("kafka.session_timeout", DURATION, kafka.session_timeout_ms), .fallback = "6s", .least = "1s",
     .most = "30m", .text = "How long a silent writer keeps its shards before a standby takes them."},
    {TOP("kafka.transaction_timeout", DURATION, kafka.transaction_timeout_ms), .fallback = "30s",
     .least = "1s", .most = "15m", .text = "How long one batch's transaction may stay open."},

    {TOP("input.topics", LIST, input.topics),
     .text = "The topics to read. With none, canond just serves its state folder over HTTP."},
    {TOP("input.format", CHOICE, records.format), .fallback = "json", .choices = "json, text, registry",
     .text = "What a value is: JSON, plain text, or a Schema Registry frame around JSON or Avro."},
    {TOP("input.envelope", CHOICE, records.envelope), .fallback = "none",
     .choices = "none, connect, debezium",
     .text = "Paths start inside Kafka Connect's `payload` or Debezium's `after`."},
    {TOP("input.start", START, input.start), .fallback = "earliest",
     .text = "Where a pipeline that has never committed begins."},
    {TOP("input.lost_offsets", CHOICE, input.lost_offsets), .fallback = "stop", .choices = "stop, continue",
     .text = "What to do when records left the topic's retention before canond read them, or the topic was "
             "made anew."},
    {TOP("input.max_record_size", SIZE, records.max_bytes), .fallback = "8MiB", .least = "1",
     .most = "256MiB", .text = "A larger value is rejected unread."},

    {TOP("output.topic", NAME, output.topic), .text = "Where enriched records go. Needed with an input."},
    {TOP("output.answers", CHOICE, records.placement), .fallback = "value", .choices = "value, headers",
     .text = "Where the answers for JSON go. Other formats always use headers."},

    {TOP("batch.records", COUNT, batch.records), .fallback = "50000", .least = "1", .most = "1000000",
     .reloadable = true, .text = "The most records in one transaction."},
    {TOP("batch.size", SIZE, batch.bytes), .fallback = "32MiB", .least = "1KiB", .most = "1GiB",
     .reloadable = true, .text = "A transaction ends once it holds this much input."},
    {TOP("batch.wait", DURATION, batch.wait_ms), .fallback = "20ms", .most = "10s", .reloadable = true,
     .text = "How long a batch waits for more records."},

    {FIELD("path", LIST, record.paths),
     .text = "Where the string is. Several paths make one string. A plain-text value has none."},
    {FIELD("dictionary", NAME, dictionary),
     .text = "The dictionary that learns it. Needed. Several fields may share one."},
    {FIELD("profile", PROFILE, profile),
     .text = "The dictionary's profile. Needed once for each dictionary, here or under `dictionaries`."},
    {FIELD("name", TEXT, record.name),
     .text = "What its answer is called. The default is its paths, joined with `+`."},
    {FIELD("separator", TEXT, record.separator),
     .text = "What joins several paths. The default is a comma and a space."},
    {FIELD("scope", TEXT, record.scope),
     .text = "The path of this field's scope, in place of the top-level `scope`."},
    {FIELD("min_confidence", FRACTION, record.min_confidence), .fallback = "0",
     .text = "An answer with less confidence is given as `unmatched`."},
    {FIELD("replace", SWITCH, record.replace), .fallback = "false",
     .text = "Puts the canonical form in the string's place, and the original in the answer."},

    {DICTIONARY("profile", PROFILE, profile), .text = "How its strings are read and compared."},
    {DICTIONARY("closed", SWITCH, closed), .fallback = "false",
     .text = "Strings may join imported entries, and open no cluster."},
    {DICTIONARY("max_strings", COUNT, max_strings), .fallback = "0", .most = "4000000000",
     .text = "At this many strings a shard, new ones are answered but not learned; 0 is no limit."},
    {DICTIONARY("retention", DURATION, retention_ms), .fallback = "0", .most = "36500d",
     .text = "Drops strings not seen for this long, by record timestamps; 0 keeps them."},

    {TOP("registry.url", TEXT, records.registry.url),
     .text = "The Schema Registry, `http://` or `https://`. Needed for the `registry` format."},
    {TOP("registry.user", TEXT, records.registry.user), .text = "For basic authentication."},
    {TOP("registry.password", SECRET, records.registry.password), .text = "For basic authentication."},
    {TOP("registry.ca_file", FILE, records.registry.ca_file),
     .text = "Certificates to trust in place of the system's."},
    {TOP("registry.timeout", DURATION, records.registry.timeout_ms), .fallback = "5s", .least = "100ms",
     .most = "1m", .text = "For one request."},

    {TOP("redis.url", TEXT, redis.url),
     .text = "`redis://[USER@]HOST[:PORT][/DATABASE]` or `unix:///PATH`. Turns the mirror on."},
    {TOP("redis.user", TEXT, redis.user), .text = "The ACL user."},
    {TOP("redis.password", SECRET, redis.password), .text = "The user's password, or the server's."},
    {TOP("redis.database", COUNT, redis.database), .fallback = "0", .most = "65535",
     .text = "The database number."},
    {TOP("redis.prefix", TEXT, redis.prefix), .fallback = "canond",
     .text = "Starts every key, and is followed by a colon."},
    {TOP("redis.timeout", DURATION, redis.timeout_ms), .fallback = "5s", .least = "100ms", .most = "5m",
     .text = "For connecting, and for each reply."},
    {TOP("redis.max_backlog", SIZE, redis.max_backlog_bytes), .fallback = "64MiB", .least = "1KiB",
     .most = "4GiB", .text = "Memory for changes that wait for Redis. Past it, a refill takes their place."},

    {TOP("http.listen", TEXT, http.listen),
     .text = "`HOST:PORT`. Turns HTTP on. Any host but loopback needs a token."},
    {TOP("http.advertise", TEXT, http.advertise),
     .text = "Where other instances send requests for this one's shards; by default, where it listens."},
    {TOP("http.token", SECRET, http.token), .reloadable = true,
     .text = "The bearer token. Corrections always need it."},
    {TOP("http.hosts", LIST, http.hosts), .reloadable = true,
     .text = "Further names to accept in the `Host` header."},
    {TOP("http.max_body", SIZE, http.max_body_bytes), .fallback = "8MiB", .least = "1KiB", .most = "1GiB",
     .text = "The largest request body."},
    {TOP("http.max_connections", COUNT, http.max_connections), .fallback = "256", .least = "1",
     .most = "65536", .text = "How many connections may be open."},
    {TOP("http.timeout", DURATION, http.timeout_ms), .fallback = "30s", .least = "1s", .most = "1h",
     .text = "A connection that is idle for this long is closed."},

    {TOP("log.level", CHOICE, log.level), .fallback = "info", .choices = "error, warning, info, debug",
     .reloadable = true, .text = "The least serious messages to write."},
    {TOP("log.strings", SWITCH, log.strings), .fallback = "false", .reloadable = true,
     .text = "Lets users' strings appear in the log."},
};

const size_t setting_count = sizeof settings / sizeof *settings;
_Static_assert(sizeof settings / sizeof *settings <= SETTINGS_MAX, "raise SETTINGS_MAX");

const struct setting *setting_find(const char *key)
{
    for (size_t i = 0; i < setting_count; i++)
        if (strcmp(settings[i].key, key) == 0)
            return &settings[i];
    return NULL;
}

const char *setting_group(const struct setting *setting)
{
    if (setting_is_under(setting, FIELD_PREFIX))
        return FIELD_PREFIX;
    return setting_is_under(setting, DICTIONARY_PREFIX) ? DICTIONARY_PREFIX : "";
}
