#include "daemon/pipeline/roster.h"

#include "connectors/buffer.h"
#include "daemon/pipeline/shard.h"
#include "daemon/service/log.h"
#include "index/base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* "canond-RANDOM", then "@URL" if it serves HTTP: the group itself is the directory. */
static void name_member(struct pipeline *pipeline)
{
    const char *url = pipeline->config->http.advertise;
    snprintf(pipeline->member_name, sizeof pipeline->member_name, "canond-%08" PRIx32 "%s%s", arc4random(),
             url ? "@" : "", url ? url : "");
}

static void count_one(void *members, const char *name, int32_t partition)
{
    (void)name;
    *(unsigned *)members += partition < 0;
}

bool roster_count(struct pipeline *pipeline, unsigned *members, canond_error *error)
{
    *members = 0;
    return kafka_admin_members(pipeline->cluster.admin, count_one, members, error);
}

void roster_enter(struct pipeline *pipeline)
{
    name_member(pipeline);
    unsigned members;
    canond_error error;
    if (pipeline->shard_count > 1 && roster_count(pipeline, &members, &error) && members > 0 &&
        members <= pipeline->config->standbys)
        for (unsigned i = 0; i < pipeline->shard_count; i++)
            shard_place(&pipeline->shards[i], true);
}

struct seat {
    unsigned rivals; /* members but the writer that come before this instance as its standby */
    bool dealt;
    char writer_url[HOST_URL_SIZE];
};

struct census {
    const struct pipeline *pipeline;
    struct seat *seats;
    bool counted_self;
};

/* Every member ranks the others alike, so they agree on the standbys without a word. */
static bool comes_before(const char *member, const char *other, unsigned shard)
{
    return hash_bytes(member, strlen(member), shard) < hash_bytes(other, strlen(other), shard);
}

static void count_member(void *context, const char *member, int32_t partition)
{
    struct census *census = context;
    const char *self = census->pipeline->member_name;
    unsigned shards = census->pipeline->shard_count;
    if (partition < 0) {
        census->counted_self |= strcmp(member, self) == 0;
        for (unsigned i = 0; i < shards; i++)
            census->seats[i].rivals += comes_before(member, self, i);
    } else if ((unsigned)partition < shards) {
        struct seat *seat = &census->seats[partition];
        const char *url = strchr(member, '@');
        seat->dealt = true;
        seat->rivals -= comes_before(member, self, (unsigned)partition);
        /* Instances on two machines may both listen on loopback, and a redirect would then lead back here. */
        const char *own_url = strchr(self, '@');
        if (url && own_url && strcmp(url, own_url) == 0 && strcmp(member, self) != 0)
            url = NULL;
        snprintf(seat->writer_url, sizeof seat->writer_url, "%s", url ? url + 1 : "");
    }
}

void roster_refresh(struct pipeline *pipeline)
{
    bool is_needed = pipeline->shard_count > 1 || pipeline->config->http.listen;
    if (!is_needed || !atomic_exchange(&pipeline->roster_is_stale, false))
        return;
    struct census census = {pipeline, calloc(pipeline->shard_count, sizeof *census.seats), false};
    canond_error error = {"this instance is not in the group just now"};
    if (census.seats && kafka_admin_members(pipeline->cluster.admin, count_member, &census, &error) &&
        census.counted_self) {
        pthread_mutex_lock(&pipeline->mutex);
        for (unsigned i = 0; i < pipeline->shard_count; i++) {
            struct shard *shard = &pipeline->shards[i];
            memcpy(shard->writer_url, census.seats[i].writer_url, sizeof shard->writer_url);
            if (pipeline->shard_count > 1 && census.seats[i].dealt)
                shard_place(shard, census.seats[i].rivals < pipeline->config->standbys);
        }
        pthread_mutex_unlock(&pipeline->mutex);
    } else {
        pipeline->roster_is_stale = true;
        log_debug("%s", error.message);
    }
    free(census.seats);
}
