#include "index/base/proximity.h"

void proximity_accumulate(uint32_t *size, unsigned top)
{
    uint32_t sum = 0;
    for (unsigned overlap = top + 1; overlap-- > 0;)
        size[overlap] = sum += size[overlap];
}

struct plateau proximity_widest_plateau(const uint32_t *size, unsigned low, unsigned high)
{
    struct plateau widest = {high, high};
    unsigned run_high = high;
    for (unsigned overlap = high; overlap > low; overlap--) {
        if (size[overlap - 1] != size[overlap])
            run_high = overlap - 1;
        else if (run_high - (overlap - 1) > widest.high - widest.low)
            widest = (struct plateau){overlap - 1, run_high};
    }
    return widest;
}
