/* The record that ends each transaction on the changelog: where the inputs stand, and what a restore must
 * come to. It is text, one item a line:
 *
 *     routing house_number/1
 *     dictionary addresses address 5120 4000 3100      its profile's kind, version, strings and clusters
 *     next orders 0 81234                              a topic, a partition and the offset to read next
 *     next orders 1 907 905 5521877310                 the same, with a bookmark's offset and hash
 *     moved 8                                          the shard has been dealt out among this many */
#ifndef CANOND_PIPELINE_MARKER_H
#define CANOND_PIPELINE_MARKER_H

#include "connectors/buffer.h"
#include "daemon/pipeline/bookmark.h"
#include "daemon/state/state.h"

#define MARKER_WORD_SIZE 72

struct marker_dictionary {
    char name[MARKER_WORD_SIZE], kind[MARKER_WORD_SIZE];
    uint64_t version, strings, clusters;
};

struct marker_input {
    char topic[KAFKA_TOPIC_SIZE];
    int32_t partition;
    int64_t committed;
    int64_t next; /* once the open transaction commits */
    struct bookmark bookmark, next_bookmark;
    bool rereading;                    /* its reader has yet to pass the bookmark */
    const struct kafka_reader *reader; /* that has it in this term, or NULL */
};

/* Zero is empty. */
struct marker {
    char routing[MARKER_WORD_SIZE];
    uint64_t moved_to;
    struct marker_dictionary dictionaries[STATE_MAX_DICTIONARIES];
    size_t dictionary_count;
    struct marker_input *inputs;
    size_t input_count;
};

void marker_clear(struct marker *marker);
/* Replaces what `text` holds. */
void marker_write(const struct marker *marker, struct buffer *text);
bool marker_read(struct marker *marker, canond_bytes text);

/* These last until an input is added. The second returns NULL when memory runs out. */
struct marker_input *marker_find(const struct marker *marker, const char *topic, int32_t partition);
struct marker_input *marker_add(struct marker *marker, const struct kafka_position *position);

/* Moves each input on to its `next`, or back from it. */
void marker_commit(struct marker *marker);
void marker_abort(struct marker *marker);

/* Describes the dictionaries as they will be after their next commit. Needs the state's lock. */
void marker_describe(struct marker *marker, struct state *state);
/* The name of one that holds strings and is not open in `state`, or NULL. */
const char *marker_dropped_dictionary(const struct marker *marker, struct state *state);
/* CANOND_CONFLICT: a dictionary has another name or kind of profile. CANOND_DAMAGED: the counts differ. Needs
 * the lock. */
canond_status marker_compare(const struct marker *marker, struct state *state, canond_error *error);

#endif
