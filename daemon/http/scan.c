#include "daemon/http/scan.h"

#include "daemon/service/clock.h"

enum {
    SLICE_US = 400,
    LEAST_SLICE = 64, /* places */
    MOST_SLICE = 1 << 16,
    USUAL_RESULTS = 50,
};

struct scan {
    scan_step step;
    void *context;
    uint64_t *cursor;
    size_t slice;
};

static canond_status scan_slice(void *context, canond_dictionary *dictionary, canond_error *error)
{
    (void)error;
    struct scan *scan = context;
    int64_t start = clock_steady_us();
    canond_status status = scan->step(scan->context, dictionary, scan->cursor, scan->slice);
    int64_t took = clock_steady_us() - start;
    if (took > SLICE_US && scan->slice > LEAST_SLICE)
        scan->slice /= 2;
    else if (took < SLICE_US / 2 && scan->slice < MOST_SLICE)
        scan->slice *= 2;
    return status == CANOND_STOPPED ? CANOND_NO_MEMORY : status;
}

enum outcome scan_until(struct request *request, scan_step step, void *context, uint64_t *cursor,
                        int64_t deadline_us)
{
    struct scan scan = {step, context, cursor, LEAST_SLICE};
    enum outcome outcome;
    do
        outcome = operation_read(request->site, scan_slice, &scan, &request->error);
    while (outcome == OUTCOME_OK && *cursor != CANOND_SCAN_END && clock_steady_us() < deadline_us);
    return outcome;
}

bool scan_read_limit(struct request *request, size_t *limit)
{
    uint64_t number = USUAL_RESULTS;
    bool valid = request_shard(request) && request_number(request, "limit", 1, SCAN_MOST_RESULTS, &number);
    *limit = number;
    return valid;
}
