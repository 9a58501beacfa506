/* The table of settings: the one place that gives each its key, type, range, default and meaning. */
#ifndef CANOND_CONFIG_SETTINGS_H
#define CANOND_CONFIG_SETTINGS_H

#include "daemon/config/config.h"

#define SETTINGS_MAX 128

/* Each with the C type that it fills. */
enum setting_type {
    SETTING_TEXT,       /* const char * */
    SETTING_NAME,       /* const char *, fit for a topic's name */
    SETTING_FILE,       /* const char *, relative to the config's folder */
    SETTING_SECRET,     /* const char *, never written in the config itself */
    SETTING_PROFILE,    /* const char * */
    SETTING_ADDRESSES,  /* const char *: a list, joined with commas */
    SETTING_LIST,       /* struct text_list */
    SETTING_SWITCH,     /* bool */
    SETTING_CHOICE,     /* an enum, in the order of `choices` */
    SETTING_COUNT,      /* uint64_t */
    SETTING_SIZE,       /* uint64_t bytes */
    SETTING_DURATION,   /* uint64_t milliseconds */
    SETTING_FRACTION,   /* double */
    SETTING_PROPERTIES, /* struct config_properties */
    SETTING_START,      /* struct config_start */
};

/* A key that begins with one of these lies in a `struct config_field` or a `struct config_dictionary`. */
#define FIELD_PREFIX "fields[]."
#define DICTIONARY_PREFIX "dictionaries.NAME."

struct setting {
    const char *key;
    enum setting_type type;
    size_t offset;
    const char *text;
    const char *fallback;     /* the default, as a user would write it */
    const char *least, *most; /* likewise */
    const char *choices;      /* separated by ", " */
    bool reloadable;
};

/* A field as it is written, before its dictionary has a number. */
struct config_field {
    struct record_field record;
    const char *dictionary, *profile;
    unsigned line;
};

extern const struct setting settings[];
extern const size_t setting_count;

const struct setting *setting_find(const char *key);

static inline bool setting_is_under(const struct setting *setting, const char *prefix)
{
    return __builtin_strncmp(setting->key, prefix, __builtin_strlen(prefix)) == 0;
}

/* "", FIELD_PREFIX or DICTIONARY_PREFIX. */
const char *setting_group(const struct setting *setting);

#endif
