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
    for (struct plateau run = {.low = high + 1}; run.low > low;) {
        run.high = --run.low;
        while (run.low > low && size[run.low - 1] == size[run.high])
            run.low--;
        if (run.high - run.low > widest.high - widest.low)
            widest = run;
    }
    return widest;
}
