/* One thread serves every connection, and answers single look-ups itself. Other requests become errands, so
 * that a change that waits for Kafka, or a long scan, holds up nobody. */
#include "daemon/http/server.h"

#include "connectors/error.h"
#include "daemon/client/doorplate.h"
#include "daemon/client/wire.h"
#include "daemon/http/errands.h"
#include "daemon/http/listener.h"
#include "daemon/http/promptness.h"
#include "daemon/http/reply.h"
#include "daemon/http/routes.h"
#include "daemon/service/log.h"
#include "daemon/service/metrics.h"

#include <inttypes.h>

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    BODIES_AT_ONCE = 8, /* all bodies together may take this many times the size of the largest */
    MOST_BODY_VALUES = 16 * WIRE_MAX_BATCH,
};

struct http_server {
    struct MHD_Daemon *daemon;
    const struct host *host;
    struct guard *guard;
    struct listener listener;
    int doorplate;
    uint64_t max_body_bytes;
    uint64_t body_bytes;
    struct errands errands;
    bool has_served;
};

/* What is kept between the calls that libmicrohttpd makes for one request. */
struct exchange {
    struct request request;
    struct route_match match;
    struct buffer body;
    uint64_t received;
    struct errand errand;
    bool deferred;
    enum outcome outcome;
};

static enum MHD_Result take_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    struct credentials *credentials = context;
    if (strcasecmp(name, "Host") == 0)
        credentials->host = value;
    else if (strcasecmp(name, "Origin") == 0)
        credentials->origin = value;
    else if (strcasecmp(name, "Sec-Fetch-Site") == 0)
        credentials->fetch_site = value;
    else if (strcasecmp(name, "Authorization") == 0)
        credentials->authorization = value;
    return MHD_YES;
}

/* No route takes as many as there is room for, so a query that overflows is refused for what fits. */
static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    struct request *request = context;
    if (name_size > 0)
        request->parameters[request->parameter_count++] =
            (struct parameter){{name, name_size}, {value ? value : name + name_size, value_size}};
    return request->parameter_count < REQUEST_MAX_PARAMETERS ? MHD_YES : MHD_NO;
}

static void refuse_size(struct request *request)
{
    request->status = MHD_HTTP_CONTENT_TOO_LARGE;
    error_set(&request->error, "the body is larger than http.max_body, %" PRIu64 " bytes",
              request->max_body_bytes);
}

/* Judges the request by its headers. A refusal sets its status. */
static void admit(struct http_server *server, struct MHD_Connection *connection, struct exchange *exchange)
{
    struct request *request = &exchange->request;
    const struct route *route = exchange->match.route;
    struct credentials credentials = {0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, take_header, &credentials);
    struct verdict verdict =
        guard_check(server->guard, &credentials, route ? route->access : ACCESS_PUBLIC, &request->error);
    request->has_token = verdict.has_token;
    request->status = verdict.refusal;
    if (verdict.refusal) {
        metrics_add(METRIC_HTTP_REFUSALS, 1);
        log_warning("refused an HTTP request: %s", request->error.message);
    } else if (!route && exchange->match.allowed[0]) {
        request->status = MHD_HTTP_METHOD_NOT_ALLOWED;
        error_set(&request->error, "this path takes %s", exchange->match.allowed);
    } else if (!route) {
        request->status = MHD_HTTP_NOT_FOUND;
        error_set(&request->error, "no such path; /openapi.yaml lists them");
    }
}

static bool announces_too_much(struct MHD_Connection *connection, uint64_t most)
{
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    return length && strtoull(length, NULL, 10) > most;
}

static enum MHD_Result begin(struct http_server *server, struct MHD_Connection *connection,
                             const char *method, const char *path, void **kept)
{
    if (!server->has_served) /* the thread is libmicrohttpd's, so this is the first chance */
        thread_ask_for_short_turns();
    server->has_served = true;
    metrics_add(METRIC_HTTP_REQUESTS, 1);
    struct exchange *exchange = *kept = calloc(1, sizeof *exchange);
    if (!exchange || !(exchange->request.json = yajl_gen_alloc(NULL)))
        return MHD_NO;
    struct request *request = &exchange->request;
    request->path = path;
    request->site.host = server->host;
    request->max_body_bytes = server->max_body_bytes;
    exchange->match = route_find(method, path);
    admit(server, connection, exchange);
    if (!announces_too_much(connection, server->max_body_bytes))
        return MHD_YES;
    if (!request->status)
        refuse_size(request);
    return reply_send(connection, request, OUTCOME_INVALID, exchange->match.allowed);
}

/* No reply can be sent part-way through a body, so the rest of a refused one is read and dropped. */
static enum MHD_Result receive(struct http_server *server, struct exchange *exchange, const char *bytes,
                               size_t size)
{
    struct request *request = &exchange->request;
    exchange->received += size;
    if (!request->status && exchange->received > server->max_body_bytes)
        refuse_size(request);
    if (!request->status && server->body_bytes + size > BODIES_AT_ONCE * server->max_body_bytes) {
        request->status = MHD_HTTP_SERVICE_UNAVAILABLE;
        error_set(&request->error, "too many large requests at once; try again");
    }
    if (!request->status) {
        buffer_append(&exchange->body, bytes, size);
        if (exchange->body.failed)
            return MHD_NO;
        server->body_bytes += size;
    }
    return exchange->received > 2 * server->max_body_bytes ? MHD_NO : MHD_YES;
}

static void run(void *context)
{
    struct exchange *exchange = context;
    struct request *request = &exchange->request;
    canond_bytes text = buffer_bytes(&exchange->body);
    /* Windows tools put a byte order mark before a file's JSON. */
    text = bytes_after(text, bytes_mark_size(text));
    struct json_document body = {0};
    bool readable = strcmp(exchange->match.route->method, "POST") != 0 ||
                    json_parse(text, MOST_BODY_VALUES, &body, &request->error);
    request->body = body.root;
    exchange->outcome = readable ? route_run(&exchange->match, request) : OUTCOME_INVALID;
    json_free(&body);
}

/* Returns false if the outcome comes later. */
static bool dispatch(struct http_server *server, struct MHD_Connection *connection, struct exchange *exchange)
{
    struct request *request = &exchange->request;
    exchange->outcome = OUTCOME_INVALID;
    if (request->status)
        return true;
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, take_parameter, request);
    if (exchange->match.route->pace == PACE_QUICK) {
        run(exchange);
        return true;
    }
    exchange->errand = (struct errand){&server->errands, connection, run, exchange};
    exchange->deferred = errand_start(&exchange->errand);
    if (!exchange->deferred) {
        request->status = MHD_HTTP_SERVICE_UNAVAILABLE;
        error_set(&request->error, "the daemon is stopping or out of threads; try again");
    }
    return !exchange->deferred;
}

static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **kept)
{
    (void)version;
    struct exchange *exchange = *kept;
    if (!exchange)
        return begin(server, connection, method, path, kept);
    size_t size = *upload_size;
    *upload_size = 0;
    if (size > 0)
        return receive(server, exchange, upload, size);
    if (!exchange->deferred && !dispatch(server, connection, exchange))
        return MHD_YES;
    return reply_send(connection, &exchange->request, exchange->outcome, exchange->match.allowed);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **kept,
                         enum MHD_RequestTerminationCode reason)
{
    (void)connection, (void)reason;
    struct http_server *server = context;
    struct exchange *exchange = *kept;
    if (!exchange)
        return;
    if (exchange->deferred)
        errand_finish(&exchange->errand);
    server->body_bytes -= exchange->body.size;
    buffer_free(&exchange->body);
    buffer_free(&exchange->request.text);
    if (exchange->request.json)
        yajl_gen_free(exchange->request.json);
    free(exchange);
    *kept = NULL;
}

static bool start_daemon(struct http_server *server, const struct config_http *http, canond_error *error)
{
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, server->listener.socket, MHD_OPTION_NOTIFY_COMPLETED, on_completed, server,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)http->max_connections, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)(http->timeout_ms / 1000), MHD_OPTION_END);
    return server->daemon || error_set(error, "cannot start the HTTP server: %m");
}

struct http_server *http_server_start(const struct config *config, const struct host *host,
                                      canond_error *error)
{
    struct http_server *server = calloc(1, sizeof *server);
    if (!server) {
        error_set(error, "out of memory");
        return NULL;
    }
    server->host = host;
    server->doorplate = -1;
    server->errands = (struct errands)ERRANDS_INITIALIZER;
    server->max_body_bytes = config->http.max_body_bytes;
    if (!listener_open(&config->http, &server->listener, error)) {
        free(server);
        return NULL;
    }
    if ((server->guard = guard_new(config, server->listener.loopback, error)) &&
        start_daemon(server, &config->http, error)) {
        /* A full disk must not stop the daemon. */
        if ((server->doorplate = doorplate_put_up(config->state, server->listener.url, error)) < 0)
            log_warning("%s; commands will need --server", error->message);
        log_info("serving HTTP at %s; `canond review --state %s` prints a link to the review page",
                 server->listener.url, config->state);
        return server;
    }
    close(server->listener.socket);
    http_server_stop(server);
    return NULL;
}

bool http_server_reload(struct http_server *server, const struct config *config, canond_error *error)
{
    return guard_reload(server->guard, config, error);
}

void http_server_stop(struct http_server *server)
{
    if (!server)
        return;
    if (server->doorplate >= 0)
        close(server->doorplate);
    errands_close(&server->errands);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    guard_free(server->guard);
    free(server);
}
