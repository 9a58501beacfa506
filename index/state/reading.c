#include "index/state/reading.h"

#include "index/text/utf8.h"

#define TEXT_OF(number) #number
#define NUMBER_TEXT(number) TEXT_OF(number)

const char *canond_input_fault(const canond_input *input)
{
    if (input->string.size > CANOND_MAX_STRING)
        return "the string is longer than " NUMBER_TEXT(CANOND_MAX_STRING) " bytes";
    if (input->scope.size > CANOND_MAX_SCOPE)
        return "the scope is longer than " NUMBER_TEXT(CANOND_MAX_SCOPE) " bytes";
    if (!utf8_is_valid(input->string))
        return "the string is not valid UTF-8";
    if (!utf8_is_valid(input->scope))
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
