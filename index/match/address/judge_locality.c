/* Whether two addresses lie in one place, by their towns and postcodes. */
#include "index/match/address/trial.h"

#define LONGEST_FLAT_NUMBER 4U
#define LONGEST_FLAT_CODE 3U
#define LOCALITY_ROLES (OF_ROLE(PLACE) | OF_ROLE(POSTCODE))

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
        trial_refuse(trial, ROLE_PLACE, ", and no house number ties them");
    } else if (names_few_houses(part(&findings->a, ROLE_POSTCODE)) &&
               names_few_houses(part(&findings->b, ROLE_POSTCODE))) {
        charge(trial, COST_LEFT_OUT);
    } else if (trial_backs_both(trial, locality_backing)) {
        trial_refuse(trial, ROLE_PLACE, ", and both have such a street");
    } else if (!trial_has_rare_number(trial) && trial_is_elsewhere(trial)) {
        trial_refuse(trial, ROLE_PLACE, ", and the street's name is a common one");
    } else if (!is_ample(trial)) {
        trial_refuse(trial, ROLE_PLACE, ", and nothing shows them to be one place");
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
        trial_refuse(trial, ROLE_POSTCODE, ", and nothing shows that either is a slip");
    else if (findings->places >= PLACES_ALIKE ||
             (findings->places != PLACES_UNKNOWN && !one_town && !adjacent))
        trial_refuse(trial, ROLE_PLACE, ", nor is the postcode the same");
    else if (trial_backs_both(trial, locality_backing))
        trial_refuse(trial, ROLE_POSTCODE, ", and both have such a street");
    else if (!one_town &&
             ((!adjacent && !trial_backs_either(trial, locality_backing)) || trial_is_elsewhere(trial)))
        trial_refuse(trial, ROLE_POSTCODE, ", and no town ties them");
    else if (findings->one_sided & DIRECTION_ROLES ||
             (findings->street.kinship > KIN_RESTYLED && !trial_has_rare_number(trial)))
        trial_object(trial, ROLE_POSTCODE, ", nor is the street quite the same");
    charge(trial, trial_is_outweighed(trial) || trial_backs_either(trial, locality_backing) ? COST_REPLACED
                                                                                            : COST_DOUBTFUL);
}

static bool may_be_town(struct trial *trial, enum party party)
{
    return evidence_may_be_town(trial->evidence, trial->a->phrase.scope, trial_site(trial, party).locality);
}

/* "Miami" and "Miami Beach", once each has streets of its own. */
static bool are_two_known_towns(struct trial *trial)
{
    locality a = trial_site(trial, PARTY_A).locality, b = trial_site(trial, PARTY_B).locality;
    return (a ^ b) & LOCALITY_TOWN && may_be_town(trial, PARTY_A) && may_be_town(trial, PARTY_B);
}

/* Only a known town beside an unknown one shows a slip. */
static bool may_be_two_towns(struct trial *trial)
{
    return may_be_town(trial, PARTY_A) == may_be_town(trial, PARTY_B);
}

static void judge_places_alone(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    bool housed = findings->a.stated & OF_ROLE(HOUSE);
    if (findings->place_slips.twin && findings->places == PLACES_SAME && may_be_two_towns(trial))
        trial_object(trial, ROLE_PLACE, ", and both may be towns");
    else if (findings->places == PLACES_SAME && !findings->place_left_out)
        charge(trial, findings->place_slips.any ? COST_LEFT_OUT : 0);
    else if (findings->places == PLACES_OVERLAP || trial_backs_both(trial, locality_backing) ||
             (findings->places == PLACES_PARTLY && (!is_ample(trial) || are_two_known_towns(trial))))
        trial_refuse(trial, ROLE_PLACE, ", and no postcode ties them");
    else if (findings->places == PLACES_ALIKE || !housed)
        trial_object(trial, ROLE_PLACE, ", and no postcode ties them");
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
           trial->findings.one_sided & OF_ROLE(PLACE) && !may_be_town(trial, party);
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
    bool proven = has_street && (!a_placed || !b_placed || is_ample(trial)) && !trial_is_elsewhere(trial);
    charge(trial, proven ? COST_NO_LOCALITY : COST_UNPROVEN);
}

void judge_locality(struct trial *trial)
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
