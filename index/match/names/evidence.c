#include "index/match/names/evidence.h"

#include "index/base/hash.h"

enum census_count {
    CENSUS_FORMS,
    CENSUS_REPEATED,
};

static uint64_t census_key(uint64_t scope, enum census_count count)
{
    return hash_mix(scope, count);
}

void names_evidence_init(struct evidence *evidence, struct memory *memory, bool prose)
{
    inverse_init(&evidence->skeletons, memory, false);
    inverse_init(&evidence->sketched, memory, true);
    tally_init(&evidence->counts, memory);
    evidence->prose = prose;
}

void names_evidence_regions(struct evidence *evidence, region_visitor visit, void *context)
{
    inverse_regions(&evidence->skeletons, visit, context);
    inverse_regions(&evidence->sketched, visit, context);
    visit(context, &evidence->counts.table.region);
}

#define PROBE_SIZE (sizeof(struct probe) / sizeof(uint64_t))

/* A probe holds the skeleton, then as many other keys as fit, then 0. */
void names_probe(const struct phrase *phrase, bool prose, struct probe *probe)
{
    struct tokens tokens;
    struct keys keys;
    tokens_read(&tokens, phrase);
    keys_make(&keys, &tokens, phrase->scope, prose);
    *probe = (struct probe){{keys.skeleton}};
    size_t count = 1;
    for (unsigned i = 0; i < keys.piece_count; i++)
        probe->words[count++] = keys.piece[i].hash;
    for (unsigned i = 0; i < keys.word_count && count < PROBE_SIZE; i++)
        probe->words[count++] = keys.word[i].hash;
}

void names_prefetch(const struct evidence *evidence, const struct probe *probe, unsigned stage)
{
    if (!stage)
        inverse_prefetch(&evidence->skeletons, probe->words[0]);
    for (size_t i = 1; i < PROBE_SIZE && probe->words[i]; i++) {
        if (stage)
            inverse_prefetch_list(&evidence->sketched, probe->words[i]);
        else
            inverse_prefetch(&evidence->sketched, probe->words[i]);
    }
}

static void change_list(struct inverse *inverse, struct key key, uint32_t form, int change)
{
    if (change > 0)
        inverse_add(inverse, key.hash, form, key.sketch);
    else
        inverse_remove(inverse, key.hash, form);
}

/* Legal forms, links and regions are not counted, and nothing asks about them. */
static bool is_tallied(const struct token *token)
{
    return token->role == ROLE_COMMON || token->role == ROLE_CONTRAST;
}

void names_file(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                uint32_t form, int change)
{
    (void)probe;
    struct tokens tokens;
    struct keys keys;
    tokens_read(&tokens, phrase);
    keys_make(&keys, &tokens, phrase->scope, evidence->prose);
    change_list(&evidence->skeletons, (struct key){keys.skeleton, 0}, form, change);
    for (unsigned i = 0; i < keys.piece_count; i++)
        change_list(&evidence->sketched, keys.piece[i], form, change);
    for (unsigned i = 0; i < keys.word_count; i++)
        change_list(&evidence->sketched, keys.word[i], form, change);
    for (unsigned i = 0; i < tokens.count; i++)
        if (is_tallied(&tokens.token[i]))
            tally_add(&evidence->counts, key_of_word(&tokens.token[i], phrase->scope), change);
    tally_add(&evidence->counts, census_key(phrase->scope, CENSUS_FORMS), change);
}

void names_weigh(struct evidence *evidence, const struct phrase *phrase, uint32_t before, uint32_t after)
{
    int change = (after > 1) - (before > 1);
    if (change)
        tally_add(&evidence->counts, census_key(phrase->scope, CENSUS_REPEATED), change);
}

struct census names_census(const struct evidence *evidence, uint64_t scope)
{
    return (struct census){tally_get(&evidence->counts, census_key(scope, CENSUS_FORMS)),
                           tally_get(&evidence->counts, census_key(scope, CENSUS_REPEATED))};
}

uint32_t names_word_uses(const struct evidence *evidence, const struct token *token, uint64_t scope)
{
    if (key_is_made_for(token))
        return inverse_get(&evidence->sketched, key_of_word(token, scope)).count;
    return is_tallied(token) ? tally_get(&evidence->counts, key_of_word(token, scope)) : 0;
}
