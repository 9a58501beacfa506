/* What the dictionary knows of addresses. It holds hashes only.
 *
 *   forms       (numbers, first q-gram of the name)  ->  forms, each with a sketch
 *               (numbers, last q-gram of the name)       of its letters and locality
 *               street                               ->  its forms with no town or postcode
 *   localities  street                               ->  the localities that it is seen in
 *   counts      (street, locality)                   ->  forms
 *               town                                 ->  pairs of a street and a locality
 *
 * One slip, or a space more or less, leaves one of the two q-grams whole, so no vocabulary is needed. A name
 * of several words is filed under a third, so that each word may have a slip. */
#ifndef CANOND_ADDRESS_EVIDENCE_H
#define CANOND_ADDRESS_EVIDENCE_H

#include "index/base/inverse.h"
#include "index/base/tally.h"
#include "index/match/address/parts.h"

struct evidence {
    const canond_profile *profile;
    struct inverse forms, localities;
    struct tally counts;
};

/* Small hashes, each 0 if the address does not state it:
 *
 *   [ town's last q-gram | town's first q-gram | postcode's district | postcode's area ] */
typedef uint32_t locality;

#define LOCALITY_AREA 0x000000FFU
#define LOCALITY_DISTRICT 0x0000FFFFU
#define LOCALITY_TOWN_HEAD 0x00FF0000U
#define LOCALITY_TOWN_TAIL 0xFF000000U
#define LOCALITY_TOWN (LOCALITY_TOWN_HEAD | LOCALITY_TOWN_TAIL)

/* Where an address is, without its numbers. */
struct site {
    uint64_t street;
    locality locality;
};

/* The words of a probe. */
enum {
    PROBE_HEAD,
    PROBE_TAIL,
    PROBE_INNER,   /* the last q-gram of the first of several words, or 0 */
    PROBE_SWAPPED, /* searched but not filed, or 0 */

    PROBE_SKETCH,
    PROBE_STREET,
    PROBE_COUNT,
    PROBE_TOWN,
    PROBE_WORDS
};

/* keys.c */
struct site address_site(const canond_profile *profile, const struct parts *parts, uint64_t scope);
uint64_t address_site_key(struct site site);
uint64_t address_town_key(uint64_t scope, locality code);
void address_read(const canond_profile *profile, const struct phrase *phrase, struct probe *probe);

/* A sketch is [ locality | region | street type | the set of the name's letters ]. The middle two are hashes
 * of four bits, or 0 if the address does not state them. */
#define SKETCH_LETTERS 0x00FFFFFFU
#define SKETCH_TYPE 0x0F000000U
#define SKETCH_REGION 0xF0000000U

static inline locality sketch_locality(uint64_t sketch)
{
    return (locality)(sketch >> 32);
}

/* evidence.c */
void address_evidence_init(struct evidence *evidence, const canond_profile *profile,
                           struct form_reader reader, struct memory *memory);
void address_evidence_regions(struct evidence *evidence, region_visitor visit, void *context);
void address_prefetch(const struct evidence *evidence, const struct probe *probe, unsigned stage);
void address_file(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                  uint32_t form, int change);
void address_search(struct evidence *evidence, const struct side *a, const struct probe *probe,
                    struct region *forms);

void address_unsettled(struct evidence *evidence, const struct phrase *phrase, const struct probe *probe,
                       struct region *forms);

/* Whether the scope has so many addresses that a street which is missing from it counts for something. */
bool evidence_is_ample(const struct evidence *evidence, uint64_t scope);
/* What stands where the town should may be a slip, a shop or a cross street. A town has several streets. */
bool evidence_may_be_town(const struct evidence *evidence, uint64_t scope, locality code);
/* Whether the street is seen in a town other than the site's. */
bool evidence_shows_elsewhere(const struct evidence *evidence, uint64_t scope, struct site site);
/* The forms on that street, in that town or in none. */
uint32_t evidence_count_around(const struct evidence *evidence, struct site site);

#endif
