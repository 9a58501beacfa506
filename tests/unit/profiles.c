/* Users' profiles. */
#include "tests/unit/engine_support.h"
#include "tests/unit/scratch.h"

static canond_profile *profile;
static canond_dictionary *dictionary;
static canond_error error;

static void finish(void)
{
    canond_dictionary_free(dictionary);
    canond_profile_free(profile);
    scratch_remove();
}

TestSuite(profiles, .init = scratch_make, .fini = finish);

static const char *write_file(const char *name, const char *yaml)
{
    static char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", scratch, name);
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(yaml, file) >= 0 && fclose(file) == 0);
    return path;
}

static void start(const char *yaml)
{
    profile = canond_profile_load(write_file("own.yaml", yaml), &error);
    cr_assert_not_null(profile, "%s", error.message);
    dictionary = canond_dictionary_new(&(canond_options){.profile = profile});
}

static bool merge(const char *first, const char *second)
{
    learn(dictionary, first);
    learn(dictionary, second);
    return together(dictionary, first, second);
}

Test(profiles, short_forms_take_on_the_class_of_their_word)
{
    start("extends: address\nshort_forms:\n  Boulevard: [bvrd]\n  apartment: fla\n  Royal Victoria: [RV]\n");
    cr_expect_str_eq(canond_profile_kind(profile), "address");
    cr_expect(merge("8 Wren Bvrd", "8 Wren Blvd"));
    cr_expect(merge("9 Wren St Fla 2", "9 Wren St #2"));
    cr_expect(merge("10 RV Road", "10 Royal Victoria Road"));
    cr_expect(!merge("11 Wren Bvrd", "11 Wren St"));
}

Test(profiles, own_placeholders_add_to_the_built_in_ones)
{
    start("extends: address\nplaceholders: [Collect in store, \"123 Test Street, Test City\"]\n");
    cr_expect_eq(learn(dictionary, "COLLECT IN STORE").cluster, 0);
    cr_expect_eq(learn(dictionary, "123 test street test city").cluster, 0);
    cr_expect_eq(learn(dictionary, "n/a").cluster, 0);
    cr_expect(learn(dictionary, "123 Test Street").cluster);
}

Test(profiles, building_level_joins_flats_under_the_bare_address)
{
    start("extends: address\nsettings: {level: building}\n");
    learn_times(dictionary, "Flat 1, 8 Wren Street", 5);
    cr_expect(merge("8 Wren Street, 2nd floor", "8 Wren Street"));
    cr_expect_str_eq(look_up(dictionary, "Flat 1, 8 Wren Street").canonical, "8 Wren Street");
    cr_expect(!merge("8 Wren Street", "8A Wren Street"));
    cr_expect(!merge("120 Tampines Avenue 3", "120 Tampines Avenue 4"));
    cr_expect(merge("Flat 1, Ash House", "Flat 2, Ash House"));
    cr_expect(!merge("Unit 4, Dairy Road", "Unit 5, Dairy Road"));
    cr_expect(!merge("Plot 1, Fen Lane", "Plot 2, Fen Lane"));
    cr_expect(!merge("Carretera de Soria km 4", "Carretera de Soria km 9"));
}

Test(profiles, a_file_extends_another_beside_it)
{
    write_file("base.yaml", "extends: address\nwords:\n  street_type: {twitten: [twtn]}\n");
    start("\xEF\xBB\xBF# saved on Windows\r\nextends: base.yaml\r\nshort_forms: {twitten: "
          "[tw]}\r\nplaceholders:\r\n");
    cr_expect(merge("8 Wren Twitten Lewes", "8 Wren Tw, Lewes"));
}

Test(profiles, a_mistake_names_file_line_and_key)
{
    static const char *const cases[][2] = {
        {"", "own.yaml:1: extends: expected address, name, text or a YAML file"},
        {"- address\n", "own.yaml:1: profile: expected \"key: value\" lines"},
        {"\nextends: adress\n", "own.yaml:2: extends: "},
        {"extends: own.yaml\n", "own.yaml:1: extends: a loop"},
        {"extends: address\nshortforms: {}\n",
         "own.yaml:2: profile: \"shortforms\" is unknown; expected extends, "},
        {"extends: address\nextends: name\n", "own.yaml:2: profile: \"extends\" is given twice"},
        {"extends: address\nsettings:\n  level: flat\n",
         "own.yaml:3: level: \"flat\" is unknown; expected unit, building"},
        {"extends: name\nsettings:\n  level: unit\n", "own.yaml:3: settings: \"level\" is unknown"},
        {"extends: address\nwords:\n  colour: [red]\n", "own.yaml:3: words: \"colour\" is unknown"},
        {"extends: address\nshort_forms: [bvrd]\n", "own.yaml:2: short_forms: expected"},
        {"extends: address\nplaceholders:\n  - ok\n  - [a]\n", "own.yaml:4: placeholders: expected a word"},
        {"extends: address\nshort_forms: {and: \"&\"}\n",
         "own.yaml:2: short_forms: \"&\" has no letter or digit"},
        {"extends: address\nplaceholders: [a\n", "own.yaml:3: not valid YAML"},
        {"extends: address\n---\nplaceholders: [a]\n", "own.yaml:3: a second YAML document"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_assert_null(canond_profile_load(write_file("own.yaml", cases[i][0]), &error), "%s", cases[i][0]);
        cr_expect(strstr(error.message, cases[i][1]), "%s", error.message);
    }
    cr_assert_null(canond_profile_load("adress", &error));
    cr_expect(strstr(error.message, "\"adress\": No such file or directory; expected address, name, text"),
              "%s", error.message);
}
