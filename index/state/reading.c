#include "index/state/reading.h"

#include <utf8proc.h>

#define TEXT_OF(number) #number
#define NUMBER_TEXT(number) TEXT_OF(number)

static bool is_utf8(canond_bytes text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (at < text.size) {
        utf8proc_int32_t point;
        utf8proc_ssize_t size =
            bytes[at] < 0x80 ? 1 : utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.size - at), &point);
        if (size < 0)
            return false;
        at += (size_t)size;
    }
    return true;
}

const char *canond_input_fault(const canond_input *input)
{
    if (input->string.size > CANOND_MAX_STRING)
        return "the string is longer than " NUMBER_TEXT(CANOND_MAX_STRING) " bytes";
    if (input->scope.size > CANOND_MAX_SCOPE)
        return "the scope is longer than " NUMBER_TEXT(CANOND_MAX_SCOPE) " bytes";
    if (!is_utf8(input->string))
        return "the string is not valid UTF-8";
    if (!is_utf8(input->scope))
        return "the scope is not valid UTF-8";
    return NULL;
}

void reading_make(const canond_dictionary *d, const canond_input *input, uint8_t *room,
                  struct reading *reading)
{
    struct phrase_builder builder = {.bytes = room};
    reading->fullness =
        input->string.size ? d->matcher->parse(d->options.profile, input->string, &builder) : 0;
    reading->blank = !builder.size && !builder.overflowed;
    reading->opaque = reading->blank || builder.overflowed;
    reading->probed = false;
    if (reading->opaque) {
        /* A stored string can be blank too, once the profile has gained a placeholder. */
        builder = (struct phrase_builder){.bytes = room};
        if (input->string.size)
            phrase_append(&builder, UINT8_MAX, input->string.data, input->string.size);
        reading->fullness = 0;
    }
    reading->phrase = (struct phrase){room, builder.size, scope_hash(input->scope)};
    reading->hash = phrase_hash(&reading->phrase);
}
