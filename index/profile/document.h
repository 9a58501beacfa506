/* Reads one YAML file of a profile. */
#ifndef CANOND_PROFILE_DOCUMENT_H
#define CANOND_PROFILE_DOCUMENT_H

#include <yaml.h>

#include "index/profile/profile.h"

struct profile_document {
    const char *name; /* for messages */
    yaml_document_t yaml;
    canond_error *error;
};

/* Each returns false after filling `error`. `parser` has its input set; a parsed document must be freed. */
bool profile_document_parse(struct profile_document *document, yaml_parser_t *parser);
/* Adds the document's settings and words to a profile whose schema is set. */
bool profile_document_apply(struct profile_document *document, canond_profile *profile);
__attribute__((format(printf, 3, 4))) bool profile_document_fail(const struct profile_document *document,
                                                                 const yaml_node_t *node, const char *format,
                                                                 ...);

/* The value of `extends`, a scalar, or NULL. */
const yaml_node_t *profile_document_base(struct profile_document *document);
void profile_document_free(struct profile_document *document);

#endif
