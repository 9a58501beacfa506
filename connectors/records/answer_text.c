#include "connectors/records/answer_text.h"

#define ESCAPE_SIZE 6 /* \u001f */

void buffer_append_json_string(struct buffer *out, canond_bytes text)
{
    char *end = buffer_reserve(out, text.size * ESCAPE_SIZE + 2);
    if (!end)
        return;
    *end++ = '"';
    size_t plain = bytes_hold_any(text, 0x20, "\"\\", 2) ? 0 : text.size;
    if (plain)
        end = mempcpy(end, text.data, plain);
    for (size_t i = plain; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < 0x20) {
            end = mempcpy(end, byte < 0x10 ? "\\u000" : "\\u001", ESCAPE_SIZE - 1);
            *end++ = "0123456789abcdef"[byte & 0xF];
            continue;
        }
        if (byte == '"' || byte == '\\')
            *end++ = '\\';
        *end++ = (char)byte;
    }
    *end++ = '"';
    out->size = (size_t)(end - out->data);
}

void answer_append_confidence(struct buffer *out, const canond_answer *answer)
{
    unsigned percent = (unsigned)(answer->confidence * 100 + 0.5F);
    char digits[] = {(char)('0' + percent / 100), '.', (char)('0' + percent / 10 % 10),
                     (char)('0' + percent % 10)};
    buffer_append(out, digits, sizeof digits);
}

void answer_append_differs(struct buffer *out, const canond_answer *answer, const char *quote)
{
    for (uint32_t differs = answer->differs; differs; differs &= differs - 1) {
        buffer_append_text(out, quote);
        buffer_append_text(out, canond_part_name((unsigned)__builtin_ctz(differs)));
        buffer_append_text(out, quote);
        if (differs & (differs - 1))
            buffer_append_byte(out, ',');
    }
}

void answer_append_json(struct buffer *out, const canond_answer *answer)
{
    if (answer->cluster) {
        char id[CANOND_ID_SIZE];
        buffer_append_text(out, "{\"canonical\":");
        buffer_append_json_string(out, answer->canonical);
        buffer_append_text(out, ",\"cluster\":\"");
        buffer_append(out, id, canond_id_format(answer->cluster, id));
        buffer_append_text(out, "\",\"match\":\"");
    } else {
        buffer_append_text(out, "{\"canonical\":null,\"cluster\":null,\"match\":\"");
    }
    buffer_append_text(out, canond_match_name(answer->match));
    buffer_append_text(out, "\",\"confidence\":");
    answer_append_confidence(out, answer);
    buffer_append_text(out, ",\"differs\":[");
    answer_append_differs(out, answer, "\"");
    buffer_append_text(out, "],\"version\":");
    buffer_append_decimal(out, answer->version);
    if (answer->reference.size) {
        buffer_append_text(out, ",\"reference\":");
        buffer_append_json_string(out, answer->reference);
    }
}
