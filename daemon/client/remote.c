#include "daemon/client/remote.h"

#include "connectors/error.h"
#include "daemon/client/link.h"
#include "daemon/client/wire.h"

#include <stdlib.h>

enum {
    BATCH_ITEMS = 4096,
};

struct remote {
    struct link *link;
    yajl_gen body;
    struct buffer path;
    size_t prefix_size; /* of "/v1/dictionaries/NAME/", with which `path` starts */
    size_t batch_bytes; /* a batch ends once its body is this large */
};

static bool choose_dictionary(struct remote *remote, const struct json *status, const char *name,
                              canond_error *error)
{
    const struct json *names = json_member(status, "dictionaries"), *chosen = NULL;
    canond_error list = {""};
    for (const struct json *known = json_first(names); known; known = json_next(known)) {
        if (name ? bytes_are(known->text, name) : names->count == 1)
            chosen = known;
        error_set(&list, "%s%s%s", list.message, list.message[0] ? ", " : "", known->text.data);
    }
    if (!chosen && name)
        return error_set(error, "the daemon has no dictionary \"%s\"; it has: %s", name, list.message);
    if (!chosen)
        return error_set(error, "choose one of the daemon's dictionaries with --dictionary: %s",
                         list.message);
    buffer_append_text(&remote->path, "/v1/dictionaries/");
    url_append_encoded(&remote->path, chosen->text);
    buffer_append_byte(&remote->path, '/');
    remote->prefix_size = remote->path.size;
    remote->batch_bytes = (size_t)json_integer(status, "max_body_bytes") / 2;
    return true;
}

struct remote *remote_open(const struct client_options *options, canond_error *error)
{
    struct remote *remote = calloc(1, sizeof *remote);
    struct link_reply status;
    if (!remote || !(remote->body = yajl_gen_alloc(NULL))) {
        error_set(error, "out of memory");
    } else if ((remote->link = link_open(options, error)) &&
               link_request(remote->link, "GET", "/v1/dictionaries", (canond_bytes){0}, &status, error)) {
        bool chosen = choose_dictionary(remote, status.json.root, options->dictionary, error);
        json_free(&status.json);
        if (chosen)
            return remote;
    }
    remote_close(remote);
    return NULL;
}

void remote_close(struct remote *remote)
{
    if (!remote)
        return;
    link_close(remote->link);
    if (remote->body)
        yajl_gen_free(remote->body);
    buffer_free(&remote->path);
    free(remote);
}

/* Starts a request to one of the dictionary's endpoints. */
static void begin(struct remote *remote, const char *endpoint)
{
    remote->path.size = remote->prefix_size;
    buffer_append_text(&remote->path, endpoint);
    yajl_gen_clear(remote->body);
    yajl_gen_reset(remote->body, NULL);
}

/* `url` takes the place of the path, unless it is NULL. */
static bool send_to(struct remote *remote, const char *method, const char *url, struct link_reply *reply,
                    canond_error *error)
{
    canond_bytes body = json_written(remote->body);
    buffer_append_byte(&remote->path, '\0');
    if (remote->path.failed) {
        error_set(error, "out of memory");
        return false;
    }
    return link_request(remote->link, method, url ? url : remote->path.data,
                        body.size ? body : (canond_bytes){0}, reply, error);
}

/* ---- Batches. Each result is final, or names the instance to ask instead. ---- */

struct batch {
    struct remote *remote;
    const char *endpoint, *member;
    void (*write)(yajl_gen json, const void *elements, size_t index);
    const void *elements;
    size_t first, count;
    const struct json *results[BATCH_ITEMS]; /* NULL until asked */
    struct buffer documents;                 /* which own the results */
};

static const char *location_of(const struct json *result)
{
    return json_c_string(result, "location");
}

/* Sends the elements whose latest result points to `location`; NULL sends the unasked, as many as fit. */
static bool send_batch(struct batch *batch, const char *location, canond_error *error)
{
    struct remote *remote = batch->remote;
    uint16_t sent[BATCH_ITEMS];
    size_t sent_count = 0;
    begin(remote, batch->endpoint);
    yajl_gen_map_open(remote->body);
    json_open_array(remote->body, batch->member);
    for (size_t i = 0; i < batch->count; i++) {
        if (location && strcmp(location_of(batch->results[i]), location) != 0)
            continue;
        batch->write(remote->body, batch->elements, batch->first + i);
        sent[sent_count++] = (uint16_t)i;
        if (!location && json_written(remote->body).size >= remote->batch_bytes)
            batch->count = i + 1;
    }
    yajl_gen_array_close(remote->body);
    yajl_gen_map_close(remote->body);

    struct link_reply reply;
    if (!buffer_reserve(&batch->documents, sizeof reply.json))
        return error_set(error, "out of memory");
    if (!send_to(remote, "POST", location, &reply, error))
        return false;
    buffer_append(&batch->documents, &reply.json, sizeof reply.json);
    const struct json *result = json_first(json_member(reply.json.root, "results"));
    for (size_t i = 0; i < sent_count; i++, result = json_next(result)) {
        if (!result)
            return error_set(error, "the daemon's answer lacks results");
        batch->results[sent[i]] = result;
    }
    return true;
}

static bool settle_batch(struct batch *batch, canond_error *error)
{
    if (!send_batch(batch, NULL, error))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        for (int hops = 0; location_of(batch->results[i])[0]; hops++) {
            if (hops == LINK_MOST_PAUSES)
                return error_set(error, "no instance takes the strings of one shard; try again");
            if (hops > 0)
                link_pause();
            if (!send_batch(batch, location_of(batch->results[i]), error))
                return false;
        }
    }
    return true;
}

typedef bool (*result_sink)(void *context, size_t index, const struct json *result);

static bool run_batches(struct batch *batch, size_t total, result_sink sink, void *context,
                        canond_error *error)
{
    bool going = true;
    for (; going && batch->first < total; batch->first += batch->count) {
        batch->count = total - batch->first < BATCH_ITEMS ? total - batch->first : BATCH_ITEMS;
        error->message[0] = '\0';
        going = settle_batch(batch, error);
        for (size_t i = 0; going && i < batch->count; i++)
            going = sink(context, batch->first + i, batch->results[i]);
        for (size_t at = 0; at < batch->documents.size; at += sizeof(struct json_document))
            json_free((struct json_document *)(batch->documents.data + at));
        batch->documents.size = 0;
    }
    buffer_free(&batch->documents);
    return going;
}

static void put_input(yajl_gen json, const canond_input *input)
{
    json_put_bytes(json, "string", input->string);
    json_put_optional(json, "scope", input->scope);
}

static void write_input(yajl_gen json, const void *inputs, size_t index)
{
    const canond_input *input = (const canond_input *)inputs + index;
    yajl_gen_map_open(json);
    /* JSON cannot carry a faulty string, and an empty one gets the same answer. */
    put_input(json, canond_input_fault(input) ? &(canond_input){0} : input);
    yajl_gen_map_close(json);
}

struct answering {
    canond_answer_sink sink;
    void *context;
};

static bool take_answer(void *context, size_t index, const struct json *result)
{
    struct answering *answering = context;
    canond_answer answer = answer_read_json(result);
    return answering->sink(answering->context, index, &answer);
}

bool remote_lookup(struct remote *remote, const canond_input *inputs, size_t count, canond_answer_sink sink,
                   void *context, canond_error *error)
{
    struct batch batch = {remote, "lookup", "strings", write_input, .elements = inputs};
    return run_batches(&batch, count, take_answer, &(struct answering){sink, context}, error);
}

static void write_item(yajl_gen json, const void *items, size_t index)
{
    const struct item *item = (const struct item *)items + index;
    /* JSON may be unable to carry it, so an empty entry is refused in its place. */
    item_write_json(json, item_fault(item) ? &(struct item){.kind = ITEM_MASTER} : item);
}

struct importing {
    const struct item *items;
    item_refusal_sink refused;
    void *context;
};

static bool take_verdict(void *context, size_t index, const struct json *result)
{
    struct importing *importing = context;
    if (json_member(result, "error")) {
        const char *fault = item_fault(&importing->items[index]);
        importing->refused(importing->context, index, fault ? fault : json_c_string(result, "error"));
    }
    return true;
}

static void write_issued(yajl_gen json, const void *item, size_t shard)
{
    canond_id last_id = ((const struct item *)item)->last_id;
    item_write_json(
        json, &(struct item){.kind = ITEM_ISSUED, .last_id = last_id - last_id % CANOND_MAX_SHARDS + shard});
}

static bool require_success(void *error, size_t index, const struct json *result)
{
    (void)index;
    return !json_member(result, "error") || error_set(error, "%s", json_c_string(result, "error"));
}

/* The strings may have come from fewer shards or more, so any shard could give their ids out again. */
static bool tell_every_shard(struct remote *remote, const struct item *issued, canond_error *error)
{
    struct batch batch = {remote, "import", "items", write_issued, .elements = issued};
    return run_batches(&batch, CANOND_MAX_SHARDS, require_success, error, error);
}

bool remote_import(struct remote *remote, const struct item *items, size_t count, item_refusal_sink refused,
                   void *context, canond_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (items[i].kind == ITEM_ISSUED && !tell_every_shard(remote, &items[i], error))
            return false;
    struct batch batch = {remote, "import?restore=true", "items", write_item, .elements = items};
    return run_batches(&batch, count, take_verdict, &(struct importing){items, refused, context}, error);
}

/* ---- Lists, which come a page at a time ---- */

static bool read_pages(struct remote *remote, const char *endpoint, const char *member, item_sink sink,
                       void *context, canond_error *error)
{
    begin(remote, endpoint);
    for (bool more = true; more;) {
        struct link_reply page;
        if (!send_to(remote, "GET", NULL, &page, error))
            return false;
        error->message[0] = '\0';
        bool going = true;
        struct item item;
        for (const struct json *value = json_first(json_member(page.json.root, member)); going && value;
             value = json_next(value))
            going = item_read_json(value, &item, error) && sink(context, &item);
        canond_bytes next = json_string(page.json.root, "next");
        more = next.size > 0;
        begin(remote, endpoint);
        buffer_append_byte(&remote->path, '?');
        buffer_append_bytes(&remote->path, next);
        json_free(&page.json);
        if (!going)
            return false;
    }
    return true;
}

bool remote_export(struct remote *remote, item_sink sink, void *context, canond_error *error)
{
    return read_pages(remote, "export", "items", sink, context, error);
}

struct listing {
    canond_rule_sink sink;
    void *context;
};

static bool take_rule(void *context, const struct item *item)
{
    struct listing *listing = context;
    return item->kind != ITEM_RULE || listing->sink(listing->context, &item->rule);
}

bool remote_rules(struct remote *remote, canond_rule_sink sink, void *context, canond_error *error)
{
    return read_pages(remote, "rules", "rules", take_rule, &(struct listing){sink, context}, error);
}

/* ---- Single requests ---- */

static bool check(const char *fault, canond_error *error)
{
    return !fault || error_set(error, "%s", fault);
}

bool remote_explain(struct remote *remote, const canond_input *input, canond_bytes *json, canond_error *error)
{
    if (!check(canond_input_fault(input), error))
        return false;
    begin(remote, "explain?q=");
    url_append_encoded(&remote->path, input->string);
    buffer_append_text(&remote->path, "&scope=");
    url_append_encoded(&remote->path, input->scope);
    struct link_reply reply;
    if (!send_to(remote, "GET", NULL, &reply, error))
        return false;
    json_free(&reply.json);
    *json = reply.text;
    while (json->size > 0 && json->data[json->size - 1] == '\n')
        json->size--;
    return true;
}

bool remote_rule_add(struct remote *remote, canond_rule *rule, canond_error *error)
{
    struct item item = {.kind = ITEM_RULE, .rule = *rule};
    if (!check(item_fault(&item), error))
        return false;
    begin(remote, "rules");
    item_write_json(remote->body, &item);
    struct link_reply reply;
    if (!send_to(remote, "POST", NULL, &reply, error))
        return false;
    rule->id = json_id(reply.json.root, "id");
    rule->time_ms = json_integer(reply.json.root, "time_ms");
    json_free(&reply.json);
    return true;
}

bool remote_rule_undo(struct remote *remote, canond_id id, canond_error *error)
{
    char text[CANOND_ID_SIZE];
    begin(remote, "rules/");
    buffer_append(&remote->path, text, canond_id_format(id, text));
    struct link_reply reply;
    if (!send_to(remote, "DELETE", NULL, &reply, error))
        return false;
    json_free(&reply.json);
    return true;
}

bool remote_forget(struct remote *remote, const canond_input *input, bool whole_cluster, uint64_t *erased,
                   canond_error *error)
{
    if (!check(canond_input_fault(input), error))
        return false;
    begin(remote, "forget");
    yajl_gen_map_open(remote->body);
    put_input(remote->body, input);
    json_put_flag(remote->body, "cluster", whole_cluster);
    yajl_gen_map_close(remote->body);
    struct link_reply reply;
    if (!send_to(remote, "POST", NULL, &reply, error))
        return false;
    *erased = (uint64_t)json_integer(reply.json.root, "erased");
    json_free(&reply.json);
    return true;
}
