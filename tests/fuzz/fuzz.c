/* usage: fuzz --target=NAME [libFuzzer's options] FILE_OR_FOLDER... */
#include "fuzz.h"

#include <err.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define OPTION "--target="

static const struct target {
    const char *name;
    void (*run)(canond_bytes input);
} targets[] = {
    {"address", fuzz_address}, {"name", fuzz_name},   {"text", fuzz_text}, {"profile", fuzz_profile},
    {"facts", fuzz_facts},     {"image", fuzz_image}, {"json", fuzz_json}, {"avro", fuzz_avro},
    {"config", fuzz_config},   {"table", fuzz_table}, {"http", fuzz_http}, {"pipeline", fuzz_pipeline},
};

static const struct target *chosen;

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    const char *option = *count > 1 ? (*arguments)[1] : "";
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (strncmp(option, OPTION, strlen(OPTION)) == 0 &&
            strcmp(option + strlen(OPTION), targets[i].name) == 0)
            chosen = &targets[i];
    if (!chosen)
        errx(2, "the first argument is " OPTION "NAME, for a folder of tests/fuzz/corpus");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->run((canond_bytes){(const char *)data, size});
    return 0;
}

canond_bytes take_until(canond_bytes *input, char separator)
{
    const char *end = input->size ? memchr(input->data, separator, input->size) : NULL;
    canond_bytes taken = {input->data, end ? (size_t)(end - input->data) : input->size};
    *input =
        (canond_bytes){input->data + taken.size + (end != NULL), input->size - taken.size - (end != NULL)};
    return taken;
}

unsigned take_byte(canond_bytes *input)
{
    if (!input->size)
        return 0;
    input->size--;
    return (unsigned char)*input->data++;
}

const char *file_of(canond_bytes content)
{
    static char path[32];
    static int file = -1;
    if (file < 0)
        file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, content.data, content.size, 0) != (ssize_t)content.size)
        err(1, "a file in memory");
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    return path;
}
