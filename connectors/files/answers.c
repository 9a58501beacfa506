#include "connectors/files/format.h"

void answer_append_cells(struct buffer *out, const canond_answer *answer, char separator, bool details)
{
    char *to = buffer_reserve(out, 1 + CANOND_ID_SIZE);
    if (!to)
        return;
    *to = separator;
    out->size += 1 + canond_id_format(answer->cluster, to + 1);
    if (!details)
        return;

    buffer_append_byte(out, separator);
    buffer_append_text(out, canond_match_name(answer->match));
    unsigned percent = (unsigned)(answer->confidence * 100 + 0.5F);
    char confidence[] = {separator,
                         (char)('0' + percent / 100),
                         '.',
                         (char)('0' + percent / 10 % 10),
                         (char)('0' + percent % 10),
                         separator};
    buffer_append(out, confidence, sizeof confidence);
    for (uint32_t parts = answer->differs; parts; parts &= parts - 1) {
        buffer_append_bytes(out, bytes_of(canond_part_name((unsigned)__builtin_ctz(parts))));
        if (parts & (parts - 1))
            buffer_append_byte(out, '+');
    }
    buffer_append_byte(out, separator);
}
