/* What people ask of one dictionary of one shard. Commands on a state folder and HTTP handlers both come
 * here. Sinks run under the dictionary's lock. Every outcome but OUTCOME_OK fills `error`. */
#ifndef CANOND_OPERATIONS_H
#define CANOND_OPERATIONS_H

#include "daemon/client/host.h"
#include "daemon/client/item.h"

#include <yajl/yajl_gen.h>

struct site {
    const struct host *host;
    unsigned shard, dictionary;
};

enum outcome {
    OUTCOME_OK,
    OUTCOME_INVALID,
    OUTCOME_NOT_FOUND,
    OUTCOME_CONFLICT,
    OUTCOME_STOPPED,   /* by a sink; the message is empty */
    OUTCOME_ELSEWHERE, /* this instance cannot do it now, and changed nothing */
    OUTCOME_IN_DOUBT,  /* the change may or may not have been committed */
    OUTCOME_FAILED,
};

/* The same dictionary in the shard that holds `input`. */
struct site site_of(struct site site, const canond_input *input);

typedef canond_status (*operation_work)(void *context, canond_dictionary *dictionary, canond_error *error);

/* Runs `read` under the lock. The stream waits meanwhile, so keep it short. */
enum outcome operation_read(struct site site, operation_work read, void *context, canond_error *error);

enum outcome operation_lookup(struct site site, const canond_input *inputs, size_t count,
                              canond_answer_sink sink, void *context, canond_error *error);
enum outcome operation_explain(struct site site, const canond_input *input, yajl_gen json,
                               canond_error *error);
enum outcome operation_rules(struct site site, canond_rule_sink sink, void *context, canond_error *error);

enum export_part {
    EXPORT_STRINGS,
    EXPORT_RETIRED,
    EXPORT_RULES,
    EXPORT_DONE,
};

/* Zero is the start. */
struct export_position {
    enum export_part part;
    uint64_t cursor;
};

/* Exports a short slice, and moves `position` on. */
enum outcome operation_export(struct site site, struct export_position *position, item_sink sink,
                              void *context, canond_error *error);

/* One commit. `refused` is called after it. */
enum outcome operation_import(struct site site, const struct item *items, size_t count,
                              item_refusal_sink refused, void *context, canond_error *error);
/* Sets the rule's id and time. */
enum outcome operation_rule_add(struct site site, canond_rule *rule, canond_error *error);
enum outcome operation_rule_undo(struct site site, canond_id id, canond_error *error);
enum outcome operation_forget(struct site site, const canond_input *input, bool whole_cluster,
                              uint64_t *erased, canond_error *error);

#endif
