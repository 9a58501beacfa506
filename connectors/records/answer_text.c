#include "connectors/records/answer_text.h"

#define ESCAPE_SIZE 6  /* \u001f */
#define FIXED_SIZE 192 /* of an answer's keys, numbers and id */

/* An answer is many short pieces, so they are put into room that was reserved once. */
#define PUT(to, literal) ((char *)memcpy(to, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

static size_t string_room(canond_bytes text)
{
    return text.size * ESCAPE_SIZE + 2;
}

static char *put_escaped(char *to, canond_bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < 0x20) {
            to = mempcpy(to, byte < 0x10 ? "\\u000" : "\\u001", ESCAPE_SIZE - 1);
            *to++ = "0123456789abcdef"[byte & 0xF];
            continue;
        }
        if (byte == '"' || byte == '\\')
            *to++ = '\\';
        *to++ = (char)byte;
    }
    return to;
}

static inline char *put_string(char *to, canond_bytes text)
{
    *to++ = '"';
    to = text.size && !bytes_hold_any(text, 0x20, "\"\\", 2) ? mempcpy(to, text.data, text.size)
                                                             : put_escaped(to, text);
    *to++ = '"';
    return to;
}

void buffer_append_json_string(struct buffer *out, canond_bytes text)
{
    char *to = buffer_reserve(out, string_room(text));
    if (to)
        out->size = (size_t)(put_string(to, text) - out->data);
}

static inline char *put_confidence(char *to, const canond_answer *answer)
{
    unsigned percent = (unsigned)(answer->confidence * 100 + 0.5F);
    *to++ = (char)('0' + percent / 100);
    *to++ = '.';
    *to++ = (char)('0' + percent / 10 % 10);
    *to++ = (char)('0' + percent % 10);
    return to;
}

void answer_append_confidence(struct buffer *out, const canond_answer *answer)
{
    char *to = buffer_reserve(out, strlen("1.00"));
    if (to)
        out->size = (size_t)(put_confidence(to, answer) - out->data);
}

void answer_append_differs(struct buffer *out, const canond_answer *answer, const char *separator)
{
    for (uint32_t differs = answer->differs; differs; differs &= differs - 1) {
        buffer_append_text(out, canond_part_name((unsigned)__builtin_ctz(differs)));
        if (differs & (differs - 1))
            buffer_append_text(out, separator);
    }
}

void answer_append_json(struct buffer *out, const canond_answer *answer)
{
    char *to = buffer_reserve(out, FIXED_SIZE + string_room(answer->canonical));
    if (!to)
        return;
    if (answer->cluster) {
        to = put_string(PUT(to, "{\"canonical\":"), answer->canonical);
        to = PUT(to, ",\"cluster\":\"");
        to += canond_id_format(answer->cluster, to);
        to = PUT(to, "\",\"match\":\"");
    } else {
        to = PUT(to, "{\"canonical\":null,\"cluster\":null,\"match\":\"");
    }
    to = stpcpy(to, canond_match_name(answer->match));
    to = put_confidence(PUT(to, "\",\"confidence\":"), answer);
    out->size = (size_t)(PUT(to, ",\"differs\":[") - out->data);
    if (answer->differs) {
        buffer_append_byte(out, '"');
        answer_append_differs(out, answer, "\",\"");
        buffer_append_byte(out, '"');
    }
    buffer_append_text(out, "],\"version\":");
    buffer_append_decimal(out, answer->version);
    if (answer->reference.size) {
        buffer_append_text(out, ",\"reference\":");
        buffer_append_json_string(out, answer->reference);
    }
}
