#include "daemon/service/log.h"

#include "daemon/service/clock.h"
#include "index/base/hash.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MESSAGE_SIZE = 2048,
    REPEAT_SLOTS = 64,
    REPEAT_BURST = 3,
    REPEAT_WINDOW_MS = 60000,
};

struct repeat {
    uint64_t key, seen; /* `seen` counts from `since_ms` */
    int64_t since_ms;
};

struct secret {
    struct secret *next;
    size_t size;
    char text[];
};

static atomic_int threshold = LOG_LEVEL_INFO;
static atomic_bool strings_shown;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards what follows */
static struct repeat repeats[REPEAT_SLOTS];
static struct secret *secrets;

void log_configure(enum log_level level, bool show_strings)
{
    threshold = (int)level;
    strings_shown = show_strings;
}

static size_t longest_secret_at(const char *text)
{
    size_t longest = 0;
    for (const struct secret *secret = secrets; secret; secret = secret->next)
        if (secret->size > longest && strncmp(text, secret->text, secret->size) == 0)
            longest = secret->size;
    return longest;
}

void log_hide_secret(const char *secret)
{
    size_t size = secret ? strlen(secret) : 0;
    pthread_mutex_lock(&lock);
    if (size > 0 && longest_secret_at(secret) < size) {
        struct secret *entry = malloc(sizeof *entry + size + 1);
        if (!entry)
            abort(); /* carrying on could leak it */
        entry->next = secrets;
        entry->size = size;
        memcpy(entry->text, secret, size + 1);
        secrets = entry;
    }
    pthread_mutex_unlock(&lock);
}

static uint64_t hash_without_digits(const char *message)
{
    char letters[MESSAGE_SIZE];
    size_t size = 0;
    for (; *message; message++)
        if (!isdigit((unsigned char)*message))
            letters[size++] = *message;
    return hash_bytes(letters, size, 0);
}

/* Says whether to write the message, and how many like it were held back since the last one. */
static bool admit(const char *message, uint64_t *held)
{
    uint64_t key = hash_without_digits(message);
    int64_t now = clock_steady_ms();
    struct repeat *slot = &repeats[0];
    for (size_t i = 1; i < REPEAT_SLOTS && slot->key != key; i++)
        if (repeats[i].key == key || repeats[i].since_ms < slot->since_ms)
            slot = &repeats[i];
    if (slot->key != key || now - slot->since_ms >= REPEAT_WINDOW_MS) {
        if (slot->key == key && slot->seen > REPEAT_BURST)
            *held = slot->seen - REPEAT_BURST;
        *slot = (struct repeat){.key = key, .since_ms = now};
    }
    return ++slot->seen <= REPEAT_BURST;
}

/* systemd names the journal's socket, since a child's standard error may have been redirected. */
static bool writes_to_journal(void)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat file;
    if (!stream || fstat(STDERR_FILENO, &file) != 0)
        return false;
    char own[48];
    snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    return strcmp(own, stream) == 0;
}

static void put_prefix(FILE *line, enum log_level level)
{
    static const char *const names[] = {[LOG_LEVEL_ERROR] = "error",
                                        [LOG_LEVEL_WARNING] = "warning",
                                        [LOG_LEVEL_INFO] = "info",
                                        [LOG_LEVEL_DEBUG] = "debug"};
    if (writes_to_journal()) {
        fprintf(line, "<%d>", (int)level);
        return;
    }
    int64_t now = clock_wall_ms();
    time_t seconds = now / 1000;
    struct tm parts;
    char date[32];
    strftime(date, sizeof date, "%FT%T", gmtime_r(&seconds, &parts));
    fprintf(line, "%s.%03dZ %s: ", date, (int)(now % 1000), names[level]);
}

static void put_message(FILE *line, const char *message)
{
    while (*message) {
        size_t secret = longest_secret_at(message);
        if (secret)
            fputs("(secret)", line);
        else if (iscntrl((unsigned char)*message))
            fprintf(line, "\\x%02x", (unsigned char)*message);
        else
            fputc(*message, line);
        message += secret ? secret : 1;
    }
}

void log_write(enum log_level level, const char *format, ...)
{
    if ((int)level > threshold)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    uint64_t held = 0;
    char text[2 * MESSAGE_SIZE];
    FILE *line = level > LOG_LEVEL_WARNING || admit(message, &held) ? fmemopen(text, sizeof text, "w") : NULL;
    if (line) {
        put_prefix(line, level);
        put_message(line, message);
        if (held)
            fprintf(line, " (%" PRIu64 " more like it were not logged)", held);
        fclose(line);
        fprintf(stderr, "%.*s\n", (int)sizeof text - 1, text);
    }
    pthread_mutex_unlock(&lock);
}

struct log_string log_string(canond_bytes string)
{
    struct log_string shown;
    size_t size = string.size < sizeof shown.text - 8 ? string.size : sizeof shown.text - 8;
    while (size > 0 && size < string.size && (string.data[size] & 0xC0) == 0x80)
        size--; /* cut between characters */
    if (strings_shown)
        snprintf(shown.text, sizeof shown.text, "\"%.*s%s\"", (int)size, size ? string.data : "",
                 size < string.size ? "..." : "");
    else
        snprintf(shown.text, sizeof shown.text, "(a string of %zu bytes)", string.size);
    return shown;
}
