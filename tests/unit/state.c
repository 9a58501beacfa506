/* The state as a pipeline uses it: writing, following, images in the background, and a disk that fills. */
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "connectors/buffer.h"
#include "daemon/state/state.h"
#include "tests/unit/scratch.h"

static canond_error error;

TestSuite(state, .init = scratch_make, .fini = scratch_remove);

static void refuse_notice(const char *message)
{
    cr_assert(strstr(message, "behind its changelog"), "%s", message);
}

static struct state *open_shard(const char *name, uint64_t image_bytes)
{
    struct state_options options = {.folder = scratch_path(name),
                                    .access = STATE_PIPELINE,
                                    .image_bytes = image_bytes,
                                    .notice = refuse_notice};
    struct state *state;
    struct state_dictionary *dictionary;
    cr_assert_eq(state_open(&options, &state, &error), CANOND_OK, "%s", error.message);
    struct state_dictionary_options firms = {.name = "firms", .profile = "name"};
    cr_assert_eq(state_dictionary_open(state, &firms, &dictionary, &error), CANOND_OK, "%s", error.message);
    return state;
}

static void close_shard(struct state *state)
{
    cr_assert(state_close(state, &error), "%s", error.message);
}

static canond_dictionary *engine_of(struct state *state)
{
    return state_engine(state_dictionary_at(state, 0));
}

static uint64_t strings_in(struct state *state)
{
    return canond_statistics_get(engine_of(state)).strings;
}

static void learn_new(struct state *state, int count)
{
    while (count-- > 0) {
        char text[40];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(i % 10 == 9 ? ' ' : 'a' + random() % 26);
        canond_input input = {.string = {text, sizeof text}};
        cr_assert_eq(canond_learn(engine_of(state), &input, 1, NULL, NULL), CANOND_OK);
    }
}

static void commit(struct state *state, int64_t position)
{
    cr_assert(state_commit(state, position, &error), "%s", error.message);
}

static bool follow(void *follower, canond_bytes key, canond_bytes value)
{
    cr_assert_eq(state_apply_fact(follower, key, value, &error), CANOND_OK, "%s", error.message);
    return true;
}

Test(state, a_seeded_follower_keeps_up_and_stores_its_position)
{
    struct state *writer = open_shard("writer", 0), *follower = open_shard("follower", 0);
    learn_new(writer, 300);
    commit(writer, STATE_NO_POSITION);
    cr_assert(state_bind(follower, "orders", 0, &error));
    cr_assert(state_all_facts(writer, follow, follower, &error));
    cr_assert_null(engine_of(follower));
    cr_assert_eq(state_settle(follower, 10, &error), CANOND_OK);

    learn_new(writer, 7);
    cr_assert(state_abort(writer, &error));
    learn_new(writer, 20);
    cr_assert(state_changed_facts(writer, follow, follower, &error));
    commit(writer, 11);
    cr_assert_eq(state_settle(follower, 11, &error), CANOND_OK);

    learn_new(writer, 5); /* these arrive, but their commit's end does not */
    cr_assert(state_changed_facts(writer, follow, follower, &error));
    close_shard(follower);
    close_shard(writer);
    writer = open_shard("writer", 0);
    follower = open_shard("follower", 0);
    cr_assert(strings_in(writer) == 320 && strings_in(follower) == 320);
    cr_assert_eq(state_position(follower), 11);
    cr_assert_str_eq(state_pipeline(follower), "orders");

    cr_assert(state_reset(follower, &error));
    close_shard(follower);
    follower = open_shard("follower", 0);
    cr_assert(state_is_empty(follower) && strings_in(follower) == 0 && !*state_pipeline(follower));
    close_shard(follower);
    close_shard(writer);
}

Test(state, a_folder_left_in_a_long_restore_opens_empty)
{
    static const char page[CANOND_MAX_FACT_VALUE];
    struct state *state = open_shard("shard", 0);
    cr_assert(state_bind(state, "orders", 5, &error));
    for (char key[] = "unopened:A"; key[9] < 'z'; key[9]++)
        follow(state, bytes_of(key), (canond_bytes){page, sizeof page});
    close_shard(state);
    state = open_shard("shard", 0);
    cr_assert(state_is_empty(state) && state_position(state) == STATE_NO_POSITION);
    close_shard(state);
}

static void commit_until_an_image_exists(struct state *state)
{
    for (int64_t position = 0; access(scratch_path("shard/0.image"), F_OK) != 0; usleep(500))
        commit(state, position++);
}

Test(state, a_first_fill_gets_its_image_while_commits_go_on)
{
    struct state *state = open_shard("shard", 1);
    uint64_t strings = 20; /* their facts are a tiny share of the engine's memory */
    learn_new(state, (int)strings);
    commit_until_an_image_exists(state);
    learn_new(state, 5);
    strings += 5;
    commit(state, INT32_MAX);
    close_shard(state);
    state = open_shard("shard", 0);
    cr_assert_eq(strings_in(state), strings);
    close_shard(state);
}

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *)) __attribute__((weak));

static pid_t own_process;

static void die_if_forked(const volatile void *block)
{
    (void)block;
    if (getpid() != own_process)
        _exit(1);
}

static void die_if_forked_sized(const volatile void *block, size_t size)
{
    (void)size;
    die_if_forked(block);
}

/* Another thread may hold the allocator's lock at a fork, and the child would then wait for ever. */
Test(state, no_forked_child_calls_the_allocator)
{
    if (!__sanitizer_install_malloc_and_free_hooks)
        cr_skip_test("it takes AddressSanitizer's hooks");
    own_process = getpid();
    cr_assert(__sanitizer_install_malloc_and_free_hooks(die_if_forked_sized, die_if_forked));
    close_shard(open_shard("shard", 0));
    struct state *beside = open_shard("beside", 0); /* for its thread */
    struct state *state = open_shard("shard", 1);
    learn_new(state, 20);
    commit_until_an_image_exists(state);
    close_shard(state);
    close_shard(beside);
}

static void limit_files_to(rlim_t bytes)
{
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY}), 0);
}

Test(state, a_bound_folder_rides_out_a_full_disk)
{
    struct state *state = open_shard("shard", 0);
    cr_assert(state_bind(state, "orders", 0, &error));
    limit_files_to(64 << 10);
    learn_new(state, 2000);
    commit(state, 1);
    cr_assert_not(state_flush(state, &error));
    learn_new(state, 10);
    commit(state, 2);
    cr_assert(state_in_trouble(state, &error) && strstr(error.message, "cannot write"));

    limit_files_to(RLIM_INFINITY);
    while (state_in_trouble(state, &error))
        usleep(10000);
    close_shard(state);
    state = open_shard("shard", 0);
    cr_assert(strings_in(state) == 2010 && state_position(state) == 2);
    close_shard(state);
}

Test(state, another_shards_folder_is_refused)
{
    struct state *state = open_shard("shard", 0);
    commit(state, 1);
    close_shard(state);
    struct state_options options = {.folder = scratch_path("shard"), .access = STATE_PIPELINE, .shard = 3};
    cr_assert_eq(state_open(&options, &state, &error), CANOND_CONFLICT);
    cr_assert(strstr(error.message, "not shard 3"));
}
