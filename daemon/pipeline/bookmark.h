/* Offsets start anew in a topic that is deleted and made again, and nothing tells a reader so. So each term
 * begins by reading a partition's last committed record again, to see that it is still the same one. */
#ifndef CANOND_PIPELINE_BOOKMARK_H
#define CANOND_PIPELINE_BOOKMARK_H

#include "connectors/kafka/reader.h"

struct bookmark {
    int64_t offset;
    uint64_t hash; /* of the record there; 0 if there is no bookmark */
};

struct bookmark bookmark_of(const struct kafka_record *record);

enum bookmark_finding {
    BOOKMARK_READ_BEFORE,
    BOOKMARK_UNREAD, /* as is all that follows */
    BOOKMARK_OTHER_TOPIC,
};

/* For what a reader brings that began at the bookmark. `unread` is the first offset that is not committed. */
enum bookmark_finding bookmark_judge(const struct bookmark *bookmark, int64_t unread,
                                     const struct kafka_record *record);

#endif
