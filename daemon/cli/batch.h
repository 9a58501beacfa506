/* `clean --method gpc|closs`: gathers the whole input, groups it as the papers do, and places the groups in a
 * dictionary, which answers from then on. */
#ifndef CANOND_CLI_BATCH_H
#define CANOND_CLI_BATCH_H

#include "daemon/cli/command.h"
#include "index/canond_papers.h"

/* Rows for a table of options. */
/* clang-format off */
#define BATCH_OPTIONS \
    {"method", "auto|gpc|closs", "auto, the default, or a paper's batch method. Those compare the strings " \
                                 "as they are, with no guards, so they can merge house 14 with house 16", \
     .letter = 0}, \
    {"q", "N", "gpc and closs: characters in a q-gram (default 2)", .least = 1, .most = CANOND_PAPERS_MAX_Q}, \
    {"sample", "S", "gpc: sample S intersections at each overlap (default: count exactly)", \
     .least = 1, .most = 1000000}, \
    {"seed", "N", "gpc: the seed of --sample (default 0)", .most = UINT32_MAX}, \
    {"smoothing", "R", "closs: average the graph over R overlaps each way, 0 for none (default: adapt R to " \
                       "the string's length)", .most = CANOND_PAPERS_MAX_RANGE}, \
    {"degree", "N", "closs: of the polynomial fitted to the graph (default 6)", \
     .least = 2, .most = CANOND_PAPERS_MAX_DEGREE}, \
    {"margin", "K", "closs: keep the border K times q grams below full overlap (default 2)", \
     .least = 1, .most = CANOND_PAPERS_MAX_RANGE}
/* clang-format on */

/* What is wrong with the options given together, or NULL. */
const char *batch_misuse(const struct arguments *arguments);
bool batch_is_chosen(const struct arguments *arguments);

struct batch;

/* Returns NULL when memory runs out. */
struct batch *batch_new(const struct arguments *arguments);
void batch_free(struct batch *batch);

/* Leaves out faulty inputs. */
canond_status batch_add(struct batch *batch, const canond_input *inputs, size_t count);
/* Of different strings. */
size_t batch_size(const struct batch *batch);
/* Groups each scope's strings apart. `progress` hears how many of batch_size are done, and may stop it. */
canond_status batch_place(struct batch *batch, canond_dictionary *dictionary,
                          bool (*progress)(void *context, size_t done), void *context);

#endif
