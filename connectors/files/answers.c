#include "connectors/files/format.h"
#include "connectors/records/answer_text.h"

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
    buffer_append_byte(out, separator);
    answer_append_confidence(out, answer);
    buffer_append_byte(out, separator);
    if (answer->differs)
        answer_append_differs(out, answer, "+");
    buffer_append_byte(out, separator);
}
