#include "index/text/utf8.h"

#include <string.h>
#include <utf8proc.h>

size_t utf8_valid_size(canond_bytes text)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.data;
    size_t at = 0;
    while (at < text.size) {
        /* Most text is ASCII, which passes sixteen bytes at a time. */
        for (uint64_t words[2]; text.size - at >= sizeof words; at += sizeof words) {
            memcpy(words, bytes + at, sizeof words);
            if ((words[0] | words[1]) & 0x8080808080808080)
                break;
        }
        while (at < text.size && bytes[at] < 0x80)
            at++;
        while (at < text.size && bytes[at] >= 0x80) {
            utf8proc_int32_t point;
            utf8proc_ssize_t size = utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.size - at), &point);
            if (size < 0)
                return at;
            at += (size_t)size;
        }
    }
    return at;
}
