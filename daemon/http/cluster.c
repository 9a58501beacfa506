#include "daemon/http/cluster.h"

#include "connectors/error.h"
#include "daemon/http/ranking.h"

struct census {
    struct ranking members;
    uint64_t spellings, records, most_counted;
    bool partial;
};

static bool count_member(void *context, const canond_entry *entry)
{
    struct census *census = context;
    census->partial = census->spellings == census->most_counted;
    if (census->partial)
        return false;
    census->spellings++;
    census->records += entry->count;
    struct ranked member = {.weight = entry->count,
                            .string = entry->string,
                            .member = {entry->answer.match, entry->answer.confidence, entry->master}};
    return ranking_offer(&census->members, &member);
}

static void put_members(yajl_gen json, const struct ranking *members)
{
    json_open_array(json, "members");
    for (size_t i = 0; i < members->count; i++) {
        const struct ranked *entry = members->entries[i];
        yajl_gen_map_open(json);
        json_put_bytes(json, "string", entry->string);
        json_put_integer(json, "count", (int64_t)entry->weight);
        json_put_text(json, "match", canond_match_name(entry->member.match));
        json_put_real(json, "confidence", entry->member.confidence);
        json_put_flag(json, "master", entry->member.master);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

canond_status cluster_write_json(void *context, canond_dictionary *dictionary, canond_error *error)
{
    const struct cluster_view *view = context;
    canond_cluster cluster;
    canond_status status = view->id ? canond_cluster_get(dictionary, view->id, &cluster) : CANOND_NOT_FOUND;
    if (status == CANOND_NOT_FOUND)
        return error_status(error, status, "no such cluster");
    struct census census = {.members.most = view->most_listed, .most_counted = view->most_counted};
    if (status == CANOND_OK)
        status = canond_cluster_members(dictionary, view->id, count_member, &census);
    if (status == CANOND_STOPPED)
        status = census.partial ? CANOND_OK : CANOND_NO_MEMORY;
    if (status == CANOND_OK) {
        yajl_gen json = view->json;
        if (view->key)
            json_put_key(json, view->key);
        yajl_gen_map_open(json);
        json_put_id(json, "id", cluster.id);
        json_put_id(json, "cluster", cluster.current);
        json_put_bytes(json, "canonical", cluster.canonical);
        json_put_optional(json, "scope", cluster.scope);
        json_put_optional(json, "reference", cluster.reference);
        json_put_integer(json, "spellings", (int64_t)census.spellings);
        json_put_integer(json, "records", (int64_t)census.records);
        json_put_flag(json, "partial", census.partial);
        put_members(json, &census.members);
        yajl_gen_map_close(json);
    }
    ranking_free(&census.members);
    return status;
}
