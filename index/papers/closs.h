/* CLOSS's border, which exists whatever the shape of the proximity graph. */
#ifndef CANOND_PAPERS_CLOSS_H
#define CANOND_PAPERS_CLOSS_H

#include "index/canond_papers.h"

/* The slides leave these open. docs/border-detection.md has the experiments that chose them. */
#define CLOSS_DEGREE 6
#define CLOSS_MARGIN 2
#define CLOSS_GRAMS_PER_SMOOTHING_STEP 32

/* `size` is the graph for overlaps 1 to `top`. No member of `options` is left at its default. */
unsigned closs_border(const uint32_t *size, unsigned top, const canond_papers_options *options);

/* Of the overlaps 1 to `last`, the one where the least-squares polynomial through graph[1..top] bends most.
 */
unsigned closs_sharpest_bend(const double *graph, unsigned top, unsigned degree, unsigned last);

#endif
