#include "daemon/http/reply.h"

#include "daemon/service/log.h"

/* No inline or outside code, and no way to turn a string into markup. */
static const char page_policy[] = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                                  "connect-src 'self'; base-uri 'none'; form-action 'none'; "
                                  "frame-ancestors 'none'; require-trusted-types-for 'script'";

static unsigned status_of(enum outcome outcome)
{
    switch (outcome) {
    case OUTCOME_OK:
        return MHD_HTTP_OK;
    case OUTCOME_INVALID:
        return MHD_HTTP_BAD_REQUEST;
    case OUTCOME_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case OUTCOME_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case OUTCOME_ELSEWHERE:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

static void write_failure(struct request *request, const char *location)
{
    request->content_type = NULL;
    yajl_gen_clear(request->json);
    yajl_gen_reset(request->json, NULL);
    yajl_gen_map_open(request->json);
    if (location)
        json_put_text(request->json, "location", location);
    else
        request_put_error(request, request->error.message[0] ? request->error.message : "out of memory");
    yajl_gen_map_close(request->json);
}

static void add_headers(struct MHD_Response *response, const struct request *request, unsigned status,
                        const char *allowed)
{
    MHD_add_response_header(response, "Content-Type",
                            request->content_type ? request->content_type : "application/json");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cache-Control", "no-store");
    if (request->content_type) {
        MHD_add_response_header(response, "Content-Security-Policy", page_policy);
        MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    }
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer realm=\"canond\"");
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", allowed);
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(response, "Retry-After", "1");
}

enum MHD_Result reply_send(struct MHD_Connection *connection, struct request *request, enum outcome outcome,
                           const char *allowed)
{
    unsigned status = request->status ? request->status : status_of(outcome);
    struct buffer location = {0};
    if (outcome == OUTCOME_ELSEWHERE && request_location(request, request->site.shard, &location))
        status = MHD_HTTP_TEMPORARY_REDIRECT;
    if (outcome == OUTCOME_IN_DOUBT || outcome == OUTCOME_FAILED)
        log_error("an HTTP request failed: %s", request->error.message);
    if (outcome != OUTCOME_OK)
        write_failure(request, status == MHD_HTTP_TEMPORARY_REDIRECT ? location.data : NULL);
    if (!request->content_type) {
        request->text.size = 0;
        buffer_append_bytes(&request->text, json_written(request->json));
        buffer_append_byte(&request->text, '\n');
    }

    struct MHD_Response *response =
        request->text.failed
            ? NULL
            : MHD_create_response_from_buffer(request->text.size, request->text.data, MHD_RESPMEM_MUST_FREE);
    enum MHD_Result result = MHD_NO;
    if (response) {
        request->text = (struct buffer){0};
        add_headers(response, request, status, allowed);
        if (status == MHD_HTTP_TEMPORARY_REDIRECT)
            MHD_add_response_header(response, "Location", location.data);
        result = MHD_queue_response(connection, status, response);
        MHD_destroy_response(response);
    }
    buffer_free(&location);
    return result;
}
