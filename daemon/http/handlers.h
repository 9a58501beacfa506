/* What routes.c leads to. openapi.yaml describes each. */
#ifndef CANOND_HTTP_HANDLERS_H
#define CANOND_HTTP_HANDLERS_H

#include "daemon/http/request.h"

/* reads.c */
enum outcome handle_lookup(struct request *request);
enum outcome handle_explain(struct request *request);
enum outcome handle_cluster(struct request *request);
enum outcome handle_rules(struct request *request);
enum outcome handle_export(struct request *request);

/* batches.c */
enum outcome handle_lookup_batch(struct request *request);
enum outcome handle_import(struct request *request);

/* corrections.c */
enum outcome handle_rule_add(struct request *request);
enum outcome handle_rule_undo(struct request *request);
enum outcome handle_forget(struct request *request);

/* search.c, close_calls.c */
enum outcome handle_search(struct request *request);
enum outcome handle_close_calls(struct request *request);

/* monitoring.c */
enum outcome handle_dictionaries(struct request *request);
enum outcome handle_status(struct request *request);
enum outcome handle_metrics(struct request *request);
enum outcome handle_health(struct request *request);
enum outcome handle_readiness(struct request *request);

/* assets.c */
enum outcome handle_page(struct request *request);
enum outcome handle_page_file(struct request *request);
enum outcome handle_openapi(struct request *request);

#endif
