#include "index/profile/profile.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "index/base/embedded.h"
#include "index/base/hash.h"
#include "index/profile/document.h"

#define MAX_DEPTH 8
#define BUILTIN_NAMES "address, name, text"

static const struct profile_schema *schema_named(const char *name)
{
    const struct profile_schema *const schemas[] = {&address_schema, &name_schema, &text_schema};
    for (size_t index = 0; index < sizeof schemas / sizeof schemas[0]; index++)
        if (!strcmp(schemas[index]->kind, name))
            return schemas[index];
    return NULL;
}

extern const struct embedded_file builtin_profiles[]; /* of conf/profiles/ */

static const struct embedded_file *builtin_named(const char *name)
{
    size_t size = strlen(name);
    for (const struct embedded_file *builtin = builtin_profiles; builtin->name; builtin++)
        if (!strncmp(builtin->name, name, size) && !strcmp(builtin->name + size, ".yaml"))
            return builtin;
    return NULL;
}

/* A profile's documents: its own, then the one that it extends, and so on. */
struct lineage {
    struct profile_document documents[MAX_DEPTH];
    char names[MAX_DEPTH][PATH_MAX];
    size_t count;
    const struct profile_schema *schema; /* of the first built-in one */
    canond_error *error;
};

static bool fail_to_open(struct lineage *lineage, const char *cause)
{
    const char *name = lineage->names[lineage->count];
    if (!lineage->count) {
        (void)snprintf(lineage->error->message, sizeof lineage->error->message,
                       "profile \"%.256s\": %s; expected " BUILTIN_NAMES " or a YAML file", name, cause);
        return false;
    }
    struct profile_document *child = &lineage->documents[lineage->count - 1];
    return profile_document_fail(child, profile_document_base(child),
                                 "extends: \"%.200s\": %s; expected " BUILTIN_NAMES " or a YAML file", name,
                                 cause);
}

static bool parse_file(struct lineage *lineage, struct profile_document *document, yaml_parser_t *parser)
{
    struct stat status;
    if (!stat(document->name, &status) && S_ISDIR(status.st_mode))
        return fail_to_open(lineage, strerror(EISDIR));
    FILE *file = fopen(document->name, "rbe");
    if (!file)
        return fail_to_open(lineage, strerror(errno));
    yaml_parser_set_input_file(parser, file);
    bool parsed = profile_document_parse(document, parser);
    (void)fclose(file);
    return parsed;
}

/* Parses the document whose name is next in `names`. */
static bool parse_next(struct lineage *lineage)
{
    struct profile_document *document = &lineage->documents[lineage->count];
    *document = (struct profile_document){.name = lineage->names[lineage->count], .error = lineage->error};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return fail_to_open(lineage, strerror(ENOMEM));
    const struct embedded_file *builtin = builtin_named(document->name);
    if (builtin)
        yaml_parser_set_input_string(&parser, builtin->data, builtin->size);
    bool parsed =
        builtin ? profile_document_parse(document, &parser) : parse_file(lineage, document, &parser);
    yaml_parser_delete(&parser);
    lineage->count += parsed;
    if (!lineage->schema)
        lineage->schema = schema_named(document->name);
    return parsed;
}

/* A relative path starts from the folder of the file that names it. */
static void name_base(char name[PATH_MAX], const char *child, const char *base)
{
    const char *slash = strrchr(child, '/');
    int folder_size = slash && base[0] != '/' && !builtin_named(base) ? (int)(slash + 1 - child) : 0;
    (void)snprintf(name, PATH_MAX, "%.*s%s", folder_size, child, base);
}

static bool trace(struct lineage *lineage)
{
    while (parse_next(lineage)) {
        struct profile_document *document = &lineage->documents[lineage->count - 1];
        const yaml_node_t *base = profile_document_base(document);
        if (!base && lineage->schema)
            return true;
        if (!base || base->type != YAML_SCALAR_NODE)
            return profile_document_fail(document, base,
                                         "extends: expected " BUILTIN_NAMES " or a YAML file");
        if (lineage->count == MAX_DEPTH)
            return profile_document_fail(document, base, "extends: a loop, or more than %d files", MAX_DEPTH);
        name_base(lineage->names[lineage->count], document->name, (const char *)base->data.scalar.value);
    }
    return false;
}

static bool list_words(canond_profile *profile)
{
    const struct lexicon *lexicon = &profile->lexicon;
    profile->listed = (const struct lexeme **)calloc(lexicon->count + 1, sizeof(const struct lexeme *));
    for (uint32_t index = 0; profile->listed && index < lexicon->count; index++)
        if (lexicon->lexemes[index].classes & profile->schema->listed_classes)
            profile->listed[profile->listed_count++] = &lexicon->lexemes[index];
    return profile->listed != NULL;
}

static bool build(canond_profile *profile, struct lineage *lineage)
{
    const struct profile_schema *schema = profile->schema = lineage->schema;
    assert(schema);
    for (size_t index = lineage->count; index--;)
        if (!profile_document_apply(&lineage->documents[index], profile))
            return false;
    uint64_t seed = hash_bytes(schema->kind, strlen(schema->kind), profile->fingerprint + schema->version);
    profile->fingerprint = hash_bytes(profile->settings, sizeof profile->settings, seed);
    return list_words(profile);
}

canond_profile *canond_profile_load(const char *name, canond_error *error)
{
    *error = (canond_error){"out of memory"}; /* stands unless a step finds another cause */
    canond_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    struct lineage lineage = {.error = error};
    (void)snprintf(lineage.names[0], PATH_MAX, "%s", name);
    bool loaded = lexicon_init(&profile->lexicon) && trace(&lineage) && build(profile, &lineage);
    for (size_t index = 0; index < lineage.count; index++)
        profile_document_free(&lineage.documents[index]);
    if (!loaded) {
        canond_profile_free(profile);
        return NULL;
    }
    error->message[0] = '\0';
    return profile;
}

void canond_profile_free(canond_profile *profile)
{
    if (!profile)
        return;
    lexicon_free(&profile->lexicon);
    free((void *)profile->listed);
    free(profile);
}

const char *canond_profile_kind(const canond_profile *profile)
{
    return profile->schema->kind;
}

const struct matcher *profile_matcher(const canond_profile *profile)
{
    return profile->schema->matcher;
}

uint64_t profile_fingerprint(const canond_profile *profile)
{
    return profile->fingerprint;
}
