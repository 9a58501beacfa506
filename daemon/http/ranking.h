/* The heaviest few of many strings, copied so that they outlive the dictionary's lock. */
#ifndef CANOND_HTTP_RANKING_H
#define CANOND_HTTP_RANKING_H

#include "index/canond.h"

struct ranked {
    uint64_t weight;
    uint64_t key; /* of those that share one other than 0, only the heaviest is kept */
    canond_bytes scope, string;
    union {
        struct {
            canond_match match;
            float confidence;
            bool master;
        } member;
        struct {
            uint64_t records;
            canond_id twin; /* a cluster that is spelled almost alike; else the engine names the other side */
            unsigned closeness;
            bool joined;
        } call;
    };
};

/* Start with only `most` set. */
struct ranking {
    size_t most, count;
    struct ranked **entries; /* heaviest first; of equals, the first offered */
};

/* Returns false when memory runs out. */
bool ranking_offer(struct ranking *ranking, const struct ranked *offer);
/* No lighter offer would be kept. */
uint64_t ranking_floor(const struct ranking *ranking);
void ranking_free(struct ranking *ranking);

#endif
