/* Runs Criterion with a time limit on every test. Its own --timeout only lowers limits that tests declare. */
#include <criterion/criterion.h>
#include <criterion/internal/ordered-set.h>

#define DEFAULT_TIMEOUT_SECONDS 120

static void limit_suite(struct criterion_suite_set *suite)
{
    if (!suite->tests)
        return;
    FOREACH_SET(struct criterion_test * test, suite->tests)
    {
        if (test->data->timeout == 0)
            test->data->timeout = DEFAULT_TIMEOUT_SECONDS;
    }
}

int main(int argc, char **argv)
{
    struct criterion_test_set *tests = criterion_initialize();
    FOREACH_SET(struct criterion_suite_set * suite, tests->suites)
    {
        limit_suite(suite);
    }
    int failed = criterion_handle_args(argc, argv, true) && !criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return failed;
}
