/* Holds a matcher's search against comparing a string with every form.
 *
 * usage: bench_recall PROFILE FILE QUERIES
 * Files the forms of FILE, asks about QUERIES of them, and prints JSON. A match is a form near enough to be
 * joined. What decides is the nearest, so `found` counts the queries whose search holds a match as near as
 * any; `pairs_found` counts all matches. */
#include "index/base/hash.h"
#include "index/base/tally.h"
#include "index/match/matcher.h"
#include "tests/bench/lines.h"

struct form {
    size_t start; /* in the phrases */
    uint32_t size, weight;
};

struct corpus {
    const canond_profile *profile;
    const struct matcher *matcher;
    struct evidence *evidence;
    struct region phrases, forms;
};

struct score {
    size_t queries, candidates, matched, found, pairs, pairs_found;
};

static struct memory memory;

static struct side side_of(const struct corpus *corpus, size_t index)
{
    const struct form *form = REGION_ITEMS(&corpus->forms, struct form) + index;
    return (struct side){
        {(const uint8_t *)corpus->phrases.base + form->start, form->size, 0}, form->weight, true};
}

static struct phrase phrase_of(const void *corpus, uint32_t form)
{
    return side_of(corpus, form - 1).phrase;
}

static void read_forms(struct corpus *corpus, const struct lines *lines)
{
    struct tally numbers; /* from 1, by the hash of the phrase */
    tally_init(&numbers, &memory);
    for (size_t i = 0; i < lines->count; i++) {
        uint8_t room[PHRASE_MAX_BYTES + 64];
        struct phrase_builder phrase = {.bytes = room};
        if (!canond_input_fault(&lines->inputs[i]))
            corpus->matcher->parse(corpus->profile, lines->inputs[i].string, &phrase);
        if (!phrase.size || phrase.overflowed)
            continue;
        uint64_t hash = hash_bytes(room, phrase.size, 0);
        uint32_t number = tally_get(&numbers, hash);
        if (number && corpus->forms.base) {
            REGION_ITEMS(&corpus->forms, struct form)[number - 1].weight++;
        } else {
            *REGION_PUSH(&corpus->forms, struct form) = (struct form){corpus->phrases.used, phrase.size, 1};
            memcpy(region_append(&corpus->phrases, phrase.size), room, phrase.size);
            tally_add(&numbers, hash, (int64_t)REGION_COUNT(&corpus->forms, struct form));
        }
    }
    region_free(&numbers.table.region);
}

static void file_forms(struct corpus *corpus)
{
    for (uint32_t i = 0; i < REGION_COUNT(&corpus->forms, struct form); i++) {
        struct side side = side_of(corpus, i);
        struct probe probe;
        corpus->matcher->read(corpus->profile, &side.phrase, &probe);
        corpus->matcher->file(corpus->evidence, &side.phrase, &probe, i + 1, 1);
        if (corpus->matcher->weigh)
            corpus->matcher->weigh(corpus->evidence, &side.phrase, i + 1, 0, side.weight);
    }
}

static bool holds(const struct region *candidates, size_t id)
{
    for (size_t i = 0; i < REGION_COUNT(candidates, uint32_t); i++)
        if (REGION_ITEMS(candidates, uint32_t)[i] == id)
            return true;
    return false;
}

static void ask(struct corpus *corpus, size_t index, struct region *candidates, struct score *score)
{
    struct side query = side_of(corpus, index);
    struct probe probe;
    corpus->matcher->read(corpus->profile, &query.phrase, &probe);
    candidates->used = 0;
    corpus->matcher->search(corpus->evidence, &query, &probe, candidates);
    uint32_t nearest = HORIZON;
    uint32_t nearest_found = HORIZON;
    for (size_t i = 0; i < REGION_COUNT(&corpus->forms, struct form); i++) {
        struct side other = side_of(corpus, i);
        struct comparison comparison = corpus->matcher->compare(corpus->evidence, &query, &other, NULL);
        if (i == index || comparison.verdict != VERDICT_COMPATIBLE || comparison.distance >= HORIZON / 2)
            continue;
        bool found = holds(candidates, i + 1);
        score->pairs++;
        score->pairs_found += found;
        nearest = comparison.distance < nearest ? comparison.distance : nearest;
        nearest_found = found && comparison.distance < nearest_found ? comparison.distance : nearest_found;
    }
    score->queries++;
    score->candidates += REGION_COUNT(candidates, uint32_t);
    score->matched += nearest < HORIZON;
    score->found += nearest < HORIZON && nearest_found == nearest;
}

static void free_region(void *context, struct region *region)
{
    (void)context;
    region_free(region);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: bench_recall PROFILE FILE QUERIES");
    if (setjmp(memory.exhausted))
        errx(1, "out of memory");
    canond_error error;
    canond_profile *profile = canond_profile_load(argv[1], &error);
    if (!profile)
        errx(1, "%s", error.message);
    const struct matcher *matcher = profile_matcher(profile);
    struct corpus corpus = {profile, matcher, calloc(1, matcher->evidence_size), region_empty(&memory),
                            region_empty(&memory)};
    if (!corpus.evidence)
        err(1, "the evidence");
    matcher->evidence_init(corpus.evidence, profile, (struct form_reader){phrase_of, &corpus}, &memory);
    struct lines lines = lines_read(argv[2]);
    read_forms(&corpus, &lines);
    file_forms(&corpus);

    size_t forms = REGION_COUNT(&corpus.forms, struct form);
    size_t queries = strtoul(argv[3], NULL, 10);
    queries = queries < forms ? queries : forms;
    struct region candidates = region_empty(&memory);
    struct score score = {0};
    for (size_t i = 0; i < queries; i++)
        ask(&corpus, i * forms / queries, &candidates, &score);
    printf("{\"forms\": %zu, \"queries\": %zu, \"candidates\": %zu, \"matched\": %zu, \"found\": %zu, "
           "\"pairs\": %zu, \"pairs_found\": %zu}\n",
           forms, score.queries, score.candidates, score.matched, score.found, score.pairs,
           score.pairs_found);

    region_free(&candidates);
    region_free(&corpus.phrases);
    region_free(&corpus.forms);
    matcher->evidence_regions(corpus.evidence, free_region, NULL);
    free(corpus.evidence);
    lines_free(&lines);
    canond_profile_free(profile);
    return 0;
}
