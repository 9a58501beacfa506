#include "index/match/names/evidence.h"

#include "index/base/hash.h"

enum census_count {
    CENSUS_FORMS,
    CENSUS_REPEATED,
    CENSUS_NUMBERED,
};

static uint64_t census_key(uint64_t scope, enum census_count count)
{
    return hash_mix(scope, count);
}

void names_evidence_init(struct evidence *evidence, struct memory *memory, bool prose)
{
    wholes_init(&evidence->wholes, memory);
    inverse_init(&evidence->sketched, memory, true);
    tally_init(&evidence->counts, memory);
    evidence->prose = prose;
}

void names_evidence_regions(struct evidence *evidence, region_visitor visit, void *context)
{
    wholes_regions(&evidence->wholes, visit, context);
    inverse_regions(&evidence->sketched, visit, context);
    visit(context, &evidence->counts.table.region);
}

/* The processor follows a longer list by itself. */
#define SKETCHES_AHEAD 48
#define SKETCHES_A_LINE 8

static void prefetch_sketches(const struct inverse *inverse, uint64_t hash)
{
    struct inverse_list list = inverse_get(inverse, hash);
    if (!list.count)
        return;
    for (uint32_t i = 0; i < list.count && i < SKETCHES_AHEAD; i += SKETCHES_A_LINE)
        memory_prefetch(list.sketches + i);
    memory_prefetch(list.sketches + list.count);
    memory_prefetch(list.ids + list.count);
}

void names_prefetch(const struct evidence *evidence, const struct probe *probe, unsigned stage)
{
    struct keys keys;
    keys_from_probe(&keys, probe, NULL, evidence->prose);
    for (unsigned i = 0; i < 2 && keys.whole[i] && !stage; i++)
        wholes_prefetch(&evidence->wholes, keys.whole[i]);
    for (unsigned i = 0; i < keys.ends.words && i < KEYS_IN_PROBE; i++) {
        if (stage)
            prefetch_sketches(&evidence->sketched, keys.key[i].hash);
        else
            inverse_prefetch(&evidence->sketched, keys.key[i].hash);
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
    /* All but one of the forms under a long anagram are nearly always repeats too, however they are typed. */
    if (twinned && keys.whole[0] & KEY_OF_LONG_ANAGRAM)
        tally_add(&evidence->counts, census_key(phrase->scope, CENSUS_REPEATED), change);
    for (const struct key *key = keys.key; key < keys.key + keys.ends.words; key++) {
        if (change > 0)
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
    return (struct census){tally_get(&evidence->counts, census_key(scope, CENSUS_FORMS)),
                           tally_get(&evidence->counts, census_key(scope, CENSUS_REPEATED)),
                           evidence->prose ? tally_get(&evidence->counts, census_key(scope, CENSUS_NUMBERED))
                                           : 0};
}

uint32_t names_word_uses(const struct evidence *evidence, const struct token *token, uint64_t scope)
{
    if (word_is_filed(token))
        return inverse_get(&evidence->sketched, key_of_word(token, scope)).count;
    return word_is_counted(token) ? tally_get(&evidence->counts, key_of_word(token, scope)) : 0;
}
