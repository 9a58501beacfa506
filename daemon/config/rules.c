/* What settings ask of one another. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/config/loader.h"

#define MAX_PIPELINE_NAME 200 /* leaves room for the endings of its topics */
#define MAX_DICTIONARY_NAME 64

static struct loader *at_field(struct loader *loader, size_t field)
{
    snprintf(loader->key, sizeof loader->key, "fields[%zu]", field);
    loader->line = loader->fields[field].line;
    return loader;
}

static bool need(struct loader *loader, const void *value, const char *key, const char *why)
{
    return value || loader_fail(loader_at(loader, key), "is missing; %s", why);
}

/* A section with settings but no address is a slip that would otherwise pass in silence. */
static bool check_section(struct loader *loader, const void *address, const char *key)
{
    return !loader_at(loader, key)->line || need(loader, address, key, "the rest of its section needs it");
}

static bool check_state(struct loader *loader)
{
    struct config *config = loader->config;
    const char *unit_folders = getenv("STATE_DIRECTORY");
    if (!config->state && unit_folders && *unit_folders)
        config->state = loader_format(loader, "%.*s", (int)strcspn(unit_folders, ":"), unit_folders);
    return need(loader, config->state, "state", "name a folder, such as /var/lib/canond");
}

/* Gives the field its dictionary's number, and the dictionary the field's profile. */
static bool bind_field(struct loader *loader, size_t index)
{
    struct config *config = loader->config;
    struct config_field *field = &loader->fields[index];
    if (!field->dictionary)
        return loader_fail(at_field(loader, index), "needs a `dictionary`");
    size_t number = 0;
    while (number < config->dictionary_count &&
           strcmp(config->dictionaries[number].name, field->dictionary) != 0)
        number++;
    if (number == RECORD_MAX_FIELDS)
        return loader_fail(at_field(loader, index), "there are more than %d dictionaries", RECORD_MAX_FIELDS);
    struct config_dictionary *dictionary = &config->dictionaries[number];
    if (number == config->dictionary_count) {
        loader->dictionary_lines[config->dictionary_count++] = field->line;
        dictionary->name = field->dictionary;
    }
    if (field->profile && dictionary->profile && strcmp(field->profile, dictionary->profile) != 0)
        return loader_fail(at_field(loader, index), "dictionary %s has another profile already",
                           dictionary->name);
    if (field->profile)
        dictionary->profile = field->profile;
    field->record.dictionary = (unsigned)number;
    return true;
}

static bool check_dictionary(struct loader *loader, size_t number)
{
    const struct config *config = loader->config;
    const struct config_dictionary *dictionary = &config->dictionaries[number];
    snprintf(loader->key, sizeof loader->key, "dictionaries.%s", dictionary->name);
    loader->line = loader->dictionary_lines[number];
    if (!value_is_name(loader, dictionary->name, MAX_DICTIONARY_NAME))
        return false;
    if (dictionary->retention_ms && dictionary->retention_ms < 1000)
        return loader_fail(loader, "`retention` is 0, or at least 1s");
    if (!config->input.topics.count)
        return true;
    const struct config_field *user = NULL;
    for (size_t i = 0; i < loader->field_count; i++) {
        const struct config_field *field = &loader->fields[i];
        if (field->record.dictionary != number)
            continue;
        if (user && !config->records.scope && !user->record.scope != !field->record.scope)
            return loader_fail(at_field(loader, i),
                               "fields that share a dictionary all have a scope, or none");
        user = field;
    }
    if (!user)
        return loader_fail(loader, "no field uses this dictionary");
    return dictionary->profile || loader_fail(loader, "needs a `profile`: address, name, text or a file");
}

static bool check_fields(struct loader *loader)
{
    struct config *config = loader->config;
    struct record_field *fields = loader_allocate(loader, loader->field_count * sizeof *fields);
    if (!fields)
        return false;
    for (size_t i = 0; i < loader->field_count; i++) {
        if (!bind_field(loader, i))
            return false;
        fields[i] = loader->fields[i].record;
    }
    config->records.fields = fields;
    config->records.field_count = loader->field_count;
    for (size_t i = 0; i < config->dictionary_count; i++)
        if (!check_dictionary(loader, i))
            return false;

    size_t field;
    canond_error error;
    return record_layout_check(&config->records, &field, &error) ||
           loader_fail(field < loader->field_count ? at_field(loader, field) : loader_at(loader, "scope"),
                       "%s", error.message);
}

static bool check_format(struct loader *loader)
{
    struct record_layout *records = &loader->config->records;
    if (records->format == RECORD_TEXT && records->envelope != RECORD_ENVELOPE_NONE)
        return loader_fail(loader_at(loader, "input.envelope"), "a plain-text value has no envelope");
    if (records->format != RECORD_JSON) {
        if (records->placement == RECORD_IN_VALUE && loader_origin(loader, "output.answers")->line)
            return loader_fail(loader_at(loader, "output.answers"),
                               "only the json format takes answers in the value");
        records->placement = RECORD_IN_HEADERS;
    }
    if (records->format == RECORD_REGISTRY)
        return need(loader, records->registry.url, "registry.url", "input.format is registry");
    return !records->registry.url ||
           loader_fail(loader_at(loader, "registry.url"), "is of no use unless input.format is registry");
}

static bool is_own_topic(const struct config *config, const char *topic)
{
    static const char *const endings[] = {".clusters",  ".events",           ".rejected",
                                          ".changelog", ".changelog-[0-9]*", ".routed-[0-9]*"};
    size_t size = strlen(config->name);
    for (size_t i = 0; strncmp(topic, config->name, size) == 0 && i < sizeof endings / sizeof *endings; i++)
        if (fnmatch(endings[i], topic + size, 0) == 0)
            return true;
    return false;
}

static bool is_input(const struct config *config, const char *topic)
{
    for (size_t i = 0; i < config->input.topics.count; i++)
        if (strcmp(config->input.topics.items[i], topic) == 0)
            return true;
    return false;
}

static bool check_topics(struct loader *loader)
{
    const struct config *config = loader->config;
    loader_at(loader, "input.topics");
    for (size_t i = 0; i < config->input.topics.count; i++) {
        const char *topic = config->input.topics.items[i];
        if (strchr(topic, ','))
            return loader_fail(loader, "write several topics as a list: [one, two]");
        if (!value_is_name(loader, topic, CONFIG_MAX_TOPIC))
            return false;
        if (is_own_topic(config, topic))
            return loader_fail(loader, "%s is one of canond's own topics", topic);
    }
    loader_at(loader, "output.topic");
    if (is_input(config, config->output.topic))
        return loader_fail(loader, "is an input too, so every record would go round for ever");
    if (is_own_topic(config, config->output.topic))
        return loader_fail(loader, "is one of canond's own topics");
    for (size_t i = 0; i < config->input.start.offset_count; i++)
        if (!is_input(config, config->input.start.offsets[i].topic))
            return loader_fail(loader_at(loader, "input.start"), "%s is not in input.topics",
                               config->input.start.offsets[i].topic);
    return true;
}

static bool check_house_routing(struct loader *loader)
{
    const struct config *config = loader->config;
    const struct record_field *field = config->records.fields;
    if (config->records.field_count != 1)
        return loader_fail(loader,
                           "house_number needs exactly one field, as two may belong to different shards");
    for (size_t i = 0; i < field->paths.count; i++)
        if (strstr(field->paths.items[i], "[]") || strstr(field->paths.items[i], "[*]"))
            return loader_fail(loader,
                               "house_number needs one address a record, and the field is in an array");
    const char *profile = config->dictionaries[field->dictionary].profile;
    if (strcmp(profile, "name") == 0 || strcmp(profile, "text") == 0)
        return loader_fail(loader, "house_number needs the address profile");
    return config->routing.accept_reordering ||
           loader_fail(loader, "house_number reorders the records of one key; if that is acceptable, set "
                               "routing.accept_reordering: true");
}

static bool check_routing(struct loader *loader)
{
    struct config *config = loader->config;
    if (config->shards == 1) {
        config->routing.by = CONFIG_ROUTE_NONE;
        return true;
    }
    if (config->routing.by == CONFIG_ROUTE_NONE)
        return loader_fail(loader_at(loader, "shards"),
                           "more than one needs routing.by: scope or house_number, "
                           "or one string would get a canonical form in each");
    loader_at(loader, "routing.by");
    if (config->routing.by == CONFIG_ROUTE_HOUSE_NUMBER)
        return check_house_routing(loader);
    if (!config->records.scope)
        return loader_fail(loader, "routing by scope needs the top-level `scope`");
    for (size_t i = 0; i < loader->field_count; i++)
        if (loader->fields[i].record.scope)
            return loader_fail(at_field(loader, i), "routing by scope allows no `scope` of a field's own");
    return true;
}

static bool check_pipeline(struct loader *loader)
{
    const struct config *config = loader->config;
    const char *why = "input.topics needs it";
    return need(loader, config->name, "name", why) &&
           value_is_name(loader_at(loader, "name"), config->name, MAX_PIPELINE_NAME) &&
           need(loader, config->kafka.brokers, "kafka.brokers", why) &&
           need(loader, config->output.topic, "output.topic", why) &&
           need(loader, loader->field_count ? loader->fields : NULL, "fields", why) && check_format(loader) &&
           check_topics(loader) && check_fields(loader) && check_routing(loader);
}

static bool check_server(struct loader *loader)
{
    struct config *config = loader->config;
    if (config->output.topic || config->kafka.brokers || !config->http.listen)
        return loader_fail(
            loader_at(loader, "input.topics"),
            "is missing; to serve the state folder alone, give http.listen and no kafka or output");
    if (!config->name)
        config->name = "canond";
    return check_fields(loader);
}

bool rules_check(struct loader *loader)
{
    const struct config *config = loader->config;
    return check_state(loader) &&
           (config->input.topics.count ? check_pipeline(loader) : check_server(loader)) &&
           check_section(loader, config->redis.url, "redis.url") &&
           check_section(loader, config->http.listen, "http.listen") &&
           check_section(loader, config->records.registry.url, "registry.url") && endpoints_resolve(loader) &&
           (!config->redis.user || need(loader, config->redis.password, "redis.password", "there is a user"));
}
