/* The matchers and profiles, through a dictionary. A line of the input is a string to learn, or an order:
 *
 *   =A|B merge    !A|B separate    ^A pin    +A|ID import    -A forget    _A forget its cluster
 *   ?A explain    *A learn it 40 times       @SCOPE          . commit     < abort */
#include "fuzz.h"
#include "index/base/hash.h"
#include "index/canond_corrections.h"

#define SLICE 1000

static bool check_answer(void *context, size_t index, const canond_answer *answer)
{
    (void)context, (void)index;
    assert((answer->cluster == 0) == (answer->match == CANOND_MATCH_UNMATCHED));
    assert(answer->confidence >= 0 && answer->confidence <= 1);
    assert(!answer->cluster || (answer->canonical.size && answer->canonical.size <= CANOND_MAX_STRING));
    return true;
}

static canond_status obey(canond_dictionary *dictionary, canond_bytes line, canond_bytes *scope)
{
    canond_bytes second = line;
    unsigned order = take_byte(&second);
    canond_input first = {.string = take_until(&second, '|'), .scope = *scope};
    canond_rule rule = {.scope = *scope, .a = first.string};
    canond_explanation explanation;
    canond_error error;
    uint64_t number;
    switch (order) {
    case '=':
    case '!':
        rule.kind = order == '=' ? CANOND_RULE_MERGE : CANOND_RULE_SEPARATE;
        rule.b = second;
        return canond_rule_add(dictionary, &rule, &error);
    case '^':
        rule.kind = CANOND_RULE_PIN;
        return canond_rule_add(dictionary, &rule, &error);
    case '+':
        return canond_master_import(dictionary, &(canond_master){*scope, first.string, second}, &number,
                                    &error);
    case '-':
    case '_':
        return canond_forget(dictionary, &first, order == '_', &number);
    case '?':
        return canond_explain(dictionary, &first, &explanation);
    case '*':
        for (int i = 0; i < 40; i++)
            canond_learn(dictionary, &first, 1, check_answer, NULL);
        return CANOND_OK;
    case '@':
        *scope = first.string;
        return CANOND_OK;
    case '.':
        return canond_commit(dictionary);
    case '<':
        return canond_abort(dictionary);
    default:
        return canond_learn(dictionary, &(canond_input){.string = line, .scope = *scope}, 1, check_answer,
                            NULL);
    }
}

void play(canond_dictionary *dictionary, canond_bytes script)
{
    canond_bytes scope = {0};
    while (script.size) {
        canond_status status = obey(dictionary, take_until(&script, '\n'), &scope);
        assert(status != CANOND_DAMAGED && status != CANOND_NO_MEMORY);
    }
    assert(canond_commit(dictionary) == CANOND_OK);
}

static uint64_t hash_texts(uint64_t hash, canond_bytes a, canond_bytes b)
{
    return hash_bytes(a.data, a.size, hash_bytes(b.data, b.size, hash));
}

/* These add to a sum, since scans have no set order. */
static bool add_entry(void *sum, const canond_entry *entry)
{
    uint64_t hash = hash_texts(hash_mix(entry->count, entry->answer.cluster), entry->scope, entry->string);
    *(uint64_t *)sum += hash_texts(hash, entry->answer.canonical, entry->answer.reference);
    return check_answer(NULL, 0, &entry->answer);
}

static bool add_cluster(void *sum, const canond_cluster *cluster)
{
    *(uint64_t *)sum +=
        hash_texts(hash_mix(cluster->id, cluster->current), cluster->scope, cluster->canonical);
    return true;
}

static bool add_rule(void *sum, const canond_rule *rule)
{
    *(uint64_t *)sum += hash_texts(hash_bytes(rule->note.data, rule->note.size, rule->id), rule->a, rule->b);
    return true;
}

uint64_t survey(canond_dictionary *dictionary)
{
    uint64_t hash = 0;
    for (uint64_t cursor = 0; cursor != CANOND_SCAN_END;)
        assert(canond_scan_strings(dictionary, &cursor, SLICE, add_entry, &hash) == CANOND_OK);
    for (uint64_t cursor = 0; cursor != CANOND_SCAN_END;)
        assert(canond_scan_clusters(dictionary, &cursor, SLICE, add_cluster, &hash) == CANOND_OK);
    assert(canond_rules(dictionary, add_rule, &hash) == CANOND_OK);
    return hash;
}

static bool apply_fact(void *dictionary, canond_bytes key, canond_bytes value)
{
    return canond_apply_fact(dictionary, key, value) == CANOND_OK;
}

/* Whatever was learned, its facts must rebuild it, and the copy must go on as the original does. */
static void play_and_copy(const canond_profile *profile, canond_bytes script)
{
    canond_options options = {.profile = profile, .transactional = true};
    canond_dictionary *original = canond_dictionary_new(&options), *copy = canond_dictionary_new(&options);
    canond_bytes before = take_until(&script, '~');
    play(original, before);
    assert(canond_all_facts(original, apply_fact, copy) == CANOND_OK && canond_settle(copy) == CANOND_OK);
    play(original, script);
    play(copy, script);
    assert(survey(original) == survey(copy));
    canond_dictionary_free(original);
    canond_dictionary_free(copy);
}

const canond_profile *built_in_profile(const char *name)
{
    static canond_profile *profile; /* a run has one target, so one profile */
    canond_error error;
    return profile ? profile : (profile = canond_profile_load(name, &error));
}

void fuzz_address(canond_bytes input)
{
    play_and_copy(built_in_profile("address"), input);
}

void fuzz_name(canond_bytes input)
{
    play_and_copy(built_in_profile("name"), input);
}

void fuzz_text(canond_bytes input)
{
    play_and_copy(built_in_profile("text"), input);
}

/* A profile's YAML, a form feed, and a script. */
void fuzz_profile(canond_bytes input)
{
    canond_error error;
    canond_profile *profile = canond_profile_load(file_of(take_until(&input, '\f')), &error);
    if (profile)
        play_and_copy(profile, input);
    canond_profile_free(profile);
}
