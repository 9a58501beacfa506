/* The engine as a library: learn some addresses, then look one up.
 *
 *   cc example.c $(pkg-config --cflags --libs canond) -o example
 *   ./example "14 North Main Stret, Springfield"
 */
#include <canond.h>
#include <stdio.h>
#include <string.h>

static canond_input input_of(const char *text)
{
    return (canond_input){.string = {text, strlen(text)}};
}

static bool print_answer(void *context, size_t index, const canond_answer *answer)
{
    (void)context, (void)index;
    if (answer->cluster)
        printf("%.*s\n", (int)answer->canonical.size, answer->canonical.data);
    else
        printf("no match\n");
    return true;
}

int main(int argc, char **argv)
{
    canond_error error;
    canond_profile *profile = canond_profile_load("address", &error);
    if (!profile) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    canond_dictionary *dictionary = canond_dictionary_new(&(canond_options){.profile = profile});

    const canond_input seen[] = {
        input_of("14 N Main St, Springfield"),
        input_of("14 N Main St, Springfield"),
        input_of("14 north main street springfield"),
        input_of("16 N Main St, Springfield"),
    };
    canond_input query = input_of(argc > 1 ? argv[1] : "14 N. Main St., Springfeld");
    canond_status status = dictionary ? CANOND_OK : CANOND_NO_MEMORY;
    if (status == CANOND_OK)
        status = canond_learn(dictionary, seen, sizeof seen / sizeof *seen, NULL, NULL);
    if (status == CANOND_OK)
        status = canond_lookup(dictionary, &query, 1, print_answer, NULL);
    if (status != CANOND_OK)
        fprintf(stderr, "%s\n", canond_status_text(status));

    canond_dictionary_free(dictionary);
    canond_profile_free(profile);
    return status != CANOND_OK;
}
