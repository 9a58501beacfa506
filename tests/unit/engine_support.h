/* What the engine's tests share: dictionaries by profile name, and answers as plain values. */
#ifndef CANOND_TEST_ENGINE_SUPPORT_H
#define CANOND_TEST_ENGINE_SUPPORT_H

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "index/canond_corrections.h"

struct reply {
    canond_id cluster;
    char canonical[CANOND_MAX_STRING + 1];
    char reference[CANOND_MAX_REFERENCE + 1];
    canond_match match;
    float confidence;
    uint32_t differs;
    uint64_t version;
};

static inline canond_bytes bytes_of(const char *text)
{
    return (canond_bytes){text, text ? strlen(text) : 0};
}

static inline void copy_text(char *to, size_t room, canond_bytes text)
{
    (void)snprintf(to, room, "%.*s", (int)text.size, text.size ? text.data : "");
}

static inline bool keep_reply(void *context, size_t index, const canond_answer *answer)
{
    struct reply *reply = (struct reply *)context + index;
    *reply = (struct reply){.cluster = answer->cluster,
                            .match = answer->match,
                            .confidence = answer->confidence,
                            .differs = answer->differs,
                            .version = answer->version};
    copy_text(reply->canonical, sizeof reply->canonical, answer->canonical);
    copy_text(reply->reference, sizeof reply->reference, answer->reference);
    return true;
}

/* The profile lives as long as the test's process. */
static inline canond_dictionary *open_dictionary(const char *profile, canond_options options)
{
    static canond_profile *loaded[3];
    size_t place = profile[0] == 'a' ? 0 : profile[0] == 'n' ? 1 : 2;
    canond_error error;
    if (!loaded[place])
        loaded[place] = canond_profile_load(profile, &error);
    cr_assert_not_null(loaded[place], "%s", error.message);
    options.profile = loaded[place];
    canond_dictionary *dictionary = canond_dictionary_new(&options);
    cr_assert_not_null(dictionary);
    return dictionary;
}

static inline struct reply learn_input(canond_dictionary *dictionary, canond_input input)
{
    struct reply reply;
    cr_assert_eq(canond_learn(dictionary, &input, 1, keep_reply, &reply), CANOND_OK);
    return reply;
}

static inline struct reply learn_times(canond_dictionary *dictionary, const char *string, int times)
{
    while (--times > 0)
        learn_input(dictionary, (canond_input){.string = bytes_of(string)});
    return learn_input(dictionary, (canond_input){.string = bytes_of(string)});
}

static inline struct reply learn(canond_dictionary *dictionary, const char *string)
{
    return learn_times(dictionary, string, 1);
}

static inline struct reply look_up_input(canond_dictionary *dictionary, canond_input input)
{
    struct reply reply;
    cr_assert_eq(canond_lookup(dictionary, &input, 1, keep_reply, &reply), CANOND_OK);
    return reply;
}

static inline struct reply look_up(canond_dictionary *dictionary, const char *string)
{
    return look_up_input(dictionary, (canond_input){.string = bytes_of(string)});
}

static inline bool together(canond_dictionary *dictionary, const char *a, const char *b)
{
    canond_id cluster = look_up(dictionary, a).cluster;
    return cluster && cluster == look_up(dictionary, b).cluster;
}

#endif
