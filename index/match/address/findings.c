#include "index/match/address/findings.h"

#include <stdlib.h>

#define SHORTEST_CLIPPED_PLACE 5
#define SHORTEST_SLIPPED_POSTCODES 8 /* bytes of both; among shorter ones, too many are one edit apart */

static bool both_state(const struct findings *findings, enum role role)
{
    return (findings->a.stated & findings->b.stated) >> role & 1;
}

static bool state_otherwise(const struct findings *findings, enum role role)
{
    return both_state(findings, role) && !span_equal(part(&findings->a, role), part(&findings->b, role));
}

static bool starts_with(struct span text, struct span start)
{
    return text.size >= start.size && span_equal((struct span){text.text, start.size}, start);
}

/* ---- Postcodes ---- */

static bool is_british(struct span postcode)
{
    return is_ascii_letter(postcode.text[0]) &&
           (postcode.size < 5 ? postcode.size < 3 || !is_ascii_letter(postcode.text[2])
                              : is_ascii_letter(postcode.text[postcode.size - 1]));
}

size_t postcode_district(struct span postcode)
{
    if (is_ascii_letter(postcode.text[0]))
        return postcode.size < 5 ? postcode.size : is_british(postcode) ? postcode.size - 3 : 3;
    if (is_ascii_letter(postcode.text[postcode.size - 1]) && postcode.size > 2)
        return postcode.size - 2;
    return postcode.size > 6 ? postcode.size - 3 : postcode.size;
}

size_t postcode_area(struct span postcode)
{
    if (is_british(postcode))
        return postcode.size > 1 && is_ascii_letter(postcode.text[1]) ? 2 : 1;
    if (is_ascii_letter(postcode.text[0])) /* in Canada, H and M are one city each */
        return postcode.text[0] == 'h' || postcode.text[0] == 'm' ? 1 : 2;
    size_t district = postcode_district(postcode);
    return district == 5 ? 3 : district > 3 ? 2 : 1;
}

static bool share_start(struct span a, size_t a_size, struct span b, size_t b_size)
{
    return span_equal((struct span){a.text, a_size}, (struct span){b.text, b_size});
}

/* A British area is a whole county or quarter of London, with many streets of one name. */
static enum postcodes relate_postcodes(struct span a, struct span b)
{
    if (!a.size || !b.size)
        return POSTCODES_UNKNOWN;
    if (span_equal(a, b))
        return POSTCODES_SAME;
    size_t a_district = postcode_district(a), b_district = postcode_district(b);
    if (share_start(a, a_district, b, b_district)) {
        if (a_district == a.size || b_district == b.size)
            return POSTCODES_SAME;
        return !is_british(a) || a.text[a_district] == b.text[b_district] ? POSTCODES_ADJACENT
                                                                          : POSTCODES_NEAR;
    }
    if (!is_british(a) && !is_british(b) && share_start(a, postcode_area(a), b, postcode_area(b)))
        return POSTCODES_NEAR;
    return a.size + b.size > SHORTEST_SLIPPED_POSTCODES && span_one_edit_apart(a, b) ? POSTCODES_SLIP
                                                                                     : POSTCODES_FAR;
}

/* ---- Places ---- */

/* "East Orange", "Brunswick East" and "Upper Darby" are other towns than the name alone. */
static bool is_qualified(const canond_profile *profile, struct span longer, struct span name)
{
    if (longer.size <= name.size + 1)
        return false;
    size_t extra = longer.size - name.size - 1;
    struct span word = {longer.text + (starts_with(longer, name) ? name.size + 1 : 0), extra};
    return span_classes(profile, word) & (OF_CLASS(DIRECTION) | OF_CLASS(QUALIFIER));
}

static enum places relate_names(const canond_profile *profile, struct span a, struct span b,
                                struct place_slips *slips)
{
    struct wording wording = wording_compare(profile, a, b);
    slips->any |= wording.kinship == KIN_MISSPELLED;
    slips->twin |= wording.twin;
    if (wording.kinship <= KIN_RESTYLED || wording_is_slip(wording, SUPPORT_USUAL))
        return PLACES_SAME;
    spans_order(&a, &b);
    bool clipped = a.size >= SHORTEST_CLIPPED_PLACE && starts_with(b, a);
    if (clipped || wording.kinship == KIN_SHORTENED || wording.kinship == KIN_CONTAINED)
        return wording.kinship == KIN_CONTAINED && is_qualified(profile, b, a) ? PLACES_ALIKE : PLACES_PARTLY;
    return wording.kinship == KIN_MISSPELLED ? PLACES_ALIKE : PLACES_OTHER;
}

/* The worst that any name of `some` fares among those of `all`. */
static enum places find_names(const canond_profile *profile, struct span some, struct span all,
                              struct place_slips *slips)
{
    enum places worst = PLACES_SAME, best = PLACES_OTHER;
    while (some.size) {
        struct span name = span_take(&some, ',');
        enum places found = PLACES_OTHER;
        for (struct span rest = all; rest.size && found != PLACES_SAME && found != PLACES_ALIKE;) {
            enum places relation = relate_names(profile, name, span_take(&rest, ','), slips);
            found = relation < found ? relation : found;
        }
        worst = found > worst ? found : worst;
        best = found < best ? found : best;
    }
    return worst == PLACES_OTHER && best != PLACES_OTHER ? PLACES_OVERLAP : worst;
}

/* Enough to tell Latin, Greek, Cyrillic and the rest apart. */
static unsigned script_of(struct span name)
{
    unsigned lead = (uint8_t)name.text[0];
    return lead < 0xCE ? 0 : lead < 0xE3 ? lead / 2 : lead < 0xEA ? 1 : 2;
}

static enum places nearer(enum places a, enum places b)
{
    return a < b ? a : b;
}

static enum places relate_places(const canond_profile *profile, struct span a, struct span b,
                                 struct place_slips *slips)
{
    if (!a.size || !b.size)
        return PLACES_UNKNOWN;
    enum places relation = PLACES_OTHER;
    if (span_has_between(a, ',', ',') || span_has_between(b, ',', ',')) {
        spans_order(&a, &b);
        relation = find_names(profile, a, b, slips);
        if (relation == PLACES_SAME || relation == PLACES_ALIKE)
            return relation;
        relation = nearer(relation, find_names(profile, b, a, slips));
    }
    if (relation != PLACES_SAME) /* one may have commas where the other has none */
        relation = nearer(relation, relate_names(profile, a, b, slips));
    return relation == PLACES_OTHER && script_of(a) != script_of(b) ? PLACES_UNKNOWN : relation;
}

static unsigned count_names(struct span place)
{
    unsigned count = 0;
    for (; place.size; count++)
        span_take(&place, ',');
    return count;
}

static bool is_in_britain(const struct parts *parts)
{
    struct span postcode = part(parts, ROLE_POSTCODE);
    return span_is(part(parts, ROLE_COUNTRY), "gb") ||
           (postcode.size >= 5 && is_british(postcode) &&
            (postcode.size < 7 || is_ascii_letter(postcode.text[1]))); /* not an Irish one */
}

/* "London, Ontario" is not in England, nor "Paris, TX" in France. */
static bool is_abroad(const canond_profile *profile, const struct parts *some, const struct parts *other)
{
    struct span region = part(some, ROLE_REGION), postcode = part(some, ROLE_POSTCODE);
    struct span country = part(some, ROLE_COUNTRY), other_country = part(other, ROLE_COUNTRY);
    if (other->stated & OF_ROLE(REGION) || is_in_britain(some))
        return false;
    if (is_in_britain(other))
        return region.size || country.size || (postcode.size && is_digit(postcode.text[0]));
    if (!region.size || !other_country.size || country.size)
        return false;
    country = country_of_region(profile, region);
    return country.size && !span_equal(country, other_country);
}

static enum role relate_localities(struct findings *findings, const canond_profile *profile)
{
    const struct parts *a = &findings->a, *b = &findings->b;
    findings->postcodes = relate_postcodes(part(a, ROLE_POSTCODE), part(b, ROLE_POSTCODE));
    if (findings->postcodes == POSTCODES_FAR)
        return ROLE_POSTCODE;
    if (state_otherwise(findings, ROLE_COUNTRY))
        return ROLE_COUNTRY;
    if (state_otherwise(findings, ROLE_REGION))
        return ROLE_REGION;
    if (findings->postcodes == POSTCODES_UNKNOWN && findings->one_sided >= OF_ROLE(REGION) &&
        (is_abroad(profile, a, b) || is_abroad(profile, b, a)))
        return (enum role)(31 - __builtin_clz(findings->one_sided));

    findings->places =
        relate_places(profile, part(a, ROLE_PLACE), part(b, ROLE_PLACE), &findings->place_slips);
    findings->place_left_out = findings->places == PLACES_SAME &&
                               abs(a->size[ROLE_PLACE] - b->size[ROLE_PLACE]) > 2 &&
                               count_names(part(a, ROLE_PLACE)) != count_names(part(b, ROLE_PLACE));
    if (findings->postcodes == POSTCODES_SLIP && findings->places != PLACES_SAME)
        return ROLE_POSTCODE;
    return findings->places == PLACES_OTHER && findings->postcodes != POSTCODES_SAME ? ROLE_PLACE
                                                                                     : ROLE_COUNT;
}

/* ---- Streets ---- */

static size_t spell_street(const struct parts *parts, char *text)
{
    size_t size = 0;
    for (enum role role = ROLE_DIRECTION; role <= ROLE_QUADRANT; role++)
        for (size_t at = 0; at < parts->size[role]; at++)
            if (parts->bytes[parts->start[role] + at] != ' ')
                text[size++] = parts->bytes[parts->start[role] + at];
    return size;
}

/* "West Port" and "Westport", "Kings Way" and "Kingsway" */
static bool are_spelled_alike(const struct findings *findings)
{
    char a[4 * TERM_MAX_BYTES], b[4 * TERM_MAX_BYTES];
    size_t size = spell_street(&findings->a, a);
    return size == spell_street(&findings->b, b) && !memcmp(a, b, size);
}

static bool spells_type(const struct lexeme *lexeme, unsigned class, struct span type)
{
    if (!lexeme || !(lexeme->classes >> class & 1))
        return false;
    struct lexicon_text standard = lexeme_standard(lexeme, class);
    return standard.size == type.size && !memcmp(standard.text, type.text, type.size);
}

/* The type was read as part of the name: "MillbrookLane", "Kerkwg" or, within one postcode, "Wren R". */
static bool hides_type(const struct findings *findings, const canond_profile *profile)
{
    bool a_typed = findings->a.stated & OF_ROLE(TYPE);
    const struct parts *typed = a_typed ? &findings->a : &findings->b,
                       *untyped = a_typed ? &findings->b : &findings->a;
    struct span whole = part(untyped, ROLE_STREET), name = part(typed, ROLE_STREET),
                type = part(typed, ROLE_TYPE);
    if (whole.size <= name.size + 1 || !starts_with(whole, name))
        return false;
    struct span rest = {whole.text + name.size, whole.size - name.size};
    if (rest.text[0] == ' ') {
        rest = (struct span){rest.text + 1, rest.size - 1};
        return starts_with(type, rest) && !(span_classes(profile, rest) & OF_CLASS(DIRECTION)) &&
               both_state(findings, ROLE_POSTCODE) && !state_otherwise(findings, ROLE_POSTCODE);
    }
    const struct lexeme *lexeme = lexicon_find(&profile->lexicon, rest.text, rest.size);
    return spells_type(lexeme, CLASS_JOINED_TYPE, type) ||
           (rest.size > 3 && spells_type(lexeme, CLASS_STREET_TYPE, type));
}

/* With no type and no comma, "12 Broadway Denver" was read as one name. The other address shows where it
 * ends. */
static bool split_off_place(struct parts *run_on, const struct parts *other)
{
    struct span whole = part(run_on, ROLE_STREET), street = part(other, ROLE_STREET);
    if (run_on->stated & OF_ROLE(PLACE) || !(other->stated & OF_ROLE(PLACE)) ||
        whole.size <= street.size + 1 || !starts_with(whole, street) || whole.text[street.size] != ' ')
        return false;
    run_on->size[ROLE_STREET] = (uint8_t)street.size;
    run_on->start[ROLE_PLACE] = (uint16_t)(run_on->start[ROLE_STREET] + street.size + 1);
    run_on->size[ROLE_PLACE] = (uint8_t)(whole.size - street.size - 1);
    run_on->stated |= OF_ROLE(PLACE);
    return true;
}

static bool runs_into_place(struct findings *findings, const canond_profile *profile)
{
    struct parts a = findings->a, b = findings->b;
    struct place_slips slips = {0};
    if (!(split_off_place(&a, &b) || split_off_place(&b, &a)) ||
        relate_places(profile, part(&a, ROLE_PLACE), part(&b, ROLE_PLACE), &slips) != PLACES_SAME)
        return false;
    findings->a = a;
    findings->b = b;
    findings->one_sided = a.stated ^ b.stated;
    return true;
}

static enum role relate_directions(const struct findings *findings)
{
    if (state_otherwise(findings, ROLE_DIRECTION))
        return ROLE_DIRECTION;
    if (state_otherwise(findings, ROLE_QUADRANT))
        return ROLE_QUADRANT;
    uint32_t a = findings->a.stated & DIRECTION_ROLES, b = findings->b.stated & DIRECTION_ROLES;
    if (!a || !b || a & b)
        return ROLE_COUNT;
    bool moved = span_equal(part(&findings->a, (enum role)__builtin_ctz(a)),
                            part(&findings->b, (enum role)__builtin_ctz(b)));
    return moved ? ROLE_COUNT : ROLE_DIRECTION;
}

bool type_may_be_english(const canond_profile *profile, const struct parts *parts)
{
    struct span type = part(parts, ROLE_TYPE);
    const struct lexeme *lexeme = lexicon_find(&profile->lexicon, type.text, type.size);
    return lexeme && lexeme->classes & OF_CLASS(STREET_TYPE) && is_ascii_letter(type.text[0]) &&
           !span_is(type, "ul") && !span_is(type, "str");
}

static enum role relate_streets(struct findings *findings, const canond_profile *profile)
{
    findings->street =
        wording_compare(profile, part(&findings->a, ROLE_STREET), part(&findings->b, ROLE_STREET));
    if (findings->street.kinship >= KIN_MISSPELLED) {
        const uint32_t around = DIRECTION_ROLES | OF_ROLE(TYPE);
        if (findings->one_sided & around && are_spelled_alike(findings)) {
            findings->street.kinship = KIN_RESTYLED;
            findings->one_sided &= ~around;
            return ROLE_COUNT;
        }
        if ((findings->one_sided & OF_ROLE(TYPE) && hides_type(findings, profile)) ||
            (findings->one_sided & OF_ROLE(PLACE) && runs_into_place(findings, profile)))
            findings->street.kinship = KIN_RESTYLED;
    }
    /* A person's names may change places in "Via Verdi Giuseppe", but "Park Hill Road" is not "Hill Park
     * Road". */
    if (findings->street.kinship >= KIN_CONTAINED ||
        (findings->street.reordered && type_may_be_english(profile, &findings->a) &&
         type_may_be_english(profile, &findings->b)))
        return ROLE_STREET;
    return state_otherwise(findings, ROLE_TYPE) ? ROLE_TYPE : relate_directions(findings);
}

/* After the street, "Oak House" was read as a place. The other's "Ash House" shows what it is. */
static bool names_other_building(const canond_profile *profile, const struct parts *some,
                                 struct span building)
{
    struct span places = part(some, ROLE_PLACE), name = span_take(&places, ',');
    return building.size && last_word_classes(profile, name) & OF_CLASS(BUILDING) &&
           span_equal(last_word(name), last_word(building)) &&
           wording_compare(profile, name, building).kinship > KIN_MISSPELLED;
}

/* Where there is no house number, the building and the landmark do its job. */
static enum role relate_buildings(struct findings *findings, const canond_profile *profile)
{
    const struct parts *a = &findings->a, *b = &findings->b;
    bool numbered = a->stated & (OF_ROLE(HOUSE) | OF_ROLE(BOX));
    if (both_state(findings, ROLE_BUILDING)) {
        findings->building = wording_compare(profile, part(a, ROLE_BUILDING), part(b, ROLE_BUILDING));
        if (findings->building.kinship > (numbered ? KIN_CONTAINED : KIN_MISSPELLED))
            return ROLE_BUILDING;
    } else if (findings->one_sided & OF_ROLE(BUILDING) &&
               (names_other_building(profile, a, part(b, ROLE_BUILDING)) ||
                names_other_building(profile, b, part(a, ROLE_BUILDING)))) {
        return ROLE_BUILDING;
    }
    if (numbered)
        return ROLE_COUNT;
    if (findings->one_sided & OF_ROLE(BUILDING))
        return ROLE_BUILDING;
    return wording_compare(profile, part(a, ROLE_LANDMARK), part(b, ROLE_LANDMARK)).kinship > KIN_RESTYLED
               ? ROLE_LANDMARK
               : ROLE_COUNT;
}

static enum role relate_numbers(const struct findings *findings)
{
    const struct parts *a = &findings->a, *b = &findings->b;
    if (span_equal((struct span){a->bytes, a->exact_size}, (struct span){b->bytes, b->exact_size}))
        return state_otherwise(findings, ROLE_RANGE_END) ? ROLE_RANGE_END
               : state_otherwise(findings, ROLE_MAILBOX) ? ROLE_MAILBOX
                                                         : ROLE_COUNT;
    if (!span_equal(part(a, ROLE_HOUSE), part(b, ROLE_HOUSE)))
        return ROLE_HOUSE;
    enum role role = ROLE_UNIT;
    while (role < ROLE_OTHER && span_equal(part(a, role), part(b, role)))
        role++;
    return role;
}

void findings_gather(struct findings *findings, const canond_profile *profile, const struct phrase *a,
                     const struct phrase *b)
{
    parts_read(&findings->a, a);
    parts_read(&findings->b, b);
    findings->one_sided = findings->a.stated ^ findings->b.stated;
    findings->building.kinship = KIN_SAME;
    findings->place_slips = (struct place_slips){0};
    enum role role = relate_numbers(findings);
    if (role == ROLE_COUNT)
        role = relate_streets(findings, profile);
    if (role == ROLE_COUNT)
        role = relate_localities(findings, profile);
    if (role == ROLE_COUNT)
        role = relate_buildings(findings, profile);
    findings->contradiction = role;
}
