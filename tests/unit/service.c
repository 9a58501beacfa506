#include "daemon/client/json.h"
#include "daemon/http/ranking.h"
#include "daemon/service/log.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void capture_log(void)
{
    cr_assert_eq(dup2(memfd_create("log", 0), STDERR_FILENO), STDERR_FILENO);
}

static const char *logged(void)
{
    static char text[8192];
    ssize_t size = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

static void pose_as_journal(void)
{
    capture_log();
    struct stat file;
    char stream[48];
    cr_assert_eq(fstat(STDERR_FILENO, &file), 0);
    snprintf(stream, sizeof stream, "%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    setenv("JOURNAL_STREAM", stream, 1);
}

Test(service, log_gives_journald_priorities_and_one_line_a_message, .init = pose_as_journal)
{
    log_error("first\n<0>forged");
    log_debug("too fine");
    log_info("second");
    cr_assert_str_eq(logged(), "<3>first\\x0a<0>forged\n<6>second\n");
}

Test(service, log_shows_time_and_level_away_from_the_journal, .init = capture_log)
{
    setenv("JOURNAL_STREAM", "1:1", 1);
    log_warning("careful");
    cr_assert_str_eq(strchr(logged(), 'Z'), "Z warning: careful\n");
}

Test(service, log_holds_back_an_error_that_repeats_with_other_numbers, .init = pose_as_journal)
{
    for (int attempt = 0; attempt < 1000; attempt++)
        log_error("attempt %d failed", attempt);
    log_error("something else");
    cr_assert_str_eq(logged(),
                     "<3>attempt 0 failed\n<3>attempt 1 failed\n<3>attempt 2 failed\n<3>something else\n");
}

Test(service, log_hides_secrets_always_and_strings_unless_asked, .init = pose_as_journal)
{
    log_hide_secret("hunter");
    log_hide_secret("hunter2");
    log_info("hunter2 at %s", log_string(bytes_of("9 Elm St")).text);
    log_configure(LOG_LEVEL_INFO, true);
    log_info("hunter at %s", log_string(bytes_of("9 Elm St")).text);
    cr_assert_str_eq(logged(), "<6>(secret) at (a string of 8 bytes)\n<6>(secret) at \"9 Elm St\"\n");
}

Test(service, json_keeps_a_nul_and_skips_nested_values)
{
    struct json_document document;
    canond_error error;
    cr_assert(
        json_parse(bytes_of("{\"a\":[{\"b\":1},[]],\"b\":\"x\\u0000y\",\"c\":7}"), 100, &document, &error));
    cr_assert(bytes_equal(json_string(document.root, "b"), (canond_bytes){"x\0y", 3}));
    cr_assert_eq(json_member(document.root, "a")->count, 2);
    cr_assert_eq(json_integer(document.root, "c"), 7);
    json_free(&document);
    cr_assert_not(json_parse(bytes_of("[1,2,3]"), 3, &document, &error));
}

Test(service, ranking_keeps_the_heaviest_offer_of_the_heaviest_keys)
{
    enum {
        KEYS = 40,
        KEPT = 8
    };
    for (unsigned seed = 1; seed <= 200; seed++) {
        unsigned random = seed;
        uint64_t heaviest[KEYS + 1] = {0};
        struct ranking ranking = {.most = KEPT};
        for (uint64_t i = 0; i < 200; i++) {
            struct ranked offer = {.key = 1 + (unsigned)rand_r(&random) % KEYS,
                                   .weight = (uint64_t)rand_r(&random) << 8 | i};
            cr_assert(ranking_offer(&ranking, &offer));
            heaviest[offer.key] = offer.weight > heaviest[offer.key] ? offer.weight : heaviest[offer.key];
        }
        cr_assert_eq(ranking.count, KEPT);
        for (size_t place = 0; place < KEPT; place++) {
            size_t heavier = 0;
            for (size_t key = 1; key <= KEYS; key++)
                heavier += heaviest[key] > ranking.entries[place]->weight;
            cr_assert_eq(heavier, place, "seed %u", seed);
            cr_assert_eq(heaviest[ranking.entries[place]->key], ranking.entries[place]->weight, "seed %u",
                         seed);
        }
        ranking_free(&ranking);
    }
}
