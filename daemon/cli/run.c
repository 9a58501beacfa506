/* `canond run`: starts the parts, and then minds signals and systemd until it is time to stop them. */
#include "daemon/cli/config_option.h"
#include "daemon/http/server.h"
#include "daemon/pipeline/pipeline.h"
#include "daemon/pipeline/standalone.h"
#include "daemon/service/clock.h"
#include "daemon/service/health.h"
#include "daemon/service/log.h"
#include "daemon/service/notify.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TICK_MS = 100,
    STOP_TICK_MS = 5,
    /* Without a broker a commit may hang for long, and leaving without it is as safe as a crash. */
    STOP_WITHIN_MS = 20000,
    KEPT_FREE_BYTES = 64 << 20,
};

struct daemon {
    struct config *config;
    struct pipeline *pipeline; /* one of these two is NULL */
    struct standalone *standalone;
    struct http_server *http;
    sigset_t signals;
    bool announced;
    uint64_t restored;
    char status_line[300];
};

static void reload(struct daemon *daemon)
{
    notify_reloading();
    canond_error error;
    struct config *config = config_load(daemon->config->path, &error);
    const char *fixed = config ? config_needs_restart(daemon->config, config) : NULL;
    if (fixed) {
        log_error("not reloaded: a change of %s needs a restart", fixed);
    } else if (!config || (daemon->http && !http_server_reload(daemon->http, config, &error))) {
        log_error("not reloaded: %s", error.message);
    } else {
        config_option_set_log(config);
        if (daemon->pipeline)
            pipeline_set_batch(daemon->pipeline, &config->batch);
        log_info("reloaded %s", config->path);
    }
    config_free(config);
    if (daemon->announced)
        notify_ready();
}

/* Each batch frees megabytes that the next takes again; they should not go back to the kernel in between. */
static void keep_freed_memory(void)
{
    (void)mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
    (void)mallopt(M_TOP_PAD, KEPT_FREE_BYTES);
    (void)mallopt(M_MMAP_THRESHOLD, KEPT_FREE_BYTES / 4);
}

static bool start(struct daemon *daemon, canond_error *error)
{
    keep_freed_memory();
    const struct config *config = daemon->config;
    notify_more_time();
    if (config->input.topics.count > 0)
        daemon->pipeline = pipeline_new(config, error);
    else
        daemon->standalone = standalone_open(config, error);
    if (!daemon->pipeline && !daemon->standalone)
        return false;
    const struct host *host =
        daemon->pipeline ? pipeline_host(daemon->pipeline) : standalone_host(daemon->standalone);
    if (config->http.listen && !(daemon->http = http_server_start(config, host, error)))
        return false;
    return !daemon->pipeline || pipeline_start(daemon->pipeline, error);
}

static void show_status(struct daemon *daemon, const struct pipeline_status *now)
{
    char line[sizeof daemon->status_line];
    struct health_fault fault = health_fault(HEALTH_KAFKA);
    if (daemon->pipeline)
        snprintf(line, sizeof line, "shards: %u writing, %u standing by, %u restoring%s%s", now->writing,
                 now->standing_by, now->restoring, fault.cause[0] ? "; " : "", fault.cause);
    else
        snprintf(line, sizeof line, "serving %s", daemon->config->state);
    if (strcmp(line, daemon->status_line) != 0)
        notify_status("%s", line);
    memcpy(daemon->status_line, line, sizeof line);
}

static void tell_systemd(struct daemon *daemon, const struct pipeline_status *now)
{
    if (now->progressed)
        health_progress();
    if (!daemon->announced && now->restoring > 0 && (now->restored != daemon->restored || !now->progressed))
        notify_more_time(); /* the changelog is being read, or a folder loaded */
    show_status(daemon, now);
    if (!daemon->announced && now->ready) {
        daemon->announced = true;
        notify_ready();
        log_info("ready");
    }
    daemon->restored = now->restored;
}

/* Returns the signal that came, or 0. */
static int wait_for_signal(const struct daemon *daemon, long milliseconds)
{
    int number = sigtimedwait(&daemon->signals, NULL, &(struct timespec){.tv_nsec = milliseconds * 1000000});
    return number > 0 ? number : 0;
}

static void supervise(struct daemon *daemon)
{
    for (;;) {
        struct pipeline_status status = {.ready = true, .progressed = true};
        if (daemon->pipeline)
            status = pipeline_status(daemon->pipeline);
        if (status.failure)
            return;
        tell_systemd(daemon, &status);
        int number = wait_for_signal(daemon, TICK_MS);
        if (number == SIGHUP)
            reload(daemon);
        else if (number)
            return;
    }
}

/* Returns whether it ran without a failure. */
static bool stop_pipeline(struct daemon *daemon)
{
    pipeline_stop(daemon->pipeline);
    int64_t deadline = clock_steady_ms() + STOP_WITHIN_MS;
    struct pipeline_status status;
    while (!(status = pipeline_status(daemon->pipeline)).stopped && clock_steady_ms() < deadline)
        wait_for_signal(daemon, STOP_TICK_MS);
    if (status.failure)
        log_error("%s", status.failure);
    if (!status.stopped) {
        log_warning("leaving without an answer from Kafka; the next writer settles the open transaction");
        _exit(status.failure ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    return !status.failure;
}

static int run(const struct arguments *arguments)
{
    struct daemon daemon = {0};
    /* Blocked before any thread starts, so that they all come here. */
    sigemptyset(&daemon.signals);
    sigaddset(&daemon.signals, SIGTERM);
    sigaddset(&daemon.signals, SIGINT);
    sigaddset(&daemon.signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &daemon.signals, NULL);

    canond_error error;
    daemon.config = config_option_load(arguments);
    if (!daemon.config)
        return EXIT_FAILURE;
    bool ok = start(&daemon, &error);
    if (ok) {
        supervise(&daemon);
        notify_stopping();
        ok = !daemon.pipeline || stop_pipeline(&daemon);
    } else {
        log_error("%s", error.message);
    }
    http_server_stop(daemon.http);
    notify_more_time();
    if (!(daemon.pipeline ? pipeline_free(daemon.pipeline, &error)
                          : standalone_close(daemon.standalone, &error))) {
        /* A pipeline's folder is only a cache of its changelog. */
        log_error("%s", error.message);
        ok &= daemon.pipeline != NULL;
    }
    config_free(daemon.config);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command run_command = {
    .name = "run",
    .summary = "Run the daemon between Kafka topics",
    .details = "SIGTERM finishes the batch and hands over to a standby. SIGHUP reloads the config.\n"
               "With no input in the config, it serves the state folder over HTTP.",
    .options = (const struct command_option[]){CONFIG_OPTION, {0}},
    .run = run,
};
