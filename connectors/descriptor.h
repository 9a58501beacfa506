/* Whole reads and writes on a file descriptor. A failure leaves its cause in errno. */
#ifndef CANOND_CONNECTORS_DESCRIPTOR_H
#define CANOND_CONNECTORS_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

bool descriptor_write(int descriptor, const void *bytes, size_t size);
/* An early end is a failure. */
bool descriptor_read(int descriptor, void *bytes, size_t size);

#endif
