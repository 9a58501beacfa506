/* Stands in for libFuzzer in an ordinary build: runs the target once on each file. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fuzz.h"

int main(int count, char **arguments)
{
    LLVMFuzzerInitialize(&count, &arguments);
    for (int i = 2; i < count; i++) {
        struct stat status;
        FILE *file = fopen(arguments[i], "rb");
        if (!file || fstat(fileno(file), &status) != 0)
            err(1, "%s", arguments[i]);
        size_t size = (size_t)status.st_size;
        uint8_t *data = malloc(size); /* no more, so that AddressSanitizer sees a read past the end */
        if (!data || fread(data, 1, size, file) != size)
            err(1, "%s", arguments[i]);
        fclose(file);
        fprintf(stderr, "%s\n", arguments[i]);
        LLVMFuzzerTestOneInput(data, size);
        free(data);
    }
    return 0;
}
