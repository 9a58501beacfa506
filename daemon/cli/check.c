/* `canond check`: all that can be known before the service starts. It creates and writes no topic. */
#include "connectors/error.h"
#include "connectors/kafka/producer.h"
#include "connectors/records/registry.h"
#include "daemon/cli/command.h"
#include "daemon/cli/config_option.h"
#include "daemon/mirror/mirror.h"
#include "daemon/pipeline/topics.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 15000
};

static void report(void *faults, enum topic_finding finding, const char *message)
{
    static const char *const labels[] = {[TOPIC_FINE] = "ok",
                                         [TOPIC_DOUBTFUL] = "warning",
                                         [TOPIC_MISSING] = "FAILED",
                                         [TOPIC_WRONG] = "FAILED"};
    *(unsigned *)faults += finding == TOPIC_MISSING || finding == TOPIC_WRONG;
    printf("%-8s %s\n", labels[finding], message);
    fflush(stdout);
}

static void report_part(unsigned *faults, const char *part, const char *name, bool ok, canond_error *error)
{
    if (ok)
        error_set(error, "%s %s", part, name);
    else
        error_set(error, "%s: %s", part, error->message);
    report(faults, ok ? TOPIC_FINE : TOPIC_WRONG, error->message);
}

/* Whoever checks is often not the service's user, so a closed folder is no proof of a fault. */
static void check_folder(const char *folder, unsigned *faults)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    struct stat found;
    const char *nearest = path;
    while (stat(nearest, &found) != 0 && strlen(nearest) > 1)
        nearest = dirname(path);
    canond_error text;
    if (stat(nearest, &found) == 0 && S_ISDIR(found.st_mode) && access(nearest, W_OK | X_OK) != 0) {
        error_set(&text, "state folder: this user cannot write in %s: %m", nearest);
        report(faults, TOPIC_DOUBTFUL, text.message);
        return;
    }
    error_set(&text, "%s is not a folder", nearest);
    report_part(faults, "state folder", folder, stat(nearest, &found) == 0 && S_ISDIR(found.st_mode), &text);
}

static void check_profiles(const struct config *config, unsigned *faults)
{
    for (size_t i = 0; i < config->dictionary_count; i++) {
        const char *name = config->dictionaries[i].profile;
        canond_error error;
        canond_profile *profile = name ? canond_profile_load(name, &error) : NULL;
        if (name)
            report_part(faults, "profile", name, profile != NULL, &error);
        if (profile)
            canond_profile_free(profile);
    }
}

/* Under an id of its own, since a shard's would fence the running writer. */
static void check_transactions(const struct config *config, const struct cluster *cluster,
                               const struct topics *topics, unsigned *faults)
{
    char id[KAFKA_TOPIC_SIZE];
    snprintf(id, sizeof id, "%s.check", config->name);
    struct kafka_producer_options options = {id, config->kafka.transaction_timeout_ms,
                                             topics_batch_bytes(topics)};
    canond_error error;
    struct kafka_producer *producer = kafka_producer_new(&cluster->settings, &options, &error);
    enum kafka_outcome outcome =
        producer ? kafka_producer_fence(producer, PATIENCE_MS, &error) : KAFKA_BROKEN;
    if (outcome == KAFKA_RETRY)
        error_set(&error, "%s; are there as many brokers as transaction.state.log.replication.factor?",
                  error.message);
    report_part(faults, "Kafka", "transactions", outcome == KAFKA_DONE, &error);
    kafka_producer_free(producer);
}

static void check_kafka(const struct config *config, unsigned *faults)
{
    struct cluster cluster = {0};
    struct topics topics = {0};
    canond_error error;
    if (!cluster_open(&cluster, config, &error) || !topics_init(&topics, config, &error)) {
        report(faults, TOPIC_WRONG, error.message);
    } else if (topics_prepare(&topics, &cluster, false, report, faults, &error) == KAFKA_NO_ANSWER) {
        cluster_explain(&cluster, &error);
        report(faults, TOPIC_WRONG, error.message);
    } else {
        check_transactions(config, &cluster, &topics, faults);
    }
    topics_free(&topics);
    cluster_close(&cluster);
}

static int check(const struct arguments *arguments)
{
    struct config *config = config_option_load(arguments);
    if (!config)
        return EXIT_FAILURE;
    unsigned faults = 0;
    canond_error error;
    report_part(&faults, "config", config->path, true, &error);
    check_folder(config->state, &faults);
    check_profiles(config, &faults);
    if (config->input.topics.count > 0)
        check_kafka(config, &faults);
    if (config->records.registry.url)
        report_part(&faults, "schema registry", config->records.registry.url,
                    registry_probe(&config->records.registry, &error), &error);
    if (config->redis.url)
        report_part(&faults, "Redis", config->redis.url, mirror_probe(&config->redis, &error), &error);
    config_free(config);
    return faults ? command_fail("%u %s failed", faults, faults == 1 ? "check" : "checks") : EXIT_SUCCESS;
}

const struct command check_command = {
    .name = "check",
    .summary = "Check a config, and that its brokers, topics and Redis suit it",
    .options = (const struct command_option[]){CONFIG_OPTION, {0}},
    .run = check,
};
