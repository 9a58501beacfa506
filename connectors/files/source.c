#include "connectors/files/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connectors/descriptor.h"
#include "connectors/error.h"

#define READ_SIZE ((size_t)512 << 10)
#define MOST_GROWTH 4 /* from any encoding to UTF-8 */

/* /tmp is often memory. */
static const char *spool_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

static bool fail_to_spool(canond_error *error)
{
    return error_set(error, "cannot keep a copy of the input in %s: %m; set TMPDIR, or use --stream",
                     spool_folder());
}

static int temporary_file(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/canond.XXXXXX", spool_folder());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        (void)unlink(path);
    return descriptor;
}

bool source_open(struct source *source, const char *path, const char *encoding, bool rewindable,
                 canond_error *error)
{
    bool named = path && strcmp(path, "-") != 0;
    *source = (struct source){.name = named ? path : "standard input", .spool = -1};
    source->descriptor = named ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    struct stat file;
    if (source->descriptor < 0 || fstat(source->descriptor, &file) != 0)
        return error_set(error, "cannot read %s: %m", source->name);
    if (!buffer_reserve(&source->text, READ_SIZE))
        return error_set(error, "out of memory");
    if (encoding) {
        source->decoder = iconv_open("UTF-8", encoding);
        if (source->decoder == (iconv_t)-1)
            return error_set(error, "unknown encoding \"%s\"; `iconv -l` lists them", encoding);
        source->encoding = encoding;
    }
    if (!S_ISREG(file.st_mode)) {
        (void)fcntl(source->descriptor, F_SETPIPE_SZ, (int)READ_SIZE);
        return !rewindable || (source->spool = temporary_file()) >= 0 || fail_to_spool(error);
    }
    source->origin = lseek(source->descriptor, 0, SEEK_CUR);
    source->total = file.st_size > source->origin ? (uint64_t)(file.st_size - source->origin) : 0;
    return true;
}

void source_close(struct source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
    if (source->spool >= 0)
        close(source->spool);
    if (source->encoding)
        iconv_close(source->decoder);
    buffer_free(&source->text);
    buffer_free(&source->encoded);
}

static bool is_ready(const struct source *source, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, timeout_ms) > 0;
}

bool source_would_wait(const struct source *source)
{
    return !source->ended && !is_ready(source, 0);
}

static bool read_into(struct source *source, struct buffer *buffer, canond_error *error)
{
    char *room = buffer_reserve(buffer, READ_SIZE);
    if (!room)
        return error_set(error, "out of memory");
    uint64_t left = source->rewound ? source->total - source->done : UINT64_MAX;
    ssize_t size;
    while ((size = read(source->descriptor, room, left < READ_SIZE ? left : READ_SIZE)) < 0) {
        if (errno != EINTR && errno != EAGAIN)
            return error_set(error, "cannot read %s: %m", source->name);
        is_ready(source, -1);
    }
    if (size == 0 && source->rewound && left > 0)
        return error_set(error, "%s shrank while it was being read", source->name);
    if (source->spool >= 0 && !descriptor_write(source->spool, room, (size_t)size))
        return fail_to_spool(error);
    buffer->size += (size_t)size;
    source->done += (size_t)size;
    source->ended = size == 0;
    return true;
}

static bool decode(struct source *source, canond_error *error)
{
    char *from = source->encoded.data;
    size_t left = source->encoded.size, room = MOST_GROWTH * (left + 1);
    char *to = buffer_reserve(&source->text, room);
    if (!to)
        return error_set(error, "out of memory");
    bool cut_short = iconv(source->decoder, &from, &left, &to, &room) == (size_t)-1;
    source->undecodable = cut_short && (errno == EILSEQ || source->ended);
    source->ended &= !source->undecodable;
    if (source->ended)
        iconv(source->decoder, NULL, NULL, &to, &room); /* some decoders hold a letter back for its accent */
    source->text.size = (size_t)(to - source->text.data);
    memmove(source->encoded.data, from, left);
    source->encoded.size = left;
    return true;
}

bool source_fill(struct source *source, canond_error *error)
{
    canond_bytes rest = source_rest(source);
    if (source->start)
        memmove(source->text.data, rest.data, rest.size);
    source->text.size = rest.size;
    source->start = 0;
    if (!source->encoding)
        return read_into(source, &source->text, error);
    return read_into(source, &source->encoded, error) && decode(source, error);
}

bool source_rewind(struct source *source, canond_error *error)
{
    if (source->spool >= 0) {
        close(source->descriptor);
        source->descriptor = source->spool;
        source->spool = -1;
    }
    if (lseek(source->descriptor, source->origin, SEEK_SET) < 0)
        return error_set(error, "cannot read %s again: %m", source->name);
    if (source->encoding) {
        /* A reset would not make glibc expect a byte-order mark again. */
        iconv_t fresh = iconv_open("UTF-8", source->encoding);
        if (fresh == (iconv_t)-1)
            return error_set(error, "cannot read %s again: %m", source->name);
        iconv_close(source->decoder);
        source->decoder = fresh;
    }
    source->total = source->done;
    source->done = source->start = source->text.size = 0;
    source->rewound = true;
    source->ended = false;
    return true;
}
