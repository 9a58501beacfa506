#include "index/match/address/judge.h"

#include <stdio.h>

#include "index/match/address/evidence.h"
#include "index/match/address/findings.h"

/* Distances. A lone neighbour is joined below HORIZON / 2. */
enum {
    COST_DETAIL = 16,   /* a part left out that the others imply */
    COST_RESTYLED = 24, /* also each misspelling, besides its typo cost */
    COST_PER_TYPO = 6,
    COST_LEFT_OUT = 80, /* a part left out that could have told two addresses apart */
    COST_NO_LOCALITY = 112,
    COST_REPLACED = 160, /* a part stated otherwise, which the evidence overrules */
    COST_DOUBTFUL = 384, /* likewise, with nothing to say which is right: joins, for a person to review */
    COST_BARELY = 480,   /* in all: joins with the least confidence */
    COST_UNPROVEN = 640, /* too far to join, but no obstacle if a third address links the two */
    COST_DISTINCT = 896,
};

/* Forms that show a street's name to be real. */
#define ATTESTED 2U
#define ATTESTED_RATIO 8U
#define OUTWEIGHING 4U

#define SHORTEST_ENDING 3U
#define LONGEST_ENDING 6U
#define LONGEST_FLAT_NUMBER 4U
#define LONGEST_FLAT_CODE 3U

#define NAME_ROLES (OF_ROLE(DIRECTION) | OF_ROLE(QUADRANT))
#define LOCALITY_ROLES (OF_ROLE(PLACE) | OF_ROLE(POSTCODE))

struct trial {
    const struct evidence *evidence;
    const struct side *a, *b;
    struct findings findings;
    struct comparison result;
    char *reason;
    bool doubtful; /* the streets may be two real names, and nothing backs either */
    bool sited[2]; /* the site of `a`, or of `b`, is set */
    struct site sites[2];
};

const char *address_role_name(uint8_t role)
{
    static const char *const names[ROLE_COUNT] = {
        "unit",   "floor",    "block",     "PO box",  "number",      "house number", "last house number",
        "PO box", "building", "direction", "street",  "street type", "direction",    "landmark",
        "place",  "region",   "postcode",  "country",
    };
    return names[role % ROLE_COUNT];
}

static struct span quotable(struct span text)
{
    const size_t longest = 72;
    if (text.size > longest)
        for (text.size = longest; ((uint8_t)text.text[text.size] & 0xC0) == 0x80;)
            text.size--;
    return text;
}

static void describe(const struct findings *findings, enum role role, const char *ground,
                     char reason[REASON_SIZE])
{
    if (!reason)
        return;
    struct span a = quotable(part(&findings->a, role)), b = quotable(part(&findings->b, role));
    const char *name = address_role_name((uint8_t)role);
    if (a.size && b.size)
        (void)snprintf(reason, REASON_SIZE, "%s %.*s is not %.*s%s", name, (int)a.size, a.text, (int)b.size,
                       b.text, ground);
    else
        (void)snprintf(reason, REASON_SIZE, "only %s states %s %.*s%s", a.size ? "this one" : "the other",
                       name, (int)(a.size + b.size), a.size ? a.text : b.text, ground);
}

/* Keeps the two apart, though a third spelling that is like both may still link them. */
static void object(struct trial *trial, enum role role, const char *ground)
{
    if (trial->result.verdict != VERDICT_COMPATIBLE)
        return;
    describe(&trial->findings, role, ground, trial->reason);
    trial->result.verdict = VERDICT_DISTINCT;
}

/* Keeps them apart even by way of a third that leaves the part out. */
static void refuse(struct trial *trial, enum role role, const char *ground)
{
    describe(&trial->findings, role, ground, trial->reason);
    trial->result.verdict = VERDICT_CONTRADICTION;
}

static void charge(struct trial *trial, uint32_t cost)
{
    trial->result.distance += cost;
}

enum party {
    PARTY_A,
    PARTY_B
};

static struct site site_of(struct trial *trial, enum party party)
{
    if (!trial->sited[party])
        trial->sites[party] =
            address_site(trial->evidence->profile, party ? &trial->findings.b : &trial->findings.a,
                         trial->a->phrase.scope);
    trial->sited[party] = true;
    return trial->sites[party];
}

static bool is_ample(const struct trial *trial)
{
    return evidence_is_ample(trial->evidence, trial->a->phrase.scope);
}

static bool is_numbered(const struct trial *trial)
{
    return trial->findings.a.stated & (OF_ROLE(HOUSE) | OF_ROLE(BOX) | OF_ROLE(BUILDING));
}

/* The forms, the two on trial aside, that back one of them. Each count is a cache miss, so it is asked for
 * only where it matters. */
typedef uint32_t (*backing)(struct trial *trial, enum party party);

static uint32_t but_for_itself(const struct trial *trial, enum party party, uint32_t forms)
{
    return forms - (forms && (party ? trial->b : trial->a)->filed);
}

static uint32_t exact_backing(struct trial *trial, enum party party)
{
    return but_for_itself(trial, party,
                          tally_get(&trial->evidence->counts, address_site_key(site_of(trial, party))));
}

static uint32_t street_backing(struct trial *trial, enum party party)
{
    if (trial->findings.postcodes == POSTCODES_SAME && trial->findings.places != PLACES_UNKNOWN &&
        !trial->findings.place_left_out)
        return exact_backing(trial, party); /* nearly the same, and far quicker */
    struct site site = site_of(trial, party);
    if (!site.locality)
        site.locality = site_of(trial, !party).locality;
    return but_for_itself(trial, party, evidence_count_around(trial->evidence, site));
}

static uint32_t locality_backing(struct trial *trial, enum party party)
{
    return address_site_key(site_of(trial, PARTY_A)) == address_site_key(site_of(trial, PARTY_B))
               ? 0
               : exact_backing(trial, party);
}

/* By the records of the two themselves. That alone is little: a small town has few records too. */
static bool is_outweighed(const struct trial *trial)
{
    uint32_t a = trial->a->weight ? trial->a->weight : 1, b = trial->b->weight ? trial->b->weight : 1;
    return a / b >= OUTWEIGHING || b / a >= OUTWEIGHING;
}

static bool backs_both(struct trial *trial, backing count)
{
    uint32_t a = count(trial, PARTY_A), b = a >= ATTESTED ? count(trial, PARTY_B) : 0;
    return b >= ATTESTED && a * ATTESTED_RATIO >= b && b * ATTESTED_RATIO >= a;
}

static bool backs_either(struct trial *trial, backing count)
{
    return count(trial, PARTY_A) || count(trial, PARTY_B);
}

static bool backs_only_one(struct trial *trial, backing count)
{
    uint32_t a = count(trial, PARTY_A);
    return a ? a > ATTESTED && !count(trial, PARTY_B) : count(trial, PARTY_B) > ATTESTED;
}

/* Whether either street is seen in a town other than those that the two state. */
static bool is_elsewhere(struct trial *trial)
{
    struct site a = site_of(trial, PARTY_A), b = site_of(trial, PARTY_B);
    locality merged = a.locality;
    merged |= merged & LOCALITY_DISTRICT ? 0 : b.locality & LOCALITY_DISTRICT;
    merged |= merged & LOCALITY_TOWN ? 0 : b.locality & LOCALITY_TOWN;
    return evidence_shows_elsewhere(trial->evidence, trial->a->phrase.scope,
                                    (struct site){a.street, merged}) ||
           (a.street != b.street && evidence_shows_elsewhere(trial->evidence, trial->a->phrase.scope,
                                                             (struct site){b.street, merged}));
}

static bool share_locality(const struct findings *findings)
{
    return findings->postcodes == POSTCODES_SAME || findings->places == PLACES_SAME;
}

/* Two streets seldom share a house number in the thousands. */
static bool share_rare_number(const struct trial *trial)
{
    struct span house = part(&trial->findings.a, ROLE_HOUSE);
    return house.size >= 4 && is_digit(house.text[1]) && is_digit(house.text[2]) && is_digit(house.text[3]) &&
           is_ample(trial);
}

/* ---- Streets ---- */

/* "Elm Hill" may be whole as it is, and lie next to "Elm Hill Road". */
static bool ends_like_street(const struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    const struct parts *untyped = findings->a.stated & OF_ROLE(TYPE) ? &findings->b : &findings->a;
    return last_word_classes(trial->evidence->profile, part(untyped, ROLE_STREET)) & OF_CLASS(STREET_ENDING);
}

/* So may "Markt" and "Lindenhof", next to "Marktstraße" and "Lindenhofweg". */
static bool may_need_no_type(const struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    struct span name = part(findings->a.stated & OF_ROLE(TYPE) ? &findings->b : &findings->a, ROLE_STREET);
    for (size_t size = SHORTEST_ENDING; size <= name.size && size <= LONGEST_ENDING; size++)
        if (span_classes(trial->evidence->profile, (struct span){name.text + name.size - size, size}) &
            OF_CLASS(STREET_ENDING))
            return true;
    return ends_like_street(trial);
}

static enum support spelling_support(struct trial *trial)
{
    if (!is_numbered(trial))
        return trial->findings.postcodes == POSTCODES_SAME ? SUPPORT_USUAL : SUPPORT_WEAK;
    return trial->findings.postcodes == POSTCODES_SAME || share_rare_number(trial) ||
                   backs_only_one(trial, street_backing)
               ? SUPPORT_STRONG
               : SUPPORT_USUAL;
}

/* "Via Garibaldi" is "Via Giuseppe Garibaldi". But "Oak St" is not "White Oak St", and in "Villa Daumesnil"
 * beside "Avenue Daumesnil", the extra word is a type. */
static bool may_lack_given_name(const struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    const canond_profile *profile = trial->evidence->profile;
    bool a_longer = findings->a.size[ROLE_STREET] > findings->b.size[ROLE_STREET];
    const struct parts *longer = a_longer ? &findings->a : &findings->b;
    if (findings->one_sided & OF_ROLE(TYPE) && ends_like_street(trial))
        return false;
    struct span rest = part(longer, ROLE_STREET);
    uint32_t first = span_classes(profile, span_take(&rest, ' '));
    if (span_has_between(rest, ' ', ' ') || first & OF_CLASS(TITLE))
        return true;
    if (!(longer->stated & OF_ROLE(TYPE)))
        return !(findings->one_sided & OF_ROLE(TYPE));
    bool may_lead = span_classes(profile, part(longer, ROLE_TYPE)) & OF_CLASS(LEADING_TYPE) &&
                    !((findings->a.stated | findings->b.stated) & OF_ROLE(REGION));
    return may_lead || !type_may_be_english(profile, longer);
}

static void judge_name(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    if (findings->street.kinship == KIN_MISSPELLED) {
        struct wording wording = findings->street;
        wording.letters += is_outweighed(trial);
        enum support support = spelling_support(trial);
        bool unbacked_twin = wording.twin && support != SUPPORT_STRONG && !is_outweighed(trial) &&
                             (!is_ample(trial) || !backs_either(trial, street_backing));
        if (unbacked_twin || !wording_is_slip(wording, support))
            object(trial, ROLE_STREET, ", and too short or too unlike it to be a slip");
        trial->doubtful = wording.twin && !is_outweighed(trial) && !backs_either(trial, street_backing);
        charge(trial, COST_RESTYLED + COST_PER_TYPO * findings->street.total);
    } else if (findings->street.kinship == KIN_SHORTENED) {
        bool tied = share_locality(findings) && may_lack_given_name(trial);
        if (!is_numbered(trial) || !(tied || share_rare_number(trial)))
            object(trial, ROLE_STREET, ", and nothing shows them to be one street");
        charge(trial, is_ample(trial) ? COST_REPLACED : COST_UNPROVEN);
    }
}

/* Between a known "Elm St" and a lone "Elm Ave", "Elm" is the first. */
static uint32_t cost_of_type(struct trial *trial)
{
    bool a_typed = trial->findings.a.stated & OF_ROLE(TYPE);
    if (street_backing(trial, a_typed ? PARTY_A : PARTY_B) && is_ample(trial))
        return COST_DETAIL;
    bool proven = trial->findings.postcodes == POSTCODES_SAME ||
                  (is_ample(trial) && !ends_like_street(trial)) || !may_need_no_type(trial);
    return proven ? COST_LEFT_OUT : COST_UNPROVEN;
}

static void judge_street(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    uint32_t left_out = findings->one_sided & (NAME_ROLES | OF_ROLE(TYPE));
    charge(trial, findings->street.kinship == KIN_RESTYLED ? COST_RESTYLED : 0);
    if (!left_out && findings->street.kinship <= KIN_RESTYLED)
        return;
    enum role role =
        findings->street.kinship > KIN_RESTYLED ? ROLE_STREET : (enum role)__builtin_ctz(left_out);
    bool may_be_two =
        role == ROLE_STREET || ((role != ROLE_TYPE || ends_like_street(trial)) && !share_rare_number(trial));
    if (may_be_two && backs_both(trial, street_backing))
        object(trial, role, ", and both streets have other addresses");
    judge_name(trial);
    if (left_out && !is_numbered(trial))
        object(trial, (enum role)__builtin_ctz(left_out), ", and no house number ties them");
    if (left_out & OF_ROLE(TYPE))
        charge(trial, cost_of_type(trial));
    if (left_out & NAME_ROLES)
        charge(trial, share_locality(findings) || is_ample(trial) ? COST_LEFT_OUT : COST_UNPROVEN);
}

static void judge_building(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    if (findings->building.kinship == KIN_MISSPELLED) {
        if (!wording_is_slip(findings->building, SUPPORT_USUAL))
            object(trial, ROLE_BUILDING, ", and too short or too unlike it to be a slip");
        charge(trial, COST_RESTYLED + COST_PER_TYPO * findings->building.total);
    } else if (findings->building.kinship > KIN_MISSPELLED || findings->one_sided & OF_ROLE(BUILDING)) {
        charge(trial, COST_LEFT_OUT);
    }
}

/* ---- Localities ---- */

static bool names_few_houses(struct span postcode)
{
    return postcode_district(postcode) < postcode.size;
}

/* Each village of a postcode may have its own "1 Church Street". */
static void judge_places_of_one_postcode(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    if (findings->places <= PLACES_ALIKE) {
        charge(trial, findings->places > PLACES_SAME || findings->place_slips.any ? COST_RESTYLED : 0);
    } else if (!(findings->a.stated & OF_ROLE(HOUSE))) {
        refuse(trial, ROLE_PLACE, ", and no house number ties them");
    } else if (names_few_houses(part(&findings->a, ROLE_POSTCODE)) &&
               names_few_houses(part(&findings->b, ROLE_POSTCODE))) {
        charge(trial, COST_LEFT_OUT);
    } else if (backs_both(trial, locality_backing)) {
        refuse(trial, ROLE_PLACE, ", and both have such a street");
    } else if (!share_rare_number(trial) && is_elsewhere(trial)) {
        refuse(trial, ROLE_PLACE, ", and the street's name is a common one");
    } else if (!is_ample(trial)) {
        refuse(trial, ROLE_PLACE, ", and nothing shows them to be one place");
    } else {
        charge(trial, COST_REPLACED);
    }
}

/* Houses with one number on one street of one town are one house, whatever the postcodes. What must be shown
 * is that the town, or else the postcode's area, has only one such street. */
static void judge_near_postcodes(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    bool one_town =
        (findings->places == PLACES_SAME || findings->places == PLACES_PARTLY) && !findings->place_left_out;
    bool adjacent = findings->postcodes == POSTCODES_ADJACENT;
    if (!(findings->a.stated & OF_ROLE(HOUSE)) || !is_ample(trial))
        refuse(trial, ROLE_POSTCODE, ", and nothing shows that either is a slip");
    else if (findings->places >= PLACES_ALIKE ||
             (findings->places != PLACES_UNKNOWN && !one_town && !adjacent))
        refuse(trial, ROLE_PLACE, ", nor is the postcode the same");
    else if (backs_both(trial, locality_backing))
        refuse(trial, ROLE_POSTCODE, ", and both have such a street");
    else if (!one_town && ((!adjacent && !backs_either(trial, locality_backing)) || is_elsewhere(trial)))
        refuse(trial, ROLE_POSTCODE, ", and no town ties them");
    else if (findings->one_sided & NAME_ROLES ||
             (findings->street.kinship > KIN_RESTYLED && !share_rare_number(trial)))
        object(trial, ROLE_POSTCODE, ", nor is the street quite the same");
    charge(trial,
           is_outweighed(trial) || backs_either(trial, locality_backing) ? COST_REPLACED : COST_DOUBTFUL);
}

/* "Miami" and "Miami Beach", once each has streets of its own. */
static bool are_two_known_towns(struct trial *trial)
{
    uint64_t scope = trial->a->phrase.scope;
    locality a = site_of(trial, PARTY_A).locality, b = site_of(trial, PARTY_B).locality;
    return (a ^ b) & LOCALITY_TOWN && evidence_may_be_town(trial->evidence, scope, a) &&
           evidence_may_be_town(trial->evidence, scope, b);
}

/* Only a known town beside an unknown one shows a slip. */
static bool may_be_two_towns(struct trial *trial)
{
    uint64_t scope = trial->a->phrase.scope;
    return evidence_may_be_town(trial->evidence, scope, site_of(trial, PARTY_A).locality) ==
           evidence_may_be_town(trial->evidence, scope, site_of(trial, PARTY_B).locality);
}

static void judge_places_alone(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    bool housed = findings->a.stated & OF_ROLE(HOUSE);
    if (findings->place_slips.twin && findings->places == PLACES_SAME && may_be_two_towns(trial))
        object(trial, ROLE_PLACE, ", and both may be towns");
    else if (findings->places == PLACES_SAME && !findings->place_left_out)
        charge(trial, findings->place_slips.any ? COST_LEFT_OUT : 0);
    else if (findings->places == PLACES_OVERLAP || backs_both(trial, locality_backing) ||
             (findings->places == PLACES_PARTLY && (!is_ample(trial) || are_two_known_towns(trial))))
        refuse(trial, ROLE_PLACE, ", and no postcode ties them");
    else if (findings->places == PLACES_ALIKE || !housed)
        object(trial, ROLE_PLACE, ", and no postcode ties them");
    else
        charge(trial, COST_REPLACED);
}

/* With nothing else after the street, "1204" and "PHB" are as likely a flat as a postcode or a town. */
static bool may_end_with_flat(const struct parts *parts, uint32_t one_sided)
{
    uint32_t roles = parts->stated & ~(OF_ROLE(PLACE) - 1);
    if (!(roles & one_sided) || roles & (roles - 1) || roles == OF_ROLE(COUNTRY))
        return false;
    struct span text = part(parts, (enum role)__builtin_ctz(roles));
    return roles == OF_ROLE(POSTCODE) ? text.size <= LONGEST_FLAT_NUMBER && is_digit(text.text[0])
                                      : text.size <= LONGEST_FLAT_CODE && is_ascii_letter(text.text[0]);
}

/* A word after the street that no other street has for its town may as well name a flat: "5 Elm St, Seaview".
 */
static bool ends_with_unknown_place(struct trial *trial, enum party party)
{
    const struct parts *parts = party ? &trial->findings.b : &trial->findings.a;
    return (parts->stated & ~(OF_ROLE(PLACE) - 1)) == OF_ROLE(PLACE) &&
           trial->findings.one_sided & OF_ROLE(PLACE) &&
           !evidence_may_be_town(trial->evidence, trial->a->phrase.scope, site_of(trial, party).locality);
}

/* They have neither a town nor a postcode to compare. */
static void judge_unplaced(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    bool a_placed = findings->a.stated & LOCALITY_ROLES, b_placed = findings->b.stated & LOCALITY_ROLES;
    if (may_end_with_flat(&findings->a, findings->one_sided) ||
        may_end_with_flat(&findings->b, findings->one_sided) || ends_with_unknown_place(trial, PARTY_A) ||
        ends_with_unknown_place(trial, PARTY_B)) {
        charge(trial, COST_UNPROVEN);
        return;
    }
    if (!a_placed && !b_placed)
        return;
    /* Every town has a box with that number, and a bare name could be anything. */
    bool has_street = findings->a.stated & findings->b.stated & OF_ROLE(STREET) &&
                      (is_numbered(trial) || findings->a.stated & OF_ROLE(TYPE));
    bool proven = has_street && (!a_placed || !b_placed || is_ample(trial)) && !is_elsewhere(trial);
    charge(trial, proven ? COST_NO_LOCALITY : COST_UNPROVEN);
}

static void judge_locality(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    if (findings->postcodes == POSTCODES_SAME)
        judge_places_of_one_postcode(trial);
    else if (findings->postcodes != POSTCODES_UNKNOWN)
        judge_near_postcodes(trial);
    else if (findings->places != PLACES_UNKNOWN)
        judge_places_alone(trial);
    else
        judge_unplaced(trial);
    charge(trial, findings->one_sided >= OF_ROLE(LANDMARK) ? COST_DETAIL : 0);
}

struct comparison address_compare(struct evidence *evidence, const struct side *a, const struct side *b,
                                  char reason[REASON_SIZE])
{
    struct trial trial;
    findings_gather(&trial.findings, evidence->profile, &a->phrase, &b->phrase);
    if (trial.findings.contradiction != ROLE_COUNT) {
        describe(&trial.findings, trial.findings.contradiction, "", reason);
        return (struct comparison){VERDICT_CONTRADICTION, HORIZON};
    }
    trial.evidence = evidence;
    trial.a = a;
    trial.b = b;
    trial.reason = reason;
    trial.doubtful = trial.sited[PARTY_A] = trial.sited[PARTY_B] = false;
    trial.result = (struct comparison){VERDICT_COMPATIBLE, COST_DETAIL};
    judge_street(&trial);
    judge_building(&trial);
    if (trial.findings.one_sided & (OF_ROLE(RANGE_END) | OF_ROLE(MAILBOX)))
        charge(&trial, is_ample(&trial) ? COST_REPLACED : COST_UNPROVEN);
    judge_locality(&trial);
    if (trial.doubtful && trial.result.distance < COST_BARELY)
        trial.result.distance = COST_BARELY;
    if (trial.result.verdict != VERDICT_COMPATIBLE)
        trial.result.distance = trial.result.verdict == VERDICT_DISTINCT ? COST_DISTINCT : HORIZON;
    return trial.result;
}
