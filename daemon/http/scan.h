/* Reads a whole shard in slices so short that the stream goes on. */
#ifndef CANOND_HTTP_SCAN_H
#define CANOND_HTTP_SCAN_H

#include "daemon/http/request.h"

#define SCAN_MOST_RESULTS 500

/* One of the engine's scans. Its sink may stop it only for want of memory. */
typedef canond_status (*scan_step)(void *context, canond_dictionary *dictionary, uint64_t *cursor,
                                   size_t limit);

/* Moves `*cursor` on until it is CANOND_SCAN_END or the steady clock passes the deadline. */
enum outcome scan_until(struct request *request, scan_step step, void *context, uint64_t *cursor,
                        int64_t deadline_us);

/* Reads the parameters `shard` and `limit`. */
bool scan_read_limit(struct request *request, size_t *limit);

#endif
