/* The papers' worked examples, and the fast paths against the papers' definitions written out plainly. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "index/base/proximity.h"
#include "index/papers/closs.h"
#include "index/papers/gpc.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MAX_STRINGS 3000
#define MAX_LENGTH 48

static struct memory memory;
static struct corpus corpus;
static struct gpc gpc;
static canond_counted strings[MAX_STRINGS];
static canond_grouping groupings[MAX_STRINGS];

static void unload(void)
{
    gpc_free(&gpc);
    corpus_free(&corpus);
    memset(&gpc, 0, sizeof gpc);
    memset(&corpus, 0, sizeof corpus);
}

TestSuite(papers, .fini = unload);

static void index_strings(size_t count, unsigned q)
{
    unload();
    corpus_build(&corpus, &memory, strings, (uint32_t)count, q);
    gpc_init(&gpc, &corpus, &(canond_papers_options){0}, &memory);
}

static void load(const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        strings[i] = (canond_counted){{texts[i], strlen(texts[i])}, 1};
    index_strings(count, 2);
}

static size_t overlap(const char *a, const char *b, unsigned q)
{
    uint64_t left[QGRAM_ROOM(MAX_LENGTH)], right[QGRAM_ROOM(MAX_LENGTH)];
    size_t left_count = qgram_split(a, strlen(a), q, 0, left);
    size_t right_count = qgram_split(b, strlen(b), q, 0, right), shared = 0;
    for (size_t i = 0; i < left_count; i++)
        for (size_t j = 0; j < right_count; j++)
            shared += left[i] == right[j];
    return shared;
}

static const uint32_t *graph_of(uint32_t string)
{
    static uint32_t size[BAG_MAX + 1];
    overlaps_count(&gpc.overlaps, corpus_bag(&corpus, string));
    overlaps_graph(&gpc.overlaps, size);
    return size;
}

static void cluster(canond_papers_options options)
{
    cr_assert_eq(canond_papers_cluster(&options, strings, corpus.count, groupings), CANOND_OK);
}

/* ---- Mazeika and Böhlen ---- */

/* Example 3.3 names its fourth string "sydney", like the sixth, but prints the bag of "sydny". */
static const char *const jacob[] = {"jacob", "jacop", "jakob", "sydny", "sydni", "sydney"};

Test(papers, george_has_seven_grams_and_its_two_ge_differ)
{
    uint64_t grams[QGRAM_ROOM(6)];
    cr_assert_eq(qgram_split("george", 6, 2, 0, grams), 7);
    cr_assert_neq(grams[1], grams[5]);
    cr_assert_eq(overlap("george", "george", 2), 7);
    cr_assert_eq(overlap("george", "xgex", 2), 1);
    cr_assert_eq(overlap("george", "xgexgexgex", 2), 2);
}

Test(papers, grams_are_of_code_points_and_padding_is_no_character)
{
    cr_assert_eq(overlap("東京都", "東京都", 2), 4);
    cr_assert_eq(overlap("東京都", "東京府", 3), 2);
    cr_assert_eq(overlap("é", "è", 1), 0);
    cr_assert_eq(overlap("a", "#a$", 2), 0);
    cr_assert_eq(overlap("aaaaaa", "aaaa", 1), 4);
}

Test(papers, example_3_2_overlaps)
{
    cr_assert_eq(overlap("jacob", "jacop", 2), 4);
    cr_assert_eq(overlap("syndny", "jacob", 2), 0);
    /* The copy prints o(syndny, sydni) = 4, but they share only #s, sy and dn. The 4 is that of "sydny". */
    cr_assert_eq(overlap("syndny", "sydni", 2), 3);
    cr_assert_eq(overlap("sydny", "sydni", 2), 4);
}

static unsigned intersection(const uint32_t *grams, unsigned count)
{
    sample_intersect(&corpus, (struct bag){grams, count}, &gpc.pool);
    unsigned ids = 0;
    for (size_t i = 0; i < REGION_COUNT(&gpc.pool, uint32_t); i++)
        ids = ids * 10 + REGION_ITEMS(&gpc.pool, uint32_t)[i] + 1;
    return ids; /* one digit a string, numbered from 1 as in the paper */
}

Test(papers, example_3_3_inverse_strings)
{
    load(jacob, COUNT(jacob));
    /* The copy prints {1, 2, 3} for ac, co and ob, but "jakob" has no ac or co, and "jacop" no ob. */
    const unsigned of_jacob[] = {123, 123, 12, 12, 13, 13};
    /* It prints {5} for ne and ey, which only the sixth string has. */
    const unsigned of_sydney[] = {456, 456, 456, 456, 6, 6, 46};
    for (size_t i = 0; i < COUNT(of_jacob); i++)
        cr_assert_eq(intersection(corpus_bag(&corpus, 0).grams + i, 1), of_jacob[i]);
    for (size_t i = 0; i < COUNT(of_sydney); i++)
        cr_assert_eq(intersection(corpus_bag(&corpus, 5).grams + i, 1), of_sydney[i]);
}

Test(papers, example_4_1_jacob_has_border_4)
{
    load(jacob, COUNT(jacob));
    const uint32_t printed[] = {6, 3, 3, 3, 3, 1, 1};
    cr_assert_arr_eq(graph_of(0), printed, sizeof printed);
    struct found_cluster found = gpc_find_cluster(&gpc, 0);
    cr_assert_eq(found.border, 4);
    cr_assert_eq(found.count, 3);

    strings[5].count = 2;
    cluster((canond_papers_options){0});
    const canond_grouping expected[] = {{0, 0}, {0, 0}, {0, 0}, {1, 5}, {1, 5}, {1, 5}};
    cr_assert_arr_eq(groupings, expected, sizeof expected);
}

Test(papers, example_5_1_every_five_grams_of_jacob_find_only_jacob)
{
    load(jacob, COUNT(jacob));
    for (int draw = 0; draw < 30; draw++) {
        uint32_t room[6];
        struct bag tuple = sample_draw(&gpc.sampler, corpus_bag(&corpus, 0), 5, room);
        cr_assert_eq(intersection(tuple.grams, tuple.size), 1);
    }
}

Test(papers, the_centre_moves_to_a_spelling_that_no_member_has)
{
    const char *const texts[] = {"xbcdefgh", "abcxefgh", "abcdefxh", "abcdefgh"};
    load(texts, COUNT(texts));
    centre_start(&gpc.centre, 0);
    cr_assert_eq(centre_overlap(&gpc.centre, corpus_bag(&corpus, 3)), 7);
    centre_admit(&gpc.centre, 1);
    centre_admit(&gpc.centre, 2);
    centre_update(&gpc.centre);
    cr_assert_eq(gpc.centre.size, 9);
    cr_assert_eq(centre_overlap(&gpc.centre, corpus_bag(&corpus, 3)), 9);
}

/* ---- Kazimianec and Mazeika ---- */

Test(papers, strip_is_nearer_to_string_than_triad_is)
{
    cr_assert_eq(overlap("string", "strip", 2), 4);
    cr_assert_eq(overlap("string", "triad", 2), 2);
}

/* The slide's figure is missing from the copy, so the three outer strings are ours. They give the line at
 * overlaps 3, 4 and 5 that its text describes. */
static const char *const malcolm[] = {"malcom", "makolm", "malcolm", "mary", "film", "mike"};

Test(papers, malcolm_has_border_5)
{
    load(malcolm, COUNT(malcolm));
    struct plateau line = proximity_widest_plateau(graph_of(2), 1, 8);
    cr_assert(line.low == 3 && line.high == 5);
    struct found_cluster found = gpc_find_cluster(&gpc, 2);
    cr_assert_eq(found.border, 5);
    const uint32_t inside[] = {2, 0, 1};
    cr_assert_eq(found.count, COUNT(inside));
    cr_assert_arr_eq(found.strings, inside, sizeof inside);
}

Test(papers, closs_starts_from_the_longest_string)
{
    load(malcolm, COUNT(malcolm));
    cr_assert_eq(overlap("malcom", "makolm", 2), 3, "from the shorter centre, makolm is far");
    cluster((canond_papers_options){.method = CANOND_METHOD_CLOSS});
    for (size_t i = 1; i < COUNT(malcolm); i++)
        cr_assert_eq(groupings[i].group == groupings[0].group, i < 3, "%s", malcolm[i]);
}

Test(papers, oxford_sample_overlaps)
{
    /* Column 1 of the slide's table. The copy's row 1 should mirror it, but wrongly has 5 for consequence,
     * concequence and convalescence. Its second string is left out: it too is printed as "contenance", but
     * with other overlaps, so it must be some other misspelling. */
    const char *const others[] = {"countenance",   "contenance", "conscience",   "conceince",   "conciance",
                                  "convenience",   "convience",  "convienience", "consequence", "concequence",
                                  "convalescence", "convalaces", "convalensence"};
    const size_t printed[] = {12, 10, 6, 5, 6, 6, 6, 6, 6, 6, 6, 3, 6};
    for (size_t i = 0; i < COUNT(others); i++)
        cr_assert_eq(overlap("countenance", others[i], 2), printed[i], "%s", others[i]);
}

Test(papers, the_interval_starts_where_the_polynomial_bends_most)
{
    double parabola[21], cubic[21];
    for (int x = 1; x <= 20; x++) {
        parabola[x] = 3.0 * (x - 13) * (x - 13);
        cubic[x] = (x - 4.0) * (x - 4) * (x - 4) / 300; /* bends most (45 / 300^2)^-1/4 = 6.7 right of 4 */
    }
    for (unsigned degree = 3; degree <= CANOND_PAPERS_MAX_DEGREE; degree++) {
        cr_assert_eq(closs_sharpest_bend(parabola, 20, degree, 20), 13);
        cr_assert_eq(closs_sharpest_bend(parabola, 20, degree, 10), 10);
        cr_assert_eq(closs_sharpest_bend(cubic, 20, degree, 20), 11);
    }
}

Test(papers, closs_finds_a_border_without_a_plateau)
{
    const uint32_t touching[] = {0, 90, 40, 20, 12, 9, 8, 6, 5, 3, 2, 1, 1};
    canond_papers_options options = {.q = 2, .margin = 2, .degree = 6};
    cr_assert_eq(closs_border(touching, 12, &options), 5, "the first of the smallest drops");
    options.margin = 4;
    cr_assert_eq(closs_border(touching, 12, &options), 4, "k * q below full overlap");
    options.margin = 6;
    cr_assert_eq(closs_border(touching, 12, &options), 12, "no interval");
}

Test(papers, smoothing_passes_over_a_short_plateau_of_common_words)
{
    uint32_t size[65];
    for (unsigned at = 64; at > 0; at--)
        size[at] = at > 50 ? 1 : at > 30 ? 2 : size[at + 1] + (at != 27) + (at < 9) * 400;
    canond_papers_options options = {.q = 2, .margin = 2, .degree = 6, .smoothing = CANOND_SMOOTHING_FIXED};
    cr_assert_eq(closs_border(size, 64, &options), 27);
    options.smoothing = CANOND_SMOOTHING_ADAPTIVE;
    cr_assert_eq(closs_border(size, 64, &options), 33);
}

/* ---- Properties ---- */

/* Clusters of misspellings over a small alphabet, so that they touch, and grams are both rare and common. */
static void generate(unsigned seed, size_t count, unsigned q)
{
    static char texts[MAX_STRINGS][MAX_LENGTH];
    unsigned letters = 4 + seed % 5 * 5;
    for (size_t i = 0; i < count; i++) {
        size_t length = 1 + (size_t)rand_r(&seed) % (MAX_LENGTH - 1);
        for (size_t at = 0; at < length; at++)
            texts[i][at] = (char)('a' + rand_r(&seed) % letters);
        if (i > 10 && rand_r(&seed) % 8) {
            size_t parent = (size_t)rand_r(&seed) % i;
            length = strings[parent].string.size;
            memcpy(texts[i], texts[parent], length);
            texts[i][(size_t)rand_r(&seed) % length] = (char)('a' + rand_r(&seed) % 26);
            length -= length > 1 && rand_r(&seed) % 4 == 0;
        }
        texts[i][length] = '\0';
        strings[i] = (canond_counted){{texts[i], length}, 1 + (uint64_t)rand_r(&seed) % 3};
    }
    index_strings(count, q);
}

Test(papers, the_graph_equals_overlaps_counted_pair_by_pair)
{
    for (unsigned seed = 1; seed <= 12; seed++) {
        unsigned q = 1 + seed % 4;
        generate(seed, 1200, q);
        for (uint32_t centre = 0; centre < corpus.count; centre += 300) {
            const uint32_t *size = graph_of(centre);
            uint32_t expected[BAG_MAX + 1] = {0};
            for (uint32_t other = 0; other < corpus.count; other++) {
                size_t shared = overlap(strings[centre].string.data, strings[other].string.data, q);
                for (size_t at = 0; at <= shared; at++)
                    expected[at]++;
            }
            cr_assert_arr_eq(size, expected, (gpc.overlaps.top + 1) * sizeof *size, "seed %u", seed);
        }
    }
}

/* Figure 5, with every string compared at every overlap, and no early stop. */
static struct found_cluster find_cluster_plainly(uint32_t string)
{
    struct centre *centre = &gpc.centre;
    centre_start(centre, string);
    unsigned top = centre->size;
    uint32_t size[BAG_MAX + 1];
    for (unsigned at = top - 1; at >= 1; at--) {
        for (uint32_t other = 0; other < corpus.count; other++)
            if (centre_overlap(centre, corpus_bag(&corpus, other)) >= at)
                centre_admit(centre, other);
        centre_update(centre);
        size[at] = centre_member_count(centre);
    }
    unsigned border = proximity_widest_plateau(size, 1, top - 1).high;
    return (struct found_cluster){REGION_ITEMS(&centre->members, uint32_t), size[border], border};
}

Test(papers, gpc_equals_figure_5_without_shortcuts)
{
    for (unsigned seed = 1; seed <= 15; seed++) {
        generate(seed, 700, 2 + seed % 2);
        for (uint32_t string = 0; string < corpus.count; string += 35) {
            static uint32_t members[MAX_STRINGS];
            struct found_cluster fast = gpc_find_cluster(&gpc, string);
            memcpy(members, fast.strings, fast.count * sizeof *members);
            struct found_cluster plain = find_cluster_plainly(string);
            cr_assert(fast.border == plain.border && fast.count == plain.count &&
                          !memcmp(members, plain.strings, fast.count * sizeof *members),
                      "seed %u, string %u", seed, string);
        }
    }
}

Test(papers, an_intersection_holds_the_strings_with_every_gram)
{
    generate(4, MAX_STRINGS, 2);
    for (uint32_t string = 0; string < 100; string++) {
        struct bag bag = corpus_bag(&corpus, string);
        uint32_t room[BAG_MAX];
        struct bag tuple = sample_draw(&gpc.sampler, bag, 1 + string % bag.size, room);
        struct region expected = region_empty(&memory);
        overlaps_count(&gpc.overlaps, tuple);
        overlaps_list(&gpc.overlaps, tuple.size, corpus_bitmap(&corpus, 0), SIZE_MAX, &expected);
        sample_intersect(&corpus, tuple, &gpc.pool);
        cr_assert(expected.used > 0 && gpc.pool.used == expected.used);
        cr_assert_arr_eq(gpc.pool.base, expected.base, expected.used);
        region_free(&expected);
    }
}

Test(papers, gpc_merges_clusters_that_share_a_string)
{
    generate(3, 400, 2);
    cluster((canond_papers_options){0});
    bool clustered[400] = {0};
    unsigned shared = 0;
    for (uint32_t string = 0; string < corpus.count; string++) {
        if (clustered[string])
            continue;
        struct found_cluster found = gpc_find_cluster(&gpc, string);
        for (uint32_t i = 0; i < found.count; i++) {
            cr_assert_eq(groupings[found.strings[i]].group, groupings[string].group);
            shared += clustered[found.strings[i]];
            clustered[found.strings[i]] = true;
        }
    }
    cr_assert_gt(shared, 0);
}

static bool stop(void *context, size_t done)
{
    *(size_t *)context = done;
    return false;
}

Test(papers, takes_the_shortest_and_longest_strings_and_refuses_the_rest)
{
    static char text[CANOND_MAX_STRING + 1];
    memset(text, 'a', sizeof text);
    const size_t sizes[] = {CANOND_MAX_STRING, CANOND_MAX_STRING - 1, 1, 0};
    for (size_t i = 0; i < COUNT(sizes); i++)
        strings[i] = (canond_counted){{text, sizes[i]}, 1};
    for (canond_method method = CANOND_METHOD_GPC; method <= CANOND_METHOD_CLOSS; method++)
        for (unsigned q = 1; q <= CANOND_PAPERS_MAX_Q; q += CANOND_PAPERS_MAX_Q - 1) {
            canond_papers_options options = {.method = method, .q = q};
            cr_assert_eq(canond_papers_cluster(&options, strings, 4, groupings), CANOND_OK);
            cr_assert_eq(groupings[0].group, groupings[1].group);
            cr_assert_eq(canond_papers_cluster(&options, NULL, 0, NULL), CANOND_OK);
        }

    size_t done = 0;
    canond_papers_options options = {.progress = stop, .progress_context = &done};
    cr_assert_eq(canond_papers_cluster(&options, strings, 4, groupings), CANOND_STOPPED);
    cr_assert_eq(done, 2);
    options = (canond_papers_options){.q = CANOND_PAPERS_MAX_Q + 1};
    cr_assert_eq(canond_papers_cluster(&options, strings, 4, groupings), CANOND_INVALID);
    strings[0].string.size++;
    cr_assert_eq(canond_papers_cluster(&(canond_papers_options){0}, strings, 4, groupings), CANOND_INVALID);
}
