/* What a dictionary of names or texts shows: which forms are filed under each key, how many use each word,
 * and how often strings come again. */
#ifndef CANOND_NAMES_EVIDENCE_H
#define CANOND_NAMES_EVIDENCE_H

#include "index/base/inverse.h"
#include "index/base/tally.h"
#include "index/match/matcher.h"
#include "index/match/names/keys.h"
#include "index/match/names/wholes.h"
#include "index/profile/profile.h"

/* A word of more names than this is widespread. */
#define LONGEST_NAME_WORD_LIST 256

struct evidence {
    struct wholes wholes;      /* anagrams and sounds, and the pieces of frequent forms */
    struct inverse sketched;   /* words and pieces */
    struct inverse widespread; /* the words of names that are too common to search by, with no sketches */
    struct tally counts;       /* of the words that have no key, and the census of each scope */
    const struct lexicon *lexicon;
    struct form_reader reader;
    bool prose;
};

static inline bool profile_is_prose(const canond_profile *profile)
{
    return profile->schema == &text_schema;
}

struct census {
    uint32_t forms;
    uint32_t repeated;      /* forms of more than one record */
    uint32_t long_anagrams; /* sets of letters so long that two forms hardly share one by chance */
    uint32_t twins;         /* further forms with such a set: nearly always other spellings of the first */
    uint32_t numbered;      /* texts that state a number */
};

void names_evidence_init(struct evidence *evidence, const canond_profile *profile, struct form_reader reader,
                         struct memory *memory);
void names_evidence_regions(struct evidence *evidence, region_visitor visit, void *context);

void names_prefetch(const struct evidence *evidence, const struct probe *probe, unsigned stage);
void names_file(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                uint32_t form, int change);
void names_weigh(struct evidence *evidence, const struct phrase *phrase, uint32_t form, uint32_t before,
                 uint32_t after);
void names_search(struct evidence *evidence, const struct side *a, const struct probe *probe,
                  struct region *forms);

struct census names_census(const struct evidence *evidence, uint64_t scope);
/* The filed forms that hold the word. */
uint32_t names_word_uses(const struct evidence *evidence, const struct token *token, uint64_t scope);

#endif
