/* What the process counts. Any thread may update a metric, at the cost of one atomic operation, so add up a
 * batch first. Sizes, roles, memory and Redis are not here: they are read when someone asks. */
#ifndef CANOND_METRICS_H
#define CANOND_METRICS_H

#include "index/canond.h"

#include <stdio.h>

enum metric {
    /* Counters. Those of the stream count only what was committed. */
    METRIC_RECORDS,  /* written to the output topic */
    METRIC_REJECTED, /* written to the rejected topic */
    METRIC_ANSWERS,  /* the first of one for each canond_match: add the match to it */
    METRIC_ABORTS = METRIC_ANSWERS + CANOND_MATCH_RULE + 1,
    METRIC_KAFKA_ERRORS,
    METRIC_HTTP_REQUESTS,
    METRIC_HTTP_REFUSALS,
    /* Gauges. Where each shard has a share, each adds the change in its own. */
    METRIC_LAG,         /* input records not yet committed */
    METRIC_STANDBY_LAG, /* changelog records not yet applied */
    METRIC_COUNT,
};

void metrics_add(enum metric metric, int64_t amount);
int64_t metrics_get(enum metric metric);

/* How long one transaction took to commit. */
void metrics_observe_commit(int64_t microseconds);
/* 0 before the first commit. */
double metrics_mean_commit_seconds(void);

/* Prometheus's text format. */
void metrics_print(FILE *out);
void metrics_print_heading(FILE *out, const char *name, const char *type, const char *help);

#endif
