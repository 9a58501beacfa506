/* Addresses, through the engine. The pairs of tests/data/address_pairs.tsv are invented and model-labelled.
 */
#include "index/base/hash.h"
#include "tests/unit/engine_support.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(array) (array)[random_below(COUNT_OF(array))]
#define LINE 256

static canond_dictionary *dictionary;

static void close_dictionary(void)
{
    canond_dictionary_free(dictionary);
    dictionary = NULL;
}

static void start(void)
{
    close_dictionary();
    dictionary = open_dictionary("address", (canond_options){0});
}

TestSuite(addresses, .init = start, .fini = close_dictionary);

static size_t random_below(size_t limit)
{
    static uint64_t draws;
    return hash_mix(draws++, 0) % limit;
}

/* Houses 1 to `count`, each followed by `rest`. */
static void learn_houses(int count, const char *rest)
{
    for (int house = 1; house <= count; house++) {
        char text[LINE];
        (void)snprintf(text, sizeof text, "%d %s", house, rest);
        learn(dictionary, text);
    }
}

/* Enough other addresses that what the dictionary lacks counts as evidence. */
static void make_ample(void)
{
    learn_houses(250, "Zephyr Quay Road, Elsewhere WY 82001");
}

static bool merge(const char *first, const char *second)
{
    learn(dictionary, first);
    learn(dictionary, second);
    return together(dictionary, first, second);
}

static bool merge_alone(const char *first, const char *second)
{
    start();
    return merge(first, second);
}

Test(addresses, hard_pairs_merge_or_stay_apart_in_both_orders)
{
    FILE *file = fopen(CANOND_SOURCE_DIR "/tests/data/address_pairs.tsv", "r");
    cr_assert_not_null(file);
    char verdict[16], a[LINE], b[LINE];
    int pairs = 0;
    for (; fscanf(file, "%15[^\t]\t%*[^\t]\t%255[^\t]\t%255[^\n]\n", verdict, a, b) == 3; pairs++)
        cr_expect_eq(merge_alone(a, b) + merge_alone(b, a), strcmp(verdict, "same") == 0 ? 2 : 0,
                     "should be %s: %s | %s", verdict, a, b);
    cr_expect(feof(file));
    (void)fclose(file);
    cr_expect_gt(pairs, 400);
}

Test(addresses, a_town_one_vowel_away_gives_way_only_to_a_known_one)
{
    make_ample();
    cr_expect(!merge("Auweg 1, Freiburg", "Auweg 1, Freiberg"));
    learn(dictionary, "Talweg 2, Hamburg");
    learn(dictionary, "Kirchweg 3, Hamburg");
    learn(dictionary, "Feldweg 4, Hamburg");
    cr_expect(merge("Seeweg 5, Hamburg", "Seeweg 5, Hambarg"));
}

Test(addresses, a_word_that_is_no_known_town_may_name_a_flat)
{
    make_ample();
    cr_expect(!merge("5 Elm Street, Seaview", "5 Elm Street"));
    learn(dictionary, "1 Ash Street, Dunmore");
    learn(dictionary, "2 Birch Street, Dunmore");
    cr_expect(merge("5 Lark Street, Dunmore", "5 Lark Street"));
}

Test(addresses, a_longer_or_a_like_name_is_another_even_in_an_ample_dictionary)
{
    static const char *const pairs[][2] = {
        {"8 Main St, Orange, NJ", "8 Main St, East Orange, NJ"},
        {"9 Main St, Brunswick VIC 3056", "9 Main St, Brunswick East VIC 3057"},
        {"8 Oak St, Boise, ID", "8 White Oak St, Boise, ID"},
        {"8 Lake Ave, Boise, ID 83702", "8 Silver Lake Ave, Boise, ID 83702"},
        {"5 villa Daumesnil, 75012 Paris", "5 avenue Daumesnil, 75012 Paris"},
        {"Am Markt 2, 23966 Wismar", "Am Neuen Markt 2, 23966 Wismar"},
        {"10 Elm Grove, Southsea", "10 Elm Grove Road, Southsea"},
        {"6 Stanford Road", "6 Stamford Road"},
        {"100 Mill Road, Leeds Unit AB, UK", "100 Mill Road, Leeds, UK"},
    };
    make_ample();
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect(!merge(pairs[i][0], pairs[i][1]), "%s", pairs[i][1]);
    cr_expect(merge("Via Garibaldi 31, 16124 Genova", "Via Giuseppe Garibaldi 31, 16124 Genova"));
    cr_expect(merge("Auweg 1, Freiburg", "Auweg 1, Freiburg im Breisgau"));
}

Test(addresses, a_town_with_streets_of_its_own_is_no_longer_name_of_another)
{
    make_ample();
    static const char *const streets[] = {"Ash", "Birch", "Lark", "Teal", "Wren", "Gull"};
    for (size_t i = 0; i < COUNT_OF(streets); i++) {
        char text[LINE];
        (void)snprintf(text, sizeof text, "1 %s Street, %s, FL", streets[i], i % 2 ? "Miami" : "Miami Beach");
        learn(dictionary, text);
    }
    cr_expect(!merge("8 Main St, Miami, FL", "8 Main St, Miami Beach, FL"));
}

Test(addresses, a_placeholder_gets_no_cluster)
{
    static const char *const placeholders[] = {"N/A",           "n.a.",    "UNKNOWN",         "Various",
                                               "same as above", "--",      "N/A, N/A",        "0",
                                               "不明",          "N/A N/A", "No address given"};
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        cr_expect_eq(learn(dictionary, placeholders[i]).cluster, 0, "%s", placeholders[i]);
    cr_expect_eq(canond_statistics_get(dictionary).strings, 0);
    cr_expect(learn(dictionary, "12 Unknown Road").cluster);
}

Test(addresses, a_bare_address_joins_only_while_its_street_is_in_one_town)
{
    cr_expect(merge("8 Wren Street, Dunmore TX 75001", "8 Wren Street"));
    learn(dictionary, "90 Lark Street, Marlow Bay OR 97001");
    cr_expect(!merge("8 Lark Street, Dunmore TX 75001", "8 Lark Street"));
}

Test(addresses, a_shop_in_the_place_of_the_town_is_no_other_town)
{
    make_ample();
    learn(dictionary, "90 Wren Street, Quayside Arcade, 75002");
    cr_expect(merge("8 Wren Street, Dunmore, 75001", "8 Wren Street"));
    static const char *const streets[] = {"Ash", "Birch", "Lark"};
    for (size_t i = 0; i < 2 * COUNT_OF(streets); i++) {
        char text[LINE];
        (void)snprintf(text, sizeof text, "%zu %s Street, %s", i + 1, streets[i / 2],
                       i % 2 ? "Dunmore, 75001" : "Marlow Bay, 75002");
        learn(dictionary, text);
    }
    cr_expect(!merge("8 Lark Street, Dunmore, 75001", "8 Lark Street"));
}

Test(addresses, a_bare_address_leaves_when_its_twin_in_another_town_arrives)
{
    cr_assert(merge("8 Wren Street, Dunmore", "8 Wren Street"));
    learn(dictionary, "8 Wren Street, Marlow Bay");
    cr_expect(!together(dictionary, "8 Wren Street", "8 Wren Street, Dunmore"));
    cr_expect(!together(dictionary, "8 Wren Street", "8 Wren Street, Marlow Bay"));
}

Test(addresses, a_bare_address_leaves_when_its_street_turns_up_in_another_town)
{
    for (int bare = 1; bare <= 9; bare += 8) {
        start();
        learn_times(dictionary, "8 Wren Street", bare);
        learn_times(dictionary, "8 Wren Street, Dunmore", 3);
        cr_assert(together(dictionary, "8 Wren Street", "8 Wren Street, Dunmore"));
        learn(dictionary, "90 Wren Street, Marlow Bay");
        cr_expect(!together(dictionary, "8 Wren Street", "8 Wren Street, Dunmore"), "%d bare records", bare);
    }
}

Test(addresses, a_bare_address_does_not_link_two_towns_that_are_spelled_alike)
{
    static const char *const towns[][2] = {
        {"Boston", "Bolton"}, {"Portland", "South Portland"}, {"Ropley, Alton", "Beech, Alton"}};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        char first[LINE], second[LINE];
        (void)snprintf(first, sizeof first, "8 Wren Street, %s", towns[i][0]);
        (void)snprintf(second, sizeof second, "8 Wren Street, %s", towns[i][1]);
        start();
        learn_times(dictionary, "8 Wren Street", 9);
        cr_expect(!merge(first, second), "%s", second);
    }
}

Test(addresses, a_postcode_is_replaced_only_within_one_town)
{
    make_ample();
    learn_houses(5, "Wren Street, Dunmore TX 75001");
    cr_expect(merge("8 Wren Street, Dunmore TX 75001", "8 Wren Street, Dunmore TX 75010"));
    cr_expect_str_eq(look_up(dictionary, "8 Wren Street, Dunmore TX 75010").canonical,
                     "8 Wren Street, Dunmore TX 75001");
    cr_expect(!merge("9 Wren Street, Dunmore TX 75001", "9 Wren Street, Marlow Bay TX 75002"));
    cr_expect(!merge("9 Lark Street, 75001", "9 Lark Street, 75002"));
    cr_expect(!merge("9 High Street, London N3 2RY", "9 High Street, London N21 1AB"));
    cr_expect(!merge("9 High Street, Ropley, Alton GU34 1AB", "9 High Street, Alton GU34 3JL"));
    cr_expect(!merge("367 96th Street, Dunmore 75009", "367 East 96th Street, Dunmore 75012"));
}

Test(addresses, a_town_is_replaced_only_on_a_street_whose_name_is_rare)
{
    make_ample();
    cr_expect(merge("Kiebitzweg 3, 17139 Malchin", "Kiebitzweg 3, 17139 Basedow"));
    learn(dictionary, "Dorfstraße 9, 86655 Harburg");
    cr_expect(!merge("Dorfstraße 3, 17139 Malchin", "Dorfstraße 3, 17139 Basedow"));
}

Test(addresses, a_slip_in_the_street_and_another_postcode_are_too_much)
{
    make_ample();
    cr_expect(!merge("3 Stirling Street, Dunmore 75032", "3 Sterling Street, Dunmore 75006"));
}

Test(addresses, a_replaced_postcode_with_nothing_to_back_it_has_low_confidence)
{
    make_ample();
    learn(dictionary, "8 Wren Street, Dunmore TX 75001");
    float replaced = look_up(dictionary, "8 Wren Street, Dunmore TX 75003").confidence;
    cr_expect_gt(replaced, 0);
    cr_expect_lt(replaced, look_up(dictionary, "8 Wren Street, Dunmore").confidence);
}

Test(addresses, a_slip_that_may_be_a_real_name_has_low_confidence)
{
    make_ample();
    learn(dictionary, "8 Stanford Road, 75001");
    float doubtful = look_up(dictionary, "8 Stamford Road, 75001").confidence;
    cr_expect_gt(doubtful, 0);
    cr_expect_lt(doubtful, look_up(dictionary, "8 Stanfrod Road, 75001").confidence - 0.05);
}

Test(addresses, streets_that_both_have_other_houses_are_no_slip)
{
    cr_expect(merge("40 Barker Street, Dunmore 75001", "40 Baker Street, Dunmore 75001"));
    start();
    learn_houses(6, "Barker Street, Dunmore 75001");
    learn_houses(6, "Baker Street, Dunmore 75001");
    cr_expect(!merge("40 Barker Street, Dunmore 75001", "40 Baker Street, Dunmore 75001"));
    learn_houses(6, "Clerk Street, Dunmore");
    learn_houses(6, "South Clerk Street, Dunmore");
    cr_expect(!merge("40 Clerk Street, Dunmore", "40 South Clerk Street, Dunmore"));
}

Test(addresses, a_rare_slip_joins_a_frequent_spelling)
{
    learn_times(dictionary, "55 W Cermak Rd", 5);
    cr_expect_str_eq(look_up(dictionary, "55 W Cermack Rd").canonical, "55 W Cermak Rd");
}

Test(addresses, an_ample_dictionary_lets_more_be_left_out_but_no_flat_or_type_differ)
{
    make_ample();
    cr_expect(merge("22-26 Wren Street", "22 Wren Street"));
    cr_expect(merge("30 Wren Street PO Box 9, Dunmore", "30 Wren Street, Dunmore"));
    cr_expect(merge("32 N Wren Street", "32 Wren Street"));
    cr_expect(merge("Via Giuseppe Verdi 4, 00184 Roma", "Via Verdi 4, 00184 Roma"));
    cr_expect(!merge("34 Wren Street Apt 1", "34 Wren Street"));
    cr_expect(!merge("36 Wren Street", "36 Wren Avenue"));
    cr_expect(!merge("ул. Мира 10-12", "ул. Мира 10"));
    cr_expect(!merge("Meeuwstraat 107-3", "Meeuwstraat 107"));
}

Test(addresses, the_canonical_form_has_whole_words_and_every_part)
{
    learn_times(dictionary, "8 Wren Stre et, Dunmore 75001", 9);
    learn_times(dictionary, "8 Wren Street", 9);
    learn(dictionary, "Acme Ltd, 8 Wren Street, Dunmore 75001");
    learn_times(dictionary, "8 Wren St, Dunmore 75001", 2);
    struct reply reply = look_up(dictionary, "8 Wren Street");
    cr_expect_str_eq(reply.canonical, "8 Wren St, Dunmore 75001");
    char names[LINE] = "";
    for (unsigned bit = 0; canond_part_name(bit); bit++)
        if (reply.differs >> bit & 1)
            (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", canond_part_name(bit));
    cr_expect_str_eq(names, "place postcode ");
}

/* More forms than one list may hold, so they are found by their towns. */
Test(addresses, a_slip_is_found_in_a_crowd_of_towns)
{
    char text[LINE];
    for (int town = 0; town < 4200; town++) {
        (void)snprintf(text, sizeof text, "1 Commonwealth Avenue %d", 10000 + 20 * town);
        learn(dictionary, text);
    }
    cr_expect_str_eq(look_up(dictionary, "1 Commonwaelth Avenue 10020").canonical,
                     "1 Commonwealth Avenue 10020");
    cr_expect_str_eq(look_up(dictionary, "1 Commonwaelth Avenue 93980").canonical,
                     "1 Commonwealth Avenue 93980");
}

/* Each part is left out or has one of a few values, so bare strings stand between all the others. */
Test(addresses, no_cluster_holds_two_values_of_one_part)
{
    enum {
        PARTS = 8,
        POSTCODE = 7,
        STRINGS = 60,
        ROUNDS = 300
    };
    static const char *const values[PARTS][3] = {
        {"", "Oak House, ", "Elm House, "},
        {"5 ", "5 ", "5A "},
        {"", "N ", "S "},
        {"", " St", " Ave"},
        {"", " Apt 1", " Apt 2"},
        {"", ", Dunmore", ", Marlow Bay"},
        {"", ", TX", ", OR"},
        {"", " 75001", " 75024"},
    };
    static const char *const streets[] = {"Commonwealth", "Commonwaelth", "Common Wealth"};
    size_t joined = 0;
    for (int round = 0; round < ROUNDS; round++) {
        start();
        bool ample = round % 2; /* then a postcode may stand for the town, and the town for it */
        if (ample)
            make_ample();
        const char *parts[STRINGS][PARTS];
        char texts[STRINGS][LINE];
        size_t count = 3 + random_below(STRINGS - 2);
        for (size_t i = 0; i < count; i++) {
            const char **part = parts[i];
            for (size_t at = 0; at < PARTS; at++)
                part[at] = values[at][random_below(2) || (ample && at == POSTCODE) ? 0 : 1 + random_below(2)];
            (void)snprintf(texts[i], LINE, "%s%s%s%s%s%s%s%s%s", part[0], part[1], part[2], PICK(streets),
                           part[3], part[4], part[5], part[6], part[7]);
            learn_times(dictionary, texts[i], 1 + (int)random_below(9));
        }
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < i; j++) {
                if (!together(dictionary, texts[i], texts[j]))
                    continue;
                joined += strcmp(texts[i], texts[j]) != 0;
                for (size_t at = 0; at < PARTS; at++) {
                    bool may_be_left_out = !strstr(values[at][1], "Apt");
                    bool agree = strcmp(parts[i][at], parts[j][at]) == 0 ||
                                 (may_be_left_out && (!*parts[i][at] || !*parts[j][at]));
                    cr_expect(agree, "round %d: %s | %s", round, texts[i], texts[j]);
                }
            }
    }
    cr_expect_gt(joined, 100);
}

/* Whatever the parser makes of a jumble of keywords, it must not lose the one number that tells two apart. */
Test(addresses, no_jumble_hides_a_number)
{
    static const char *const words[] = {
        "apt", "flat",   "floor",     "fl",   "st",   "ave",    "rue",     "de",   "n",     "west",   "no",
        "box", "po box", "route",     "sr",   "12",   "1/2",    "4b",      "2nd",  "first", "twenty", "a",
        "m",   "mill",   "lindenstr", "hill", "rear", "ny",     "usa",     "ls9",  "4qz",   "10001",  "1011",
        "ab",  "bis",    "ter",       "city", "of",   "to",     "unknown", "blk",  "stre",  "et",     "ул",
        "д",   "4к2",    "3º",        "一",   "丁目", "桜木町", "市",      "号室", "0",
    };
    static const char *const marks[] = {" ", " ", " ", ", ", "-", "/", ". ", " #", "", " (", "'"};
    for (int round = 0; round < 4000; round++) {
        char texts[2][CANOND_MAX_STRING] = {"", ""};
        size_t count = 1 + random_below(round % 50 ? 9 : 70), place = random_below(count);
        for (size_t at = 0; at < count; at++) {
            const char *word = PICK(words), *mark = PICK(marks);
            for (size_t side = 0; side < 2; side++) {
                size_t used = strlen(texts[side]);
                (void)snprintf(texts[side] + used, sizeof texts[side] - used, "%s%s%s",
                               at != place ? ""
                               : side      ? " 731 "
                                           : " 957 ",
                               word, mark);
            }
        }
        if (round % 100 == 0)
            start();
        cr_expect(!merge(texts[0], texts[1]), "%s | %s", texts[0], texts[1]);
    }
}
