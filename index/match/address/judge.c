#include "index/match/address/judge.h"

#include "index/match/address/trial.h"

#define SHORTEST_ENDING 3U
#define LONGEST_ENDING 6U

static bool share_locality(const struct findings *findings)
{
    return findings->postcodes == POSTCODES_SAME || findings->places == PLACES_SAME;
}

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
    return trial->findings.postcodes == POSTCODES_SAME || trial_has_rare_number(trial) ||
                   trial_backs_only_one(trial, street_backing)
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
        wording.letters += trial_is_outweighed(trial);
        enum support support = spelling_support(trial);
        bool equal_twins = wording.twin && !trial_is_outweighed(trial);
        trial->doubtful = equal_twins && !trial_backs_either(trial, street_backing);
        bool unbacked_twin =
            equal_twins && support != SUPPORT_STRONG && (trial->doubtful || !is_ample(trial));
        if (unbacked_twin || !wording_is_slip(wording, support))
            trial_object(trial, ROLE_STREET, ", and too short or too unlike it to be a slip");
        charge(trial, COST_RESTYLED + COST_PER_TYPO * findings->street.total);
    } else if (findings->street.kinship == KIN_SHORTENED) {
        bool tied = share_locality(findings) && may_lack_given_name(trial);
        if (!is_numbered(trial) || !(tied || trial_has_rare_number(trial)))
            trial_object(trial, ROLE_STREET, ", and nothing shows them to be one street");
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
    uint32_t left_out = findings->one_sided & (DIRECTION_ROLES | OF_ROLE(TYPE));
    charge(trial, findings->street.kinship == KIN_RESTYLED ? COST_RESTYLED : 0);
    if (!left_out && findings->street.kinship <= KIN_RESTYLED)
        return;
    enum role role =
        findings->street.kinship > KIN_RESTYLED ? ROLE_STREET : (enum role)__builtin_ctz(left_out);
    bool may_be_two = role == ROLE_STREET ||
                      ((role != ROLE_TYPE || ends_like_street(trial)) && !trial_has_rare_number(trial));
    if (may_be_two && trial_backs_both(trial, street_backing))
        trial_object(trial, role, ", and both streets have other addresses");
    judge_name(trial);
    if (left_out && !is_numbered(trial))
        trial_object(trial, (enum role)__builtin_ctz(left_out), ", and no house number ties them");
    if (left_out & OF_ROLE(TYPE))
        charge(trial, cost_of_type(trial));
    if (left_out & DIRECTION_ROLES)
        charge(trial, share_locality(findings) || is_ample(trial) ? COST_LEFT_OUT : COST_UNPROVEN);
}

static void judge_building(struct trial *trial)
{
    const struct findings *findings = &trial->findings;
    if (findings->building.kinship == KIN_MISSPELLED) {
        if (!wording_is_slip(findings->building, SUPPORT_USUAL))
            trial_object(trial, ROLE_BUILDING, ", and too short or too unlike it to be a slip");
        charge(trial, COST_RESTYLED + COST_PER_TYPO * findings->building.total);
    } else if (findings->building.kinship > KIN_MISSPELLED || findings->one_sided & OF_ROLE(BUILDING)) {
        charge(trial, COST_LEFT_OUT);
    }
}

struct comparison address_compare(struct evidence *evidence, const struct side *a, const struct side *b,
                                  char reason[REASON_SIZE])
{
    struct trial trial;
    findings_gather(&trial.findings, evidence->profile, &a->phrase, &b->phrase);
    if (trial.findings.contradiction != ROLE_COUNT) {
        findings_describe(&trial.findings, trial.findings.contradiction, "", reason);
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
