#include "daemon/pipeline/marker.h"

#include "connectors/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LINE_SIZE = 512,
    MOST_WORDS = 6,
};

void marker_clear(struct marker *marker)
{
    free(marker->inputs);
    *marker = (struct marker){0};
}

void marker_write(const struct marker *marker, struct buffer *text)
{
    char line[LINE_SIZE];
    text->size = 0;
    snprintf(line, sizeof line, "routing %s\n", marker->routing);
    buffer_append_text(text, line);
    for (size_t i = 0; i < marker->dictionary_count; i++) {
        const struct marker_dictionary *item = &marker->dictionaries[i];
        snprintf(line, sizeof line, "dictionary %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", item->name,
                 item->kind, item->version, item->strings, item->clusters);
        buffer_append_text(text, line);
    }
    for (size_t i = 0; i < marker->input_count; i++) {
        const struct marker_input *item = &marker->inputs[i];
        snprintf(line, sizeof line, "next %s %d %" PRId64, item->topic, item->partition, item->next);
        buffer_append_text(text, line);
        snprintf(line, sizeof line, " %" PRId64 " %" PRIu64 "\n", item->next_bookmark.offset,
                 item->next_bookmark.hash);
        buffer_append_text(text, item->next_bookmark.hash ? line : "\n");
    }
    if (marker->moved_to) {
        snprintf(line, sizeof line, "moved %" PRIu64 "\n", marker->moved_to);
        buffer_append_text(text, line);
    }
}

static bool read_number(const char *word, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(word, &end, 10);
    return errno == 0 && *end == '\0' && *number <= most;
}

static bool read_word(char *copy, size_t size, const char *word)
{
    return (size_t)snprintf(copy, size, "%s", word) < size;
}

static bool read_dictionary(struct marker *marker, char *const *words)
{
    if (marker->dictionary_count == STATE_MAX_DICTIONARIES)
        return false;
    struct marker_dictionary *item = &marker->dictionaries[marker->dictionary_count++];
    return read_word(item->name, sizeof item->name, words[1]) &&
           read_word(item->kind, sizeof item->kind, words[2]) &&
           read_number(words[3], UINT64_MAX, &item->version) &&
           read_number(words[4], UINT64_MAX, &item->strings) &&
           read_number(words[5], UINT64_MAX, &item->clusters);
}

static bool read_input(struct marker *marker, char *const *words, bool has_bookmark)
{
    uint64_t partition, offset, last = 0, hash = 0;
    if (strlen(words[1]) >= KAFKA_TOPIC_SIZE || !read_number(words[2], INT32_MAX, &partition) ||
        !read_number(words[3], INT64_MAX, &offset) ||
        (has_bookmark &&
         !(read_number(words[4], INT64_MAX, &last) && read_number(words[5], UINT64_MAX, &hash))))
        return false;
    struct marker_input *input =
        marker_add(marker, &(struct kafka_position){words[1], (int32_t)partition, (int64_t)offset});
    if (input)
        input->bookmark = input->next_bookmark = (struct bookmark){(int64_t)last, hash};
    return input != NULL;
}

static bool read_line(struct marker *marker, char *line)
{
    char *words[MOST_WORDS], *rest;
    size_t count = 0;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (count == MOST_WORDS)
            return false;
        words[count++] = word;
    }
    if (count == 2 && strcmp(words[0], "routing") == 0)
        return read_word(marker->routing, sizeof marker->routing, words[1]);
    if (count == 2 && strcmp(words[0], "moved") == 0)
        return read_number(words[1], CANOND_MAX_SHARDS, &marker->moved_to);
    if (count == 6 && strcmp(words[0], "dictionary") == 0)
        return read_dictionary(marker, words);
    return (count == 4 || count == 6) && strcmp(words[0], "next") == 0 &&
           read_input(marker, words, count == 6);
}

bool marker_read(struct marker *marker, canond_bytes text)
{
    marker_clear(marker);
    while (text.size > 0) {
        char line[LINE_SIZE];
        const char *end = memchr(text.data, '\n', text.size);
        size_t size = end ? (size_t)(end - text.data) : SIZE_MAX;
        if (size >= sizeof line)
            return false;
        memcpy(line, text.data, size);
        line[size] = '\0';
        if (!read_line(marker, line))
            return false;
        text = (canond_bytes){end + 1, text.size - size - 1};
    }
    return marker->routing[0] != '\0';
}

struct marker_input *marker_find(const struct marker *marker, const char *topic, int32_t partition)
{
    for (size_t i = 0; i < marker->input_count; i++)
        if (marker->inputs[i].partition == partition && strcmp(marker->inputs[i].topic, topic) == 0)
            return &marker->inputs[i];
    return NULL;
}

struct marker_input *marker_add(struct marker *marker, const struct kafka_position *position)
{
    struct marker_input *inputs = reallocarray(marker->inputs, marker->input_count + 1, sizeof *inputs);
    if (!inputs)
        return NULL;
    marker->inputs = inputs;
    struct marker_input *input = &inputs[marker->input_count++];
    *input = (struct marker_input){
        .partition = position->partition, .committed = position->offset, .next = position->offset};
    snprintf(input->topic, sizeof input->topic, "%s", position->topic);
    return input;
}

void marker_commit(struct marker *marker)
{
    for (size_t i = 0; i < marker->input_count; i++) {
        marker->inputs[i].committed = marker->inputs[i].next;
        marker->inputs[i].bookmark = marker->inputs[i].next_bookmark;
    }
}

void marker_abort(struct marker *marker)
{
    for (size_t i = 0; i < marker->input_count; i++) {
        marker->inputs[i].next = marker->inputs[i].committed;
        marker->inputs[i].next_bookmark = marker->inputs[i].bookmark;
    }
}

static struct marker_dictionary describe(const struct state_dictionary *dictionary)
{
    canond_statistics statistics = canond_statistics_pending(state_engine(dictionary));
    struct marker_dictionary item = {
        .version = statistics.version, .strings = statistics.strings, .clusters = statistics.clusters};
    read_word(item.name, sizeof item.name, state_dictionary_name(dictionary));
    read_word(item.kind, sizeof item.kind, canond_profile_kind(state_dictionary_profile(dictionary)));
    return item;
}

void marker_describe(struct marker *marker, struct state *state)
{
    size_t count = 0;
    for (const struct state_dictionary *dictionary; (dictionary = state_dictionary_at(state, count)); count++)
        marker->dictionaries[count] = describe(dictionary);
    marker->dictionary_count = count;
}

const char *marker_dropped_dictionary(const struct marker *marker, struct state *state)
{
    for (size_t i = 0; i < marker->dictionary_count; i++)
        if (marker->dictionaries[i].strings > 0 &&
            !state_dictionary_find(state, marker->dictionaries[i].name))
            return marker->dictionaries[i].name;
    return NULL;
}

canond_status marker_compare(const struct marker *marker, struct state *state, canond_error *error)
{
    size_t matched = 0;
    for (size_t i = 0; i < marker->dictionary_count; i++) {
        const struct marker_dictionary *written = &marker->dictionaries[i];
        const struct state_dictionary *dictionary = state_dictionary_find(state, written->name);
        if (!dictionary)
            continue; /* the config no longer names it */
        matched++;
        struct marker_dictionary held = describe(dictionary);
        if (strcmp(held.kind, written->kind) != 0)
            return error_status(
                error, CANOND_CONFLICT,
                "the dictionary %s was learned with the %s profile, and the config gives it %s", held.name,
                written->kind, held.kind);
        if (held.version != written->version || held.strings != written->strings ||
            held.clusters != written->clusters)
            return error_status(error, CANOND_DAMAGED,
                                "the dictionary %s comes to %" PRIu64 " strings in %" PRIu64
                                " clusters at version %" PRIu64 ", where its writer had %" PRIu64
                                " in %" PRIu64 " at %" PRIu64,
                                held.name, held.strings, held.clusters, held.version, written->strings,
                                written->clusters, written->version);
    }
    const char *dropped = marker_dropped_dictionary(marker, state);
    if (dropped && state_dictionary_at(state, matched))
        return error_status(
            error, CANOND_CONFLICT,
            "the config drops the dictionary %s and adds another. A dictionary cannot be renamed; "
            "to replace it with an empty one, add the new one first and drop the old one later",
            dropped);
    return CANOND_OK;
}
