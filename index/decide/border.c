/* Border detection. The graph counts the clusters that passed the guards, by overlap:
 *
 *   3 |# # #                          the rival: a cluster that cannot be one with those before it
 *   2 |# # # # # # # # # # # #        the nearest cluster
 *   1 |# # # # # # # # # # # # # # #  the string alone
 *            '---- plateau ----''gap'
 *
 * The border is the right end of the widest plateau before the rival. If that is the gap, the string stays
 * alone. So the same distance joins in an empty neighbourhood, and does not in a crowded one. */
#include "index/base/proximity.h"
#include "index/decide/workspace.h"

/* The clusters before the rival. */
struct company {
    struct contender *members[MAX_CONTENDERS];
    size_t count;
};

static bool gets_along(canond_dictionary *d, struct survey *survey, const struct company *company,
                       const struct contender *contender)
{
    for (size_t i = 0; i < company->count; i++) {
        const struct contender *member = company->members[i];
        struct comparison comparison = forms_compare(d, member->form, contender->form);
        enum fit fit = comparison.verdict == VERDICT_CONTRADICTION
                           ? FIT_CONTRADICTORY
                           : clusters_fit(d, member->cluster, contender->cluster);
        if (fit == FIT_CONTRADICTORY) {
            uint32_t own = survey->question.cluster;
            survey->torn = true;
            survey->own_torn = member->cluster == own || contender->cluster == own;
        }
        if (fit != FIT_WELL || comparison.verdict != VERDICT_COMPATIBLE || comparison.distance >= HORIZON)
            return false;
    }
    return true;
}

/* Against a rival, a cluster is only as near as its members that contradict the rival. The others say no more
 * about which of the two the string means than the string itself does. */
static uint32_t distance_against(const canond_dictionary *d, const struct survey *survey,
                                 const struct contender *contender)
{
    struct phrase rival = form_phrase(d, form_at(d, survey->rival->form));
    EACH_ITEM (const struct neighbour, member, &survey->neighbours)
        if (member->cluster == contender->cluster && !member->distinct &&
            form_contradicts(d, &rival, member->form))
            return member->distance;
    return contender->distance;
}

static void find_company(canond_dictionary *d, struct survey *survey, struct company *company)
{
    for (size_t i = 0; i < survey->contender_count && !survey->rival; i++) {
        struct contender *contender = &survey->contenders[i];
        survey_guard(d, survey, contender);
        if (contender->standing > STANDING_BYSTANDER)
            continue;
        if (contender->standing == STANDING_BYSTANDER || !gets_along(d, survey, company, contender))
            survey->rival = contender;
        else if (!company->count || contender->distance < HORIZON / 2)
            company->members[company->count++] =
                contender; /* further out, a friend neither helps nor harms */
    }
    if (survey->torn)
        for (size_t i = 0; i < company->count; i++)
            company->members[i]->distance = distance_against(d, survey, company->members[i]);
}

static void draw_border(struct survey *survey, const struct company *company)
{
    memset(survey->graph, 0, sizeof survey->graph);
    survey->graph[CANOND_GRAPH_LEVELS] = 1;
    for (size_t i = 0; i < company->count; i++)
        survey->graph[overlap_at(company->members[i]->distance)]++;
    unsigned low = 1;
    if (survey->rival) {
        survey->graph[overlap_at(survey->rival->distance)]++;
        low += overlap_at(survey->rival->distance);
    }
    proximity_accumulate(survey->graph, CANOND_GRAPH_LEVELS);
    if (low > CANOND_GRAPH_LEVELS)
        return;
    survey->border = proximity_widest_plateau(survey->graph, low, CANOND_GRAPH_LEVELS).high;
    for (size_t i = 0; i < company->count; i++) {
        struct contender *member = company->members[i];
        member->inside = overlap_at(member->distance) >= survey->border;
        if (member->inside && !survey->chosen)
            survey->chosen = member;
    }
}

static uint8_t percent(uint32_t part, uint32_t whole)
{
    return (uint8_t)(part >= whole ? 100 : 100 * part / whole);
}

/* How clear the decision was: the gap before a cluster against the plateau behind it. */
static void set_margins(struct survey *survey, const struct company *company)
{
    uint32_t end = survey->rival ? survey->rival->distance : HORIZON;
    for (size_t i = company->count; i-- > 0;) {
        uint32_t gap = company->members[i]->distance, plateau = end > gap ? end - gap : 0;
        if (company->members[i]->cluster != survey->question.cluster && !company->members[i]->inside)
            survey->apart_margin = (uint8_t)(MARGIN_APART + percent(plateau, gap + 1));
        if (company->members[i] == survey->chosen)
            survey->joined_margin =
                (uint8_t)(MARGIN_JOINED + percent(plateau > gap ? plateau - gap : 0, end));
    }
    if (survey->apart_margin == MARGIN_APART && (survey->rival || company->count > (survey->chosen ? 1 : 0)))
        survey->apart_margin = MARGIN_WATCHED;
    if (survey->torn)
        survey->apart_margin = MARGIN_TORN;
}

struct survey *survey_run(canond_dictionary *d, struct question question)
{
    struct survey *survey = &d->workspace->survey;
    survey->question = question;
    survey->chosen = survey->rival = NULL;
    survey->torn = survey->own_torn = false;
    survey->apart_margin = MARGIN_APART;
    survey->joined_margin = MARGIN_JOINED;
    survey->border = CANOND_GRAPH_LEVELS;
    survey_gather(d, survey);
    if (survey->contender_count) {
        struct company company = {.count = 0};
        find_company(d, survey, &company);
        draw_border(survey, &company);
        set_margins(survey, &company);
    }
    return survey;
}
