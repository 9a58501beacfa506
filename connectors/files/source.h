/* A file or pipe as UTF-8 text, seen through a window that moves on. */
#ifndef CANOND_FILES_SOURCE_H
#define CANOND_FILES_SOURCE_H

#include <iconv.h>
#include <sys/types.h>

#include "connectors/buffer.h"

struct source {
    const char *name;
    struct buffer text;
    size_t start;         /* the reader's place in `text` */
    bool ended;           /* nothing follows `text` */
    bool undecodable;     /* what follows `text` is not in the given encoding */
    uint64_t done, total; /* bytes of input; the total is 0 while unknown */

    int descriptor;
    int spool; /* a pipe's copy for a second reading, or -1 */
    off_t origin;
    bool rewound;
    const char *encoding;
    iconv_t decoder;
    struct buffer encoded;
};

/* A NULL or "-" path is standard input. A NULL encoding is UTF-8. Close it even after a failure. */
bool source_open(struct source *source, const char *path, const char *encoding, bool rewindable,
                 canond_error *error);
void source_close(struct source *source);

/* Drops the text before `start`, and adds what one read gives. */
bool source_fill(struct source *source, canond_error *error);
/* Whether source_fill would wait for a writer. */
bool source_would_wait(const struct source *source);
/* After the end: goes over the same bytes again, even if the file has grown. */
bool source_rewind(struct source *source, canond_error *error);

static inline canond_bytes source_rest(const struct source *source)
{
    return (canond_bytes){source->text.data + source->start, source->text.size - source->start};
}

#endif
