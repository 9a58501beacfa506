#include "connectors/redis/keys.h"

#include <stdio.h>
#include <stdlib.h>

#include "connectors/error.h"

/* It runs in Redis, so that no key travels and none is rewritten between its test and its deletion. */
static const char sweep_script[] =
    "local page = redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', 1000) "
    "local shard = string.match(ARGV[3], '^%d+%.') "
    "for _, key in ipairs(page[2]) do "
    "  local kind = string.match(key, '^[^:]*', tonumber(ARGV[4]) + 1) "
    "  local stamp = (kind == 's' or kind == 'c' or kind == 'in') and redis.pcall('HGET', key, 'writer') "
    "  if stamp ~= ARGV[3] and type(stamp) == 'string' and string.sub(stamp, 1, #shard) == shard then "
    "    redis.call('DEL', key) "
    "  end "
    "end "
    "return page[1]";

void keys_new_fill(struct keys *keys, unsigned shard)
{
    snprintf(keys->stamp, sizeof keys->stamp, "%u.%08x", shard, arc4random());
}

void keys_free(struct keys *keys)
{
    buffer_free(&keys->key);
    buffer_free(&keys->version);
}

static void add_part(struct buffer *key, const char *part)
{
    buffer_append_text(key, part);
    buffer_append_byte(key, ':');
}

static void begin_key(struct keys *keys)
{
    buffer_clear(&keys->key);
    add_part(&keys->key, keys->prefix);
    add_part(&keys->key, keys->dictionary);
}

static void write_hash(struct keys *keys, canond_id cluster, canond_bytes canonical, canond_bytes reference,
                       uint64_t version)
{
    char id[CANOND_ID_SIZE];
    canond_bytes key = buffer_bytes(&keys->key), id_text = {id, canond_id_format(cluster, id)};
    buffer_clear(&keys->version);
    buffer_append_decimal(&keys->version, version);
    keys->batch->bytes.failed |= keys->key.failed || keys->version.failed;
    if (!cluster)
        REDIS_BATCH_ADD(keys->batch, REDIS_WORD("DEL"), key);
    else
        REDIS_BATCH_ADD(keys->batch, REDIS_WORD("HSET"), key, REDIS_WORD("canonical"), canonical,
                        REDIS_WORD("cluster"), id_text, REDIS_WORD("reference"), reference,
                        REDIS_WORD("version"), buffer_bytes(&keys->version), REDIS_WORD("writer"),
                        bytes_of(keys->stamp));
}

void keys_write_string(struct keys *keys, canond_bytes scope, canond_bytes string,
                       const canond_answer *answer)
{
    struct buffer *key = &keys->key;
    begin_key(keys);
    if (scope.size) {
        add_part(key, "in");
        for (const char *byte = scope.data; byte < scope.data + scope.size; byte++)
            if (*byte == '%' || *byte == ':')
                buffer_append_text(key, *byte == '%' ? "%25" : "%3A");
            else
                buffer_append_byte(key, *byte);
        buffer_append_byte(key, ':');
    }
    add_part(key, "s");
    buffer_append_bytes(key, string);
    write_hash(keys, answer->cluster, answer->canonical, answer->reference, answer->version);
}

void keys_write_cluster(struct keys *keys, const canond_cluster *cluster, uint64_t version)
{
    char id[CANOND_ID_SIZE];
    begin_key(keys);
    add_part(&keys->key, "c");
    buffer_append(&keys->key, id, canond_id_format(cluster->id, id));
    /* Text under a retired id would outlive later changes, and erasure. */
    canond_cluster shown = cluster->id == cluster->current ? *cluster : (canond_cluster){0};
    write_hash(keys, cluster->current, shown.canonical, shown.reference, version);
}

void keys_sweep(struct keys *keys, const char *cursor)
{
    struct buffer *pattern = &keys->key;
    char head_size[24];
    begin_key(keys);
    snprintf(head_size, sizeof head_size, "%zu", keys->key.size);
    keys->batch->bytes.failed |= keys->key.failed;
    buffer_clear(pattern);
    for (const char *byte = keys->prefix; *byte; byte++) {
        buffer_append_byte(pattern, '\\');
        buffer_append_byte(pattern, *byte);
    }
    buffer_append_byte(pattern, ':');
    add_part(pattern, keys->dictionary);
    buffer_append_byte(pattern, '*');
    keys->batch->bytes.failed |= pattern->failed;
    REDIS_BATCH_ADD(keys->batch, REDIS_WORD("EVAL"), REDIS_WORD(sweep_script), REDIS_WORD("0"),
                    bytes_of(cursor), buffer_bytes(pattern), bytes_of(keys->stamp), bytes_of(head_size));
}

bool keys_claim(redisContext *redis, const char *prefix, const char *dictionary, const char *pipeline,
                canond_error *error)
{
    if (!redis_done(redis_call(redis, error, "SET %s::owner:%s %s NX", prefix, dictionary, pipeline)))
        return false;
    redisReply *owner = redis_call(redis, error, "GET %s::owner:%s", prefix, dictionary);
    bool ours = owner && (!owner->str || strcmp(owner->str, pipeline) == 0);
    if (owner && !ours)
        error_set(error,
                  "the pipeline %s writes the keys of dictionary %s there; choose another redis.prefix, or "
                  "if that pipeline is gone, delete the key %s::owner:%s",
                  owner->str, dictionary, prefix, dictionary);
    freeReplyObject(owner);
    return ours;
}

char *keys_fence(const char *prefix, const char *pipeline, unsigned shard)
{
    char *key;
    return asprintf(&key, "%s::fence:%s:%u", prefix, pipeline, shard) < 0 ? NULL : key;
}
