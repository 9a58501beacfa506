/* Times strings that were seen before: in the engine, and in a bare hash table.
 *
 * usage: bench_known PROFILE FILE SHUFFLED_FILE
 * Learns FILE, meets SHUFFLED_FILE several times, and prints CPU nanoseconds a string as JSON. */
#include "index/base/hash.h"
#include "tests/bench/lines.h"

#include <time.h>

#define BATCH 256
#define PASSES 4
#define LATE_PASSES 56

typedef canond_status (*engine_call)(canond_dictionary *, const canond_input *, size_t, canond_answer_sink,
                                     void *);

/* Open addressing, at most half full. The tag spares all but the one comparison that succeeds. */
struct slot {
    const char *text;
    uint32_t size, tag;
};

struct bare_table {
    struct slot *slots;
    size_t mask;
};

static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static struct slot *bare_find(const struct bare_table *table, canond_bytes key, uint32_t *tag)
{
    uint64_t hash = hash_bytes(key.data, key.size, 0);
    *tag = (uint32_t)(hash >> 32);
    for (size_t at = hash & table->mask;; at = (at + 1) & table->mask) {
        struct slot *slot = &table->slots[at];
        if (!slot->text ||
            (slot->tag == *tag && slot->size == key.size && memcmp(slot->text, key.data, key.size) == 0))
            return slot;
    }
}

static double time_bare_table(const struct lines *first, const struct lines *again)
{
    struct bare_table table = {.mask = 1};
    while (table.mask < 2 * first->count)
        table.mask = table.mask * 2 + 1;
    if (!(table.slots = calloc(table.mask + 1, sizeof *table.slots)))
        err(1, "the table");
    uint32_t tag;
    for (size_t i = 0; i < first->count; i++) {
        canond_bytes key = first->inputs[i].string;
        struct slot *slot = bare_find(&table, key, &tag);
        *slot = (struct slot){key.data, (uint32_t)key.size, tag};
    }
    double start = cpu_nanoseconds();
    for (int pass = 0; pass < PASSES; pass++)
        for (size_t i = 0; i < again->count; i++)
            if (!bare_find(&table, again->inputs[i].string, &tag)->text)
                errx(1, "line %zu was not seen before", i + 1);
    double spent = cpu_nanoseconds() - start;
    free(table.slots);
    return spent / PASSES / (double)again->count;
}

static bool take_answer(void *context, size_t index, const canond_answer *answer)
{
    *(uint64_t *)context += index + answer->cluster + answer->canonical.size;
    return true;
}

static double time_engine(engine_call call, canond_dictionary *dictionary, const struct lines *lines,
                          int passes)
{
    uint64_t sum = 0;
    double start = cpu_nanoseconds();
    for (int pass = 0; pass < passes; pass++)
        for (size_t at = 0; at < lines->count; at += BATCH) {
            size_t count = lines->count - at < BATCH ? lines->count - at : BATCH;
            canond_status status = call(dictionary, lines->inputs + at, count, take_answer, &sum);
            if (status != CANOND_OK)
                errx(1, "%s", canond_status_text(status));
        }
    return (cpu_nanoseconds() - start) / passes / (double)lines->count;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: bench_known PROFILE FILE SHUFFLED_FILE");
    canond_error error;
    canond_profile *profile = canond_profile_load(argv[1], &error);
    if (!profile)
        errx(1, "%s", error.message);
    canond_dictionary *dictionary = canond_dictionary_new(&(canond_options){.profile = profile});
    if (!dictionary)
        err(1, "the dictionary");
    struct lines first = lines_read(argv[2]), again = lines_read(argv[3]);

    time_engine(canond_learn, dictionary, &first, 1);
    printf("{\"early\": %.1f, ", time_engine(canond_learn, dictionary, &again, PASSES));
    printf("\"later\": %.1f, ", time_engine(canond_learn, dictionary, &again, PASSES));
    printf("\"settled\": %.1f, ", time_engine(canond_learn, dictionary, &again, LATE_PASSES));
    printf("\"lookup\": %.1f, ", time_engine(canond_lookup, dictionary, &again, PASSES));
    printf("\"bare\": %.1f}\n", time_bare_table(&first, &again));

    lines_free(&first);
    lines_free(&again);
    canond_dictionary_free(dictionary);
    canond_profile_free(profile);
    return 0;
}
