/* GPC's step 2: the cluster around one string. */
#ifndef CANOND_PAPERS_GPC_H
#define CANOND_PAPERS_GPC_H

#include "index/papers/centre.h"
#include "index/papers/overlaps.h"
#include "index/papers/sample.h"

struct gpc {
    struct centre centre;
    unsigned sample;
    struct sampler sampler;

    /* Counting overlaps is dear and the centre moves often, so one count serves while the centre stays near.
     * A string that overlaps the centre by o overlaps the counted bag by o - d or more, where d is the number
     * of the centre's grams that the counted bag lacks. */
    struct overlaps overlaps;
    uint32_t counted[BAG_MAX];
    struct region pool; /* uint32_t: non-members that overlap the counted bag by `pool_least` or more */
    unsigned pool_least;
};

/* Borrowed until the next cluster is sought. */
struct found_cluster {
    const uint32_t *strings;
    uint32_t count;
    unsigned border;
};

/* `gpc` starts as zero. */
void gpc_init(struct gpc *gpc, const struct corpus *corpus, const canond_papers_options *options,
              struct memory *memory);
void gpc_free(struct gpc *gpc);
struct found_cluster gpc_find_cluster(struct gpc *gpc, uint32_t string);

#endif
