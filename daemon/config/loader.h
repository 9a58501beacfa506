/* What the steps of loading a config share: its YAML document, its memory and its one error message. */
#ifndef CANOND_CONFIG_LOADER_H
#define CANOND_CONFIG_LOADER_H

#include <yaml.h>

#include "daemon/config/settings.h"

#define CONFIG_MAX_BYTES (1 << 20)
#define CONFIG_MAX_KEY 200
#define CONFIG_MAX_TOPIC 249

/* Where a setting was given. */
struct origin {
    unsigned line; /* 0 if it was not */
    bool indirect; /* from a file or the environment */
};

struct loader {
    struct config *config;
    canond_error *error;
    yaml_document_t document;
    struct origin origins[SETTINGS_MAX];
    struct config_field fields[RECORD_MAX_FIELDS];
    size_t field_count;
    unsigned dictionary_lines[RECORD_MAX_FIELDS];

    /* What the next mistake is about. */
    char key[CONFIG_MAX_KEY];
    unsigned line;
};

/* Fills the error and returns false. Values may be secrets, so a message never quotes one. */
__attribute__((format(printf, 2, 3))) bool loader_fail(struct loader *loader, const char *format, ...);
/* Points the next mistake at a key, or where that was not given, at its section. */
struct loader *loader_at(struct loader *loader, const char *key);
struct origin *loader_origin(struct loader *loader, const char *key);

/* These give memory that the config owns, or fail and return NULL. */
void *loader_allocate(struct loader *loader, size_t size);
__attribute__((format(printf, 2, 3))) char *loader_format(struct loader *loader, const char *format, ...);
/* Ends the text with a NUL. Returns NULL and sets errno on failure. */
char *loader_read_file(struct loader *loader, const char *path, size_t *size);
/* Wipes it first, since it holds secrets. */
void config_memory_free(struct config_memory *memory);

static inline unsigned node_line(const yaml_node_t *node)
{
    return (unsigned)node->start_mark.line + 1;
}

static inline yaml_node_t *loader_node(struct loader *loader, int index)
{
    return yaml_document_get_node(&loader->document, index);
}

bool node_is_null(const yaml_node_t *node);
/* The key of one of a mapping's pairs. Fails and returns NULL for one that is no word or came before. */
const char *loader_pair_key(struct loader *loader, const yaml_node_t *mapping, const yaml_node_pair_t *pair);

/* values.c */
bool value_read(struct loader *loader, const struct setting *setting, const yaml_node_t *node, void *target);
bool value_parse(struct loader *loader, const struct setting *setting, const char *text, void *target);
bool value_is_name(struct loader *loader, const char *text, size_t longest);
/* The text of a scalar, or of the {file: ...}, {env: ...} or {credential: ...} that stands for one. */
const char *value_text(struct loader *loader, const yaml_node_t *node);
/* Digits only. */
bool value_whole_number(const char *text, uint64_t most, uint64_t *number);

/* start.c */
bool start_parse(struct loader *loader, const char *text, struct config_start *start);
bool start_read_offsets(struct loader *loader, const yaml_node_t *node, struct config_start *start);

/* suggest.c: ends the error with the known key nearest to `key`, which is unknown under `prefix`. */
void suggest_key(struct loader *loader, const char *prefix, const char *key);

/* endpoints.c: takes URLs and addresses apart. */
bool endpoints_resolve(struct loader *loader);

/* rules.c: what settings ask of one another. */
bool rules_check(struct loader *loader);

#endif
