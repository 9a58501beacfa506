/* The thread that prepares the topics, starts the other threads, and watches the cluster until they end. */
#include "connectors/error.h"
#include "daemon/pipeline/election.h"
#include "daemon/pipeline/roster.h"
#include "daemon/pipeline/shard.h"
#include "daemon/service/clock.h"
#include "daemon/service/health.h"
#include "daemon/service/log.h"

#include <string.h>

enum {
    SURVEY_EVERY_MS = 500,
    RETRY_FIRST_MS = 20,
    QUIET_RETRIES = 4, /* a new topic takes a moment to show */
    UNHEALTHY_AFTER_MS = 3000,
};

static void log_finding(void *context, enum topic_finding finding, const char *message)
{
    (void)context;
    if (finding == TOPIC_MISSING)
        log_warning("%s: waiting for it", message);
    else if (finding == TOPIC_DOUBTFUL)
        log_warning("%s", message);
}

static void report_outage(struct pipeline *pipeline, canond_error *error)
{
    cluster_explain(&pipeline->cluster, error);
    health_report(HEALTH_KAFKA, error->message);
    log_warning("%s", error->message);
}

bool pipeline_prepare_topics(struct pipeline *pipeline)
{
    health_report(HEALTH_KAFKA, "connecting");
    for (unsigned tries = 0; !pipeline->stopping; tries++) {
        canond_error error;
        enum kafka_answer answer =
            topics_prepare(&pipeline->topics, &pipeline->cluster, true, log_finding, NULL, &error);
        pipeline->surveyed = true;
        if (answer == KAFKA_ANSWERED)
            return true;
        if (answer == KAFKA_DENIED)
            return pipeline_fail(pipeline, "%s", error.message);
        bool reached =
            pipeline->topics.inputs[0].partitions > 0 || pipeline->topics.written[0].partitions > 0;
        if (!reached || tries >= QUIET_RETRIES)
            report_outage(pipeline, &error);
        pipeline_pause(pipeline, tries < QUIET_RETRIES ? RETRY_FIRST_MS << tries : SURVEY_EVERY_MS);
    }
    return false;
}

/* Brokers that answer may still refuse every transaction. */
static void report_writers(struct pipeline *pipeline)
{
    canond_error cause = {""};
    pthread_mutex_lock(&pipeline->mutex);
    for (unsigned i = 0; i < pipeline->shard_count; i++) {
        int64_t since = pipeline->shards[i].failing_since_ms;
        if (since && clock_steady_ms() - since > UNHEALTHY_AFTER_MS)
            error_set(&cause, "shard %u cannot write: %s", i, pipeline->shards[i].failing_cause.message);
    }
    pthread_mutex_unlock(&pipeline->mutex);
    health_report(HEALTH_KAFKA, cause.message[0] ? cause.message : NULL);
}

static void watch(struct pipeline *pipeline)
{
    while (!pipeline->stopping) {
        canond_error error;
        enum kafka_answer answer = topics_refresh(&pipeline->topics, &pipeline->cluster, &error);
        if (answer == KAFKA_DENIED) {
            pipeline_fail(pipeline, "%s", error.message);
        } else if (answer == KAFKA_ANSWERED) {
            report_writers(pipeline);
            roster_refresh(pipeline);
        } else {
            report_outage(pipeline, &error);
        }
        pipeline->surveyed = true;
        pipeline_pause(pipeline, SURVEY_EVERY_MS);
    }
}

static bool start_thread(struct pipeline *pipeline, pthread_t *thread, void *(*run)(void *), void *context)
{
    int code = pthread_create(thread, NULL, run, context);
    return code == 0 || pipeline_fail(pipeline, "cannot start a thread: %s", strerror(code));
}

static void run_member(struct pipeline *pipeline)
{
    roster_enter(pipeline);
    pipeline->threads = pipeline->shard_count;
    if (!start_thread(pipeline, &pipeline->election, election_run, pipeline))
        return;
    unsigned started = 0;
    while (started < pipeline->shard_count &&
           start_thread(pipeline, &pipeline->shards[started].thread, shard_run, &pipeline->shards[started]))
        started++;
    pipeline->threads -= pipeline->shard_count - started;
    pipeline->running = true;
    watch(pipeline);
    for (unsigned i = 0; i < started; i++)
        pthread_join(pipeline->shards[i].thread, NULL);
    pthread_join(pipeline->election, NULL);
}

void *pipeline_survey(void *context)
{
    struct pipeline *pipeline = context;
    if (pipeline_prepare_topics(pipeline))
        run_member(pipeline);
    pipeline->stopped = true;
    return NULL;
}
