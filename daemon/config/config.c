/* Walks the YAML document along the table of settings. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/config/loader.h"

#define MAX_NESTING 16
#define MAX_ALIASES 256

static bool read_section(struct loader *loader, const yaml_node_t *node, const char *prefix, char *base);

/* Starts the config, a field or a dictionary. */
static bool set_defaults(struct loader *loader, const char *group, char *base)
{
    for (const struct setting *setting = settings; setting < settings + setting_count; setting++) {
        if (strcmp(setting_group(setting), group) != 0)
            continue;
        loader->origins[setting - settings].line = 0;
        if (setting->fallback && !value_parse(loader, setting, setting->fallback, base + setting->offset))
            return false;
    }
    return true;
}

static bool read_fields(struct loader *loader, const yaml_node_t *node)
{
    if (node->type != YAML_SEQUENCE_NODE)
        return loader_fail(loader, "must be a list: start each field with `- `");
    for (const yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
         item++) {
        if (loader->field_count == RECORD_MAX_FIELDS)
            return loader_fail(loader, "there are more than %d fields", RECORD_MAX_FIELDS);
        snprintf(loader->key, sizeof loader->key, "fields[%zu]", loader->field_count);
        struct config_field *field = &loader->fields[loader->field_count++];
        loader->line = field->line = node_line(loader_node(loader, *item));
        if (!set_defaults(loader, FIELD_PREFIX, (char *)field) ||
            !read_section(loader, loader_node(loader, *item), FIELD_PREFIX, (char *)field))
            return false;
    }
    return true;
}

static bool read_dictionaries(struct loader *loader, const yaml_node_t *node)
{
    struct config *config = loader->config;
    if (node_is_null(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return loader_fail(loader, "must hold `NAME: {settings}` pairs");
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        strcpy(loader->key, "dictionaries");
        const char *name = loader_pair_key(loader, node, pair);
        if (!name)
            return false;
        if (config->dictionary_count == RECORD_MAX_FIELDS)
            return loader_fail(loader, "there are more than %d dictionaries", RECORD_MAX_FIELDS);
        loader->dictionary_lines[config->dictionary_count] = loader->line;
        struct config_dictionary *dictionary = &config->dictionaries[config->dictionary_count++];
        if (!(dictionary->name = loader_format(loader, "%s", name)) ||
            !set_defaults(loader, DICTIONARY_PREFIX, (char *)dictionary) ||
            !read_section(loader, loader_node(loader, pair->value), DICTIONARY_PREFIX, (char *)dictionary))
            return false;
    }
    return true;
}

static bool read_entry(struct loader *loader, const char *prefix, const char *word, const yaml_node_t *value,
                       char *base)
{
    char key[CONFIG_MAX_KEY];
    snprintf(key, sizeof key - 1, "%s%s", prefix, word);
    if (strcmp(key, "fields") == 0)
        return read_fields(loader, value);
    if (strcmp(key, "dictionaries") == 0)
        return read_dictionaries(loader, value);
    if (!*prefix && strncmp(key, "dictionaries.", strlen("dictionaries.")) == 0)
        return loader_fail(loader, "write it nested: dictionaries: {NAME: {...}}");

    const struct setting *setting = setting_find(key);
    if (setting) {
        struct origin *origin = &loader->origins[setting - settings];
        if (origin->line)
            return loader_fail(loader, "is given twice; the first is on line %u", origin->line);
        origin->line = loader->line;
        return value_read(loader, setting, value, base + setting->offset);
    }
    memcpy(key + strlen(key), ".", 2);
    for (setting = settings; setting < settings + setting_count; setting++)
        if (setting_is_under(setting, key))
            return read_section(loader, value, key, base);
    loader_fail(loader, "unknown key");
    suggest_key(loader, prefix, word);
    return false;
}

static bool read_section(struct loader *loader, const yaml_node_t *node, const char *prefix, char *base)
{
    if (node_is_null(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return loader_fail(loader, "must hold `key: value` pairs, with a space after each colon");
    size_t section = strlen(loader->key);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        loader->key[section] = '\0';
        const char *word = loader_pair_key(loader, node, pair);
        if (!word || !read_entry(loader, prefix, word, loader_node(loader, pair->value), base))
            return false;
    }
    return true;
}

static unsigned line_at(canond_bytes text, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset && i < text.size; i++)
        line += text.data[i] == '\n';
    return line;
}

static bool fail_syntax(struct loader *loader, const yaml_parser_t *parser, canond_bytes text)
{
    loader->line = (unsigned)parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        loader->line = line_at(text, parser->problem_offset);
        return loader_fail(loader, "%s; save the file as UTF-8", parser->problem);
    }
    if (!parser->problem)
        return loader_fail(loader, "out of memory");
    if (parser->buffer.pointer && *parser->buffer.pointer == '\t')
        return loader_fail(loader, "YAML is indented with spaces, not tabs");
    const char *hard_space = memmem(text.data, text.size, "\xC2\xA0", 2);
    if (hard_space) {
        loader->line = line_at(text, (size_t)(hard_space - text.data));
        return loader_fail(loader,
                           "not valid YAML; this line holds a no-break space, as pasted text often does");
    }
    if (!parser->context)
        return loader_fail(loader, "not valid YAML: %s", parser->problem);
    return loader_fail(loader, "not valid YAML: %s, %s from line %zu", parser->problem, parser->context,
                       parser->context_mark.line + 1);
}

/* libyaml builds a document of any depth, slowly, and passes over all but the first. So look before. */
static bool check_shape(struct loader *loader, yaml_parser_t *parser, canond_bytes text)
{
    unsigned depth = 0, documents = 0, aliases = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return fail_syntax(loader, parser, text);
        type = event.type;
        loader->line = (unsigned)event.start_mark.line + 1;
        yaml_event_delete(&event);
        aliases += type == YAML_ALIAS_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT)
            documents += depth++ == 0;
        if (depth > MAX_NESTING || aliases > MAX_ALIASES)
            return loader_fail(loader, "has more than %d levels or %d aliases", MAX_NESTING, MAX_ALIASES);
        if (documents > 1)
            return loader_fail(loader, "a second YAML document starts here; a config is one");
    }
    return true;
}

static bool read_document(struct loader *loader, yaml_parser_t *parser, canond_bytes text)
{
    if (!yaml_parser_load(parser, &loader->document))
        return fail_syntax(loader, parser, text);
    const yaml_node_t *root = yaml_document_get_root_node(&loader->document);
    loader->line = root ? node_line(root) : 1;
    bool sound = root ? read_section(loader, root, "", (char *)loader->config)
                      : loader_fail(loader, "holds no settings");
    yaml_document_delete(&loader->document);
    return sound;
}

static bool run_parser(struct loader *loader, canond_bytes text,
                       bool (*pass)(struct loader *, yaml_parser_t *, canond_bytes))
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return loader_fail(loader, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)(text.size ? text.data : ""), text.size);
    bool sound = pass(loader, &parser, text);
    yaml_parser_delete(&parser);
    return sound;
}

static bool load(struct loader *loader, const canond_bytes *content)
{
    struct config *config = loader->config;
    const char *path = loader_format(loader, "%s", config->path);
    config->dictionaries = loader_allocate(loader, RECORD_MAX_FIELDS * sizeof *config->dictionaries);
    if (!path || !config->dictionaries)
        return false;
    config->path = path;
    canond_bytes text = content ? *content : (canond_bytes){0};
    if (!content && !(text.data = loader_read_file(loader, path, &text.size))) {
        snprintf(loader->error->message, sizeof loader->error->message, "%s: %s", path, strerror(errno));
        return false;
    }
    return set_defaults(loader, "", (char *)config) && run_parser(loader, text, check_shape) &&
           run_parser(loader, text, read_document) && rules_check(loader);
}

static struct config *config_new(const char *path, const canond_bytes *content, canond_error *error)
{
    struct loader loader = {.config = calloc(1, sizeof(struct config)), .error = error};
    if (!loader.config) {
        snprintf(error->message, sizeof error->message, "out of memory");
        return NULL;
    }
    loader.config->path = path;
    if (load(&loader, content))
        return loader.config;
    config_free(loader.config);
    return NULL;
}

struct config *config_load(const char *path, canond_error *error)
{
    return config_new(path, NULL, error);
}

struct config *config_parse(const char *path, canond_bytes text, canond_error *error)
{
    return config_new(path, &text, error);
}

void config_free(struct config *config)
{
    if (config)
        config_memory_free(config->memory);
    free(config);
}
