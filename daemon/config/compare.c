/* Whether a reloaded config can take over from the running one. */
#include <string.h>

#include "daemon/config/settings.h"

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_list(const struct text_list *a, const struct text_list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = same_text(a->items[i], b->items[i]);
    return same;
}

static bool same_properties(const struct config_properties *a, const struct config_properties *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same =
            same_text(a->items[i].name, b->items[i].name) && same_text(a->items[i].value, b->items[i].value);
    return same;
}

static bool same_value(const struct setting *setting, const void *base_a, const void *base_b)
{
    const void *a = (const char *)base_a + setting->offset, *b = (const char *)base_b + setting->offset;
    switch (setting->type) {
    case SETTING_LIST:
        return same_list(a, b);
    case SETTING_PROPERTIES:
        return same_properties(a, b);
    case SETTING_START:
        return true; /* only a first start reads it */
    case SETTING_SWITCH:
        return memcmp(a, b, sizeof(bool)) == 0;
    case SETTING_CHOICE:
        return memcmp(a, b, sizeof(int)) == 0;
    case SETTING_COUNT:
    case SETTING_SIZE:
    case SETTING_DURATION:
    case SETTING_FRACTION:
        return memcmp(a, b, sizeof(uint64_t)) == 0;
    default:
        return same_text(*(const char *const *)a, *(const char *const *)b);
    }
}

static const char *first_change(const char *group, const void *a, const void *b)
{
    for (const struct setting *setting = settings; setting < settings + setting_count; setting++)
        if (!setting->reloadable && strcmp(setting_group(setting), group) == 0 && !same_value(setting, a, b))
            return setting->key;
    return NULL;
}

static struct config_field field_as_written(const struct config *config, size_t index)
{
    const struct record_field *field = &config->records.fields[index];
    return (struct config_field){.record = *field,
                                 .dictionary = config->dictionaries[field->dictionary].name};
}

const char *config_needs_restart(const struct config *running, const struct config *reloaded)
{
    if (running->records.field_count != reloaded->records.field_count)
        return "fields";
    if (running->dictionary_count != reloaded->dictionary_count)
        return "dictionaries";
    const char *key = first_change("", running, reloaded);
    for (size_t i = 0; !key && i < running->records.field_count; i++) {
        struct config_field a = field_as_written(running, i), b = field_as_written(reloaded, i);
        key = first_change(FIELD_PREFIX, &a, &b);
    }
    for (size_t i = 0; !key && i < running->dictionary_count; i++) {
        const struct config_dictionary *a = &running->dictionaries[i], *b = &reloaded->dictionaries[i];
        key = same_text(a->name, b->name) ? first_change(DICTIONARY_PREFIX, a, b) : "dictionaries";
    }
    return key;
}
