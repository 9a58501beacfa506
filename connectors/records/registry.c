#include "connectors/records/registry.h"

#include <avro/errors.h>
#include <curl/curl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <yajl/yajl_tree.h>

#include "connectors/error.h"

#define MAX_REPLY (8 << 20)
#define MAX_REFERENCES 100
#define DEFAULT_TIMEOUT_MS 5000
#define SCHEMA_NOT_FOUND 40403 /* the registry's own error code; a bare 404 may be any server's */

struct known_schema {
    uint32_t id;
    avro_schema_t types; /* a union of the schemas that it refers to, and then itself; NULL for JSON Schema */
    char *fault;         /* why canond cannot read it, or NULL */
};

struct registry {
    const struct registry_options *options;
    CURL *curl;
    struct buffer reply, known;
    long status;
    char curl_error[CURL_ERROR_SIZE];
    canond_error error;
};

static size_t on_reply(char *bytes, size_t size, size_t count, void *context)
{
    struct buffer *reply = context;
    buffer_append(reply, bytes, size * count);
    return reply->failed || reply->size > MAX_REPLY ? 0 : size * count;
}

struct registry *registry_new(const struct registry_options *options)
{
    struct registry *registry = calloc(1, sizeof *registry);
    CURL *curl = registry ? curl_easy_init() : NULL;
    if (!curl) {
        free(registry);
        return NULL;
    }
    registry->options = options;
    registry->curl = curl;
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, registry->curl_error);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS,
                     (long)(options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_reply);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &registry->reply);
    curl_easy_setopt(curl, CURLOPT_USERNAME, options->user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, options->password);
    if (options->ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, options->ca_file);
    return registry;
}

static void forget_schema(struct known_schema *schema)
{
    if (schema->types)
        avro_schema_decref(schema->types);
    free(schema->fault);
}

void registry_free(struct registry *registry)
{
    if (!registry)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&registry->known, struct known_schema); i++)
        forget_schema(BUFFER_ITEMS(&registry->known, struct known_schema) + i);
    curl_easy_cleanup(registry->curl);
    buffer_free(&registry->reply);
    buffer_free(&registry->known);
    free(registry);
}

static yajl_val member(yajl_val object, const char *key, yajl_type type)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, type);
}

static const char *text_member(yajl_val object, const char *key)
{
    yajl_val value = member(object, key, yajl_t_string);
    return YAJL_GET_STRING(value);
}

/* Returns the JSON of a good reply; or NULL, with the cause in `error` and the most exact code in `status`.
 */
static yajl_val get(struct registry *registry, const char *path)
{
    const char *base = registry->options->url;
    char *url;
    registry->status = 0;
    if (asprintf(&url, "%s%s", base, path + (base[strlen(base) - 1] == '/')) < 0) {
        error_set(&registry->error, "out of memory");
        return NULL;
    }
    buffer_clear(&registry->reply);
    curl_easy_setopt(registry->curl, CURLOPT_URL, url);
    free(url);
    CURLcode result = curl_easy_perform(registry->curl);
    buffer_append_byte(&registry->reply, '\0');
    if (result != CURLE_OK || registry->reply.failed) {
        error_set(&registry->error, "cannot reach the schema registry %s: %s", base,
                  *registry->curl_error ? registry->curl_error : curl_easy_strerror(result));
        return NULL;
    }
    long status = 0;
    curl_easy_getinfo(registry->curl, CURLINFO_RESPONSE_CODE, &status);
    yajl_val reply = yajl_tree_parse(registry->reply.data, NULL, 0);
    if (status == 200 && reply)
        return reply;
    yajl_val code = member(reply, "error_code", yajl_t_number);
    registry->status = status == 404 && YAJL_IS_INTEGER(code) ? (long)YAJL_GET_INTEGER(code) : status;
    yajl_tree_free(reply);
    error_set(&registry->error, "the schema registry %s answers %s with HTTP %ld%s", base, path, status,
              status == 401 || status == 403 ? "; check registry.user and registry.password"
              : status == 200                ? ", but not with JSON"
                                             : "");
    return NULL;
}

static const char *schema_text(struct registry *registry, yajl_val reply)
{
    const char *text = text_member(reply, "schema");
    if (!text)
        error_set(&registry->error, "the schema registry %s sent no schema", registry->options->url);
    return text;
}

/* avro-c knows only the types of the document in hand, so a schema and all that it refers to are parsed as
 * one union: [REFERENCE,...,SCHEMA]. */
struct bundle {
    struct buffer text;
    char *names[MAX_REFERENCES];
    size_t name_count;
};

static bool bundle_add(struct registry *registry, struct bundle *bundle, yajl_val reply);

static bool bundle_add_reference(struct registry *registry, struct bundle *bundle, yajl_val reference)
{
    const char *name = text_member(reference, "name"), *subject = text_member(reference, "subject");
    yajl_val version = member(reference, "version", yajl_t_number);
    if (!name || !subject || !YAJL_IS_INTEGER(version))
        return error_set(&registry->error, "the schema registry %s sent half a reference",
                         registry->options->url);
    for (size_t i = 0; i < bundle->name_count; i++)
        if (strcmp(bundle->names[i], name) == 0)
            return true;
    if (bundle->name_count == MAX_REFERENCES)
        return true; /* the schema will not parse, which names the missing type */

    char *escaped = curl_easy_escape(registry->curl, subject, 0), *path = NULL;
    bool named =
        escaped && (bundle->names[bundle->name_count++] = strdup(name)) &&
        asprintf(&path, "/subjects/%s/versions/%lld?deleted=true", escaped, YAJL_GET_INTEGER(version)) >= 0;
    curl_free(escaped);
    if (!named)
        return error_set(&registry->error, "out of memory");
    yajl_val reply = get(registry, path);
    bool added = reply && bundle_add(registry, bundle, reply);
    yajl_tree_free(reply);
    free(path);
    return added;
}

static bool bundle_add(struct registry *registry, struct bundle *bundle, yajl_val reply)
{
    const char *text = schema_text(registry, reply);
    yajl_val references = member(reply, "references", yajl_t_array);
    for (size_t i = 0; text && references && i < references->u.array.len; i++)
        if (!bundle_add_reference(registry, bundle, references->u.array.values[i]))
            return false;
    if (!text)
        return false;
    buffer_append_byte(&bundle->text, bundle->text.size ? ',' : '[');
    buffer_append_text(&bundle->text, text);
    return true;
}

static bool set_fault(struct registry *registry, struct known_schema *schema, const char *what,
                      const char *detail)
{
    return asprintf(&schema->fault, "%s%s", what, detail) >= 0 ||
           error_set(&registry->error, "out of memory");
}

static bool parse_schema(struct registry *registry, yajl_val reply, struct known_schema *schema)
{
    const char *type = text_member(reply, "schemaType");
    if (type && strcmp(type, "JSON") == 0)
        return true;
    if (type && strcmp(type, "AVRO") != 0)
        return set_fault(registry, schema, "canond reads JSON Schema and Avro, not ", type);

    struct bundle bundle = {0};
    bool sound = bundle_add(registry, &bundle, reply);
    buffer_append(&bundle.text, "]", 2);
    if (bundle.text.failed)
        sound = error_set(&registry->error, "out of memory");
    if (sound && avro_schema_from_json_length(bundle.text.data, bundle.text.size - 1, &schema->types) != 0) {
        schema->types = NULL;
        sound = set_fault(registry, schema, "avro-c cannot read it: ", avro_strerror());
    } else if (sound && avro_schema_union_size(schema->types) == 0) {
        sound = set_fault(registry, schema, "it is empty", "");
    }
    buffer_free(&bundle.text);
    while (bundle.name_count)
        free(bundle.names[--bundle.name_count]);
    return sound;
}

static struct known_schema *fetch(struct registry *registry, uint32_t id, struct finds *finds)
{
    char path[32];
    snprintf(path, sizeof path, "/schemas/ids/%" PRIu32, id);
    /* The registry's ids are signed, and it gives no clear answer for a larger one. */
    yajl_val reply = id <= INT32_MAX ? get(registry, path) : NULL;
    if (!reply && (id > INT32_MAX || registry->status == SCHEMA_NOT_FOUND)) {
        finds_reject(finds, "unknown_schema", "the registry has no schema with id %" PRIu32, id);
        return NULL;
    }
    struct known_schema schema = {.id = id}, *known = NULL;
    bool parsed = reply && parse_schema(registry, reply, &schema);
    yajl_tree_free(reply);
    if (!parsed) {
        finds_reject(finds, "registry_unavailable", "%s", registry->error.message);
        finds->status = RECORD_TRY_AGAIN;
    } else if ((known = BUFFER_PUSH(&registry->known, struct known_schema))) {
        *known = schema;
    } else {
        forget_schema(&schema);
        finds_out_of_memory(finds);
    }
    return known;
}

bool registry_schema(struct registry *registry, uint32_t id, avro_schema_t *avro, struct finds *finds)
{
    struct known_schema *known = BUFFER_ITEMS(&registry->known, struct known_schema);
    size_t after = BUFFER_COUNT(&registry->known, struct known_schema);
    while (after && known[after - 1].id != id)
        after--;
    const struct known_schema *schema = after ? &known[after - 1] : fetch(registry, id, finds);
    if (!schema)
        return false;
    if (schema->fault)
        return finds_reject(finds, "unsupported_framing", "schema %" PRIu32 ": %s", id, schema->fault);
    *avro = schema->types
                ? avro_schema_union_branch(schema->types, (int)avro_schema_union_size(schema->types) - 1)
                : NULL;
    return true;
}

bool registry_probe(const struct registry_options *options, canond_error *error)
{
    struct registry *registry = registry_new(options);
    if (!registry)
        return error_set(error, "out of memory");
    yajl_val reply = get(registry, "/schemas/ids/1");
    bool sound = reply ? schema_text(registry, reply) != NULL : registry->status == SCHEMA_NOT_FOUND;
    *error = registry->error;
    yajl_tree_free(reply);
    registry_free(registry);
    return sound;
}
