/* A whole file in memory, as the engine's inputs. For benchmarks: any failure ends the program. */
#ifndef CANOND_BENCH_LINES_H
#define CANOND_BENCH_LINES_H

#include "index/canond.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lines {
    char *text;
    canond_input *inputs;
    size_t count;
};

static inline struct lines lines_read(const char *path)
{
    struct lines lines = {0};
    size_t room = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&lines.text, &room, '\0', file) < 0)
        err(1, "%s", path);
    fclose(file);
    for (const char *end = lines.text; (end = strchr(end, '\n')); end++)
        lines.count++;
    lines.inputs = calloc(lines.count + 1, sizeof *lines.inputs);
    if (!lines.inputs || !lines.count)
        errx(1, "%s: no lines, or too many", path);
    const char *start = lines.text;
    for (size_t i = 0; i < lines.count; i++) {
        size_t size = strcspn(start, "\n");
        lines.inputs[i].string = (canond_bytes){start, size};
        start += size + 1;
    }
    return lines;
}

static inline void lines_free(struct lines *lines)
{
    free(lines->text);
    free(lines->inputs);
}

#endif
