#include "daemon/service/terminal.h"

#include <utf8proc.h>

static bool is_invisible(utf8proc_int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

void terminal_print(FILE *stream, canond_bytes text)
{
    for (size_t at = 0; at < text.size;) {
        const utf8proc_uint8_t *start = (const utf8proc_uint8_t *)text.data + at;
        utf8proc_int32_t point;
        utf8proc_ssize_t size = utf8proc_iterate(start, (utf8proc_ssize_t)(text.size - at), &point);
        if (size < 0)
            (void)fprintf(stream, "\\x%02x", *start);
        else if (is_invisible(point))
            (void)fprintf(stream, "\\u%04x", (unsigned)point);
        else
            (void)fwrite(start, 1, (size_t)size, stream);
        at += size < 0 ? 1 : (size_t)size;
    }
}
