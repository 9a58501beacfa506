#include "daemon/http/routes.h"

#include "daemon/http/handlers.h"

#include <stdio.h>

#define DICTIONARY "/v1/dictionaries/{dictionary}"

const struct route routes[] = {
    {"GET", DICTIONARY "/lookup", " q scope ", ACCESS_READ, PACE_QUICK, handle_lookup},
    {"POST", DICTIONARY "/lookup", " ", ACCESS_READ, PACE_SLOW, handle_lookup_batch},
    {"GET", DICTIONARY "/explain", " q scope ", ACCESS_READ, PACE_SLOW, handle_explain},
    {"GET", DICTIONARY "/clusters/{id}", " limit shard ", ACCESS_READ, PACE_SLOW, handle_cluster},
    {"GET", DICTIONARY "/search", " q variants limit shard cursor ", ACCESS_READ, PACE_SLOW, handle_search},
    {"GET", DICTIONARY "/close-calls", " limit shard ", ACCESS_READ, PACE_SLOW, handle_close_calls},
    {"GET", DICTIONARY "/export", " shard part cursor ", ACCESS_READ, PACE_SLOW, handle_export},
    {"GET", DICTIONARY "/rules", " shard ", ACCESS_READ, PACE_SLOW, handle_rules},
    {"POST", DICTIONARY "/rules", " ", ACCESS_CHANGE, PACE_SLOW, handle_rule_add},
    {"DELETE", DICTIONARY "/rules/{id}", " shard ", ACCESS_CHANGE, PACE_SLOW, handle_rule_undo},
    {"POST", DICTIONARY "/import", " restore ", ACCESS_CHANGE, PACE_SLOW, handle_import},
    {"POST", DICTIONARY "/forget", " ", ACCESS_CHANGE, PACE_SLOW, handle_forget},
    {"GET", "/v1/dictionaries", " ", ACCESS_READ, PACE_QUICK, handle_dictionaries},
    {"GET", "/v1/status", " ", ACCESS_READ, PACE_SLOW, handle_status},
    {"GET", "/metrics", NULL, ACCESS_READ, PACE_SLOW, handle_metrics},
    {"GET", "/healthz", NULL, ACCESS_PUBLIC, PACE_QUICK, handle_health},
    {"GET", "/readyz", NULL, ACCESS_PUBLIC, PACE_QUICK, handle_readiness},
    {"GET", "/openapi.yaml", NULL, ACCESS_PUBLIC, PACE_QUICK, handle_openapi},
    {"GET", "/", NULL, ACCESS_PUBLIC, PACE_QUICK, handle_page},
    {"GET", "/page/{id}", NULL, ACCESS_PUBLIC, PACE_QUICK, handle_page_file},
    {0},
};

static bool path_fits(const char *pattern, const char *path, struct route_match *match)
{
    match->dictionary = match->id = (canond_bytes){0};
    while (*pattern) {
        if (*pattern == '{') {
            canond_bytes segment = {path, strcspn(path, "/")};
            if (segment.size == 0)
                return false;
            *(pattern[1] == 'd' ? &match->dictionary : &match->id) = segment;
            path += segment.size;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return *path == '\0';
}

struct route_match route_find(const char *method, const char *path)
{
    struct route_match match = {0};
    if (strcmp(method, "HEAD") == 0)
        method = "GET";
    for (const struct route *route = routes; route->method && !match.route; route++) {
        if (!path_fits(route->path, path, &match))
            continue;
        size_t size = strlen(match.allowed);
        if (strcmp(route->method, method) == 0)
            match.route = route;
        else
            snprintf(match.allowed + size, sizeof match.allowed - size, "%s%s", size ? ", " : "",
                     route->method);
    }
    return match;
}

static bool is_listed(const char *list, canond_bytes name)
{
    for (const char *word = list + 1; *word; word = strchr(word, ' ') + 1)
        if (bytes_equal((canond_bytes){word, strcspn(word, " ")}, name))
            return true;
    return false;
}

enum outcome route_run(const struct route_match *match, struct request *request)
{
    const char *known = match->route->parameters;
    /* A misspelled scope would otherwise get the answer of another. */
    for (size_t i = 0; known && i < request->parameter_count; i++) {
        struct parameter parameter = request->parameters[i];
        if (!is_listed(known, parameter.name))
            return request_fail(request, OUTCOME_INVALID, "unknown parameter \"%.64s\"; this takes:%.*s",
                                parameter.name.data, known[1] ? (int)strlen(known) - 1 : 5,
                                known[1] ? known : " none");
        if (request_parameter(request, parameter.name.data).data != parameter.value.data)
            return request_fail(request, OUTCOME_INVALID, "the parameter %s is given twice",
                                parameter.name.data);
    }
    if (match->dictionary.data) {
        const struct host *host = request->site.host;
        unsigned *index = &request->site.dictionary;
        while (*index < host->dictionary_count && !bytes_are(match->dictionary, host->dictionaries[*index]))
            ++*index;
        if (*index == host->dictionary_count)
            return request_fail(request, OUTCOME_NOT_FOUND,
                                "no such dictionary; /v1/dictionaries lists them");
    }
    request->id = match->id;
    return match->route->handle(request);
}
