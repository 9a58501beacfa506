/* Property: the containers agree with plain arrays through growth and removal. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "index/base/hash.h"
#include "index/base/inverse.h"
#include "index/base/tally.h"

#define KEYS 20000
#define LISTS 50
#define IDS 400

static struct memory memory;

/* Some keys crowd both ends of the table, where probes wrap round. */
static uint64_t key_of(uint64_t number)
{
    return number % 100 == 0 ? UINT64_MAX - number : number % 100 == 1 ? number + 1 : hash_mix(0, number);
}

Test(containers, tally_counts_like_an_array)
{
    static uint32_t counts[KEYS];
    struct tally tally;
    tally_init(&tally, &memory);
    for (uint64_t step = 0; step < 10 * KEYS; step++) {
        uint64_t random = hash_mix(1, step), number = (random >> 8) % KEYS;
        int change = counts[number] && random % 2 ? -1 : 1;
        counts[number] += change;
        if (tally_add(&tally, key_of(number), change) != counts[number])
            cr_assert_fail("step %lu", step);
    }
    uint64_t filled = 0, agreeing = 0;
    for (uint64_t number = 0; number < KEYS; number++) {
        agreeing += tally_get(&tally, key_of(number)) == counts[number];
        filled += counts[number] != 0;
    }
    cr_assert_eq(agreeing, KEYS);
    cr_assert_eq(table_header(&tally.table)->filled, filled);
}

static bool list_agrees(struct inverse_list list, const bool held[IDS])
{
    uint32_t count = 0;
    for (uint32_t id = 0; id < IDS; id++)
        count += held[id];
    for (uint32_t i = 0; i < list.count; i++)
        if (!held[list.ids[i]] || (list.sketches && list.sketches[i] != hash_mix(2, list.ids[i])))
            return false;
    return list.count == count;
}

Test(containers, inverse_strings_hold_what_was_filed)
{
    for (int sketched = 0; sketched < 2; sketched++) {
        bool held[LISTS][IDS] = {{false}};
        struct inverse inverse;
        inverse_init(&inverse, &memory, sketched);
        for (uint64_t step = 0; step < 30000; step++) {
            uint64_t random = hash_mix(3, step), list = random % LISTS;
            uint32_t id = (uint32_t)((random >> 32) % (1 + list * list % IDS));
            if (held[list][id])
                inverse_remove(&inverse, key_of(list), id);
            else
                inverse_add(&inverse, key_of(list), id, hash_mix(2, id));
            held[list][id] = !held[list][id];
            if (!list_agrees(inverse_get(&inverse, key_of(list)), held[list]))
                cr_assert_fail("step %lu", step);
        }
    }
}
