#include "daemon/pipeline/follower.h"

#include "connectors/error.h"
#include "connectors/store/batch.h"
#include "daemon/pipeline/changelog.h"
#include "daemon/pipeline/route.h"
#include "daemon/service/clock.h"
#include "daemon/service/log.h"
#include "daemon/service/metrics.h"

#include <inttypes.h>

enum {
    POLL_MS = 20,
    RETRY_MS = 200,
    STUCK_MS = 3000,
    /* Past this, a transaction is applied as it comes, and look-ups wait for its marker. */
    MOST_HELD_BYTES = 16 << 20,
};

static const char *changelog_name(const struct follower *follower)
{
    return follower->shard->pipeline->topics.written[TOPIC_CHANGELOG].name;
}

static struct kafka_position position_at(const struct follower *follower, int64_t offset)
{
    return (struct kafka_position){changelog_name(follower), (int32_t)follower->shard->number, offset};
}

/* Waits a moment if there is no answer. */
static bool find_end(const struct follower *follower, int64_t *end)
{
    struct pipeline *pipeline = follower->shard->pipeline;
    struct kafka_position position = position_at(follower, 0);
    canond_error error;
    if (!kafka_admin_offsets(pipeline->cluster.admin, KAFKA_LATEST, &position, 1, &error)) {
        log_warning("%s", error.message);
        pipeline_pause(pipeline, RETRY_MS);
        return false;
    }
    *end = position.offset;
    return true;
}

static void report_lag(struct follower *follower, int64_t lag)
{
    metrics_add(METRIC_STANDBY_LAG, lag - follower->lag);
    follower->lag = lag;
}

void follower_stop(struct follower *follower)
{
    kafka_reader_free(follower->reader);
    buffer_free(&follower->facts);
    report_lag(follower, 0);
    *follower = (struct follower){.shard = follower->shard};
}

static canond_status open_folder(struct follower *follower, int64_t end, canond_error *error)
{
    struct shard *shard = follower->shard;
    shard->role = HOST_RESTORING;
    canond_status status = shard_open(shard, shard->folder, false, error);
    if (status != CANOND_DAMAGED)
        return status;
    if (end == 0)
        return error_status(error, CANOND_CONFLICT, "%s, and %s has nothing to restore it from",
                            error->message, changelog_name(follower));
    log_warning("%s; restoring it from %s", error->message, changelog_name(follower));
    return shard_open(shard, shard->folder, true, error);
}

static canond_status start(struct follower *follower, int64_t end, canond_error *error)
{
    struct shard *shard = follower->shard;
    canond_status status = shard->state ? CANOND_OK : open_folder(follower, end, error);
    if (status != CANOND_OK)
        return status == CANOND_DAMAGED ? CANOND_CONFLICT : status;
    /* The stored position is that of a marker, which is read again for its input offsets. */
    int64_t position = state_position(shard->state);
    if (position >= end)
        return error_status(error, CANOND_CONFLICT,
                            "the state folder %s has read `%s` to offset %" PRId64 ", but %s ends at %" PRId64
                            ": the folder belongs to another pipeline, the topic has lost records, or a "
                            "broker is cut off from its cluster",
                            shard->folder, state_pipeline(shard->state), position, changelog_name(follower),
                            end);
    follower->resumed_at = position;
    follower->from_nothing = position < 0 && state_is_empty(shard->state);
    follower->next = position < 0 ? 0 : position;
    follower->end = -1;
    follower->started_ms = clock_steady_ms();
    shard->marked = false;
    follower->reader = kafka_reader_new(&shard->pipeline->cluster.settings, true, error);
    struct kafka_position first = position_at(follower, follower->next);
    return follower->reader && kafka_reader_add(follower->reader, &first, error) ? CANOND_OK : CANOND_INVALID;
}

static canond_status check_identity(struct follower *follower, uint64_t identity, canond_error *error)
{
    struct shard *shard = follower->shard;
    bool untouched = follower->from_nothing && !shard->marked && !follower->between_markers;
    if (identity == shard->identity)
        return CANOND_OK;
    if (untouched)
        return shard_bind(shard, identity, error) ? CANOND_OK : CANOND_INVALID;
    if (shard->identity == 0)
        return error_status(error, CANOND_CONFLICT,
                            "the state folder %s was filled offline, but %s holds a dictionary already: "
                            "move the folder away, or give the pipeline a new name",
                            shard->folder, changelog_name(follower));
    return error_status(error, CANOND_CONFLICT,
                        "the state folder %s belongs to another pipeline, `%s`, and this is `%s %016" PRIx64
                        "`: move the folder away to restore it from the changelog",
                        shard->folder, state_pipeline(shard->state), changelog_name(follower), identity);
}

/* Needs the lock. */
static canond_status apply_held(struct follower *follower, canond_error *error)
{
    if (follower->facts.failed)
        return error_status(error, CANOND_NO_MEMORY, "out of memory");
    canond_status status = CANOND_OK;
    canond_bytes rest = buffer_bytes(&follower->facts), key, value;
    while (status == CANOND_OK && store_batch_next(&rest, &key, &value))
        status = state_apply_fact(follower->shard->state, key, value, error);
    follower->facts.size = 0;
    return status;
}

static canond_status take_fact(struct follower *follower, canond_bytes key, canond_bytes value,
                               canond_error *error)
{
    store_batch_add(&follower->facts, key, value);
    if (value.data)
        follower->between_markers = true;
    if (follower->facts.size < MOST_HELD_BYTES || !follower->between_markers)
        return CANOND_OK;
    follower->shard->role = HOST_RESTORING;
    state_lock(follower->shard->state);
    canond_status status = apply_held(follower, error);
    state_unlock(follower->shard->state);
    return status;
}

static canond_status take_marker(struct follower *follower, canond_bytes text, int64_t offset,
                                 canond_error *error)
{
    struct shard *shard = follower->shard;
    if (!marker_read(&shard->marker, text))
        return error_status(error, CANOND_CONFLICT, "cannot read the marker at offset %" PRId64 " of %s",
                            offset, changelog_name(follower));
    shard->marked = true;
    follower->between_markers = false;
    state_lock(shard->state);
    canond_status status = apply_held(follower, error);
    if (status == CANOND_OK)
        status = state_settle(shard->state, offset, error);
    follower->unsettled = status != CANOND_OK;
    if (follower->unsettled)
        shard->role = HOST_RESTORING;
    state_unlock(shard->state);
    return status == CANOND_NOT_FOUND ? CANOND_OK : status;
}

static canond_status check_marker(const struct follower *follower, canond_error *error)
{
    const struct shard *shard = follower->shard;
    const char *routing = route_name(shard->pipeline->config->routing.by);
    if (shard->marker.moved_to)
        return error_status(error, CANOND_CONFLICT,
                            "this pipeline has been resharded: the config needs `shards: %" PRIu64 "`",
                            shard->marker.moved_to);
    if (strcmp(shard->marker.routing, routing) != 0)
        return error_status(error, CANOND_CONFLICT,
                            "the shards were filled by the routing rule %s, and this config would use %s",
                            shard->marker.routing, routing);
    if (follower->unsettled)
        return error_status(error, CANOND_DAMAGED, "facts are missing from the dictionary");
    state_lock(shard->state);
    canond_status status = marker_compare(&shard->marker, shard->state, error);
    state_unlock(shard->state);
    return status;
}

/* Only here is the dictionary sure to be whole: part-way, compaction may have left gaps. */
static canond_status take_end(struct follower *follower, int64_t offset, canond_error *error)
{
    struct shard *shard = follower->shard;
    follower->end = offset;
    if (follower->between_markers || offset <= follower->resumed_at)
        return CANOND_OK;
    if (!shard->marked && follower->resumed_at >= 0)
        return error_status(error, CANOND_CONFLICT, "the state folder %s has read records that %s has lost",
                            shard->folder, changelog_name(follower));
    canond_status status = shard->marked ? check_marker(follower, error) : CANOND_OK;
    if (status == CANOND_OK && shard->role == HOST_RESTORING) {
        shard->role = HOST_STANDBY;
        log_info("shard %u: restored to offset %" PRId64 " in %.2f s, standing by", shard->number, offset,
                 (double)(clock_steady_ms() - follower->started_ms) / 1000);
    }
    return status;
}

static canond_status take_record(struct follower *follower, const struct kafka_record *record,
                                 canond_error *error)
{
    follower->next = record->offset + (record->kind == KAFKA_RECORD);
    if (record->kind == KAFKA_END)
        return take_end(follower, record->offset, error);
    if (bytes_are(record->key, CHANGELOG_PROBE_KEY))
        return CANOND_OK;
    follower->shard->pipeline->restored++;
    bool is_marker = bytes_are(record->key, CHANGELOG_MARKER_KEY);
    if (!record->value.data && !is_marker)
        return take_fact(follower, record->key, record->value, error);
    uint64_t identity;
    canond_bytes payload;
    if (!changelog_unwrap(record->key, record->value, &identity, &payload, error))
        return error_status(error, CANOND_CONFLICT, "cannot use the record at offset %" PRId64 " of %s: %s",
                            record->offset, changelog_name(follower), error->message);
    canond_status status = check_identity(follower, identity, error);
    if (status != CANOND_OK)
        return status;
    /* Tombstones may have gone with the marker, and the folder would keep the erased text that they delete.
     */
    if (follower->resumed_at >= 0 && !follower->shard->marked &&
        !(is_marker && record->offset == follower->resumed_at))
        return error_status(error, CANOND_DAMAGED,
                            "the changelog has been compacted past the folder's place in it");
    if (follower->resumed_at < 0 && !follower->from_nothing)
        return error_status(error, CANOND_DAMAGED,
                            "the folder does not know how much of it is in the changelog");
    return is_marker ? take_marker(follower, payload, record->offset, error)
                     : take_fact(follower, record->key, payload, error);
}

static canond_status read_some(struct follower *follower, canond_error *error)
{
    struct kafka_record records[KAFKA_POLL_MOST];
    canond_error failure;
    struct kafka_poll poll = kafka_reader_poll(follower->reader, POLL_MS, records, &failure);
    canond_status status = CANOND_OK;
    for (size_t i = 0; i < poll.count; i++) {
        if (status == CANOND_OK)
            status = take_record(follower, &records[i], error);
        kafka_record_release(&records[i]);
    }
    struct kafka_position position = position_at(follower, follower->next);
    report_lag(follower, (int64_t)kafka_reader_lag(follower->reader, &position));
    shard_watch_store(follower->shard);
    if (status == CANOND_OK && poll.failed)
        return error_status(error, CANOND_INVALID, "%s", failure.message);
    return status;
}

static void recover(struct follower *follower, canond_status status, canond_error *error)
{
    struct shard *shard = follower->shard;
    if (status == CANOND_DAMAGED && !follower->from_nothing) {
        log_warning("shard %u: %s; restoring it from the start of %s", shard->number, error->message,
                    changelog_name(follower));
        shard_close(shard, error);
        status = shard_open(shard, shard->folder, true, error);
    } else if (status == CANOND_DAMAGED) {
        error_set(error, "%s is damaged or has lost records: %s", changelog_name(follower), error->message);
    }
    follower_stop(follower);
    if (status != CANOND_OK) {
        shard->role = HOST_RESTORING;
        pipeline_fail(shard->pipeline, "shard %u: %s", shard->number, error->message);
    }
}

void follower_step(struct follower *follower)
{
    canond_error error;
    canond_status status = CANOND_OK;
    int64_t end;
    if (follower->reader)
        status = read_some(follower, &error);
    else if (find_end(follower, &end))
        status = start(follower, end, &error);
    if (status != CANOND_OK)
        recover(follower, status, &error);
    follower->shard->looped = true;
}

/* The next reader asks again which broker leads. */
static void leave_stale_broker(struct follower *follower, int64_t end)
{
    canond_error cause;
    error_set(&cause,
              "%s reaches offset %" PRId64 ", but the broker that serves it has only %" PRId64
              ", and may be cut off from its cluster",
              changelog_name(follower), end, follower->end);
    log_warning("shard %u: %s", follower->shard->number, cause.message);
    shard_note_failure(follower->shard, &cause);
    follower_stop(follower);
}

bool follower_read_to(struct follower *follower, int64_t end)
{
    struct shard *shard = follower->shard;
    for (int64_t moved_at = clock_steady_ms(); shard_should_write(shard);) {
        int64_t before = follower->next;
        follower_step(follower);
        bool at_an_end = follower->reader && follower->end == follower->next;
        if (!at_an_end || follower->next != before)
            moved_at = clock_steady_ms();
        if (!at_an_end)
            continue;
        if (follower->end < end) {
            if (clock_steady_ms() - moved_at > STUCK_MS)
                leave_stale_broker(follower, end);
            continue;
        }
        if (!follower->between_markers)
            return true;
        return pipeline_fail(shard->pipeline, "shard %u: %s is damaged: its last facts have no marker",
                             shard->number, changelog_name(follower));
    }
    return false;
}

bool follower_catch_up(struct follower *follower)
{
    int64_t end = 0;
    while (shard_should_write(follower->shard) && !find_end(follower, &end))
        follower->shard->looped = true;
    return follower_read_to(follower, end);
}
