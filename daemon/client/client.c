#include "daemon/client/client.h"

#include "connectors/error.h"
#include "daemon/client/folder.h"
#include "daemon/client/link.h"
#include "daemon/client/operations.h"
#include "daemon/client/remote.h"

#include <stdlib.h>
#include <unistd.h>

struct client {
    struct remote *remote; /* or else: */
    struct state *state;
    struct folder *folder;
    struct site site;
    yajl_gen explanation;
    bool restoring; /* the dictionary was empty when the first row of an export came */
};

static bool open_folder(struct client *client, const struct client_options *options, canond_error *error)
{
    if (!options->state)
        return error_set(error, "give --state DIR or --server URL");
    if (!options->create && access(options->state, F_OK) != 0)
        return error_set(error, "cannot open the state folder %s: %m", options->state);
    struct state_options state = {.folder = options->state,
                                  .access = options->write ? STATE_WRITE : STATE_READ,
                                  .few_lookups = options->few_lookups,
                                  .notice = options->notice};
    struct state_dictionary_options wanted = {
        .name = options->dictionary, .profile = options->profile, .existing = !options->create};
    struct state_dictionary *dictionary;
    if (state_open(&state, &client->state, error) != CANOND_OK ||
        state_dictionary_open(client->state, &wanted, &dictionary, error) != CANOND_OK)
        return false;
    if (!(client->folder = folder_new(client->state, options->state)))
        return error_set(error, "out of memory");
    folder_defer_flushes(client->folder);
    client->site.host = folder_host(client->folder);
    while (state_dictionary_at(client->state, client->site.dictionary) != dictionary)
        client->site.dictionary++;
    return true;
}

struct client *client_open(const struct client_options *options, canond_error *error)
{
    struct client *client = calloc(1, sizeof *client);
    if (!client || !(client->explanation = yajl_gen_alloc(NULL))) {
        error_set(error, "out of memory");
        free(client);
        return NULL;
    }
    if (link_is_possible(options) ? (client->remote = remote_open(options, error)) != NULL
                                  : open_folder(client, options, error))
        return client;
    client_close(client, &(canond_error){0});
    return NULL;
}

bool client_close(struct client *client, canond_error *error)
{
    if (!client)
        return true;
    folder_free(client->folder);
    bool closed = state_close(client->state, error);
    remote_close(client->remote);
    yajl_gen_free(client->explanation);
    free(client);
    return closed;
}

bool client_lookup(struct client *client, const canond_input *inputs, size_t count, canond_answer_sink sink,
                   void *context, canond_error *error)
{
    if (client->remote)
        return remote_lookup(client->remote, inputs, count, sink, context, error);
    return operation_lookup(client->site, inputs, count, sink, context, error) == OUTCOME_OK;
}

bool client_explain(struct client *client, const canond_input *input, canond_bytes *json, canond_error *error)
{
    if (client->remote)
        return remote_explain(client->remote, input, json, error);
    yajl_gen_clear(client->explanation);
    yajl_gen_reset(client->explanation, NULL);
    enum outcome outcome = operation_explain(client->site, input, client->explanation, error);
    *json = json_written(client->explanation);
    return outcome == OUTCOME_OK;
}

static bool stop_at_content(void *context, const struct item *item)
{
    (void)context;
    return item->kind == ITEM_ISSUED;
}

static bool check_empty(struct client *client, canond_error *error)
{
    return client_export(client, stop_at_content, NULL, error) ||
           (!error->message[0] && error_set(error, ITEMS_NEED_EMPTY_DICTIONARY));
}

bool client_import(struct client *client, const struct item *items, size_t count, item_refusal_sink refused,
                   void *context, canond_error *error)
{
    if (!client->restoring && items_name_clusters(items, count) &&
        !(client->restoring = check_empty(client, error)))
        return false;
    if (client->remote)
        return remote_import(client->remote, items, count, refused, context, error);
    return operation_import(client->site, items, count, refused, context, error) == OUTCOME_OK;
}

bool client_export(struct client *client, item_sink sink, void *context, canond_error *error)
{
    if (client->remote)
        return remote_export(client->remote, sink, context, error);
    for (struct export_position position = {0}; position.part != EXPORT_DONE;)
        if (operation_export(client->site, &position, sink, context, error) != OUTCOME_OK)
            return false;
    return true;
}

bool client_rule_add(struct client *client, canond_rule *rule, canond_error *error)
{
    if (client->remote)
        return remote_rule_add(client->remote, rule, error);
    return operation_rule_add(client->site, rule, error) == OUTCOME_OK;
}

bool client_rule_undo(struct client *client, canond_id id, canond_error *error)
{
    if (client->remote)
        return remote_rule_undo(client->remote, id, error);
    return operation_rule_undo(client->site, id, error) == OUTCOME_OK;
}

bool client_rules(struct client *client, canond_rule_sink sink, void *context, canond_error *error)
{
    if (client->remote)
        return remote_rules(client->remote, sink, context, error);
    return operation_rules(client->site, sink, context, error) == OUTCOME_OK;
}

bool client_forget(struct client *client, const canond_input *input, bool whole_cluster, uint64_t *erased,
                   canond_error *error)
{
    if (client->remote)
        return remote_forget(client->remote, input, whole_cluster, erased, error);
    return operation_forget(client->site, input, whole_cluster, erased, error) == OUTCOME_OK;
}
