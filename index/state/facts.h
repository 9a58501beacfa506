/* The facts' format. A key is a letter and a big-endian number of 8 bytes. A value is the format version,
 * then unsigned LEB128 numbers and bytes.
 *
 *   S n   page n of the spellings   for each slot: size (0 if vacant), scope size, scope, string, STATE
 *   C n   page n of the clusters    for each slot: id (0 if vacant), CLUSTER
 *   R n   page n of the rules       for each slot: a (0 if vacant), b, id, time, kind, note size, note
 *   D n   the nth delta             pairs of 2 * slot and STATE, or of 2 * slot + 1 and CLUSTER
 *   H 0   the head, last in every commit: the members of struct head
 *
 *   STATE    2 * cluster + listed, margin, count, seen
 *   CLUSTER  life, takeovers, founder, canonical
 *
 * A commit rewrites each page in which a record was born or erased, and packs its other changes into a delta.
 * So a busy batch is a few Kafka records instead of one for each string, and text stands only in pages, where
 * erasure overwrites it. Deltas pay for a sweep that rewrites all pages in turn; once it has gone round, the
 * deltas from before its start are deleted. */
#ifndef CANOND_FACTS_H
#define CANOND_FACTS_H

#include "index/state/model.h"

#define FACT_FORMAT 1
#define FACT_KEY_SIZE 9

enum fact_kind {
    FACT_SPELLINGS = 'S',
    FACT_CLUSTERS = 'C',
    FACT_RULES = 'R',
    FACT_DELTA = 'D',
    FACT_HEAD = 'H',
};

#define PAGE_SLOTS 64
#define HEAD_NUMBERS (sizeof(struct head) / sizeof(uint64_t))

#endif
