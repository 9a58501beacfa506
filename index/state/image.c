/* An image is a header, then each region as its size, its bytes and their checksum. It is in this machine's
 * byte order and this build's layout, which the fingerprint checks: only the facts have to last. */
#include <utf8proc.h>

#include "index/source_hash.h"
#include "index/state/digest.h"
#include "index/state/journal.h"

#define CHUNK ((size_t)512 << 10) /* is checksummed while it is still in the cache */

struct image_header {
    uint64_t fingerprint;
    struct head head;
    uint64_t strings, live_clusters;
    uint32_t spellings, forms, clusters, rules;
};

struct transfer {
    canond_writer write;
    canond_reader read, defer;
    void *context;
    uint64_t checksum;
    bool failed;
};

static uint64_t fingerprint(const canond_dictionary *d)
{
    const char *unicode = utf8proc_version();
    uint64_t hash = hash_bytes(SOURCE_HASH, sizeof SOURCE_HASH, profile_fingerprint(d->options.profile));
    return hash_bytes(unicode, strlen(unicode), hash_mix(hash, sizeof(void *)));
}

static void move_bytes(struct transfer *transfer, void *bytes, size_t size)
{
    if (transfer->failed)
        return;
    assert(transfer->write || transfer->read);
    transfer->failed = transfer->write ? !transfer->write(transfer->context, bytes, size)
                                       : !transfer->read(transfer->context, bytes, size);
    if (!transfer->failed)
        transfer->checksum = hash_mix(transfer->checksum, hash_bytes(bytes, size, 0));
}

/* Writes the checksum of everything so far, or reads and compares it. */
static void move_checksum(struct transfer *transfer)
{
    uint64_t expected = transfer->checksum, stored = expected;
    move_bytes(transfer, &stored, sizeof stored);
    transfer->failed |= stored != expected && !transfer->defer;
}

static void move_region(void *context, struct region *region)
{
    struct transfer *transfer = context;
    uint64_t size = region->used;
    move_bytes(transfer, &size, sizeof size);
    move_checksum(transfer);
    if (transfer->failed)
        return;
    if (transfer->read) {
        region_free(region);
        region_append(region, size);
    }
    size_t at = 0;
    for (; transfer->defer && !transfer->failed && size - at >= CHUNK; at += CHUNK)
        transfer->failed = !transfer->defer(transfer->context, region->base + at, CHUNK);
    for (; at < size; at += CHUNK)
        move_bytes(transfer, region->base + at, size - at < CHUNK ? size - at : CHUNK);
}

canond_status canond_image_write(canond_dictionary *d, canond_writer write, void *context)
{
    DICTIONARY_ENTER(d);
    if (!d->settled || !journal_is_empty(d))
        return CANOND_INVALID;
    digest_refresh(d);
    struct transfer transfer = {.write = write, .context = context};
    struct image_header header = {fingerprint(d),      d->head,         d->strings,         d->live_clusters,
                                  d->spellings.filled, d->forms.filled, d->clusters.filled, d->rules.filled};
    move_bytes(&transfer, &header, sizeof header);
    dictionary_regions(d, move_region, &transfer);
    move_checksum(&transfer);
    return transfer.failed ? CANOND_STOPPED : CANOND_OK;
}

canond_status canond_image_read_lazily(canond_dictionary *d, canond_reader read, canond_reader defer,
                                       void *context)
{
    DICTIONARY_ENTER(d);
    if (d->head.version || !d->settled)
        return CANOND_INVALID;
    struct transfer transfer = {.read = read, .defer = defer, .context = context};
    d->memory.deferred = defer != NULL;
    struct image_header header;
    move_bytes(&transfer, &header, sizeof header);
    if (!transfer.failed && header.fingerprint != fingerprint(d))
        return CANOND_CONFLICT;
    dictionary_regions(d, move_region, &transfer);
    move_checksum(&transfer);
    if (transfer.failed)
        return d->failure = CANOND_DAMAGED;

    d->head = header.head;
    d->strings = header.strings;
    d->live_clusters = header.live_clusters;
    pool_loaded(&d->spellings, header.spellings);
    pool_loaded(&d->forms, header.forms);
    pool_loaded(&d->clusters, header.clusters);
    pool_loaded(&d->rules, header.rules);
    journal_restart(d);
    return CANOND_OK;
}

canond_status canond_image_read(canond_dictionary *d, canond_reader read, void *context)
{
    return canond_image_read_lazily(d, read, NULL, context);
}
