#include "daemon/pipeline/house_number.h"

uint64_t house_number_of(canond_bytes address)
{
    size_t at = 0;
    uint64_t number = 0;
    while (at < address.size && (address.data[at] < '0' || address.data[at] > '9'))
        at++;
    for (; at < address.size && address.data[at] >= '0' && address.data[at] <= '9'; at++)
        number = number * 10 + (uint64_t)(address.data[at] - '0');
    return number;
}
