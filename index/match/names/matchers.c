/* The matchers of the name and text profiles. They share all but the weighing of words that only one side
 * has: in a name each such word counts, and in a text it is the overlap that does. */
#include "index/match/names/guards.h"
#include "index/match/names/odds.h"
#include "index/match/names/parse.h"

static void read_probe(const canond_profile *profile, const struct phrase *phrase, struct probe *probe)
{
    keys_to_probe(probe, phrase, profile_is_prose(profile));
}

static const char *role_name(uint8_t role)
{
    static const char *const names[ROLE_COUNT] = {
        [ROLE_WORD] = "word",         [ROLE_PROPER] = "proper_name", [ROLE_COMMON] = "common_word",
        [ROLE_CONTRAST] = "contrast", [ROLE_LINK] = "link",          [ROLE_LEGAL] = "legal_form",
        [ROLE_REGION] = "region",     [ROLE_NUMBER] = "number",
    };
    return names[role % ROLE_COUNT];
}

static uint32_t differs(const struct phrase *phrase, const struct phrase *canonical)
{
    struct tokens tokens[2];
    struct aligned own;
    struct aligned other;
    tokens_read(&tokens[0], phrase);
    tokens_read(&tokens[1], canonical);
    align_equal_words(&other, &tokens[1], &own, &tokens[0]);
    uint32_t parts = 0;
    for (unsigned i = 0; i < tokens[1].count; i++) {
        enum role role = tokens[1].token[i].role;
        if (other.pair[i].how == UNPAIRED)
            parts |= 1U << (role == ROLE_NUMBER   ? PART_NUMBER
                            : role == ROLE_LEGAL  ? PART_LEGAL_FORM
                            : role == ROLE_REGION ? PART_REGION
                                                  : PART_WORDS);
    }
    return parts;
}

static struct comparison compare(struct evidence *evidence, const struct side *a, const struct side *b,
                                 char reason[REASON_SIZE])
{
    struct tokens tokens[2];
    tokens_read(&tokens[0], &a->phrase);
    tokens_read(&tokens[1], &b->phrase);
    if (tokens_contradict(&tokens[0], &tokens[1], evidence->prose, reason))
        return (struct comparison){VERDICT_CONTRADICTION, HORIZON};

    struct trial trial;
    trial.evidence = evidence;
    trial.side[0] = a;
    trial.side[1] = b;
    trial.reason = reason;
    align_equal_words(&trial.aligned[0], &tokens[0], &trial.aligned[1], &tokens[1]);
    align_similar_words(&trial.aligned[0], &trial.aligned[1], evidence->lexicon);
    trial_open(&trial);
    if (evidence->prose)
        text_charge_wording(&trial);
    else
        name_charge_wording(&trial);
    return trial_close(&trial);
}

static bool contradicts(const canond_profile *profile, const struct phrase *a, const struct phrase *b,
                        char reason[REASON_SIZE])
{
    struct tokens tokens[2];
    tokens_read(&tokens[0], a);
    tokens_read(&tokens[1], b);
    return tokens_contradict(&tokens[0], &tokens[1], profile_is_prose(profile), reason);
}

#define LONE_AND_TELLING 14 /* letters */

/* A shorter lone word is left out: the crowd around it is one of real names. */
static bool misspells(const canond_profile *profile, const struct phrase *a, const struct phrase *b)
{
    struct tokens tokens[2];
    struct aligned aligned[2];
    tokens_read(&tokens[0], a);
    tokens_read(&tokens[1], b);
    if (tokens[0].count != tokens[1].count ||
        (tokens[0].count == 1 && token_length(tokens[0].token) < LONE_AND_TELLING))
        return false;
    align_equal_words(&aligned[0], &tokens[0], &aligned[1], &tokens[1]);
    align_similar_words(&aligned[0], &aligned[1], &profile->lexicon);
    for (unsigned i = 0; i < tokens[0].count; i++)
        if (aligned[0].pair[i].how != EQUAL && aligned[0].pair[i].how != MISSPELT)
            return false;
    return true;
}

static uint64_t signature(const struct phrase *phrase)
{
    struct tokens tokens;
    tokens_read(&tokens, phrase);
    return tokens_signature(&tokens);
}

/* That of its least used word. The profile vouches for the words that it knows. */
static uint32_t attestation(struct evidence *evidence, const struct phrase *phrase)
{
    struct tokens tokens;
    tokens_read(&tokens, phrase);
    uint32_t least = UINT32_MAX;
    for (const struct token *token = tokens.token; token < tokens.token + tokens.count; token++) {
        bool doubtful = token->role == ROLE_WORD && !token_is_initial(token);
        uint32_t uses = doubtful ? names_word_uses(evidence, token, phrase->scope) : UINT32_MAX;
        least = uses < least ? uses : least;
    }
    return least;
}

#define SHARED_MEMBERS                                                                                  \
    .read = read_probe, .probe_size = sizeof(struct probe), .role_name = role_name, .differs = differs, \
    .evidence_size = sizeof(struct evidence), .evidence_init = names_evidence_init,                     \
    .evidence_regions = names_evidence_regions, .prefetch = names_prefetch, .file = names_file,         \
    .weigh = names_weigh, .search = names_search, .compare = compare, .contradicts = contradicts,       \
    .misspells = misspells, .signature = signature, .attestation = attestation, .first_revision_weight = 2

const struct matcher name_matcher = {
    SHARED_MEMBERS,
    .parse = name_parse,
    .confidence = {85, 89, 91, 95, 97, 98, 98, 99},
};

const struct matcher text_matcher = {
    SHARED_MEMBERS,
    .parse = text_parse,
    .confidence = {80, 88, 90, 92, 93, 94, 96, 98},
};

/* In the order of the classes in parse.h. */
static const char *const classes[] = {
    "ignored", "link",        "number", "contrast", "common", "proper", "legal_form", "leading_legal_form",
    "region",  "number_sign", "real",   NULL,
};

const struct profile_schema name_schema = {"name", &name_matcher, 1, classes, NULL, 0};
const struct profile_schema text_schema = {"text", &text_matcher, 1, classes, NULL, 0};
