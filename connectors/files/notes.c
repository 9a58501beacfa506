#include "connectors/files/notes.h"

#include <unistd.h>

#include "connectors/files/source.h"
#include "index/base/hash.h"

struct note {
    uint32_t checksum; /* of the row, which may have changed since; 0 where it must be parsed */
    struct note_span {
        uint16_t start, size;
    } string, scope;
};

FILE *notes_open(void)
{
    int descriptor = source_temporary_file();
    FILE *notes = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!notes && descriptor >= 0)
        close(descriptor);
    return notes;
}

FILE *notes_rewind(FILE *notes)
{
    if (!notes || (!ferror(notes) && fseek(notes, 0, SEEK_SET) == 0))
        return notes;
    notes_close(notes);
    return NULL;
}

void notes_close(FILE *notes)
{
    if (notes)
        (void)fclose(notes);
}

static uint32_t checksum_of(canond_bytes row)
{
    return (uint32_t)hash_bytes(row.data, row.size, 0) | 1;
}

/* Any place that has the same bytes will do. Text that was escaped has none. */
static bool locate(canond_bytes row, canond_bytes text, struct note_span *span)
{
    if (text.size == 0)
        return true;
    if (text.size > row.size)
        return false;
    /* memmem takes longer to set up than a row takes to search. */
    const char *end = row.data + row.size - text.size + 1;
    for (const char *at = row.data; (at = memchr(at, *text.data, (size_t)(end - at))); at++) {
        if (memcmp(at, text.data, text.size) == 0) {
            *span = (struct note_span){(uint16_t)(at - row.data), (uint16_t)text.size};
            return true;
        }
    }
    return false;
}

void notes_add(FILE *notes, canond_bytes row, const canond_input *input)
{
    struct note note = {0};
    if (input && row.size <= UINT16_MAX && locate(row, input->string, &note.string) &&
        locate(row, input->scope, &note.scope))
        note.checksum = checksum_of(row);
    (void)fwrite_unlocked(&note, sizeof note, 1, notes);
}

bool notes_next(FILE *notes, canond_bytes row, canond_input *input)
{
    struct note note;
    if (!fread_unlocked(&note, sizeof note, 1, notes) || note.checksum != checksum_of(row) ||
        note.string.start + note.string.size > (int)row.size ||
        note.scope.start + note.scope.size > (int)row.size)
        return false;
    *input = (canond_input){.string = {row.data + note.string.start, note.string.size},
                            .scope = {row.data + note.scope.start, note.scope.size}};
    return true;
}
