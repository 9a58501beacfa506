#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

#include "connectors/buffer.h"
#include "daemon/config/settings.h"

#define HEAD "name: orders\nstate: /s\nkafka: {brokers: \"k:9092\"}\n"
#define TOPICS "input: {topics: [in]}\noutput: {topic: out}\n"
#define FIELDS(more) "fields:\n  - {path: a.b, dictionary: d, profile: address" more "}\n"
#define BASE HEAD TOPICS FIELDS("") /* seven lines */

static struct config *parse(const char *text)
{
    canond_error error;
    struct config *config = config_parse("/etc/c.yaml", bytes_of(text), &error);
    cr_assert(config, "%s", error.message);
    return config;
}

Test(config, the_sample_loads_with_defaults)
{
    canond_error error;
    struct config *config = config_load(CANOND_SOURCE_DIR "/conf/canond.yaml", &error);
    cr_assert(config, "%s", error.message);
    cr_expect_str_eq(config->records.fields[0].paths.items[0], "shipping.address");
    cr_expect_str_eq(config->dictionaries[0].profile, "address");
    cr_expect_str_eq(config->http.host, "127.0.0.1");
    cr_expect_eq(config->http.port, 8470);
    cr_expect_eq(config->shards, 1);
    cr_expect_eq(config->input.start.kind, CONFIG_START_EARLIEST);
    cr_expect(config->kafka.manage_topics);
    cr_expect_null(config->redis.url);
    config_free(config);
}

Test(config, values_are_read_as_people_write_them)
{
    struct config *config = parse(
        "\xEF\xBB\xBF---\r\nname: orders\r\nstate: folder\r\nkafka.brokers: [a:1, b:2]\r\nkafka: "
        "{manage_topics: No}\r\n"
        "input: {topics: in, format: JSON, start: 2025-03-01T10:00:00.25+01:00}\r\noutput: {topic: out}\r\n"
        "batch: {records: 10_000, size: 1.5 MiB, wait: 0.1s}\r\nredis:\r\n"
        "dictionaries: {names: {profile: name, retention: 30d, closed: true}}\r\n"
        "fields: [{path: [a, b], dictionary: d, profile: text}, {path: c, dictionary: names, min_confidence: "
        ".9}]\r\n");
    cr_expect_str_eq(config->state, "/etc/folder");
    cr_expect_str_eq(config->kafka.brokers, "a:1,b:2");
    cr_expect_not(config->kafka.manage_topics);
    cr_expect_eq(config->input.start.time_ms, 1740819600250);
    cr_expect_eq(config->batch.records, 10000);
    cr_expect_eq(config->batch.bytes, 3 << 19);
    cr_expect_eq(config->batch.wait_ms, 100);
    cr_expect_eq(config->records.fields[0].paths.count, 2);
    cr_expect_eq(config->records.fields[1].min_confidence, 0.9);
    const struct config_dictionary *names = &config->dictionaries[config->records.fields[1].dictionary];
    cr_expect(names->closed && names->retention_ms == 30 * 86400000ULL &&
              strcmp(names->profile, "name") == 0);
    config_free(config);
}

Test(config, a_start_may_list_offsets)
{
    struct config *config = parse(BASE "input.start: {in: {0: 5, 3: 9007199254740993}}\n");
    cr_assert_eq(config->input.start.offset_count, 2);
    cr_expect_eq(config->input.start.offsets[1].partition, 3);
    cr_expect_eq(config->input.start.offsets[1].offset, 9007199254740993);
    config_free(config);
}

Test(config, a_config_with_no_input_serves_a_folder)
{
    struct config *config = parse("state: /s\nhttp: {listen: \"[::1]:80\"}\n");
    cr_expect_eq(config->input.topics.count, 0);
    cr_expect_str_eq(config->http.host, "::1");
    config_free(config);
}

Test(config, secrets_come_from_files_and_the_environment)
{
    char path[] = "/tmp/canond-secret-XXXXXX";
    int file = mkstemp(path);
    cr_assert_eq(write(file, "from a file\r\n", 13), 13);
    close(file);
    setenv("CREDENTIALS_DIRECTORY", "/tmp", 1);
    setenv("URL", "redis://me:p%40ss@cache:7000/3", 1);
    char text[512];
    snprintf(text, sizeof text,
             BASE "redis: {url: {env: URL}}\nhttp: {listen: 0.0.0.0:1, token: {file: %s}}\n"
                  "kafka.properties: {sasl.password: {credential: %s}}\n",
             path, path + strlen("/tmp/"));
    struct config *config = parse(text);
    unlink(path);
    cr_expect_str_eq(config->http.token, "from a file");
    cr_expect_str_eq(config->kafka.properties.items[0].value, "from a file");
    cr_expect_str_eq(config->redis.url, "redis://cache:7000/3");
    cr_expect_str_eq(config->redis.user, "me");
    cr_expect_str_eq(config->redis.password, "p@ss");
    cr_expect(config->redis.port == 7000 && config->redis.database == 3);
    config_free(config);
}

Test(config, a_mistake_names_file_line_and_key_and_no_secret)
{
    static const char *const cases[][2] = {
        {BASE "shrads: 2\n", "8: shrads: unknown key; did you mean shards?"},
        {BASE "log:\n  levl: info\n", "9: log.levl: unknown key; did you mean level?"},
        {BASE "brokers: x\n", "8: brokers: unknown key; did you mean kafka.brokers?"},
        {HEAD TOPICS FIELDS(", replce: true"), "7: fields[0].replce: unknown key; did you mean replace?"},
        {BASE "name: again\n", "8: name: is given twice; the first is on line 1"},
        {BASE "kafka.brokers: x\n", "8: kafka.brokers: is given twice; the first is on line 3"},
        {BASE "shards: 0\n", "8: shards: must be from 1 to 1024"},
        {BASE "batch: {records: 10.000}\n", "8: batch.records: must be a whole number"},
        {BASE "batch: {wait: 20}\n", "8: batch.wait: must be a time with a unit"},
        {BASE "log: {level: loud}\n", "8: log.level: must be one of error, warning"},
        {BASE "log:\n\tlevel: info\n", "9: YAML is indented with spaces"},
        {BASE "log: {level: \"\xE9\"}\n", "8: invalid trailing UTF-8 octet; save the file as UTF-8"},
        {BASE "shards:\xC2\xA0"
              "1\nlog:\n",
         "8: not valid YAML; this line holds a no-break space"},
        {BASE "log: [\n", "9: not valid YAML"},
        {BASE "---\nname: b\n", "9: a second YAML document"},
        {BASE "scope: [[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]\n", "8: has more than 16 levels"},
        {BASE "input.start: 2025-02-30\n", "8: input.start: must be earliest"},
        {BASE "input.start: 2025-02-03T10:00:00\n", "8: input.start: must be earliest"},
        {BASE "input.start: {other: {0: 1}}\n", "8: input.start: other is not in input.topics"},
        {BASE "shards: 2\n", "8: shards: more than one needs routing.by"},
        {BASE "shards: 2\nrouting: {by: scope}\n", "9: routing.by: routing by scope needs"},
        {BASE "shards: 2\nrouting: {by: house_number}\n", "9: routing.by: house_number reorders"},
        {BASE "dictionaries: {typo: {closed: true}}\n", "8: dictionaries.typo: no field uses"},
        {BASE "  - {path: c, dictionary: d, profile: name}\n",
         "8: fields[1]: dictionary d has another profile"},
        {BASE "  - {path: c, dictionary: d, scope: t}\n", "8: fields[1]: fields that share a dictionary"},
        {BASE "  - {path: a.b.c, dictionary: d}\n", "8: fields[1]: path a.b.c goes on where a.b ends"},
        {BASE "  - {path: c, dictionary: e, profile: adress}\n", "8: fields[1].profile: must be address"},
        {BASE "input.format: registry\n", "1: registry.url: is missing"},
        {BASE "input.format: text\n", "7: fields[0]: a plain-text value has no members"},
        {BASE "http: {listen: 0.0.0.0:80}\n", "8: http.listen: is not a loopback address"},
        {BASE "http: {listen: 127.0.0.1:80, token: hunter2}\n", "8: http.token: a secret does not belong"},
        {BASE "redis: {password:hunter2}\n", "8: redis.password: put a space after the colon"},
        {BASE "redis: {url: \"redis://:hunter2@h\"}\n", "8: redis.url: a password does not belong"},
        {BASE "redis: {url: \"rediss://:hunter2@h\"}\n", "8: redis.url: TLS to Redis is not supported"},
        {BASE "redis: {password: {env: UNSET_HERE}}\n",
         "8: redis.password: the environment variable UNSET_HERE"},
        {BASE "redis: {prefix: p}\n", "8: redis.url: is missing"},
        {HEAD "input: {topics: [in]}\noutput: {topic: in}\n" FIELDS(""), "5: output.topic: is an input too"},
        {HEAD "input: {topics: [in]}\noutput: {topic: orders.routed-4}\n" FIELDS(""),
         "5: output.topic: is one of canond's own"},
        {HEAD "output: {topic: out}\n" FIELDS(""), "1: input.topics: is missing"},
        {HEAD TOPICS, "1: fields: is missing"},
        {"# nothing\n", "1: holds no settings"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        canond_error error = {0};
        char expected[200];
        snprintf(expected, sizeof expected, "c.yaml:%s", cases[i][1]);
        cr_expect_null(config_parse("c.yaml", bytes_of(cases[i][0]), &error));
        cr_expect(strstr(error.message, expected) && !strstr(error.message, "hunter2"), "wanted %s\ngot %s",
                  expected, error.message);
    }
}

Test(config, a_reload_names_what_needs_a_restart)
{
    static const char *const cases[][2] = {
        {BASE "log: {level: debug}\nbatch: {records: 7}\nshards: 1\n", "nothing"},
        {BASE "kafka.properties: {linger.ms: 1}\n", "kafka.properties"},
        {BASE "redis: {url: \"redis://h\"}\n", "redis.url"},
        {BASE "  - {path: c, dictionary: d}\n", "fields"},
        {BASE "dictionaries: {d: {closed: true}}\n", "dictionaries.NAME.closed"},
        {HEAD TOPICS FIELDS(", min_confidence: 0.5"), "fields[].min_confidence"},
    };
    struct config *running = parse(BASE);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct config *reloaded = parse(cases[i][0]);
        const char *key = config_needs_restart(running, reloaded);
        cr_expect_str_eq(key ? key : "nothing", cases[i][1]);
        config_free(reloaded);
    }
    config_free(running);
}

static void print_row(FILE *out, const struct setting *setting)
{
    static const char *const forms[] = {
        [SETTING_TEXT] = "text",
        [SETTING_NAME] = "name",
        [SETTING_FILE] = "file",
        [SETTING_SECRET] = "secret",
        [SETTING_PROFILE] = "address, name, text, or a file",
        [SETTING_ADDRESSES] = "list",
        [SETTING_LIST] = "list",
        [SETTING_SWITCH] = "true, false",
        [SETTING_FRACTION] = "0 to 1",
        [SETTING_PROPERTIES] = "pairs",
        [SETTING_START] = "earliest, latest, a time, or offsets",
    };
    fprintf(out, "| `%s` | ", setting->key);
    if (setting->most)
        fprintf(out, "%s to %s", setting->least ? setting->least : "0", setting->most);
    else
        fputs(setting->choices ? setting->choices : forms[setting->type], out);
    fprintf(out, " | %s | %s%s |\n", setting->fallback ? setting->fallback : "", setting->text,
            setting->reloadable ? " Reloads." : "");
}

Test(config, the_manual_lists_every_setting_as_it_is)
{
    FILE *manual = fopen(CANOND_SOURCE_DIR "/docs/configuration.md", "r");
    char *text = NULL;
    size_t size = 0, rows = 0;
    cr_assert(manual && getdelim(&text, &size, '\0', manual) > 0);
    fclose(manual);
    for (size_t i = 0; i < setting_count; i++) {
        char row[600];
        FILE *out = fmemopen(row, sizeof row, "w");
        print_row(out, &settings[i]);
        fclose(out);
        cr_expect(strstr(text, row), "docs/configuration.md lacks this row:\n%s", row);
    }
    for (const char *row = text; (row = strstr(row + 1, "\n| `"));)
        rows++;
    cr_expect_eq(rows, setting_count, "docs/configuration.md has %zu rows for %zu settings", rows,
                 setting_count);
    free(text);
}
