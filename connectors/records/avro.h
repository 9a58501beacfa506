/* Checks one binary Avro datum against its writer's schema, and finds a plan's paths in it. */
#ifndef CANOND_RECORDS_AVRO_H
#define CANOND_RECORDS_AVRO_H

#include <avro/schema.h>

#include "connectors/records/finds.h"

bool avro_datum_find(struct finds *finds, avro_schema_t schema, canond_bytes datum);

#endif
