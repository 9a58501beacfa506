/* The forms of `input.start`. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "daemon/config/loader.h"

#define MAX_OFFSETS 100000

/* A date, which is midnight UTC, or an RFC 3339 time with its zone. */
static bool parse_time(const char *text, int64_t *time_ms)
{
    struct tm parts = {0};
    int64_t milliseconds = 0;
    text = strptime(text, "%Y-%m-%d", &parts);
    if (text && *text) {
        text = strchr("Tt ", *text) ? strptime(text + 1, "%H:%M:%S", &parts) : NULL;
        if (text && *text == '.')
            for (int64_t weight = 100; *++text >= '0' && *text <= '9'; weight /= 10)
                milliseconds += (*text - '0') * weight;
        text = text ? strptime(text, "%z", &parts) : NULL;
    }
    if (!text || *text || parts.tm_year < 70)
        return false;
    int day = parts.tm_mday;
    long zone = parts.tm_gmtoff;
    *time_ms = (timegm(&parts) - zone) * 1000 + milliseconds;
    return parts.tm_mday == day;
}

bool start_parse(struct loader *loader, const char *text, struct config_start *start)
{
    if (strcasecmp(text, "earliest") == 0)
        start->kind = CONFIG_START_EARLIEST;
    else if (strcasecmp(text, "latest") == 0)
        start->kind = CONFIG_START_LATEST;
    else if (parse_time(text, &start->time_ms))
        start->kind = CONFIG_START_TIME;
    else
        return loader_fail(loader,
                           "must be earliest, latest, a time with its zone (2025-03-01T09:00:00Z), or "
                           "offsets ({TOPIC: {PARTITION: OFFSET}})");
    return true;
}

static size_t pair_count(const yaml_node_t *node)
{
    return node->type == YAML_MAPPING_NODE
               ? (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start)
               : 0;
}

static bool read_partitions(struct loader *loader, const char *topic, const yaml_node_t *node,
                            struct config_start *start)
{
    if (!pair_count(node))
        return loader_fail(loader, "must hold `PARTITION: OFFSET` pairs");
    size_t section = strlen(loader->key);
    for (size_t i = 0; i < pair_count(node); i++) {
        const yaml_node_pair_t *pair = &node->data.mapping.pairs.start[i];
        loader->key[section] = '\0';
        const char *key = loader_pair_key(loader, node, pair);
        const char *value = key ? value_text(loader, loader_node(loader, pair->value)) : NULL;
        uint64_t partition, offset;
        if (!value)
            return false;
        if (!value_whole_number(key, INT32_MAX, &partition) || !value_whole_number(value, INT64_MAX, &offset))
            return loader_fail(loader, "a partition and its offset are whole numbers");
        start->offsets[start->offset_count++] =
            (struct config_offset){topic, (int32_t)partition, (int64_t)offset};
    }
    return true;
}

bool start_read_offsets(struct loader *loader, const yaml_node_t *node, struct config_start *start)
{
    const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
    size_t total = 0, section = strlen(loader->key);
    for (size_t i = 0; i < pair_count(node); i++)
        total += pair_count(loader_node(loader, pairs[i].value));
    if (total > MAX_OFFSETS)
        return loader_fail(loader, "has more than %d offsets", MAX_OFFSETS);
    start->kind = CONFIG_START_OFFSETS;
    if (!(start->offsets = loader_allocate(loader, total * sizeof *start->offsets)))
        return false;
    for (size_t i = 0; i < pair_count(node); i++) {
        loader->key[section] = '\0';
        const char *topic = loader_pair_key(loader, node, &pairs[i]);
        if (!topic || !(topic = loader_format(loader, "%s", topic)) ||
            !read_partitions(loader, topic, loader_node(loader, pairs[i].value), start))
            return false;
    }
    return true;
}
