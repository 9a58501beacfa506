#include "index/decide/answer.h"

#include "index/state/rules.h"

#define PLACED_CONFIDENCE 4 /* nothing is known of how clear it was */

canond_bytes answer_reference(const canond_dictionary *d, uint32_t canonical, enum view view)
{
    if (!spelling_at(d, canonical)->master && !d->journal.rules.used)
        return (canond_bytes){0};
    return rule_note(d, rule_at(d, rule_find(d, canonical, RULE_MASTER, view)));
}

static unsigned percent_right(const canond_dictionary *d, uint8_t margin)
{
    if (margin < MARGIN_JOINED || margin == MARGIN_RULED)
        return 100;
    unsigned step =
        margin == MARGIN_PLACED ? PLACED_CONFIDENCE : (margin - (unsigned)MARGIN_JOINED) * 8 / 101;
    return d->matcher->confidence[step < 8 ? step : 7];
}

/* Returns false for a phrase that the profile cannot read. */
static bool phrase_of(const canond_dictionary *d, uint32_t spelling, uint8_t *room, struct phrase *phrase)
{
    const struct form *form = form_at(d, spelling_at(d, spelling)->form);
    if (form->phrase) {
        *phrase = form_phrase(d, form);
        return !form->opaque;
    }
    struct reading reading; /* it was erased since the last commit */
    canond_input input = spelling_input(d, spelling);
    reading_make(d, &input, room, &reading);
    *phrase = reading.phrase;
    return !reading.opaque;
}

/* A string that the dictionary lacks, and its link to the member that it is answered through. */
struct stranger {
    const struct reading *reading;
    uint8_t margin;
};

static void add_detail(const canond_dictionary *d, uint32_t member, const struct stranger *stranger,
                       uint32_t canonical, enum view view, canond_answer *answer)
{
    answer->confidence = 1;
    answer->match = !stranger && member == canonical ? CANOND_MATCH_EXACT : CANOND_MATCH_NORMALISED;
    uint32_t form = spelling_at(d, member)->form;
    bool central = member == canonical || (form && form == spelling_at(d, canonical)->form);
    if (central && !stranger)
        return;

    uint8_t own_room[READING_ROOM], canonical_room[READING_ROOM];
    struct phrase own, target;
    bool readable = phrase_of(d, canonical, canonical_room, &target);
    if (stranger)
        own = stranger->reading->phrase;
    readable &= stranger ? !stranger->reading->opaque : phrase_of(d, member, own_room, &own);
    if (phrase_equal(&own, &target))
        return;
    answer->differs = readable ? d->matcher->differs(&own, &target) : 1U << PART_WORDS;

    uint8_t margins[] = {spelling_view(d, member, view).link.margin,
                         spelling_view(d, canonical, view).link.margin,
                         stranger ? stranger->margin : MARGIN_APART};
    bool ruled = (margins[0] == MARGIN_RULED) != (margins[1] == MARGIN_RULED) ||
                 (!stranger && rule_find(d, member, RULE_MERGE, view));
    answer->match = ruled ? CANOND_MATCH_RULE : CANOND_MATCH_BORDER;
    unsigned percent = ruled ? 100 : d->matcher->confidence[7];
    for (size_t i = ruled || central ? 2 : 0; i < sizeof margins; i++)
        percent = percent_right(d, margins[i]) < percent ? percent_right(d, margins[i]) : percent;
    answer->confidence = (float)percent / 100;
}

static void answer_through(const canond_dictionary *d, uint32_t member, const struct stranger *stranger,
                           enum view view, canond_answer *answer)
{
    *answer = answer_none(d, view);
    uint32_t cluster = spelling_cluster(d, member, view),
             canonical = cluster_view(d, cluster, view).canonical;
    answer->cluster = cluster_at(d, cluster)->id;
    answer->canonical = spelling_input(d, canonical).string;
    answer->reference = answer_reference(d, canonical, view);
    if (!d->options.brief)
        add_detail(d, member, stranger, canonical, view, answer);
}

void answer_member(const canond_dictionary *d, uint32_t spelling, enum view view, canond_answer *answer)
{
    answer_through(d, spelling, NULL, view, answer);
}

/* A closed dictionary may hold clusters from before it was closed. */
static bool is_shut_out(const canond_dictionary *d, uint32_t member, enum view view)
{
    if (!d->options.closed)
        return false;
    uint32_t canonical = cluster_view(d, spelling_cluster(d, member, view), view).canonical;
    return !rule_find(d, canonical, RULE_MASTER, view) && !rule_find(d, canonical, RULE_PIN, view);
}

void answer_known(const canond_dictionary *d, uint32_t spelling, enum view view, canond_answer *answer)
{
    if (is_shut_out(d, spelling, view))
        *answer = answer_none(d, view);
    else
        answer_through(d, spelling, NULL, view, answer);
}

struct question question_of(const canond_dictionary *d, struct arrival *arrival, enum view view)
{
    return (struct question){.side = {arrival->reading.phrase, 1, false},
                             .probe = reading_probe(d, &arrival->reading),
                             .foreseen = arrival->foreseen,
                             .view = view};
}

static uint32_t member_in_view(const canond_dictionary *d, uint32_t form, enum view view)
{
    EACH_SPELLING (spelling, d, form)
        if (spelling_cluster(d, spelling, view))
            return spelling;
    return 0;
}

void answer_arrival(canond_dictionary *d, struct arrival *arrival, enum view view, canond_answer *answer)
{
    if (spelling_cluster(d, arrival->spelling, view)) {
        answer_known(d, arrival->spelling, view, answer);
        return;
    }
    *answer = answer_none(d, view);
    if (!arrival->usable)
        return;
    struct stranger stranger = {&arrival->reading, MARGIN_APART};
    uint32_t member = member_in_view(d, form_find(d, &arrival->reading), view);
    if (!member && !arrival->reading.opaque) {
        const struct survey *survey = survey_run(d, question_of(d, arrival, view));
        member = survey->chosen ? member_in_view(d, survey->chosen->form, view) : 0;
        stranger.margin = survey->joined_margin;
    }
    if (member && !is_shut_out(d, member, view))
        answer_through(d, member, &stranger, view, answer);
}
