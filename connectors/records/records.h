/* Finds the configured fields in record values, and writes the values again with their answers.
 *
 *   record_batch_clear(batch);
 *   for each record:      record_batch_add(batch, ...);      refuses a bad record before anything is learned
 *   for each dictionary:  canond_learn(dictionary, strings.inputs, strings.count, record_answer_sink,
 * strings.sink); for each record:      record_batch_render(batch, ...);
 *
 * A batch belongs to one thread, and allocates only until it has grown to the size of its work. */
#ifndef CANOND_RECORDS_H
#define CANOND_RECORDS_H

#include "connectors/buffer.h"

#define RECORD_MAX_DEPTH 128      /* of nested objects and arrays */
#define RECORD_MAX_STRINGS 10000  /* found in one record */
#define RECORD_MAX_TEXT (2 << 20) /* bytes of those strings together */
#define RECORD_MAX_FIELDS 64

enum record_format {
    RECORD_JSON,     /* a JSON object */
    RECORD_TEXT,     /* the whole value is the one field; answers go in headers */
    RECORD_REGISTRY, /* a Schema Registry frame around JSON or Avro; answers go in headers */
};

enum record_envelope {
    RECORD_ENVELOPE_NONE,
    RECORD_ENVELOPE_CONNECT,  /* paths start inside `payload` */
    RECORD_ENVELOPE_DEBEZIUM, /* paths start inside `after`, or `payload.after` */
};

enum record_placement {
    RECORD_IN_VALUE,
    RECORD_IN_HEADERS,
};

struct text_list {
    const char **items;
    size_t count;
};

/* Zero is the default of every member but `paths`. */
struct record_field {
    struct text_list paths; /* `a.b`, `items[].name`, `items[0]`, `a\.b`; several make one string */
    const char *separator;  /* between those; ", " by default */
    const char *name;       /* of its answer; by default the paths, joined with "+" */
    const char *scope;      /* a path; by default the layout's */
    unsigned dictionary;    /* numbered from 0 */
    double min_confidence;  /* below it, the answer is `unmatched` */
    bool replace;           /* put the canonical form in the string's place, and the original in the answer */
};

struct registry_options {
    const char *url, *user, *password, *ca_file;
    uint64_t timeout_ms;
};

/* Zero is the default of every member but `fields`. */
struct record_layout {
    const struct record_field *fields;
    size_t field_count;
    const char *scope; /* a path */
    enum record_format format;
    enum record_envelope envelope;
    enum record_placement placement;
    uint64_t max_bytes; /* of a value; 0 is no limit */
    struct registry_options registry;
};

/* On failure, fills `error`, and `*field` with the field at fault, or `field_count` for the layout's scope.
 */
bool record_layout_check(const struct record_layout *layout, size_t *field, canond_error *error);

typedef struct record_batch record_batch;

/* `layout` is borrowed for the batch's life. Returns NULL and fills `error` if it makes no sense. */
record_batch *record_batch_new(const struct record_layout *layout, canond_error *error);
void record_batch_free(record_batch *batch);
void record_batch_clear(record_batch *batch);

enum record_status {
    RECORD_ACCEPTED,
    RECORD_REJECTED,  /* the record is at fault, and always will be */
    RECORD_TRY_AGAIN, /* the registry is out of reach: add the same record later */
    RECORD_NO_MEMORY,
};

struct record_fault {
    /* Static, and fit for a metric's label: too_large, too_deep, invalid_utf8, invalid_json, invalid_avro,
     * invalid_field, duplicate_key, unsupported_framing, unknown_schema; or registry_unavailable. */
    const char *cause;
    char message[320]; /* holds none of the record's text */
};

/* `value` is borrowed until the batch is cleared; its `data` is NULL for a tombstone. Accepted records are
 * numbered from 0. Any other status leaves the batch as it was, and fills `fault`. */
enum record_status record_batch_add(record_batch *batch, canond_bytes value, int64_t timestamp_ms,
                                    struct record_fault *fault);
size_t record_batch_count(const record_batch *batch);
/* Of the record, in all dictionaries. */
size_t record_batch_string_count(const record_batch *batch, size_t record);

/* For routing: the record's first string of `field`, borrowed until the batch next changes. Where it has
 * none, `string` is empty and `scope` is the layout's. */
canond_input record_batch_input(const record_batch *batch, size_t record, size_t field);

struct record_strings {
    const canond_input *inputs; /* in the order of the records; borrowed until the batch next changes */
    size_t count;
    void *sink; /* the context for record_answer_sink */
};

/* Asking again drops the answers that this dictionary gave before, so that a batch can be run twice. */
struct record_strings record_batch_strings(record_batch *batch, unsigned dictionary);
/* A canond_answer_sink. It copies the answer, and returns false only when memory runs out. */
bool record_answer_sink(void *context, size_t index, const canond_answer *answer);

struct record_header {
    canond_bytes name, value;
};

struct record_output {
    canond_bytes value;                  /* the input itself where nothing is added to it */
    const struct record_header *headers; /* to add to the record's own */
    size_t header_count;
};

/* Every dictionary must have answered. `output` is borrowed until the next call. False: out of memory. */
bool record_batch_render(record_batch *batch, size_t record, struct record_output *output);

/* A short cut, for a caller that can write each answer as it comes. A plain record is JSON with one string,
 * which stands in it unescaped, and has the shape of one that the batch has read before. Returns the size of
 * the one that `text` starts with, or 0. It is not added to the batch, and `input` points into it. */
size_t record_read_plain(record_batch *batch, canond_bytes text, canond_input *input);
void record_append_plain(const record_batch *batch, canond_bytes value, const canond_answer *answer,
                         struct buffer *out);

#endif
