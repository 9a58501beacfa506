/* usage: bench_records FILE
 * Prints the CPU nanoseconds that one JSON record of FILE costs to read, and to render. The engine is left
 * out: each address is answered with itself. */
#include <time.h>

#include "connectors/records/records.h"
#include "lines.h"

#define BATCH 2000
#define ROUNDS 5

static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void read_batch(record_batch *batch, const canond_input *lines, size_t count)
{
    struct record_fault fault;
    record_batch_clear(batch);
    for (size_t i = 0; i < count; i++)
        if (record_batch_add(batch, lines[i].string, 0, &fault) != RECORD_ACCEPTED)
            errx(1, "%s", fault.message);
}

static void render_batch(record_batch *batch)
{
    struct record_strings strings = record_batch_strings(batch, 0);
    for (size_t i = 0; i < strings.count; i++) {
        canond_answer answer = {.cluster = 1000000 + i,
                                .canonical = strings.inputs[i].string,
                                .match = CANOND_MATCH_EXACT,
                                .confidence = 1,
                                .version = 1000000 + i};
        record_answer_sink(strings.sink, i, &answer);
    }
    struct record_output output;
    for (size_t i = 0; i < record_batch_count(batch); i++)
        if (!record_batch_render(batch, i, &output))
            errx(1, "out of memory");
}

int main(int count, char **arguments)
{
    if (count != 2)
        errx(2, "usage: bench_records FILE");
    struct lines lines = lines_read(arguments[1]);
    struct record_field field = {.paths = {(const char *[]){"address"}, 1}};
    struct record_layout layout = {.fields = &field, .field_count = 1};
    canond_error error;
    record_batch *batch = record_batch_new(&layout, &error);
    if (!batch)
        errx(1, "%s", error.message);

    double reading = 0, rendering = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (size_t first = 0; first < lines.count; first += BATCH) {
            double start = cpu_nanoseconds();
            read_batch(batch, lines.inputs + first,
                       lines.count - first < BATCH ? lines.count - first : BATCH);
            double middle = cpu_nanoseconds();
            render_batch(batch);
            reading += middle - start;
            rendering += cpu_nanoseconds() - middle;
        }
    printf("%.0f %.0f\n", reading / ROUNDS / (double)lines.count, rendering / ROUNDS / (double)lines.count);
    record_batch_free(batch);
    lines_free(&lines);
    return 0;
}
