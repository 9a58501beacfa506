/* The daemon's log: one line a message on standard error, from any thread. Under journald a line carries its
 * priority; elsewhere, the time and level. Control characters are escaped, so no text can forge a line. */
#ifndef CANOND_LOG_H
#define CANOND_LOG_H

#include "index/canond.h"

/* The values are syslog's priorities. */
enum log_level {
    LOG_LEVEL_ERROR = 3,
    LOG_LEVEL_WARNING = 4,
    LOG_LEVEL_INFO = 6,
    LOG_LEVEL_DEBUG = 7,
};

/* Until it is called, the level is INFO and users' strings are hidden. */
void log_configure(enum log_level level, bool show_strings);

/* From now on, any line that holds `secret` shows "(secret)" in its place. */
void log_hide_secret(const char *secret);

/* An error or warning that repeats, numbers aside, is written a few times a minute, with a count of the rest.
 */
__attribute__((format(printf, 2, 3))) void log_write(enum log_level level, const char *format, ...);

#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_write(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LOG_LEVEL_DEBUG, __VA_ARGS__)

struct log_string {
    char text[160];
};

/* The only way for a user's string into the log: quoted if the config asks for strings, else just its size.
 *     log_debug("no match for %s", log_string(string).text); */
struct log_string log_string(canond_bytes string);

#endif
