#include "daemon/service/metrics.h"

#include <inttypes.h>
#include <stdatomic.h>

static const struct {
    const char *name, *help;
} descriptions[METRIC_COUNT] = {
    [METRIC_RECORDS] = {"records_total", "Records committed to the output topic."},
    [METRIC_REJECTED] = {"rejected_records_total", "Records committed to the rejected topic."},
    [METRIC_ANSWERS] = {"answers_total", "Fields of committed records, by kind of match."},
    [METRIC_ABORTS] = {"aborted_transactions_total", "Batches that were rolled back."},
    [METRIC_KAFKA_ERRORS] = {"kafka_errors_total", "Errors from the Kafka client."},
    [METRIC_HTTP_REQUESTS] = {"http_requests_total", "HTTP requests."},
    [METRIC_HTTP_REFUSALS] = {"http_refusals_total",
                              "HTTP requests refused for their token, origin or host."},
    [METRIC_LAG] = {"lag_records", "Input records that wait for this instance."},
    [METRIC_STANDBY_LAG] = {"standby_lag_records", "Changelog records that this instance has yet to apply."},
};

static const int64_t commit_bounds_us[] = {2500,   5000,   10000,   25000,   50000,   100000,
                                           250000, 500000, 1000000, 5000000, 30000000};
enum {
    COMMIT_BOUNDS = sizeof commit_bounds_us / sizeof *commit_bounds_us
};

static _Atomic int64_t values[METRIC_COUNT];
static _Atomic int64_t commit_buckets[COMMIT_BOUNDS + 1], commit_total_us;

void metrics_add(enum metric metric, int64_t amount)
{
    atomic_fetch_add_explicit(&values[metric], amount, memory_order_relaxed);
}

int64_t metrics_get(enum metric metric)
{
    return atomic_load_explicit(&values[metric], memory_order_relaxed);
}

void metrics_observe_commit(int64_t microseconds)
{
    size_t bucket = 0;
    while (bucket < COMMIT_BOUNDS && microseconds > commit_bounds_us[bucket])
        bucket++;
    commit_buckets[bucket]++;
    commit_total_us += microseconds;
}

double metrics_mean_commit_seconds(void)
{
    int64_t commits = 0;
    for (size_t bucket = 0; bucket <= COMMIT_BOUNDS; bucket++)
        commits += commit_buckets[bucket];
    return commits ? (double)commit_total_us / 1e6 / (double)commits : 0;
}

void metrics_print_heading(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP canond_%s %s\n# TYPE canond_%s %s\n", name, help, name, type);
}

static void print_commits(FILE *out)
{
    metrics_print_heading(out, "commit_seconds", "histogram", "Time to commit one transaction.");
    int64_t commits = 0;
    for (size_t bucket = 0; bucket < COMMIT_BOUNDS; bucket++) {
        commits += commit_buckets[bucket];
        fprintf(out, "canond_commit_seconds_bucket{le=\"%g\"} %" PRId64 "\n",
                (double)commit_bounds_us[bucket] / 1e6, commits);
    }
    commits += commit_buckets[COMMIT_BOUNDS];
    fprintf(out, "canond_commit_seconds_bucket{le=\"+Inf\"} %" PRId64 "\n", commits);
    fprintf(out, "canond_commit_seconds_sum %.6f\n", (double)commit_total_us / 1e6);
    fprintf(out, "canond_commit_seconds_count %" PRId64 "\n", commits);
}

void metrics_print(FILE *out)
{
    const char *name = NULL;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (descriptions[metric].name) {
            name = descriptions[metric].name;
            metrics_print_heading(out, name, metric < METRIC_LAG ? "counter" : "gauge",
                                  descriptions[metric].help);
        }
        fprintf(out, "canond_%s", name);
        if (metric >= METRIC_ANSWERS && metric < METRIC_ABORTS)
            fprintf(out, "{match=\"%s\"}", canond_match_name((canond_match)(metric - METRIC_ANSWERS)));
        fprintf(out, " %" PRId64 "\n", metrics_get(metric));
    }
    print_commits(out);
}
