#include "index/match/address/trial.h"

#include <stdio.h>

#include "index/match/address/judge.h"

/* Forms that show a street's name to be real. */
#define ATTESTED 2U
#define ATTESTED_RATIO 8U
#define OUTWEIGHING 4U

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

void findings_describe(const struct findings *findings, enum role role, const char *ground,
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

void trial_object(struct trial *trial, enum role role, const char *ground)
{
    if (trial->result.verdict != VERDICT_COMPATIBLE)
        return;
    findings_describe(&trial->findings, role, ground, trial->reason);
    trial->result.verdict = VERDICT_DISTINCT;
}

void trial_refuse(struct trial *trial, enum role role, const char *ground)
{
    findings_describe(&trial->findings, role, ground, trial->reason);
    trial->result.verdict = VERDICT_CONTRADICTION;
}

struct site trial_site(struct trial *trial, enum party party)
{
    if (!trial->sited[party])
        trial->sites[party] =
            address_site(trial->evidence->profile, party ? &trial->findings.b : &trial->findings.a,
                         trial->a->phrase.scope);
    trial->sited[party] = true;
    return trial->sites[party];
}

static uint32_t but_for_itself(const struct trial *trial, enum party party, uint32_t forms)
{
    return forms - (forms && (party ? trial->b : trial->a)->filed);
}

static uint32_t exact_backing(struct trial *trial, enum party party)
{
    return but_for_itself(trial, party,
                          tally_get(&trial->evidence->counts, address_site_key(trial_site(trial, party))));
}

uint32_t street_backing(struct trial *trial, enum party party)
{
    if (trial->findings.postcodes == POSTCODES_SAME && trial->findings.places != PLACES_UNKNOWN &&
        !trial->findings.place_left_out)
        return exact_backing(trial, party); /* nearly the same, and far quicker */
    struct site site = trial_site(trial, party);
    if (!site.locality)
        site.locality = trial_site(trial, !party).locality;
    return but_for_itself(trial, party, evidence_count_around(trial->evidence, site));
}

uint32_t locality_backing(struct trial *trial, enum party party)
{
    return address_site_key(trial_site(trial, PARTY_A)) == address_site_key(trial_site(trial, PARTY_B))
               ? 0
               : exact_backing(trial, party);
}

bool trial_is_outweighed(const struct trial *trial)
{
    uint32_t a = trial->a->weight ? trial->a->weight : 1, b = trial->b->weight ? trial->b->weight : 1;
    return a / b >= OUTWEIGHING || b / a >= OUTWEIGHING;
}

bool trial_backs_both(struct trial *trial, backing count)
{
    uint32_t a = count(trial, PARTY_A), b = a >= ATTESTED ? count(trial, PARTY_B) : 0;
    return b >= ATTESTED && a * ATTESTED_RATIO >= b && b * ATTESTED_RATIO >= a;
}

bool trial_backs_either(struct trial *trial, backing count)
{
    return count(trial, PARTY_A) || count(trial, PARTY_B);
}

bool trial_backs_only_one(struct trial *trial, backing count)
{
    uint32_t a = count(trial, PARTY_A);
    return a ? a > ATTESTED && !count(trial, PARTY_B) : count(trial, PARTY_B) > ATTESTED;
}

bool trial_is_elsewhere(struct trial *trial)
{
    struct site a = trial_site(trial, PARTY_A), b = trial_site(trial, PARTY_B);
    locality merged = a.locality;
    merged |= merged & LOCALITY_DISTRICT ? 0 : b.locality & LOCALITY_DISTRICT;
    merged |= merged & LOCALITY_TOWN ? 0 : b.locality & LOCALITY_TOWN;
    return evidence_shows_elsewhere(trial->evidence, trial->a->phrase.scope,
                                    (struct site){a.street, merged}) ||
           (a.street != b.street && evidence_shows_elsewhere(trial->evidence, trial->a->phrase.scope,
                                                             (struct site){b.street, merged}));
}

bool trial_has_rare_number(const struct trial *trial)
{
    struct span house = part(&trial->findings.a, ROLE_HOUSE);
    return house.size >= 4 && is_digit(house.text[1]) && is_digit(house.text[2]) && is_digit(house.text[3]) &&
           is_ample(trial);
}
