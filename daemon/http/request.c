#include "daemon/http/request.h"

#include "connectors/error.h"
#include "daemon/client/link.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum outcome request_fail(struct request *request, enum outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request->error.message, sizeof request->error.message, format, arguments);
    va_end(arguments);
    return outcome;
}

canond_bytes request_parameter(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->parameter_count; i++)
        if (bytes_are(request->parameters[i].name, name))
            return request->parameters[i].value;
    return (canond_bytes){0};
}

bool request_number(struct request *request, const char *name, uint64_t least, uint64_t most,
                    uint64_t *number)
{
    canond_bytes text = request_parameter(request, name);
    if (!text.data)
        return true;
    errno = 0;
    *number = strtoull(text.data, NULL, 10);
    return (text.size > 0 && strspn(text.data, "0123456789") == text.size && !errno && *number >= least &&
            *number <= most) ||
           error_set(&request->error, "%s must be a whole number from %" PRIu64 " to %" PRIu64, name, least,
                     most);
}

bool request_flag(struct request *request, const char *name, bool *flag)
{
    canond_bytes text = request_parameter(request, name);
    if (!text.data)
        return true;
    *flag = bytes_are(text, "true");
    return *flag || bytes_are(text, "false") || error_set(&request->error, "%s must be true or false", name);
}

bool request_shard(struct request *request)
{
    uint64_t shard = 0;
    if (!request_number(request, "shard", 0, request->site.host->shard_count - 1, &shard))
        return false;
    request->site.shard = (unsigned)shard;
    return true;
}

bool request_input(struct request *request, canond_input *input)
{
    *input = (canond_input){.string = request_parameter(request, "q"),
                            .scope = request_parameter(request, "scope")};
    if (!input->string.data)
        return error_set(&request->error, "the parameter q is missing");
    const char *fault = canond_input_fault(input);
    if (fault)
        return error_set(&request->error, "%s", fault);
    request->site = site_of(request->site, input);
    return true;
}

enum outcome request_locate(struct request *request, operation_work find, void *context)
{
    if (!request_shard(request))
        return OUTCOME_INVALID;
    unsigned shards = request->site.host->shard_count, first_absent = shards;
    for (; request->site.shard < shards; request->site.shard++) {
        enum outcome outcome = operation_read(request->site, find, context, &request->error);
        if (outcome != OUTCOME_ELSEWHERE && outcome != OUTCOME_NOT_FOUND)
            return outcome;
        if (outcome == OUTCOME_ELSEWHERE && first_absent == shards)
            first_absent = request->site.shard;
    }
    if (first_absent == shards)
        return OUTCOME_NOT_FOUND;
    request->site.shard = first_absent;
    request->redirect_names_shard = true;
    return request_fail(request, OUTCOME_ELSEWHERE, "shard %u is not ready on this instance; try again",
                        first_absent);
}

bool request_location(const struct request *request, unsigned shard, struct buffer *url)
{
    const struct host *host = request->site.host;
    struct host_shard holder = host->shard(host->context, shard);
    size_t size = holder.role == HOST_WRITER ? 0 : strlen(holder.writer_url);
    url->size = 0;
    buffer_append(url, holder.writer_url, size - (size > 0 && holder.writer_url[size - 1] == '/'));
    buffer_append_text(url, request->path);
    char separator = '?';
    for (size_t i = 0; i < request->parameter_count; i++) {
        const struct parameter *parameter = &request->parameters[i];
        if (request->redirect_names_shard && bytes_are(parameter->name, "shard"))
            continue;
        buffer_append_byte(url, separator);
        url_append_encoded(url, parameter->name);
        buffer_append_byte(url, '=');
        url_append_encoded(url, parameter->value);
        separator = '&';
    }
    char ending[32] = "";
    if (request->redirect_names_shard)
        snprintf(ending, sizeof ending, "%cshard=%u", separator, shard);
    buffer_append(url, ending, strlen(ending) + 1);
    return size > 0 && !url->failed;
}

void request_put_next(struct request *request, const char *rest)
{
    char query[128];
    unsigned shard = request->site.shard + !rest;
    snprintf(query, sizeof query, "shard=%u%s%s", shard, rest ? "&" : "", rest ? rest : "");
    if (shard < request->site.host->shard_count) {
        json_put_text(request->json, "next", query);
    } else {
        json_put_key(request->json, "next");
        yajl_gen_null(request->json);
    }
}

void request_put_error(struct request *request, const char *message)
{
    /* It may quote a request's bytes, or have been cut inside a character. */
    canond_input text = {.string = bytes_of(message)};
    while (text.string.size > 0 && canond_input_fault(&text))
        text.string.size--;
    json_put_bytes(request->json, "error", text.string);
}
