/* How the instance is doing, for probes, for Prometheus and for people. */
#include "connectors/error.h"
#include "daemon/http/handlers.h"
#include "daemon/mirror/mirror.h"
#include "daemon/service/health.h"
#include "daemon/service/metrics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const role_names[] = {[HOST_ABSENT] = "absent",
                                         [HOST_RESTORING] = "restoring",
                                         [HOST_STANDBY] = "standby",
                                         [HOST_WRITER] = "writer"};

static bool is_healthy(canond_error *cause)
{
    return !health_stalled() || error_set(cause, "the stream has stopped making progress");
}

/* Ready: it can answer or redirect a look-up in any shard, and what it answers is current. */
static bool is_ready(const struct host *host, canond_error *cause)
{
    if (!is_healthy(cause))
        return false;
    if (health_fault(HEALTH_KAFKA).cause[0])
        return error_set(cause, "Kafka is not working");
    for (unsigned shard = 0; shard < host->shard_count; shard++) {
        struct host_shard held = host->shard(host->context, shard);
        if (held.role == HOST_RESTORING)
            return error_set(cause, "shard %u is being restored", shard);
        if (held.role == HOST_ABSENT && !held.writer_url[0])
            return error_set(cause, "no instance is known to hold shard %u", shard);
    }
    return true;
}

static enum outcome answer_probe(struct request *request, bool good, const canond_error *cause)
{
    request->status = good ? 200 : 503;
    request->content_type = "text/plain; charset=utf-8";
    buffer_append_text(&request->text, good ? "ok" : cause->message);
    buffer_append_byte(&request->text, '\n');
    return OUTCOME_OK;
}

enum outcome handle_health(struct request *request)
{
    canond_error cause;
    return answer_probe(request, is_healthy(&cause), &cause);
}

enum outcome handle_readiness(struct request *request)
{
    canond_error cause;
    return answer_probe(request, is_ready(request->site.host, &cause), &cause);
}

static canond_status copy_statistics(void *statistics, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    *(canond_statistics *)statistics = canond_statistics_get(dictionary);
    return CANOND_OK;
}

static bool read_statistics(struct site site, canond_statistics *statistics)
{
    return operation_read(site, copy_statistics, statistics, &(canond_error){0}) == OUTCOME_OK;
}

static int64_t resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const char *pages = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return pages ? strtoll(pages, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

/* ---- JSON ---- */

static void put_dictionary_names(yajl_gen json, const struct host *host)
{
    json_open_array(json, "dictionaries");
    for (unsigned i = 0; i < host->dictionary_count; i++)
        json_put_key(json, host->dictionaries[i]);
    yajl_gen_array_close(json);
}

enum outcome handle_dictionaries(struct request *request)
{
    yajl_gen_map_open(request->json);
    put_dictionary_names(request->json, request->site.host);
    json_put_integer(request->json, "max_body_bytes", (int64_t)request->max_body_bytes);
    json_put_flag(request->json, "may_change", request->has_token);
    yajl_gen_map_close(request->json);
    return OUTCOME_OK;
}

static void write_shard(yajl_gen json, struct site site)
{
    const struct host *host = site.host;
    struct host_shard held = host->shard(host->context, site.shard);
    yajl_gen_map_open(json);
    json_put_integer(json, "shard", site.shard);
    json_put_text(json, "role", role_names[held.role]);
    json_put_optional(json, "writer", bytes_of(held.writer_url));
    json_open_array(json, "dictionaries");
    canond_statistics statistics;
    for (site.dictionary = 0; site.dictionary < host->dictionary_count; site.dictionary++) {
        if (!read_statistics(site, &statistics))
            continue;
        yajl_gen_map_open(json);
        json_put_text(json, "name", host->dictionaries[site.dictionary]);
        json_put_integer(json, "strings", (int64_t)statistics.strings);
        json_put_integer(json, "clusters", (int64_t)statistics.clusters);
        json_put_integer(json, "version", (int64_t)statistics.version);
        json_put_integer(json, "memory_bytes", (int64_t)statistics.memory_bytes);
        json_put_flag(json, "full", statistics.full);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_health(yajl_gen json, const struct host *host)
{
    canond_error cause = {""};
    json_put_flag(json, "healthy", is_healthy(&cause));
    json_put_flag(json, "ready", is_ready(host, &cause));
    json_put_optional(json, "cause", bytes_of(cause.message));
    json_open_object(json, "faults");
    for (enum health_part part = 0; part < HEALTH_PART_COUNT; part++) {
        struct health_fault fault = health_fault(part);
        json_put_optional(json, health_part_name(part), bytes_of(fault.cause));
    }
    yajl_gen_map_close(json);
}

static void put_counts(yajl_gen json)
{
    json_put_integer(json, "records", metrics_get(METRIC_RECORDS));
    json_put_integer(json, "rejected", metrics_get(METRIC_REJECTED));
    json_open_object(json, "answers");
    for (canond_match match = 0; match <= CANOND_MATCH_RULE; match++)
        json_put_integer(json, canond_match_name(match), metrics_get((enum metric)(METRIC_ANSWERS + match)));
    yajl_gen_map_close(json);
    json_put_integer(json, "lag", metrics_get(METRIC_LAG));
    json_put_integer(json, "standby_lag", metrics_get(METRIC_STANDBY_LAG));
    json_put_real(json, "mean_commit_seconds", metrics_mean_commit_seconds());
    struct mirror_figures redis = mirror_figures_get();
    json_put_integer(json, "redis_backlog_bytes", (int64_t)redis.backlog_bytes);
    json_put_flag(json, "redis_refilling", redis.refilling > 0);
    json_put_integer(json, "memory_bytes", resident_bytes());
}

enum outcome handle_status(struct request *request)
{
    yajl_gen json = request->json;
    struct site site = request->site;
    yajl_gen_map_open(json);
    json_put_text(json, "name", site.host->name);
    json_put_text(json, "version", CANOND_VERSION);
    put_health(json, site.host);
    put_counts(json);
    json_open_array(json, "shards");
    for (site.shard = 0; site.shard < site.host->shard_count; site.shard++)
        write_shard(json, site);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    return OUTCOME_OK;
}

/* ---- Prometheus. Names of pipelines and dictionaries hold nothing that a label must escape. ---- */

static void print_dictionaries(FILE *out, struct site site)
{
    static const char *const gauges[][2] = {
        {"dictionary_strings", "Distinct strings."},
        {"dictionary_clusters", "Live clusters."},
        {"dictionary_memory_bytes", "Memory that the dictionary takes."},
        {"dictionary_full", "1 if the dictionary has reached its size limit and stopped learning."}};
    const struct host *host = site.host;
    for (size_t gauge = 0; gauge < sizeof gauges / sizeof *gauges; gauge++) {
        metrics_print_heading(out, gauges[gauge][0], "gauge", gauges[gauge][1]);
        for (unsigned i = 0; i < host->shard_count * host->dictionary_count; i++) {
            site.shard = i / host->dictionary_count;
            site.dictionary = i % host->dictionary_count;
            canond_statistics statistics;
            if (!read_statistics(site, &statistics))
                continue;
            uint64_t values[] = {statistics.strings, statistics.clusters, statistics.memory_bytes,
                                 statistics.full};
            fprintf(out, "canond_%s{pipeline=\"%s\",dictionary=\"%s\",shard=\"%u\"} %" PRIu64 "\n",
                    gauges[gauge][0], host->name, host->dictionaries[site.dictionary], site.shard,
                    values[gauge]);
        }
    }
}

static void print_single(FILE *out, const char *name, const char *type, const char *help, uint64_t value)
{
    metrics_print_heading(out, name, type, help);
    fprintf(out, "canond_%s %" PRIu64 "\n", name, value);
}

static void print_redis(FILE *out)
{
    struct mirror_figures redis = mirror_figures_get();
    print_single(out, "redis_backlog_bytes", "gauge", "Committed changes that Redis lacks.",
                 redis.backlog_bytes);
    print_single(out, "redis_refilling", "gauge", "Shards that need a refill or are in one.",
                 redis.refilling);
    print_single(out, "redis_writes_total", "counter", "Keys written to Redis.", redis.keys_written);
    print_single(out, "redis_refills_total", "counter", "Times that Redis was filled from scratch.",
                 redis.refills);
    print_single(out, "redis_errors_total", "counter", "Failed connections and commands.", redis.failures);
}

static void print_instance(FILE *out, const struct host *host)
{
    metrics_print_heading(out, "build_info", "gauge", "The version and the pipeline, as labels.");
    fprintf(out, "canond_build_info{pipeline=\"%s\",version=\"" CANOND_VERSION "\"} 1\n", host->name);
    print_single(out, "ready", "gauge", "1 if /readyz says so.", is_ready(host, &(canond_error){0}));
    metrics_print_heading(out, "fault", "gauge", "1 while a part that canond depends on is failing.");
    for (enum health_part part = 0; part < HEALTH_PART_COUNT; part++)
        fprintf(out, "canond_fault{part=\"%s\"} %d\n", health_part_name(part),
                health_fault(part).cause[0] != '\0');
    print_single(out, "resident_memory_bytes", "gauge", "Memory of the whole process.",
                 (uint64_t)resident_bytes());
    metrics_print_heading(out, "shard_role", "gauge", "1 for the role that this instance has in the shard.");
    for (unsigned shard = 0; shard < host->shard_count; shard++) {
        enum host_role held = host->shard(host->context, shard).role;
        for (enum host_role role = 0; role <= HOST_WRITER; role++)
            fprintf(out, "canond_shard_role{pipeline=\"%s\",shard=\"%u\",role=\"%s\"} %d\n", host->name,
                    shard, role_names[role], role == held);
    }
}

enum outcome handle_metrics(struct request *request)
{
    struct buffer *text = &request->text;
    FILE *out = open_memstream(&text->data, &text->size);
    if (!out)
        return request_fail(request, OUTCOME_FAILED, "out of memory");
    metrics_print(out);
    print_instance(out, request->site.host);
    print_redis(out);
    print_dictionaries(out, request->site);
    text->failed = fclose(out) != 0;
    text->capacity = text->size;
    request->content_type = "text/plain; version=0.0.4; charset=utf-8";
    return OUTCOME_OK;
}
