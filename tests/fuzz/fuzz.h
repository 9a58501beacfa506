/* The fuzz targets, and what they share. A target aborts when a promise is broken. */
#ifndef CANOND_FUZZ_H
#define CANOND_FUZZ_H

#include <assert.h>

#include "connectors/buffer.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_address(canond_bytes input);
void fuzz_name(canond_bytes input);
void fuzz_text(canond_bytes input);
void fuzz_profile(canond_bytes input);
void fuzz_facts(canond_bytes input);
void fuzz_image(canond_bytes input);
void fuzz_json(canond_bytes input);
void fuzz_avro(canond_bytes input);
void fuzz_config(canond_bytes input);
void fuzz_table(canond_bytes input);
void fuzz_http(canond_bytes input);
void fuzz_pipeline(canond_bytes input);

/* Each takes from the start of `input`, and gives nothing, or 0, once that is empty. */
canond_bytes take_until(canond_bytes *input, char separator);
unsigned take_byte(canond_bytes *input);

/* The path of a file in memory that holds `content`, until the next call. */
const char *file_of(canond_bytes content);

const canond_profile *built_in_profile(const char *name);
/* Learns each line of `script`, and commits. A line may start with an order instead: see dictionary.c. */
void play(canond_dictionary *dictionary, canond_bytes script);
/* Reads everything, and returns a hash of what the dictionary holds. */
uint64_t survey(canond_dictionary *dictionary);

#endif
