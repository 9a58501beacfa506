/* What the mirror gathers for Redis, and how much of it at one hold of the shard's lock. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "daemon/mirror/gather.h"
#include "index/canond_corrections.h"

#define SPELLINGS 100000
#define MOST_KEYS_A_HOLD 4096

static struct changes changes;
static struct state *state;
static canond_dictionary *engine;
static canond_error error;

static void note(void *context, const canond_event *event)
{
    changes_note(context, 0, event);
}

static canond_id place(const char *string, canond_id cluster, uint64_t count)
{
    canond_entry entry = {.string = bytes_of(string), .count = count, .answer.cluster = cluster};
    cr_assert_eq(canond_place(engine, &entry, &cluster), CANOND_OK);
    return cluster;
}

/* Three clusters, oldest first: "first", "large" with SPELLINGS strings, and "last". */
static void set_up(void)
{
    struct state_dictionary *dictionary;
    struct state_dictionary_options options = {.name = "d",
                                               .engine = {.on_event = note, .event_context = &changes}};
    cr_assert_eq(state_open(&(struct state_options){.access = STATE_WRITE}, &state, &error), CANOND_OK);
    cr_assert_eq(state_dictionary_open(state, &options, &dictionary, &error), CANOND_OK);
    engine = state_engine(dictionary);
    place("first", 0, 1);
    canond_id large = place("large", 0, 100);
    for (unsigned i = 1; i < SPELLINGS; i++) {
        char string[32] = "large";
        for (unsigned rest = i, at = 5; rest; rest /= 4)
            string[at++] = " .,!"[rest % 4];
        place(string, large, 1);
    }
    place("last", 0, 1);
    changes_clear(&changes);
}

static void tear_down(void)
{
    changes_free(&changes);
    cr_assert(state_close(state, &error));
}

TestSuite(mirror, .init = set_up, .fini = tear_down);

/* Returns how many keys the rule makes the mirror write. */
static size_t keys_after(canond_rule_kind kind, const char *a, const char *b)
{
    canond_rule rule = {.kind = kind, .a = bytes_of(a), .b = bytes_of(b)};
    cr_assert_eq(canond_rule_add(engine, &rule, &error), CANOND_OK, "%s", error.message);
    struct redis_batch batch = {0};
    struct keys keys = {.prefix = "p", .batch = &batch};
    size_t written = 0;
    for (changes_fold(&changes); changes_size(&changes); redis_batch_clear(&batch)) {
        cr_assert(gather_changes(state, &changes, &keys));
        cr_assert_leq(batch.count, MOST_KEYS_A_HOLD);
        written += batch.count;
    }
    changes_clear(&changes);
    keys_free(&keys);
    buffer_free(&batch.bytes);
    return written;
}

Test(mirror, a_large_cluster_is_written_in_slices_and_only_where_it_changed)
{
    cr_expect_eq(keys_after(CANOND_RULE_MERGE, "large", "last"), 2, "the string and its retired id");
    cr_expect_geq(keys_after(CANOND_RULE_MERGE, "first", "large"), SPELLINGS, "all get an older id");
    size_t written = keys_after(CANOND_RULE_PIN, "last", NULL);
    cr_expect(written >= SPELLINGS && written <= SPELLINGS + MOST_KEYS_A_HOLD, "%zu", written);
}
