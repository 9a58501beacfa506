/* The review page and the OpenAPI description, which are built into the binary. */
#include "daemon/http/handlers.h"
#include "index/base/embedded.h"

extern const struct embedded_file embedded_assets[];

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(strrchr(name, '.'), types[i][0]) == 0)
            return types[i][1];
    return "text/plain; charset=utf-8";
}

static enum outcome send_asset(struct request *request, canond_bytes name)
{
    for (const struct embedded_file *asset = embedded_assets; asset->name; asset++) {
        if (bytes_are(name, asset->name)) {
            request->content_type = type_of(asset->name);
            buffer_append(&request->text, asset->data, asset->size);
            return OUTCOME_OK;
        }
    }
    return request_fail(request, OUTCOME_NOT_FOUND, "no such file");
}

enum outcome handle_page(struct request *request)
{
    return send_asset(request, bytes_of("index.html"));
}

enum outcome handle_page_file(struct request *request)
{
    return send_asset(request, request->id);
}

enum outcome handle_openapi(struct request *request)
{
    return send_asset(request, bytes_of("openapi.yaml"));
}
