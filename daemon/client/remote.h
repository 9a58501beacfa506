/* The calls of client.h, made over HTTP. */
#ifndef CANOND_REMOTE_H
#define CANOND_REMOTE_H

#include "daemon/client/client.h"

struct remote;

struct remote *remote_open(const struct client_options *options, canond_error *error);
void remote_close(struct remote *remote);

bool remote_lookup(struct remote *remote, const canond_input *inputs, size_t count, canond_answer_sink sink,
                   void *context, canond_error *error);
bool remote_explain(struct remote *remote, const canond_input *input, canond_bytes *json,
                    canond_error *error);
bool remote_import(struct remote *remote, const struct item *items, size_t count, item_refusal_sink refused,
                   void *context, canond_error *error);
bool remote_export(struct remote *remote, item_sink sink, void *context, canond_error *error);
bool remote_rule_add(struct remote *remote, canond_rule *rule, canond_error *error);
bool remote_rule_undo(struct remote *remote, canond_id id, canond_error *error);
bool remote_rules(struct remote *remote, canond_rule_sink sink, void *context, canond_error *error);
bool remote_forget(struct remote *remote, const canond_input *input, bool whole_cluster, uint64_t *erased,
                   canond_error *error);

#endif
