#include "connectors/error.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 0))) static void fill(canond_error *error, const char *format,
                                                       va_list values)
{
    canond_error filled;
    (void)vsnprintf(filled.message, sizeof filled.message, format, values);
    *error = filled;
}

bool error_set(canond_error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fill(error, format, values);
    va_end(values);
    return false;
}

canond_status error_status(canond_error *error, canond_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fill(error, format, values);
    va_end(values);
    return status;
}
