/* Names and texts, through the engine. The pairs of tests/data/name_pairs.tsv are model-labelled. */
#include <stdlib.h>

#include "index/base/hash.h"
#include "index/canond_corrections.h"
#include "tests/unit/engine_support.h"

static canond_dictionary *dictionary;

static void close_dictionary(void)
{
    canond_dictionary_free(dictionary);
    dictionary = NULL;
}

TestSuite(names, .fini = close_dictionary);

static void start(const char *profile)
{
    close_dictionary();
    dictionary = open_dictionary(profile, (canond_options){0});
}

static uint32_t random_below(uint32_t limit)
{
    static uint64_t draws;
    return (uint32_t)(hash_mix(draws++, 0) % limit);
}

/* Unrelated strings of `words` words, each `times` times, so that the dictionary shows what it is like. */
static void learn_background(int count, int words, int times)
{
    while (count--) {
        char text[128] = {0};
        for (int at = 0; at < 10 * words - 1; at++)
            text[at] = at % 10 == 9 ? ' ' : "bcdfghjklmnpqrstvwxz"[random_below(20)];
        learn_times(dictionary, text, times);
    }
}

/* Strings that each come in two spellings, as those of a messy stream do. */
static void learn_twins(int count)
{
    while (count--) {
        char text[] = "..........  .........";
        for (size_t at = 0; text[at]; at++)
            text[at] = text[at] == '.' ? "bcdfghjklmnpqrstvwxz"[random_below(20)] : ' ';
        learn(dictionary, text);
        text[10] = text[9];
        learn(dictionary, text);
    }
}

static bool merges_alone(const char *profile, const char *first, const char *second)
{
    start(profile);
    learn(dictionary, first);
    learn(dictionary, second);
    return together(dictionary, first, second);
}

Test(names, no_different_pair_merges_and_nearly_all_same_pairs_do)
{
    FILE *file = fopen(CANOND_SOURCE_DIR "/tests/data/name_pairs.tsv", "r");
    cr_assert_not_null(file);
    char verdict[16], profile[8], a[256], b[256];
    int same = 0, missed = 0;
    while (fscanf(file, "%15[^\t]\t%7[^\t]\t%*[^\t]\t%255[^\t]\t%255[^\n]\n", verdict, profile, a, b) == 4) {
        int merges = merges_alone(profile, a, b) + merges_alone(profile, b, a);
        if (strcmp(verdict, "same") == 0) {
            same++;
            missed += merges < 2;
        } else {
            cr_expect_eq(merges, 0, "merged: %s | %s", a, b);
        }
    }
    cr_expect(feof(file));
    (void)fclose(file);
    cr_expect_gt(same, 100);
    cr_expect_leq(missed, 3);
}

Test(names, a_placeholder_gets_no_cluster)
{
    static const char *const placeholders[] = {"N/A",           "n.a.", "UNKNOWN", "Various",
                                               "same as above", "--",   "不明"};
    start("name");
    for (size_t i = 0; i < sizeof placeholders / sizeof *placeholders; i++)
        cr_expect_eq(learn(dictionary, placeholders[i]).cluster, 0, "%s", placeholders[i]);
    cr_expect(learn(dictionary, "Unknown Pleasures Ltd").cluster);
    cr_expect(learn(dictionary, "The The").cluster);
}

Test(names, a_rare_slip_joins_a_frequent_name_and_a_frequent_name_does_not)
{
    start("name");
    learn_background(100, 1, 4);
    learn_times(dictionary, "Waltham", 500);
    learn(dictionary, "Walthsm");
    cr_expect(together(dictionary, "Waltham", "Walthsm"));
    learn_times(dictionary, "Boston", 2000);
    learn_times(dictionary, "Bolton", 40);
    cr_expect(!together(dictionary, "Boston", "Bolton"));
}

Test(names, a_typo_that_comes_often_joins_a_name_that_comes_far_more_often)
{
    start("name");
    learn_background(100, 1, 4);
    learn_times(dictionary, "Wolverhampton", 8192);
    learn_times(dictionary, "Wolverhmapton", 16);
    learn_times(dictionary, "Wolverhampton Crossing", 16);
    cr_expect(together(dictionary, "Wolverhampton", "Wolverhmapton"));
    cr_expect(!together(dictionary, "Wolverhampton", "Wolverhampton Crossing"));
}

Test(names, a_typo_between_two_real_names_does_not_link_them)
{
    start("name");
    learn_background(100, 1, 4);
    learn_times(dictionary, "Medford", 500);
    learn(dictionary, "Medfrd");
    learn(dictionary, "Melford");
    learn_times(dictionary, "Milford", 300);
    cr_expect(!together(dictionary, "Medford", "Milford"));
}

Test(names, a_list_in_which_nothing_comes_twice_is_left_alone)
{
    cr_expect(merges_alone("name", "Hargreaves", "Hargraeves"));
    start("name");
    learn_background(3000, 1, 1);
    learn(dictionary, "Hargreaves");
    learn(dictionary, "Hargraeves");
    cr_expect(!together(dictionary, "Hargreaves", "Hargraeves"));
}

Test(names, a_stream_shows_that_a_common_word_may_be_left_out)
{
    cr_expect(!merges_alone("name", "Quarnby", "Quarnby Services"));
    start("name");
    learn_twins(300);
    learn(dictionary, "Quarnby");
    learn(dictionary, "Quarnby Services");
    learn(dictionary, "Quarnby College");
    cr_expect(together(dictionary, "Quarnby", "Quarnby Services"));
    cr_expect(!together(dictionary, "Quarnby", "Quarnby College"));
}

Test(names, a_source_that_repeats_itself_but_never_varies_is_no_messy_stream)
{
    start("name");
    learn_background(300, 2, 2);
    learn(dictionary, "Quarnby");
    learn(dictionary, "Quarnby Services");
    cr_expect(!together(dictionary, "Quarnby", "Quarnby Services"));
}

Test(names, siblings_do_not_chain_through_a_vaguer_name_in_any_order)
{
    static const char *const triples[][3] = {
        {"Orrery Growth Fund II", "Orrery Growth Fund III", "Orrery Growth Fund"},
        {"John Whitlock", "Jane Whitlock", "J Whitlock"},
        {"Portland, OR", "Portland, ME", "Portland"},
        {"North Wrenbury Council", "Northeast Wrenbury Council", "N Wrenbury Council"},
        {"Paul A Kavanagh", "Paul R Kavanagh", "Paul Kavanagh"},
    };
    for (size_t i = 0; i < sizeof triples / sizeof *triples; i++) {
        for (int first = 0; first < 3; first++) {
            start("name");
            learn_background(100, 2, 2);
            for (int at = first; at < first + 3; at++)
                learn_times(dictionary, triples[i][at % 3], at % 3 == 2 ? 64 : 1);
            cr_expect(!together(dictionary, triples[i][0], triples[i][1]), "%s", triples[i][0]);
        }
    }
}

Test(names, rare_shared_words_outweigh_what_a_citation_adds)
{
    const char *title = "Tidal marsh restoration along temperate estuaries";
    const char *cited =
        "Okafor, M.: Tidal marsh restoration along temperate estuaries. Wetland Letters, 2019";
    cr_expect(!merges_alone("text", title, cited));
    start("text");
    learn_background(400, 4, 1);
    learn(dictionary, title);
    learn(dictionary, cited);
    learn(dictionary, "Tidal power along rocky coasts");
    cr_expect(together(dictionary, title, cited));
    cr_expect(!together(dictionary, title, "Tidal power along rocky coasts"));
}

Test(names, a_catalogue_keeps_a_family_of_products_apart)
{
    start("text");
    learn_background(300, 4, 1);
    static const char *const makers[] = {"Norvik Halden", "Tarnwick Ostra", "Quillby Fennel"};
    char text[128];
    for (int number = 0; number < 300; number++) {
        (void)snprintf(text, sizeof text, "bracket %d", number);
        learn(dictionary, text);
    }
    for (size_t i = 0; i < 2 * sizeof makers / sizeof *makers; i++) {
        (void)snprintf(text, sizeof text, "%s %s writing desk with drawers 120 cm", makers[i / 2],
                       i % 2 ? "oak" : "walnut");
        learn(dictionary, text);
    }
    cr_expect(!together(dictionary, text, "Quillby Fennel walnut writing desk with drawers 120 cm"));
}

Test(names, a_qualifier_marks_another_text_unless_texts_come_in_several_spellings)
{
    static const char *const qualifiers[] = {"(development files)", "- thumbnailer", "for Zelkova"};
    const char *plain = "Quillby portable raster image loading library";
    enum {
        LIST,
        TIDY_STREAM,
        MESSY_STREAM
    };
    for (int kind = LIST; kind <= MESSY_STREAM; kind++) {
        for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++) {
            start("text");
            learn_background(400, 4, kind == LIST ? 1 : 3);
            learn_twins(kind == MESSY_STREAM ? 20 : 0);
            learn(dictionary, "Orrery compiler (development files)");
            learn(dictionary, "Fennel toolkit (development files)");
            char qualified[128];
            (void)snprintf(qualified, sizeof qualified, "%s %s", plain, qualifiers[i]);
            learn_times(dictionary, plain, kind == LIST ? 1 : 8);
            learn(dictionary, qualified);
            cr_expect_eq(together(dictionary, plain, qualified), kind == MESSY_STREAM, "%d %s", kind,
                         qualified);
            learn_times(dictionary, qualified, 3);
            cr_expect(!together(dictionary, plain, qualified), "%d: %s comes often too", kind, qualified);
        }
    }
}

Test(names, a_word_leads_to_its_names_again_once_fewer_use_it)
{
    start("name");
    learn_twins(300);
    learn_times(dictionary, "Quarnby", 4);
    for (int forgetting = 0; forgetting < 2; forgetting++) {
        for (int number = 0; number < 300 - 100 * forgetting; number++) {
            char text[64];
            (void)snprintf(text, sizeof text, "Quarnby %d Quarnby", number);
            if (forgetting)
                cr_assert_eq(canond_forget(dictionary, &(canond_input){.string = bytes_of(text)}, false,
                                           &(uint64_t){0}),
                             CANOND_OK);
            else
                learn(dictionary, text);
        }
    }
    cr_expect_eq(look_up(dictionary, "Quarnby Services").cluster, look_up(dictionary, "Quarnby").cluster);
}

static bool differs_only_in(struct reply reply, const char *part)
{
    return __builtin_popcount(reply.differs) == 1 &&
           strcmp(canond_part_name((unsigned)__builtin_ctz(reply.differs)), part) == 0;
}

Test(names, an_answer_names_what_the_canonical_form_adds)
{
    start("name");
    learn_times(dictionary, "Fenwright Joinery Ltd", 4);
    cr_expect(differs_only_in(learn(dictionary, "Fenwright Joinery"), "legal_form"));
    cr_expect(differs_only_in(learn(dictionary, "Fenwrihgt Joinery Ltd"), "words"));
    cr_expect_eq(learn(dictionary, "FENWRIGHT JOINERY LIMITED").differs, 0);
}

Test(names, strings_at_the_length_limit_are_told_apart_by_their_end)
{
    for (int prose = 0; prose < 2; prose++) {
        char texts[2][CANOND_MAX_STRING + 1] = {{0}};
        for (size_t at = 0; at < CANOND_MAX_STRING; at++)
            texts[0][at] = texts[1][at] = at % 2 ? '1' : 'a';
        texts[1][CANOND_MAX_STRING - 1] = '2';
        cr_expect(!merges_alone(prose ? "text" : "name", texts[0], texts[1]));
    }
}

Test(names, any_mixture_of_awkward_pieces_is_learned_and_found_again)
{
    static const char *const pieces[] = {"a",        "N", "the", "of",    "Inc",  "S.p.A.", "II",      "1",
                                         "1st",      ",", ".",   "-",     "'",    "&",      "amp",     "+",
                                         "#",        "%", "(",   "/",     " ",    " ",      "Ма",      "東京",
                                         "株式会社", "½", "MA",  "north", "tarn", "wick",   "services"};
    for (int prose = 0; prose < 2; prose++) {
        start(prose ? "text" : "name");
        for (int round = 0; round < 3000; round++) {
            char text[160] = {0};
            char *end = text;
            for (uint32_t count = 1 + random_below(9); count--;)
                end = stpcpy(end, pieces[random_below(sizeof pieces / sizeof *pieces)]);
            canond_id cluster = learn(dictionary, text).cluster;
            cr_assert_eq(look_up(dictionary, text).cluster, cluster, "%s", text);
        }
    }
}

Test(names, a_name_gathers_its_misspellings_however_often_each_typo_recurs)
{
    static const char right[] = "Wendlebury Harbour Kestrelwood Manufacturing";
    static const unsigned starts[] = {0, 11, 19, 31};
    for (int late = 0; late <= 2000; late += 2000) {
        start(late ? "name" : "text");
        int joined = 0;
        for (int round = -late; round < 3000; round++) {
            if (round >= 0 && round % 20 == 0)
                learn(dictionary, right);
            char text[sizeof right];
            memcpy(text, right, sizeof right);
            for (unsigned word = 0, spared = random_below(4); word < 4; word++)
                if (word != spared)
                    text[starts[word] + 1 + random_below(5)] = (char)('a' + random_below(26));
            learn(dictionary, text);
            joined += round >= 2000 && together(dictionary, right, text);
        }
        cr_expect_geq(joined, 900, "%d after %d others", joined, late);
    }
}

Test(names, a_crowd_of_misspellings_hides_neither_the_frequent_name_nor_a_rare_one)
{
    static const char right[] = "Wendlebury Quarnby Kestrelwood";
    start("name");
    learn_times(dictionary, right, 64);
    learn(dictionary, "Wendlebury Quarnby Kestrelwood Fund 7");
    for (int round = 0; round < 1500; round++) {
        char text[sizeof right];
        memcpy(text, right, sizeof right);
        for (size_t word = 0; word < 3; word++)
            text[2 + 10 * word + random_below(6)] = (char)('a' + random_below(26));
        learn(dictionary, text);
    }
    learn(dictionary, "Wendlebury Quarnby Kestrelwodo");
    learn(dictionary, "Wendlebury Quarnby Kestrelwodo Fund 7");
    cr_expect(together(dictionary, right, "Wendlebury Quarnby Kestrelwodo"));
    cr_expect(together(dictionary, "Wendlebury Quarnby Kestrelwood Fund 7",
                       "Wendlebury Quarnby Kestrelwodo Fund 7"));
}
