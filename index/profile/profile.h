/* A profile: a matcher, with the words and settings that a YAML file gives it.
 *
 *   extends: address            # not in the built-in files, conf/profiles/KIND.yaml
 *   settings: {level: building}
 *   placeholders: [n/a, same as above]
 *   short_forms:                # standard: [other spellings]; they take on the classes of the standard form
 *     boulevard: [blvrd]
 *   words:                      # by class: a list of words, or standard: [other spellings]
 *     article: [the, de, la]
 *     direction: {n: [north, nord]}
 *     short_form: {st: [saint]} # as under short_forms, but taking on no other class
 *
 * Every text is folded by index/text into words, which the lexicon joins by single spaces.
 */
#ifndef CANOND_PROFILE_H
#define CANOND_PROFILE_H

#include "index/match/matcher.h"
#include "index/profile/lexicon.h"

/* The classes of every profile. A matcher numbers its own from CLASS_FIRST_OWN. */
enum {
    CLASS_PLACEHOLDER, /* a whole string that stands for no value; "n/a" is the entry "n a" */
    CLASS_SHORT_FORM,  /* its standard form is the word to use; a standard form leads to itself */
    CLASS_FIRST_OWN
};

#define PROFILE_MAX_SETTINGS 8

struct profile_setting {
    const char *name;
    const char *const *choices; /* ends with NULL; the first is the default */
};

struct profile_schema {
    const char *kind;
    const struct matcher *matcher;
    uint32_t version;                       /* raise it when the code gives other phrases or evidence */
    const char *const *classes;             /* the keys under `words`, from CLASS_FIRST_OWN; ends with NULL */
    const struct profile_setting *settings; /* ends with a NULL name; may be NULL */
    uint32_t listed_classes;                /* bits: the classes whose words go into `listed` */
};

/* Each is defined beside its matcher. */
extern const struct profile_schema address_schema, name_schema, text_schema;

struct canond_profile {
    const struct profile_schema *schema;
    struct lexicon lexicon;
    uint8_t settings[PROFILE_MAX_SETTINGS]; /* for each of the schema's settings, the index of its choice */
    const struct lexeme **listed;           /* for words that must be found by more than their spelling */
    size_t listed_count;
    uint64_t fingerprint;
};

#endif
