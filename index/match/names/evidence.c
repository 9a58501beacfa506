#include "index/match/names/evidence.h"

#include "index/base/hash.h"

enum census_count {
    CENSUS_FORMS,
    CENSUS_REPEATED,
    CENSUS_LONG,
    CENSUS_TWINS,
    CENSUS_NUMBERED,
};

static uint64_t census_key(uint64_t scope, enum census_count count)
{
    return hash_mix(scope, count);
}

void names_evidence_init(struct evidence *evidence, const canond_profile *profile, struct form_reader reader,
                         struct memory *memory)
{
    wholes_init(&evidence->wholes, memory);
    inverse_init(&evidence->sketched, memory, true);
    inverse_init(&evidence->widespread, memory, false);
    tally_init(&evidence->counts, memory);
    evidence->lexicon = &profile->lexicon;
    evidence->reader = reader;
    evidence->prose = profile_is_prose(profile);
}

void names_evidence_regions(struct evidence *evidence, region_visitor visit, void *context)
{
    wholes_regions(&evidence->wholes, visit, context);
    inverse_regions(&evidence->sketched, visit, context);
    inverse_regions(&evidence->widespread, visit, context);
    visit(context, &evidence->counts.table.region);
}

void names_prefetch(const struct evidence *evidence, const struct probe *probe, unsigned stage)
{
    struct keys keys;
    keys_from_probe(&keys, probe, NULL, evidence->prose);
    for (unsigned i = 0; i < 2 && keys.whole[i] && !stage; i++)
        wholes_prefetch(&evidence->wholes, keys.whole[i]);
    for (unsigned i = 0; i < keys.ends.words && i < KEYS_IN_PROBE; i++) {
        if (i >= keys.ends.pieces && !evidence->prose)
            (stage ? inverse_prefetch_list : inverse_prefetch)(&evidence->widespread, keys.key[i].hash);
        if (stage)
            inverse_prefetch_list(&evidence->sketched, keys.key[i].hash);
        else
            inverse_prefetch(&evidence->sketched, keys.key[i].hash);
    }
}

/* Removes the last form of a list and returns it, or 0 if there is none. */
static uint32_t take_form(struct inverse *inverse, uint64_t hash)
{
    struct inverse_list list = inverse_get(inverse, hash);
    uint32_t form = list.count ? list.ids[list.count - 1] : 0;
    if (form)
        inverse_remove(inverse, hash, form);
    return form;
}

static void add_name_word(struct evidence *evidence, struct key key, uint32_t form)
{
    uint32_t count = inverse_get(&evidence->sketched, key.hash).count;
    if (count ? count < LONGEST_NAME_WORD_LIST : !inverse_get(&evidence->widespread, key.hash).count) {
        inverse_add(&evidence->sketched, key.hash, form, key.sketch);
        return;
    }
    for (; form; form = count ? take_form(&evidence->sketched, key.hash) : 0)
        inverse_add(&evidence->widespread, key.hash, form, 0);
}

static void remove_name_word(struct evidence *evidence, struct key key, uint32_t form)
{
    uint32_t count = inverse_get(&evidence->widespread, key.hash).count;
    inverse_remove(count ? &evidence->widespread : &evidence->sketched, key.hash, form);
    while (count == LONGEST_NAME_WORD_LIST + 1 && (form = take_form(&evidence->widespread, key.hash))) {
        struct phrase phrase = evidence->reader.phrase(evidence->reader.context, form);
        struct keys keys;
        keys_make(&keys, &phrase, false);
        const struct key *own = keys.key + keys.ends.pieces;
        while (own->hash != key.hash)
            own++;
        inverse_add(&evidence->sketched, key.hash, form, own->sketch);
    }
}

void names_file(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                uint32_t form, int change)
{
    struct keys keys;
    keys_from_probe(&keys, probe, phrase, evidence->prose);
    bool twinned = false;
    for (unsigned i = 0; i < 2 && keys.whole[i]; i++)
        twinned |= (change > 0 ? wholes_add : wholes_remove)(&evidence->wholes, keys.whole[i], form) && !i;
    if (keys.whole[0] & KEY_OF_LONG_ANAGRAM)
        tally_add(&evidence->counts, census_key(phrase->scope, twinned ? CENSUS_TWINS : CENSUS_LONG), change);
    for (const struct key *key = keys.key; key < keys.key + keys.ends.words; key++) {
        if (key >= keys.key + keys.ends.pieces && !evidence->prose)
            (change > 0 ? add_name_word : remove_name_word)(evidence, *key, form);
        else if (change > 0)
            inverse_add(&evidence->sketched, key->hash, form, key->sketch);
        else
            inverse_remove(&evidence->sketched, key->hash, form);
    }
    for (unsigned i = keys.ends.words; i < keys.ends.counted; i++)
        tally_add(&evidence->counts, keys.key[i].hash, change);
    tally_add(&evidence->counts, census_key(phrase->scope, CENSUS_FORMS), change);
    if (keys.ends.numbered && evidence->prose)
        tally_add(&evidence->counts, census_key(phrase->scope, CENSUS_NUMBERED), change);
}

void names_weigh(struct evidence *evidence, const struct phrase *phrase, uint32_t form, uint32_t before,
                 uint32_t after)
{
    int change = (after > 1) - (before > 1);
    if (change)
        tally_add(&evidence->counts, census_key(phrase->scope, CENSUS_REPEATED), change);
    if ((after >= WEIGHT_FREQUENT) == (before >= WEIGHT_FREQUENT))
        return;
    struct keys keys;
    keys_make(&keys, phrase, evidence->prose);
    for (unsigned i = 0; i < keys.ends.pieces; i++)
        (after > before ? wholes_add : wholes_remove)(&evidence->wholes, key_of_frequent(keys.key[i]), form);
}

struct census names_census(const struct evidence *evidence, uint64_t scope)
{
    const struct tally *counts = &evidence->counts;
    return (struct census){
        .forms = tally_get(counts, census_key(scope, CENSUS_FORMS)),
        .repeated = tally_get(counts, census_key(scope, CENSUS_REPEATED)),
        .long_anagrams = tally_get(counts, census_key(scope, CENSUS_LONG)),
        .twins = tally_get(counts, census_key(scope, CENSUS_TWINS)),
        .numbered = evidence->prose ? tally_get(counts, census_key(scope, CENSUS_NUMBERED)) : 0,
    };
}

uint32_t names_word_uses(const struct evidence *evidence, const struct token *token, uint64_t scope)
{
    uint64_t key = key_of_word(token, scope);
    if (!word_is_filed(token))
        return word_is_counted(token) ? tally_get(&evidence->counts, key) : 0;
    uint32_t uses = inverse_get(&evidence->sketched, key).count;
    return uses ? uses : inverse_get(&evidence->widespread, key).count;
}
