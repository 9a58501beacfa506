#include "daemon/config/loader.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PAIRS 4096

struct config_memory {
    struct config_memory *next;
    size_t size;
    max_align_t bytes[];
};

bool loader_fail(struct loader *loader, const char *format, ...)
{
    char what[sizeof loader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    snprintf(loader->error->message, sizeof loader->error->message, "%.140s:%u: %.90s%s%.260s",
             loader->config->path, loader->line ? loader->line : 1, loader->key, *loader->key ? ": " : "",
             what);
    return false;
}

struct origin *loader_origin(struct loader *loader, const char *key)
{
    return &loader->origins[setting_find(key) - settings];
}

struct loader *loader_at(struct loader *loader, const char *key)
{
    snprintf(loader->key, sizeof loader->key, "%s", key);
    loader->line = setting_find(key) ? loader_origin(loader, key)->line : 0;
    size_t section = strcspn(key, ".") + 1;
    for (size_t i = 0; i < setting_count && !loader->line; i++)
        if (strncmp(settings[i].key, key, section) == 0)
            loader->line = loader->origins[i].line;
    return loader;
}

void *loader_allocate(struct loader *loader, size_t size)
{
    struct config_memory *block = calloc(1, sizeof *block + size);
    if (!block) {
        loader_fail(loader, "out of memory");
        return NULL;
    }
    block->next = loader->config->memory;
    block->size = size;
    loader->config->memory = block;
    return block->bytes;
}

void config_memory_free(struct config_memory *memory)
{
    for (struct config_memory *next; memory; memory = next) {
        next = memory->next;
        explicit_bzero(memory->bytes, memory->size);
        free(memory);
    }
}

char *loader_format(struct loader *loader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = loader_allocate(loader, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

char *loader_read_file(struct loader *loader, const char *path, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    char *scratch = malloc(CONFIG_MAX_BYTES + 1), *text = NULL;
    *size = scratch ? fread(scratch, 1, CONFIG_MAX_BYTES + 1, file) : 0;
    if (*size > CONFIG_MAX_BYTES)
        errno = EFBIG;
    else if (scratch && !ferror(file) && (text = loader_allocate(loader, *size + 1)))
        memcpy(text, scratch, *size);
    int cause = errno;
    if (scratch)
        explicit_bzero(scratch, *size);
    free(scratch);
    fclose(file);
    errno = cause;
    return text;
}

bool node_is_null(const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const char *text = (const char *)node->data.scalar.value;
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}

const char *loader_pair_key(struct loader *loader, const yaml_node_t *mapping, const yaml_node_pair_t *pair)
{
    const yaml_node_t *node = loader_node(loader, pair->key);
    loader->line = node_line(node);
    if (pair - mapping->data.mapping.pairs.start >= MAX_PAIRS) {
        loader_fail(loader, "has more than %d entries", MAX_PAIRS);
        return NULL;
    }
    if (node->type != YAML_SCALAR_NODE) {
        loader_fail(loader, "a key must be a word");
        return NULL;
    }
    /* In {password:hunter2} the whole of it is the key, so only the part that looks like one is shown. */
    const char *key = (const char *)node->data.scalar.value;
    size_t plain = strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    size_t used = strlen(loader->key);
    snprintf(loader->key + used, sizeof loader->key - used, "%s%.*s", used ? "." : "", (int)plain, key);
    if (plain == 0 || plain != node->data.scalar.length) {
        loader_fail(loader, "%s",
                    key[plain] == ':' ? "put a space after the colon"
                                      : "a key holds only letters, digits, dots, hyphens and underscores");
        return NULL;
    }
    for (const yaml_node_pair_t *earlier = mapping->data.mapping.pairs.start; earlier < pair; earlier++) {
        const yaml_node_t *other = loader_node(loader, earlier->key);
        if (strcmp((const char *)other->data.scalar.value, key) == 0) {
            loader_fail(loader, "is given twice; the first is on line %u", node_line(other));
            return NULL;
        }
    }
    return key;
}
