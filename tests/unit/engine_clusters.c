/* The promises about answers, ids and canonical forms. */
#include "tests/unit/engine_support.h"

static canond_dictionary *dictionary;
static size_t events[CANOND_EVENT_CLOSED + 1];

static void count_event(void *context, const canond_event *event)
{
    (void)context;
    events[event->kind]++;
}

static void use(const char *profile, canond_options options)
{
    canond_dictionary_free(dictionary);
    options.on_event = count_event;
    dictionary = open_dictionary(profile, options);
}

static void set_up(void)
{
    use("address", (canond_options){0});
}

static void tear_down(void)
{
    canond_dictionary_free(dictionary);
}

TestSuite(clusters, .init = set_up, .fini = tear_down);

static canond_id leads_to(canond_id id)
{
    canond_cluster cluster;
    return canond_cluster_get(dictionary, id, &cluster) == CANOND_OK ? cluster.current : 0;
}

Test(clusters, say_how_a_string_matched_on_every_repeat)
{
    cr_assert_eq(learn(dictionary, "14 Larkspur Road, Marlow Bay 01101").match, CANOND_MATCH_NEW);
    for (int repeat = 0; repeat < 3; repeat++) {
        cr_assert_eq(learn_times(dictionary, "14 Larkspur Road, Marlow Bay 01101", 2).match,
                     CANOND_MATCH_EXACT);
        cr_assert_eq(learn(dictionary, "14 LARKSPUR RD MARLOW BAY 01101").match, CANOND_MATCH_NORMALISED);
        struct reply reply = learn(dictionary, "14 Larkspur Road, Marlow Bay");
        cr_assert_eq(reply.match, CANOND_MATCH_BORDER);
        cr_assert(reply.confidence > 0.5 && reply.confidence <= 1);
        cr_assert_eq(__builtin_popcount(reply.differs), 1);
        cr_assert_str_eq(canond_part_name((unsigned)__builtin_ctz(reply.differs)), "postcode");
    }
}

Test(clusters, learn_nothing_from_look_ups_placeholders_or_faulty_strings)
{
    learn(dictionary, "14 Larkspur Road");
    char long_string[CANOND_MAX_STRING + 2] = {0};
    memset(long_string, 'a', CANOND_MAX_STRING + 1);
    const char *unusable[] = {"", "  ", "N/A", "14 Larkspur \xff Road", long_string};
    for (size_t i = 0; i < sizeof unusable / sizeof *unusable; i++)
        cr_assert_eq(learn(dictionary, unusable[i]).match, CANOND_MATCH_UNMATCHED, "%s", unusable[i]);
    cr_assert(together(dictionary, "14 Larkspur Road", "14 Larkspru Rd"));
    cr_assert_eq(look_up(dictionary, "16 Larkspur Road").cluster, 0);
    canond_statistics statistics = canond_statistics_get(dictionary);
    cr_assert(statistics.strings == 1 && statistics.version == 1);
}

Test(clusters, let_the_neighbourhood_decide_whether_one_distance_joins)
{
    learn(dictionary, "5 N Main St, Marlow Bay");
    cr_assert_neq(look_up(dictionary, "5 Main St, Marlow Bay").cluster, 0);
    learn(dictionary, "5 S Main St, Marlow Bay");
    cr_assert_eq(look_up(dictionary, "5 Main St, Marlow Bay").cluster, 0);
}

Test(clusters, keep_a_string_that_fits_two_apart_in_any_order)
{
    const char *strings[] = {"5 Main St, Marlow Bay", "5 N Main St, Marlow Bay", "5 S Main St, Marlow Bay"};
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++) {
            set_up();
            for (int i = 0; i < 30; i++)
                learn(dictionary, strings[(first + i * step) % 3]);
            learn(dictionary, "5 North Main Street Marlow Bay 01101");
            learn(dictionary, "5 E Main St, Marlow Bay");
            cr_assert_eq(canond_statistics_get(dictionary).clusters, 4, "first %d, step %d", first, step);
        }
}

Test(clusters, leave_the_id_with_its_founder_in_a_split)
{
    canond_id founded = learn(dictionary, "5 Main St, Marlow Bay").cluster;
    cr_assert_eq(learn(dictionary, "5 N Main St, Marlow Bay").cluster, founded);
    learn(dictionary, "5 S Main St, Marlow Bay");
    cr_assert_eq(look_up(dictionary, "5 Main St, Marlow Bay").cluster, founded);
    cr_assert_str_eq(look_up(dictionary, "5 Main St, Marlow Bay").canonical, "5 Main St, Marlow Bay");
    cr_assert_neq(look_up(dictionary, "5 N Main St, Marlow Bay").cluster, founded);
    cr_assert_eq(events[CANOND_EVENT_SPLIT], 1);
}

Test(clusters, replace_a_typo_that_came_first)
{
    canond_id id = learn(dictionary, "57 Chrysanthmeum Avenue").cluster;
    struct reply reply = learn_times(dictionary, "57 Chrysanthemum Avenue", 2);
    cr_assert_eq(reply.cluster, id);
    cr_assert_str_eq(reply.canonical, "57 Chrysanthemum Avenue");
}

Test(clusters, prefer_a_whole_address_to_a_more_frequent_part_of_it)
{
    learn_times(dictionary, "14 Larkspur Road, Marlow Bay", 20);
    learn(dictionary, "14 Larkspur Road, Marlow Bay 01101");
    cr_assert_str_eq(learn(dictionary, "14 Larkspur Road, Marlow Bay").canonical,
                     "14 Larkspur Road, Marlow Bay 01101");
}

Test(clusters, do_not_flap_but_yield_to_a_clear_lead)
{
    learn(dictionary, "14 Larkspur Road");
    for (int i = 0; i < 1000; i++)
        learn_times(dictionary, i % 2 ? "14 Larkspur Road" : "14 Larkspur Rd", 2);
    cr_assert_leq(events[CANOND_EVENT_CANONICAL], 3);
    cr_assert_str_eq(learn_times(dictionary, "14 Larkspur Road", 50).canonical, "14 Larkspur Road");
    cr_assert_str_eq(learn_times(dictionary, "14 Larkspur Rd", 150).canonical, "14 Larkspur Rd");
}

Test(clusters, keep_scopes_apart)
{
    canond_input north = {bytes_of("14 Larkspur Road"), bytes_of("north"), 0}, south = north;
    south.scope = bytes_of("south");
    canond_id id = learn_input(dictionary, north).cluster;
    cr_assert_eq(look_up_input(dictionary, south).cluster, 0);
    cr_assert_eq(look_up(dictionary, "14 Larkspur Road").cluster, 0);
    cr_assert_neq(learn_input(dictionary, south).cluster, id);
}

Test(clusters, guard_every_part_in_a_cluster_too_large_to_list)
{
    canond_id id = learn_times(dictionary, "9 Commonwealth Avenue, Marlow Bay", 64).cluster;
    size_t joined = 0;
    for (int at = 4; at < 13; at++)
        for (int letter = 'a'; letter <= 'z'; letter++) {
            char typo[] = "9 Commonwealth Avenue, Marlow Bay";
            typo[at] = (char)letter;
            joined += learn(dictionary, typo).cluster == id;
        }
    cr_assert_gt(joined, 64);
    cr_assert_eq(learn(dictionary, "9 Commonwealth Avenue, Marlow Bay 01101").cluster, id);
    learn(dictionary, "9 Commonwealth Avenue, Marlow Bay 97403");
    cr_assert_not(together(dictionary, "9 Commonwealth Avenue, Marlow Bay 01101",
                           "9 Commonwealth Avenue, Marlow Bay 97403"));
}

Test(clusters, write_ids_that_read_back_and_are_never_numbers)
{
    for (canond_id id = 1; id < UINT64_MAX / 4; id += 1 + id / 7) {
        char text[CANOND_ID_SIZE];
        size_t size = canond_id_format(id, text);
        cr_assert(text[0] >= 'b' && !strpbrk(text, "aeiouy"), "%s", text);
        cr_assert_eq(canond_id_parse((canond_bytes){text, size}), id);
    }
    const char *not_ids[] = {"", "b", "cb", "1c", "C", "c 1", "zzzzzzzzzzzzzzzzzzzzzz"};
    for (size_t i = 0; i < sizeof not_ids / sizeof *not_ids; i++)
        cr_assert_eq(canond_id_parse(bytes_of(not_ids[i])), 0, "%s", not_ids[i]);
}

Test(clusters, explain_a_refusal_in_small_and_large_dictionaries)
{
    learn(dictionary, "16 Larkspur Road");
    for (int round = 0; round < 2; round++) {
        canond_explanation explanation;
        canond_input input = {.string = bytes_of("14 Larkspur Road")};
        cr_assert_eq(canond_explain(dictionary, &input, &explanation), CANOND_OK);
        cr_assert_eq(explanation.neighbour_count, 1);
        cr_assert(explanation.neighbours[0].refused);
        char reason[256];
        copy_text(reason, sizeof reason, explanation.neighbours[0].reason);
        cr_assert_str_eq(reason, "house number 14 is not 16");
        for (int house = 100; house < 21000 && !round; house++) {
            (void)snprintf(reason, sizeof reason, "%d Wrenfield Way", house);
            learn(dictionary, reason);
        }
    }
}

/* ---- Corrections ---- */

static canond_error error;

static canond_id add_rule(canond_rule_kind kind, const char *a, const char *b, canond_status expected)
{
    canond_rule rule = {.kind = kind, .a = bytes_of(a), .b = bytes_of(b)};
    cr_assert_eq(canond_rule_add(dictionary, &rule, &error), expected, "%s", error.message);
    return rule.id;
}

static canond_id import(const char *string, const char *reference, canond_status expected)
{
    canond_id cluster = 0;
    canond_master master = {.string = bytes_of(string), .reference = bytes_of(reference)};
    cr_assert_eq(canond_master_import(dictionary, &master, &cluster, &error), expected, "%s", error.message);
    return cluster;
}

Test(clusters, merge_by_rule_for_good_and_revive_the_id_on_undo)
{
    canond_id older = learn(dictionary, "14 Larkspur Road").cluster;
    canond_id younger = learn_times(dictionary, "16 Larkspur Road", 3).cluster;
    canond_id rule = add_rule(CANOND_RULE_MERGE, "16 Larkspur Road", "14 Larkspur Road", CANOND_OK);
    cr_assert_eq(leads_to(younger), older);
    cr_assert_eq(learn(dictionary, "14 Larkspur Road").match, CANOND_MATCH_RULE);
    cr_assert_eq(learn(dictionary, "14 Larkspru Road").cluster, older);
    cr_assert_eq(learn_times(dictionary, "16 Larksppur Road", 2).cluster, older);
    learn_times(dictionary, "16 Larkspur Road", 100);
    cr_assert_eq(learn_times(dictionary, "14 Larkspur Road", 50).cluster, older);

    cr_assert_eq(canond_rule_undo(dictionary, rule, &error), CANOND_OK);
    cr_assert_eq(look_up(dictionary, "14 Larkspru Road").cluster, older);
    cr_assert_eq(look_up(dictionary, "16 Larksppur Road").cluster, younger);
    cr_assert_eq(leads_to(younger), younger);
    cr_assert_eq(canond_rule_undo(dictionary, rule, &error), CANOND_NOT_FOUND);
}

Test(clusters, separate_even_equal_forms_and_rejoin_on_undo)
{
    learn_times(dictionary, "14 Larkspur Road", 2);
    learn(dictionary, "14 Larkspur Rd");
    canond_id rule = add_rule(CANOND_RULE_SEPARATE, "14 Larkspur Road", "14 Larkspur Rd", CANOND_OK);
    learn_times(dictionary, "14 Larkspur Rd", 100);
    learn_times(dictionary, "14 Larkspru Rd", 10);
    cr_assert_not(together(dictionary, "14 Larkspur Road", "14 Larkspur Rd"));
    cr_assert_eq(canond_rule_undo(dictionary, rule, &error), CANOND_OK);
    cr_assert(together(dictionary, "14 Larkspur Road", "14 Larkspur Rd"));
}

Test(clusters, refuse_a_rule_that_contradicts_another_and_name_it)
{
    char id[CANOND_ID_SIZE];
    add_rule(CANOND_RULE_MERGE, "1 Oak Way", "2 Elm Way", CANOND_OK);
    canond_id_format(add_rule(CANOND_RULE_MERGE, "2 Elm Way", "3 Ash Way", CANOND_OK), id);
    uint64_t version = canond_statistics_get(dictionary).version;
    add_rule(CANOND_RULE_SEPARATE, "1 Oak Way", "3 Ash Way", CANOND_CONFLICT);
    cr_assert(strstr(error.message, id) && strstr(error.message, "3 Ash Way"), "%s", error.message);
    cr_assert_eq(canond_statistics_get(dictionary).version, version);

    add_rule(CANOND_RULE_SEPARATE, "3 Ash Way", "4 Fir Way", CANOND_OK);
    add_rule(CANOND_RULE_MERGE, "4 Fir Way", "1 Oak Way", CANOND_CONFLICT);
    add_rule(CANOND_RULE_PIN, "2 Elm Way", NULL, CANOND_OK);
    add_rule(CANOND_RULE_PIN, "1 Oak Way", NULL, CANOND_CONFLICT);
    add_rule(CANOND_RULE_PIN, "N/A", NULL, CANOND_INVALID);
    cr_assert_str_eq(learn_times(dictionary, "1 Oak Way", 200).canonical, "2 Elm Way");
}

Test(clusters, keep_master_entries_apart_and_update_them_by_reference)
{
    use("address", (canond_options){.closed = true});
    canond_id first = import("14 Larkspur Road", "A1", CANOND_OK);
    cr_assert_neq(import("9 Commonwealth Ave", "A2", CANOND_OK),
                  import("9 Commonwealth Avenue", "A3", CANOND_OK));
    cr_assert_str_eq(learn_times(dictionary, "14 Larkspru Rd", 20).reference, "A1");
    cr_assert_eq(learn(dictionary, "16 Larkspur Road").match, CANOND_MATCH_UNMATCHED);
    cr_assert_eq(canond_statistics_get(dictionary).clusters, 3);

    cr_assert_eq(import("14 Larkspur Road, Marlow Bay", "A1", CANOND_OK), first);
    cr_assert_str_eq(look_up(dictionary, "14 Larkspru Rd").canonical, "14 Larkspur Road, Marlow Bay");
    cr_assert_neq(import("80 Foxglove Avenue", "A1", CANOND_OK), first);
    cr_assert_eq(look_up(dictionary, "14 Larkspru Rd").match, CANOND_MATCH_UNMATCHED);
}

Test(clusters, let_a_newer_list_swap_the_strings_of_two_ids)
{
    use("name", (canond_options){0});
    canond_id acme = import("Acme Foods", "1", CANOND_OK), zenith = import("Zenith Tools", "2", CANOND_OK);
    learn(dictionary, "ACME FOODS");
    cr_assert_eq(import("Zenith Tools", "1", CANOND_OK), zenith);
    cr_assert_eq(import("Acme Foods", "2", CANOND_OK), acme);
    cr_assert_str_eq(look_up(dictionary, "ACME FOODS").reference, "2");
    cr_assert_str_eq(look_up(dictionary, "Zenith Tools").reference, "1");
}

Test(clusters, move_a_variant_by_rule_from_one_master_entry_to_another)
{
    canond_id wrong = import("14 Larkspur Road", "A1", CANOND_OK);
    canond_id right = import("14 Larkspit Close", "A2", CANOND_OK);
    cr_assert_eq(learn(dictionary, "14 Larkspru Road").cluster, wrong);
    learn(dictionary, "14 LARKSPUR RD");
    learn(dictionary, "14 LARKSPIT CLOSE");
    add_rule(CANOND_RULE_MERGE, "14 LARKSPUR RD", "14 LARKSPIT CLOSE", CANOND_CONFLICT);
    canond_id rule = add_rule(CANOND_RULE_MERGE, "14 Larkspit Close", "14 Larkspru Road", CANOND_OK);
    cr_assert_eq(learn_times(dictionary, "14 Larkspru Road", 200).cluster, right);
    cr_assert_eq(look_up(dictionary, "14 LARKSPUR RD").cluster, wrong);
    add_rule(CANOND_RULE_MERGE, "14 Larkspru Road", "14 Larkspur Road", CANOND_CONFLICT);
    cr_assert_eq(canond_rule_undo(dictionary, rule, &error), CANOND_OK);
    cr_assert_neq(look_up(dictionary, "14 Larkspru Road").cluster, right);
}

static bool lacks_larkspur(void *context, const void *bytes, size_t size)
{
    (void)context;
    return !memmem(bytes, size, "arksp", 5);
}

Test(clusters, forget_every_byte)
{
    const char *profiles[] = {"address", "name", "text"};
    for (size_t i = 0; i < 3; i++) {
        use(profiles[i], (canond_options){.transactional = true});
        learn(dictionary, "80 Foxglove Avenue");
        canond_id id = learn_times(dictionary, "14 Larkspur Road", 3).cluster;
        add_rule(CANOND_RULE_MERGE, "14 Larkspur Road", "Larkspur House", CANOND_OK);
        cr_assert_eq(canond_commit(dictionary), CANOND_OK);
        cr_assert_eq(canond_image_write(dictionary, lacks_larkspur, NULL), CANOND_STOPPED);

        uint64_t erased;
        canond_input input = {.string = bytes_of("Larkspur House")};
        cr_assert_eq(canond_forget(dictionary, &input, true, &erased), CANOND_OK);
        cr_assert_eq(erased, 2);
        cr_assert_eq(canond_commit(dictionary), CANOND_OK);
        cr_assert_eq(canond_image_write(dictionary, lacks_larkspur, NULL), CANOND_OK, "%s", profiles[i]);
        cr_assert_eq(leads_to(id), 0);
        cr_assert_gt(learn(dictionary, "14 Larkspur Road").cluster, id);
    }
}

static void pass_time(const char *string, int64_t seconds, int records)
{
    while (records--)
        learn_input(dictionary,
                    (canond_input){bytes_of(string), {0}, (1700000000 + seconds) * 1000 + records});
}

Test(clusters, expire_by_timestamps_but_not_by_a_wild_one)
{
    use("address", (canond_options){.retention_seconds = 1000});
    pass_time("14 Larkspur Road", 0, 1);
    pass_time("80 Foxglove Avenue", 0, 1);
    add_rule(CANOND_RULE_PIN, "80 Foxglove Avenue", NULL, CANOND_OK);
    for (int i = 0; i < 20; i++) {
        pass_time("1 Oak Way", 900, 4);
        pass_time("2 Elm Way", 900000000, 1);
    }
    cr_assert_eq(canond_statistics_get(dictionary).strings, 4);
    pass_time("1 Oak Way", 1100, 16);
    cr_assert_eq(look_up(dictionary, "14 Larkspur Road").cluster, 0);
    cr_assert_eq(canond_statistics_get(dictionary).strings, 3);
    pass_time("1 Oak Way", 2500, 16);
    cr_assert_eq(look_up(dictionary, "2 Elm Way").cluster, 0);
    cr_assert_neq(look_up(dictionary, "80 Foxglove Avenue").cluster, 0);
}

Test(clusters, expire_nothing_by_one_wild_record_of_many_strings)
{
    use("address", (canond_options){.retention_seconds = 1000});
    pass_time("14 Larkspur Road", 0, 20);
    for (int i = 0; i < 100; i++)
        pass_time("2 Elm Way", 900000000, 1);
    cr_assert_neq(look_up(dictionary, "14 Larkspur Road").cluster, 0);
}

Test(clusters, answer_but_stop_learning_at_the_size_limit)
{
    use("address", (canond_options){.max_strings = 1});
    canond_id id = learn(dictionary, "14 Larkspur Road").cluster;
    cr_assert_eq(learn(dictionary, "14 Larkspru Rd").cluster, id);
    cr_assert_eq(learn(dictionary, "16 Larkspur Road").match, CANOND_MATCH_UNMATCHED);
    canond_statistics statistics = canond_statistics_get(dictionary);
    cr_assert(statistics.full && statistics.strings == 1);
}
