#include "index/match/address/evidence.h"

#include <assert.h>

#include "index/base/bits.h"
#include "index/base/hash.h"

/* A list longer than this is not read. Its forms are then also filed under finer keys. */
#define CROWDED 4096U
#define MOST_FINER_KEYS 2
/* More candidates than this from one list are narrowed by their sketches. */
#define FEW_CANDIDATES 6U
#define MOST_CANDIDATES 72U /* more than a large cluster files */
#define AT_ONCE 8U          /* sketches */
#define AMPLE_FORMS 200U
#define MOST_LOCALITIES_COUNTED 32U
#define FORMS_PER_STRAY 10U
#define STREETS_OF_A_TOWN 3U
#define MOST_UNSETTLED 1024U

void address_evidence_init(struct evidence *evidence, const canond_profile *profile,
                           struct form_reader reader, struct memory *memory)
{
    (void)reader;
    evidence->profile = profile;
    inverse_init(&evidence->forms, memory, true);
    inverse_init(&evidence->localities, memory, false);
    tally_init(&evidence->counts, memory);
}

void address_evidence_regions(struct evidence *evidence, region_visitor visit, void *context)
{
    inverse_regions(&evidence->forms, visit, context);
    inverse_regions(&evidence->localities, visit, context);
    visit(context, &evidence->counts.table.region);
}

void address_prefetch(const struct evidence *evidence, const struct probe *probe, unsigned stage)
{
    for (unsigned key = PROBE_HEAD; key <= PROBE_SWAPPED; key++)
        if (probe->words[key])
            (stage ? inverse_prefetch_list : inverse_prefetch)(&evidence->forms, probe->words[key]);
    if (!stage) {
        tally_prefetch(&evidence->counts, probe->words[PROBE_COUNT]);
        tally_prefetch(&evidence->counts, probe->words[PROBE_TOWN]);
        inverse_prefetch(&evidence->localities, probe->words[PROBE_STREET]);
        inverse_prefetch(&evidence->forms, probe->words[PROBE_STREET]);
    } else {
        inverse_prefetch_list(&evidence->localities, probe->words[PROBE_STREET]);
    }
}

/* ---- Filing ---- */

static size_t finer_keys(uint64_t key, uint64_t sketch, uint64_t keys[MOST_FINER_KEYS])
{
    locality code = sketch_locality(sketch);
    size_t count = 0;
    if (code & LOCALITY_DISTRICT)
        keys[count++] = hash_mix(key, code & LOCALITY_DISTRICT);
    if (code & LOCALITY_TOWN)
        keys[count++] = hash_mix(key, code & LOCALITY_TOWN);
    if (!count)
        keys[count++] = hash_mix(~key, sketch & SKETCH_LETTERS);
    return count;
}

static void change_list(struct inverse *inverse, uint64_t key, uint32_t id, uint64_t sketch, int change)
{
    if (change > 0)
        inverse_add(inverse, key, id, sketch);
    else
        inverse_remove(inverse, key, id);
}

static void change_finer(struct inverse *forms, uint64_t key, uint32_t form, uint64_t sketch, int change)
{
    uint64_t keys[MOST_FINER_KEYS];
    for (size_t count = finer_keys(key, sketch, keys); count--;)
        change_list(forms, keys[count], form, sketch, change);
}

static void file_under(struct inverse *forms, uint64_t key, uint32_t form, uint64_t sketch, int change)
{
    if (change < 0)
        inverse_remove(forms, key, form);
    /* An added form comes last, so the others are the first of the list either way. */
    uint32_t others = change > 0 ? inverse_add(forms, key, form, sketch) - 1 : inverse_get(forms, key).count;
    for (uint32_t at = 0; others == CROWDED && at < others; at++) {
        struct inverse_list list = inverse_get(forms, key); /* filing may move it */
        assert(list.sketches);
        change_finer(forms, key, list.ids[at], list.sketches[at], change);
    }
    if (others >= CROWDED)
        change_finer(forms, key, form, sketch, change);
}

static uint64_t scope_key(uint64_t scope)
{
    return ~scope;
}

/* Counts the scope's forms that have no locality. */
static uint64_t unplaced_key(uint64_t scope)
{
    return scope ^ UINT64_C(1) << 63;
}

void address_file(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                  uint32_t form, int change)
{
    uint64_t sketch = probe->words[PROBE_SKETCH];
    for (unsigned key = PROBE_HEAD; key <= PROBE_INNER; key++)
        if (probe->words[key])
            file_under(&evidence->forms, probe->words[key], form, sketch, change);
    if (tally_add(&evidence->counts, probe->words[PROBE_COUNT], change) == (change > 0)) {
        change_list(&evidence->localities, probe->words[PROBE_STREET], sketch_locality(sketch), 0, change);
        tally_add(&evidence->counts, probe->words[PROBE_TOWN], change);
    }
    tally_add(&evidence->counts, scope_key(phrase->scope), change);
    if (!sketch_locality(sketch)) {
        change_list(&evidence->forms, probe->words[PROBE_STREET], form, sketch, change);
        tally_add(&evidence->counts, unplaced_key(phrase->scope), change);
    }
}

/* ---- Searching ---- */

enum {
    CLOSENESS_POSSIBLE,
    CLOSENESS_LOCAL,
    CLOSENESS_SLIP,
    CLOSENESS_SAME,
    CLOSENESS_COUNT
};

static uint32_t without_one(uint32_t set)
{
    return set & (set - 1);
}

static bool agree(locality a, locality b, locality mask)
{
    return a & mask && !((a ^ b) & mask);
}

static uint32_t state_otherwise(uint32_t a, uint32_t b, uint32_t mask)
{
    return ((a & mask) != 0) & ((b & mask) != 0) & (((a ^ b) & mask) != 0);
}

static bool in_other_areas(locality a, locality b)
{
    return state_otherwise(a, b, LOCALITY_AREA);
}

static uint32_t letters_beyond(uint64_t a, uint64_t b)
{
    return (uint32_t)(a & ~b) & SKETCH_LETTERS;
}

/* Whether the two may be in one area, and one name has at most two letters that the other lacks. Another
 * street type or region rules a form out, but one with the very same letters is kept, for `explain` to tell
 * of. It has no branches, so that the compiler can test several forms at once. */
static inline uint32_t may_be_near(uint64_t a, uint64_t b)
{
    locality here = sketch_locality(a), there = sketch_locality(b);
    uint32_t only_a = letters_beyond(a, b), only_b = letters_beyond(b, a);
    uint32_t one_town = ((here & LOCALITY_TOWN) != 0) & (((here ^ there) & LOCALITY_TOWN) == 0);
    uint32_t other_street = state_otherwise((uint32_t)a, (uint32_t)b, SKETCH_TYPE) |
                            state_otherwise((uint32_t)a, (uint32_t)b, SKETCH_REGION);
    return (one_town | (state_otherwise(here, there, LOCALITY_AREA) ^ 1)) &
           ((other_street ^ 1) | ((only_a | only_b) == 0)) &
           ((without_one(without_one(only_a)) == 0) | (without_one(without_one(only_b)) == 0));
}

/* For sketches that may be near. */
static unsigned closeness(uint64_t a, uint64_t b)
{
    uint32_t only_a = without_one(letters_beyond(a, b)), only_b = without_one(letters_beyond(b, a));
    locality here = sketch_locality(a), there = sketch_locality(b);
    if (here && there && !agree(here, there, LOCALITY_AREA) && !agree(here, there, LOCALITY_TOWN_HEAD) &&
        !agree(here, there, LOCALITY_TOWN_TAIL))
        return CLOSENESS_POSSIBLE;
    if (only_a || only_b)
        return CLOSENESS_LOCAL;
    bool same_locality = here == there || agree(here, there, LOCALITY_DISTRICT);
    return same_locality && !((a ^ b) & SKETCH_LETTERS) ? CLOSENESS_SAME : CLOSENESS_SLIP;
}

/* The loosest closeness that leaves few enough, given how many forms have each. */
static unsigned closeness_wanted(size_t at_least[CLOSENESS_COUNT + 1])
{
    for (unsigned level = CLOSENESS_SAME; level-- > 0;)
        at_least[level] += at_least[level + 1];
    unsigned least = CLOSENESS_LOCAL;
    while (at_least[least] > MOST_CANDIDATES)
        least++;
    return least;
}

/* Keeps those of `found` that are as close as is wanted, and returns how many. */
static size_t keep_closest(struct inverse_list list, uint64_t sketch, uint32_t *found, size_t count)
{
    uint8_t levels[CROWDED];
    size_t at_level[CLOSENESS_COUNT + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        levels[i] = (uint8_t)closeness(sketch, list.sketches[found[i]]);
        at_level[levels[i]]++;
    }
    unsigned least = closeness_wanted(at_level);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (levels[i] >= least)
            found[kept++] = found[i];
    return kept;
}

/* Lists are long, and most of each fails. Reading past the end of one is safe: see REGION_SLACK. */
WIDEST_VECTORS static void read_list(struct inverse_list list, uint64_t sketch, struct region *forms)
{
    if (!list.sketches)
        return;
    uint32_t found[CROWDED];
    size_t count = 0;
    for (uint32_t first = 0; first < list.count; first += AT_ONCE) {
        static const uint32_t bits[AT_ONCE] = {1, 2, 4, 8, 16, 32, 64, 128};
        const uint64_t *sketches = list.sketches + first;
        uint32_t near = 0, left = list.count - first;
        for (unsigned at = 0; at < AT_ONCE; at++)
            near |= bits[at] & -may_be_near(sketch, sketches[at]);
        for (near &= (1U << (left < AT_ONCE ? left : AT_ONCE)) - 1; near; near &= near - 1)
            found[count++] = first + (uint32_t)__builtin_ctz(near);
    }
    if (count > FEW_CANDIDATES)
        count = keep_closest(list, sketch, found, count);
    uint32_t *ids = region_append(forms, count * sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = list.ids[found[i]];
}

void address_search(struct evidence *evidence, const struct side *a, const struct probe *probe,
                    struct region *forms)
{
    (void)a;
    uint64_t sketch = probe->words[PROBE_SKETCH];
    for (unsigned key = PROBE_HEAD; key <= PROBE_SWAPPED; key++) {
        if (!probe->words[key])
            continue;
        struct inverse_list list = inverse_get(&evidence->forms, probe->words[key]);
        if (list.count <= CROWDED) {
            read_list(list, sketch, forms);
            continue;
        }
        uint64_t keys[MOST_FINER_KEYS];
        for (size_t count = finer_keys(probe->words[key], sketch, keys); count--;) {
            list = inverse_get(&evidence->forms, keys[count]);
            if (list.count <= CROWDED)
                read_list(list, sketch, forms);
        }
    }
}

/* ---- Questions ---- */

bool evidence_is_ample(const struct evidence *evidence, uint64_t scope)
{
    return tally_get(&evidence->counts, scope_key(scope)) >= AMPLE_FORMS;
}

/* One district may go by several names. */
static bool in_other_towns(locality a, locality b)
{
    return in_other_areas(a, b) || ((a ^ b) & LOCALITY_TOWN && a & LOCALITY_TOWN && b & LOCALITY_TOWN &&
                                    !agree(a, b, LOCALITY_DISTRICT));
}

static uint32_t count_at(const struct evidence *evidence, uint64_t street, locality code)
{
    return tally_get(&evidence->counts, address_site_key((struct site){street, code}));
}

bool evidence_may_be_town(const struct evidence *evidence, uint64_t scope, locality code)
{
    return !evidence_is_ample(evidence, scope) ||
           tally_get(&evidence->counts, address_town_key(scope, code)) >= STREETS_OF_A_TOWN;
}

/* A single stray postcode, with no town, on a street that is well known here shows only a slip. */
bool evidence_shows_elsewhere(const struct evidence *evidence, uint64_t scope, struct site site)
{
    struct inverse_list seen = inverse_get(&evidence->localities, site.street);
    uint32_t strays = 0;
    for (uint32_t at = 0; at < seen.count; at++) {
        if (!in_other_towns(site.locality, seen.ids[at]) ||
            (agree(site.locality, seen.ids[at], LOCALITY_AREA) &&
             !(evidence_may_be_town(evidence, scope, site.locality) &&
               evidence_may_be_town(evidence, scope, seen.ids[at]))))
            continue;
        if (seen.count > MOST_LOCALITIES_COUNTED || seen.ids[at] & LOCALITY_TOWN ||
            count_at(evidence, site.street, seen.ids[at]) > 1)
            return true;
        strays++;
    }
    return strays && evidence_count_around(evidence, site) < strays * FORMS_PER_STRAY;
}

uint32_t evidence_count_around(const struct evidence *evidence, struct site site)
{
    struct inverse_list seen = inverse_get(&evidence->localities, site.street);
    if (seen.count > MOST_LOCALITIES_COUNTED)
        return count_at(evidence, site.street, site.locality);
    uint32_t count = 0;
    for (uint32_t at = 0; at < seen.count; at++)
        if (!in_other_towns(site.locality, seen.ids[at]))
            count += count_at(evidence, site.street, seen.ids[at]);
    return count;
}

/* When a street turns up in another town, its bare addresses could be in either. */
void address_unsettled(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                       struct region *forms)
{
    struct site site = {probe->words[PROBE_STREET], sketch_locality(probe->words[PROBE_SKETCH])};
    /* The second form there counts too, since the first may pass for a stray postcode. */
    if (!site.locality || !tally_get(&evidence->counts, unplaced_key(phrase->scope)) ||
        count_at(evidence, site.street, site.locality) > 2)
        return;
    struct inverse_list seen = inverse_get(&evidence->localities, site.street);
    if (seen.count > MOST_LOCALITIES_COUNTED)
        return;
    uint32_t others = 0;
    for (uint32_t at = 0; at < seen.count; at++)
        others += in_other_towns(site.locality, seen.ids[at]);
    struct inverse_list unplaced =
        others ? inverse_get(&evidence->forms, site.street) : (struct inverse_list){0};
    if (unplaced.count && unplaced.count <= MOST_UNSETTLED)
        memcpy(region_append(forms, unplaced.count * sizeof *unplaced.ids), unplaced.ids,
               unplaced.count * sizeof *unplaced.ids);
}
