/* The address matcher, and the profile that it reads. */
#include "index/base/hash.h"
#include "index/match/address/evidence.h"
#include "index/match/address/judge.h"
#include "index/match/address/scan.h"

static uint32_t differs(const struct phrase *phrase, const struct phrase *canonical)
{
    static const uint8_t part_of[ROLE_COUNT] = {
        [ROLE_UNIT] = PART_UNIT,
        [ROLE_FLOOR] = PART_FLOOR,
        [ROLE_BLOCK] = PART_BUILDING,
        [ROLE_BOX] = PART_PO_BOX,
        [ROLE_OTHER] = PART_NUMBER,
        [ROLE_HOUSE] = PART_HOUSE_NUMBER,
        [ROLE_RANGE_END] = PART_HOUSE_NUMBER,
        [ROLE_MAILBOX] = PART_PO_BOX,
        [ROLE_BUILDING] = PART_BUILDING,
        [ROLE_DIRECTION] = PART_DIRECTION,
        [ROLE_STREET] = PART_STREET,
        [ROLE_TYPE] = PART_STREET_TYPE,
        [ROLE_QUADRANT] = PART_DIRECTION,
        [ROLE_LANDMARK] = PART_WORDS,
        [ROLE_PLACE] = PART_PLACE,
        [ROLE_REGION] = PART_REGION,
        [ROLE_POSTCODE] = PART_POSTCODE,
        [ROLE_COUNTRY] = PART_COUNTRY,
    };
    struct parts own, other;
    parts_read(&own, phrase);
    parts_read(&other, canonical);
    uint32_t parts = 0;
    for (uint32_t left = other.stated; left; left &= left - 1) {
        enum role role = (enum role)__builtin_ctz(left);
        parts |= (uint32_t)!span_equal(part(&own, role), part(&other, role)) << part_of[role];
    }
    return parts;
}

/* A name counts by its first letter, which slips seldom touch. */
static uint64_t signature(const struct phrase *phrase)
{
    const uint32_t names = OF_ROLE(BUILDING) | OF_ROLE(STREET) | OF_ROLE(PLACE);
    uint64_t hash = phrase->scope;
    struct term term;
    for (uint32_t at = 0; phrase_next(phrase, &at, &term);)
        if (term.role != ROLE_LANDMARK)
            hash = hash_bytes(term.text, names >> term.role & 1 ? 1 : term.size, hash + term.role);
    return hash;
}

static uint32_t attestation(struct evidence *evidence, const struct phrase *phrase)
{
    struct parts parts;
    parts_read(&parts, phrase);
    return tally_get(&evidence->counts,
                     address_site_key(address_site(evidence->profile, &parts, phrase->scope)));
}

const struct matcher address_matcher = {
    .parse = address_parse,
    .read = address_read,
    .probe_size = PROBE_WORDS * sizeof(uint64_t),
    .role_name = address_role_name,
    .differs = differs,
    .evidence_size = sizeof(struct evidence),
    .evidence_init = address_evidence_init,
    .evidence_regions = address_evidence_regions,
    .prefetch = address_prefetch,
    .file = address_file,
    .search = address_search,
    .compare = address_compare,

    .signature = signature,
    .unsettled = address_unsettled,
    .attestation = attestation,
    .search_keys = PROBE_SWAPPED + 1,
    .first_revision_weight = 4,
    .confidence = {90, 98, 98, 98, 98, 99, 99, 99},
};

/* In the order of enum address_class. */
static const char *const classes[] = {
    "street_type",
    "leading_type",
    "joined_type",
    "street_ending",
    "street_extension",
    "route",
    "direction",
    "unit",
    "floor",
    "block",
    "floor_name",
    "position",
    "qualifier",
    "po_box",
    "number_sign",
    "house_suffix",
    "ordinal",
    "ordinal_ending",
    "cardinal",
    "article",
    "title",
    "building",
    "landmark",
    "place_kind",
    "numbered_place",
    "region_kind",
    "region",
    "country",
    "country_of_region",
    "often_misspelled",
    NULL,
};
_Static_assert(CLASS_FIRST_OWN + sizeof classes / sizeof classes[0] - 2 == CLASS_OFTEN_MISSPELLED,
               "a name for each class");

static const char *const levels[] = {[LEVEL_UNIT] = "unit", [LEVEL_BUILDING] = "building", NULL};
static const struct profile_setting settings[] = {[SETTING_LEVEL] = {"level", levels}, {0}};

const struct profile_schema address_schema = {"address", &address_matcher, 1,
                                              classes,   settings,         OF_CLASS(OFTEN_MISSPELLED)};
