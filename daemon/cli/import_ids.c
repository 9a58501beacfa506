#include "daemon/cli/import_ids.h"

#include <inttypes.h>
#include <stdlib.h>

#include "connectors/error.h"
#include "index/base/hash.h"

enum use_hash {
    BY_REFERENCE,
    BY_STRING,
};

struct reference_use {
    uint64_t hashes[2];
    uint64_t line;
};

struct repeat {
    uint64_t line, first_line;
};

void import_ids_note(struct import_ids *ids, const canond_master *master, uint64_t line)
{
    if (master->reference.size == 0 || master->string.size == 0)
        return;
    uint64_t scope = master->scope.size ? hash_bytes(master->scope.data, master->scope.size, 0) : 0;
    struct reference_use use = {{hash_bytes(master->reference.data, master->reference.size, scope),
                                 hash_bytes(master->string.data, master->string.size, scope)},
                                line};
    buffer_append(&ids->uses, &use, sizeof use);
}

/* The earliest use with the same hash. `places` is an open table of 1 + index, with `mask` + 1 entries. */
static const struct reference_use *first_use(const struct reference_use *uses, size_t index, enum use_hash by,
                                             size_t *places, size_t mask)
{
    size_t at = uses[index].hashes[by] & mask;
    while (places[at] && uses[places[at] - 1].hashes[by] != uses[index].hashes[by])
        at = (at + 1) & mask;
    if (!places[at])
        places[at] = index + 1;
    return &uses[places[at] - 1];
}

/* Notes each row that shares one of id and string with an earlier row, but not the other. Unnoticed, it would
 * replace that row, as a row of a newer list does. */
static bool find_repeats(struct import_ids *ids, enum use_hash by, canond_error *error)
{
    const struct reference_use *uses = BUFFER_ITEMS(&ids->uses, struct reference_use);
    size_t count = BUFFER_COUNT(&ids->uses, struct reference_use), size = 1;
    while (size <= count + count / 2)
        size *= 2;
    size_t *places = calloc(size, sizeof *places);
    for (size_t i = 0; places && i < count; i++) {
        const struct reference_use *first = first_use(uses, i, by, places, size - 1);
        if (first->hashes[!by] != uses[i].hashes[!by])
            buffer_append(&ids->repeats, &(struct repeat){uses[i].line, first->line}, sizeof(struct repeat));
    }
    bool found = places && !ids->uses.failed && !ids->repeats.failed;
    free(places);
    return found || error_set(error, "out of memory");
}

bool import_ids_check(struct import_ids *ids, const char *file, canond_error *error)
{
    if (!find_repeats(ids, BY_REFERENCE, error))
        return false;
    const struct repeat *repeat = BUFFER_ITEMS(&ids->repeats, struct repeat);
    if (ids->repeats.size)
        return error_set(error,
                         "%s: lines %" PRIu64 " and %" PRIu64
                         " give one id to two strings; keep one, and merge the other into it",
                         file, repeat->first_line, repeat->line);
    bool checked = find_repeats(ids, BY_STRING, error);
    buffer_free(&ids->uses);
    return checked;
}

uint64_t import_ids_earlier_line(struct import_ids *ids, uint64_t line)
{
    const struct repeat *repeats = BUFFER_ITEMS(&ids->repeats, struct repeat);
    if (ids->next_repeat == BUFFER_COUNT(&ids->repeats, struct repeat) ||
        repeats[ids->next_repeat].line != line)
        return 0;
    return repeats[ids->next_repeat++].first_line;
}

void import_ids_free(struct import_ids *ids)
{
    buffer_free(&ids->uses);
    buffer_free(&ids->repeats);
}
