#include "connectors/records/framing.h"

#include <string.h>

#define MAGIC(bytes)             \
    {                            \
        bytes, sizeof(bytes) - 1 \
    }

static const struct {
    canond_bytes magic;
    const char *name;
} framings[] = {
    {MAGIC("Obj\x01"), "an Avro container file"},
    {MAGIC("\xC3\x01"), "Avro's single-object encoding"},
    {MAGIC("\x03\x00"), "an AWS Glue Schema Registry frame"},
    {MAGIC("\x03\x05"), "a compressed AWS Glue Schema Registry frame"},
    {MAGIC("\x1F\x8B"), "gzip data"},
    {MAGIC("\x28\xB5\x2F\xFD"), "Zstandard data"},
    {MAGIC("\xAC\xED"), "a serialised Java object"},
    {MAGIC("\xFF\xFE"), "UTF-16 text"},
    {MAGIC("\xFE\xFF"), "UTF-16 text"},
    {MAGIC("{\0"), "UTF-16 text"},
};

const char *framing_name(canond_bytes value)
{
    for (size_t i = 0; i < sizeof framings / sizeof *framings; i++)
        if (value.size >= framings[i].magic.size &&
            memcmp(value.data, framings[i].magic.data, framings[i].magic.size) == 0)
            return framings[i].name;
    return framing_is_registry(value) ? "a Schema Registry frame, which needs input.format: registry" : NULL;
}
