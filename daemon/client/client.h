/* How a command reaches one dictionary, in a state folder or in a running daemon.
 * A call that returns false fills `error`; the message is empty if a sink asked to stop. */
#ifndef CANOND_CLIENT_H
#define CANOND_CLIENT_H

#include "daemon/client/item.h"

struct client_options {
    const char *state;      /* while a daemon serves HTTP from this folder, the client goes through it */
    const char *server;     /* a URL; with `state` too, the folder only supplies the token */
    const char *token_file; /* else $CANOND_TOKEN, else the folder's own token */
    const char *dictionary; /* NULL: the only one */
    const char *profile;    /* for a dictionary that `create` makes */
    bool write;             /* the command changes the dictionary */
    bool few_lookups;       /* as in state_options */
    bool create;            /* make the folder and the dictionary if they are missing */
    void (*notice)(const char *message); /* as in state_options */
};

struct client;

struct client *client_open(const struct client_options *options, canond_error *error);
/* Makes sure that changes to a folder are on disk. It frees the client either way. */
bool client_close(struct client *client, canond_error *error);

/* Any count will do; a few thousand a call are fastest. A faulty input is unmatched. */
bool client_lookup(struct client *client, const canond_input *inputs, size_t count, canond_answer_sink sink,
                   void *context, canond_error *error);
/* The JSON of daemon/explain/json.h, borrowed until the next call. */
bool client_explain(struct client *client, const canond_input *input, canond_bytes *json,
                    canond_error *error);

/* Takes the items in order, and goes on past those that it refuses. Counts as for client_lookup. */
bool client_import(struct client *client, const struct item *items, size_t count, item_refusal_sink refused,
                   void *context, canond_error *error);
/* Every string, retired id and rule, in an order that client_import takes back. */
bool client_export(struct client *client, item_sink sink, void *context, canond_error *error);

/* Sets the rule's id and time. */
bool client_rule_add(struct client *client, canond_rule *rule, canond_error *error);
bool client_rule_undo(struct client *client, canond_id id, canond_error *error);
bool client_rules(struct client *client, canond_rule_sink sink, void *context, canond_error *error);
bool client_forget(struct client *client, const canond_input *input, bool whole_cluster, uint64_t *erased,
                   canond_error *error);

#endif
