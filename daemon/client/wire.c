#include "daemon/client/wire.h"

#include "connectors/error.h"
#include "connectors/records/answer_text.h"

bool answer_write_json(yajl_gen json, const canond_answer *answer, const char *fault)
{
    struct buffer text = {0};
    answer_append_json(&text, answer);
    if (fault) {
        buffer_append_text(&text, ",\"error\":");
        buffer_append_json_string(&text, bytes_of(fault));
    }
    buffer_append_byte(&text, '}');
    /* yajl passes a number's text through as it is, and has no other way to take a finished value. */
    bool written = !text.failed && yajl_gen_number(json, text.data, text.size) == yajl_gen_status_ok;
    buffer_free(&text);
    return written;
}

canond_answer answer_read_json(const struct json *object)
{
    canond_answer answer = {.cluster = json_id(object, "cluster"),
                            .canonical = json_string(object, "canonical"),
                            .reference = json_string(object, "reference"),
                            .match = match_of_name(json_string(object, "match")),
                            .confidence = (float)json_real(object, "confidence"),
                            .version = (uint64_t)json_integer(object, "version")};
    for (const struct json *part = json_first(json_member(object, "differs")); part; part = json_next(part))
        for (unsigned bit = 0; canond_part_name(bit); bit++)
            if (bytes_are(part->text, canond_part_name(bit)))
                answer.differs |= 1U << bit;
    return answer;
}

static void put_master(yajl_gen json, const canond_master *master)
{
    json_put_text(json, "kind", "master");
    json_put_optional(json, "scope", master->scope);
    json_put_bytes(json, "string", master->string);
    json_put_optional(json, "reference", master->reference);
}

static void put_entry(yajl_gen json, const canond_entry *entry)
{
    json_put_text(json, "kind", "string");
    json_put_optional(json, "scope", entry->scope);
    json_put_bytes(json, "string", entry->string);
    json_put_bytes(json, "canonical", entry->answer.canonical);
    json_put_id(json, "cluster", entry->answer.cluster);
    json_put_optional(json, "reference", entry->answer.reference);
    json_put_integer(json, "count", (int64_t)entry->count);
    json_put_text(json, "match", canond_match_name(entry->answer.match));
    json_put_real(json, "confidence", entry->answer.confidence);
    json_put_integer(json, "margin", entry->margin);
    if (entry->timestamp_ms)
        json_put_integer(json, "time_ms", entry->timestamp_ms);
    if (entry->master)
        json_put_flag(json, "master", true);
    if (entry->founder)
        json_put_flag(json, "founder", true);
}

static void put_retired(yajl_gen json, const canond_cluster *retired)
{
    json_put_text(json, "kind", "retired");
    json_put_optional(json, "scope", retired->scope);
    json_put_id(json, "id", retired->id);
    json_put_bytes(json, "string", retired->founder);
    json_put_bytes(json, "canonical", retired->canonical);
    json_put_id(json, "cluster", retired->current);
}

static void put_rule(yajl_gen json, const canond_rule *rule)
{
    json_put_text(json, "kind", canond_rule_kind_name(rule->kind));
    json_put_optional(json, "scope", rule->scope);
    json_put_id(json, "id", rule->id);
    json_put_bytes(json, "a", rule->a);
    json_put_optional(json, "b", rule->b);
    json_put_optional(json, "note", rule->note);
    json_put_integer(json, "time_ms", rule->time_ms);
}

void item_write_json(yajl_gen json, const struct item *item)
{
    yajl_gen_map_open(json);
    switch (item->kind) {
    case ITEM_MASTER:
        put_master(json, &item->master);
        break;
    case ITEM_STRING:
        put_entry(json, &item->entry);
        break;
    case ITEM_RETIRED:
        put_retired(json, &item->retired);
        break;
    case ITEM_RULE:
        put_rule(json, &item->rule);
        break;
    case ITEM_ISSUED:
        json_put_text(json, "kind", "issued");
        json_put_id(json, "id", item->last_id);
        break;
    }
    yajl_gen_map_close(json);
}

static bool check_id(const struct json *object, const char *key, canond_error *error)
{
    return !json_member(object, key) || json_id(object, key) || error_set(error, "\"%s\" is no id", key);
}

static bool read_master(const struct json *object, struct item *item, canond_error *error)
{
    static const struct json_field shape[] = {{"kind", JSON_STRING},
                                              {"scope", JSON_STRING},
                                              {"string", JSON_STRING},
                                              {"reference", JSON_STRING},
                                              {0}};
    *item = (struct item){.kind = ITEM_MASTER,
                          .master = {.scope = json_string(object, "scope"),
                                     .string = json_string(object, "string"),
                                     .reference = json_string(object, "reference")}};
    return json_check_shape(object, shape, error);
}

static bool read_entry(const struct json *object, struct item *item, canond_error *error)
{
    static const struct json_field shape[] = {{"kind", JSON_STRING},       {"scope", JSON_STRING},
                                              {"string", JSON_STRING},     {"canonical", JSON_STRING},
                                              {"cluster", JSON_STRING},    {"reference", JSON_STRING},
                                              {"count", JSON_NUMBER},      {"match", JSON_STRING},
                                              {"confidence", JSON_NUMBER}, {"margin", JSON_NUMBER},
                                              {"time_ms", JSON_NUMBER},    {"master", JSON_BOOLEAN},
                                              {"founder", JSON_BOOLEAN},   {0}};
    int64_t count = json_integer(object, "count"), margin = json_integer(object, "margin");
    *item = (struct item){.kind = ITEM_STRING,
                          .entry = {.scope = json_string(object, "scope"),
                                    .string = json_string(object, "string"),
                                    .count = (uint64_t)count,
                                    .margin = (uint8_t)margin,
                                    .timestamp_ms = json_integer(object, "time_ms"),
                                    .master = json_flag(object, "master"),
                                    .founder = json_flag(object, "founder"),
                                    .answer = answer_read_json(object)}};
    return json_check_shape(object, shape, error) && check_id(object, "cluster", error) &&
           (count >= 0 || error_set(error, "\"count\" is negative")) &&
           (margin == item->entry.margin || error_set(error, "\"margin\" must be 0 to 255"));
}

static bool read_retired(const struct json *object, struct item *item, canond_error *error)
{
    static const struct json_field shape[] = {{"kind", JSON_STRING},
                                              {"scope", JSON_STRING},
                                              {"id", JSON_STRING},
                                              {"canonical", JSON_STRING},
                                              {"cluster", JSON_STRING},
                                              {"string", JSON_STRING},
                                              {0}};
    *item = (struct item){.kind = ITEM_RETIRED,
                          .retired = {.id = json_id(object, "id"),
                                      .current = json_id(object, "cluster"),
                                      .founder = json_string(object, "string"),
                                      .scope = json_string(object, "scope"),
                                      .canonical = json_string(object, "canonical")}};
    return json_check_shape(object, shape, error) && ((item->retired.id && item->retired.current) ||
                                                      error_set(error, "\"id\" and \"cluster\" must be ids"));
}

static bool read_issued(const struct json *object, struct item *item, canond_error *error)
{
    static const struct json_field shape[] = {{"kind", JSON_STRING}, {"id", JSON_STRING}, {0}};
    *item = (struct item){.kind = ITEM_ISSUED, .last_id = json_id(object, "id")};
    return json_check_shape(object, shape, error) && check_id(object, "id", error);
}

static bool read_rule(const struct json *object, canond_rule_kind kind, struct item *item,
                      canond_error *error)
{
    static const struct json_field shape[] = {
        {"kind", JSON_STRING}, {"scope", JSON_STRING}, {"id", JSON_STRING},      {"a", JSON_STRING},
        {"b", JSON_STRING},    {"note", JSON_STRING},  {"time_ms", JSON_NUMBER}, {0}};
    *item = (struct item){.kind = ITEM_RULE,
                          .rule = {.id = json_id(object, "id"),
                                   .kind = kind,
                                   .scope = json_string(object, "scope"),
                                   .a = json_string(object, "a"),
                                   .b = json_string(object, "b"),
                                   .note = json_string(object, "note"),
                                   .time_ms = json_integer(object, "time_ms")}};
    return json_check_shape(object, shape, error) && check_id(object, "id", error);
}

bool item_read_json(const struct json *value, struct item *item, canond_error *error)
{
    if (value && value->type == JSON_STRING) {
        *item = (struct item){.kind = ITEM_MASTER, .master.string = value->text};
        return true;
    }
    canond_bytes kind = json_string(value, "kind");
    if (kind.size == 0 || bytes_are(kind, "master"))
        return read_master(value, item, error);
    if (bytes_are(kind, "string"))
        return read_entry(value, item, error);
    if (bytes_are(kind, "retired"))
        return read_retired(value, item, error);
    if (bytes_are(kind, "issued"))
        return read_issued(value, item, error);
    canond_rule_kind rule;
    if (rule_kind_of_name(kind, &rule))
        return read_rule(value, rule, item, error);
    return error_set(error, "\"kind\" must be master, string, retired, issued, merge, separate or pin");
}
