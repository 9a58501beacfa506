/* Turns one YAML node into one setting's value. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/config/loader.h"

#define MAX_TEXT 65536
#define MAX_ITEMS 1024

struct unit {
    const char *name;
    double factor;
};

static const struct unit counts[] = {{"", 1}, {0}};
static const struct unit sizes[] = {{"", 1},         {"B", 1},        {"kB", 1e3},
                                    {"MB", 1e6},     {"GB", 1e9},     {"KiB", 0x1p10},
                                    {"MiB", 0x1p20}, {"GiB", 0x1p30}, {0}};
static const struct unit durations[] = {{"ms", 1},     {"s", 1e3},     {"m", 60e3},
                                        {"h", 3600e3}, {"d", 86400e3}, {0}};

/* Reads "1.5 MiB" or "10_000". Returns a negative number for anything else. */
static double quantity(const char *text, const struct unit *units)
{
    char digits[32];
    size_t count = 0;
    for (; *text && strchr("0123456789._", *text) && count < sizeof digits - 1; text++)
        if (*text != '_')
            digits[count++] = *text;
    digits[count] = '\0';
    char *end;
    double number = strtod(digits, &end);
    if (!count || *end)
        return -1;
    text += strspn(text, " ");
    /* With no unit, "10.000" could be ten or ten thousand. */
    if (!*text && strchr(digits, '.'))
        return -1;
    for (; units->name; units++)
        if (strcasecmp(units->name, text) == 0)
            return ceil(number * units->factor - 1e-6) + 0.0;
    return number == 0 && !*text ? 0 : -1;
}

static bool parse_quantity(struct loader *loader, const struct setting *setting, const char *text,
                           const struct unit *units, const char *form, uint64_t *target)
{
    const char *least = setting->least ? setting->least : "0";
    double number = quantity(text, units);
    if (number < 0)
        return loader_fail(loader, "must be %s", form);
    if (number < quantity(least, units) || number > quantity(setting->most, units))
        return loader_fail(loader, "must be from %s to %s", least, setting->most);
    *target = (uint64_t)number;
    return true;
}

bool value_whole_number(const char *text, uint64_t most, uint64_t *number)
{
    size_t digits = strspn(text, "0123456789");
    *number = strtoull(text, NULL, 10);
    return digits && !text[digits] && *number <= most;
}

/* The position of `text` in a list separated by ", ", or -1. */
static int choose(const char *choices, const char *text)
{
    for (int position = 0; *choices; position++) {
        size_t size = strcspn(choices, ",");
        if (strlen(text) == size && strncasecmp(choices, text, size) == 0)
            return position;
        choices += size + strspn(choices + size, ", ");
    }
    return -1;
}

bool value_is_name(struct loader *loader, const char *text, size_t longest)
{
    size_t size = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    if (!size || text[size] || *text == '.')
        return loader_fail(loader, "a name holds only letters, digits, hyphens, underscores and inner dots");
    return size <= longest || loader_fail(loader, "a name has at most %zu characters", longest);
}

static const char *beside_config(struct loader *loader, const char *path)
{
    const char *config = loader->config->path, *slash = strrchr(config, '/');
    if (*path == '/' || !slash)
        return path;
    return loader_format(loader, "%.*s/%s", (int)(slash - config), config, path);
}

static bool parse_profile(struct loader *loader, const char *text, const char **target)
{
    static const char *const built_in[] = {"address", "name", "text"};
    for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
        if (strcasecmp(text, built_in[i]) == 0)
            return (*target = built_in[i]);
    if (!(*target = beside_config(loader, text)))
        return false;
    return access(*target, R_OK) == 0 ||
           loader_fail(loader, "must be address, name, text, or a profile file that can be read");
}

static bool parse_fraction(struct loader *loader, const char *text, double *target)
{
    char *end;
    *target = strtod(text, &end);
    return (!*end && *target >= 0 && *target <= 1) || loader_fail(loader, "must be from 0 to 1, such as 0.9");
}

bool value_parse(struct loader *loader, const struct setting *setting, const char *text, void *target)
{
    int choice;
    switch (setting->type) {
    case SETTING_NAME:
        *(const char **)target = text;
        return value_is_name(loader, text, CONFIG_MAX_TOPIC);
    case SETTING_FILE:
        if (*text == '~' || *text == '$')
            return loader_fail(loader, "~ and $ are not expanded; write the path in full, or {env: NAME}");
        return (*(const char **)target = beside_config(loader, text));
    case SETTING_PROFILE:
        return parse_profile(loader, text, target);
    case SETTING_SWITCH:
        choice = choose("false, true, no, yes, off, on", text);
        *(bool *)target = choice % 2 == 1;
        return choice >= 0 || loader_fail(loader, "must be true or false");
    case SETTING_CHOICE:
        choice = choose(setting->choices, text);
        memcpy(target, &choice, sizeof choice);
        return choice >= 0 || loader_fail(loader, "must be one of %s", setting->choices);
    case SETTING_COUNT:
        return parse_quantity(loader, setting, text, counts, "a whole number", target);
    case SETTING_SIZE:
        return parse_quantity(loader, setting, text, sizes, "a size, such as 500kB or 8MiB", target);
    case SETTING_DURATION:
        return parse_quantity(loader, setting, text, durations, "a time with a unit: ms, s, m, h or d",
                              target);
    case SETTING_FRACTION:
        return parse_fraction(loader, text, target);
    case SETTING_START:
        return start_parse(loader, text, target);
    default:
        *(const char **)target = text;
        return true;
    }
}

static const char *scalar_text(struct loader *loader, const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE)
        loader_fail(loader, "must be a single value");
    else if (node_is_null(node))
        loader_fail(loader, "has no value");
    else if (node->data.scalar.length > MAX_TEXT)
        loader_fail(loader, "is longer than %d bytes", MAX_TEXT);
    else if (memchr(node->data.scalar.value, '\0', node->data.scalar.length))
        loader_fail(loader, "holds a NUL");
    else
        return loader_format(loader, "%s", node->data.scalar.value);
    return NULL;
}

static const char *file_text(struct loader *loader, const char *path)
{
    size_t size;
    char *text = path ? loader_read_file(loader, path, &size) : NULL;
    if (!text) {
        if (path)
            loader_fail(loader, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    while (size && (text[size - 1] == '\n' || text[size - 1] == '\r'))
        text[--size] = '\0';
    if (strlen(text) != size) {
        loader_fail(loader, "%s is not UTF-8 text", path);
        return NULL;
    }
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

/* 0 for {file: ...}, 1 for {env: ...}, 2 for {credential: ...}, or -1. */
static int source_of(struct loader *loader, const yaml_node_t *node)
{
    if (node->type != YAML_MAPPING_NODE || node->data.mapping.pairs.top - node->data.mapping.pairs.start != 1)
        return -1;
    const yaml_node_t *key = loader_node(loader, node->data.mapping.pairs.start->key);
    return key->type == YAML_SCALAR_NODE ? choose("file, env, credential", (char *)key->data.scalar.value)
                                         : -1;
}

const char *value_text(struct loader *loader, const yaml_node_t *node)
{
    int source = source_of(loader, node);
    if (source < 0)
        return scalar_text(loader, node);
    const char *name = scalar_text(loader, loader_node(loader, node->data.mapping.pairs.start->value));
    if (!name)
        return NULL;
    if (source == 0)
        return file_text(loader, beside_config(loader, name));
    const char *variable = source == 1 ? name : "CREDENTIALS_DIRECTORY", *text = getenv(variable);
    if (!text) {
        loader_fail(loader, "the environment variable %s is not set", variable);
        return NULL;
    }
    return source == 1 ? loader_format(loader, "%s", text)
                       : file_text(loader, loader_format(loader, "%s/%s", text, name));
}

static const char *filled_text(struct loader *loader, const yaml_node_t *node)
{
    const char *text = value_text(loader, node);
    return text && (*text || loader_fail(loader, "is empty")) ? text : NULL;
}

/* One value stands for a list of one. */
static bool read_list(struct loader *loader, const yaml_node_t *node, struct text_list *list)
{
    bool several = node->type == YAML_SEQUENCE_NODE;
    list->count = several ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start) : 1;
    if (list->count > MAX_ITEMS)
        return loader_fail(loader, "has more than %d entries", MAX_ITEMS);
    if (!(list->items = loader_allocate(loader, list->count * sizeof *list->items)))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        list->items[i] =
            filled_text(loader, several ? loader_node(loader, node->data.sequence.items.start[i]) : node);
        if (!list->items[i])
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(list->items[earlier], list->items[i]) == 0)
                return loader_fail(loader, "entries %zu and %zu are the same", earlier + 1, i + 1);
    }
    return true;
}

static bool read_addresses(struct loader *loader, const yaml_node_t *node, const char **target)
{
    struct text_list list = {0};
    if (!read_list(loader, node, &list) || !list.items)
        return false;
    size_t size = 0;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(list.items[i]) + 1;
    char *end = loader_allocate(loader, size);
    *target = list.count ? end : NULL;
    for (size_t i = 0; end && i < list.count; i++)
        end = stpcpy(i ? stpcpy(end, ",") : end, list.items[i]);
    return end != NULL;
}

static bool read_properties(struct loader *loader, const yaml_node_t *node, struct config_properties *target)
{
    if (node_is_null(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return loader_fail(loader, "must hold `property: value` pairs");
    const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
    target->count = (size_t)(node->data.mapping.pairs.top - pairs);
    target->items = loader_allocate(loader, target->count * sizeof *target->items);
    size_t section = strlen(loader->key);
    for (size_t i = 0; target->items && i < target->count; i++) {
        struct config_property *property = &target->items[i];
        loader->key[section] = '\0';
        const char *name = loader_pair_key(loader, node, &pairs[i]);
        if (!name || !(property->name = loader_format(loader, "%s", name)) ||
            !(property->value = value_text(loader, loader_node(loader, pairs[i].value))))
            return false;
        property->line = loader->line;
    }
    return target->items != NULL;
}

bool value_read(struct loader *loader, const struct setting *setting, const yaml_node_t *node, void *target)
{
    bool indirect = loader->origins[setting - settings].indirect = source_of(loader, node) >= 0;
    if (setting->type == SETTING_SECRET && !indirect)
        return loader_fail(loader,
                           "a secret does not belong in this file; write {file: PATH}, {env: NAME} or "
                           "{credential: NAME}");
    if (setting->type == SETTING_LIST)
        return read_list(loader, node, target);
    if (setting->type == SETTING_ADDRESSES)
        return read_addresses(loader, node, target);
    if (setting->type == SETTING_PROPERTIES)
        return read_properties(loader, node, target);
    if (setting->type == SETTING_START && node->type == YAML_MAPPING_NODE && !indirect)
        return start_read_offsets(loader, node, target);
    const char *text = filled_text(loader, node);
    return text && value_parse(loader, setting, text, target);
}
