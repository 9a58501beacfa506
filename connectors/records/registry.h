/* A Schema Registry client that asks once for each schema id. */
#ifndef CANOND_RECORDS_REGISTRY_H
#define CANOND_RECORDS_REGISTRY_H

#include <avro/schema.h>

#include "connectors/records/finds.h"

struct registry;

/* `options` is borrowed. Returns NULL when memory runs out. */
struct registry *registry_new(const struct registry_options *options);
void registry_free(struct registry *registry);

/* Sets `*avro` to the schema, which the registry owns, or to NULL for JSON Schema. A failure is left in
 * `finds`: a rejection only where the registry itself has said that the id is unknown or of no use. */
bool registry_schema(struct registry *registry, uint32_t id, avro_schema_t *avro, struct finds *finds);

/* For `canond check`: whether a registry answers there, and takes the login. */
bool registry_probe(const struct registry_options *options, canond_error *error);

#endif
