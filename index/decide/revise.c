#include "index/decide/revise.h"

#include "index/decide/listing.h"
#include "index/decide/moves.h"
#include "index/decide/workspace.h"

#define MOST_DECISIONS 24
#define RESTING_DOUBLINGS 4 /* of its weight, between two surveys of a form at rest */
#define CLEAR_MARGIN 40
#define CLOSE_DISTANCE (HORIZON / 4)
#define CLUSTERS_TO_WAKE 3
#define WAKING_DISTANCE (HORIZON * 3 / 4) /* further off, a form hardly changes another's plateau */

/* Spellings stand for their forms. */
struct agenda {
    uint32_t spellings[MOST_DECISIONS];
    size_t count;
};

/* What a survey found, in terms that outlast the changes that it leads to. */
struct outcome {
    uint32_t inside[MAX_CONTENDERS]; /* a spelling of each other cluster inside the border, nearest first */
    size_t inside_count;
    struct agenda near;     /* forms that a change here may move */
    struct agenda watchers; /* bystanders that have had nothing in sight so far */
    struct agenda mates;    /* those in its own cluster, should it leave */
    uint8_t joined_margin, apart_margin;
    bool own_inside, own_refused;
};

static void agenda_add(const canond_dictionary *d, struct agenda *agenda, uint32_t spelling)
{
    for (size_t i = 0; i < agenda->count; i++)
        if (spelling_at(d, agenda->spellings[i])->form == spelling_at(d, spelling)->form)
            return;
    if (agenda->count < MOST_DECISIONS)
        agenda->spellings[agenda->count++] = spelling;
}

static void agenda_extend(const canond_dictionary *d, struct agenda *agenda, const struct agenda *more)
{
    for (size_t i = 0; i < more->count; i++)
        agenda_add(d, agenda, more->spellings[i]);
}

static uint32_t handle_of(const canond_dictionary *d, uint32_t form)
{
    return form_at(d, form)->first_spelling;
}

static void note_contenders(const canond_dictionary *d, const struct survey *survey, struct outcome *outcome)
{
    size_t woken = 0;
    for (size_t i = 0; i < survey->contender_count; i++) {
        const struct contender *contender = &survey->contenders[i];
        if (contender->cluster == survey->question.cluster) {
            outcome->own_inside = contender->inside;
            outcome->own_refused = contender->standing != STANDING_OPEN || survey->own_torn;
        } else if (contender->inside) {
            outcome->inside[outcome->inside_count++] = handle_of(d, contender->form);
        } else if (woken < CLUSTERS_TO_WAKE && contender->distance < WAKING_DISTANCE &&
                   contender->standing < STANDING_TORN && contender->weight) {
            /* It has a member that fits: that one may be drawn here, or be torn between the two. */
            EACH_ITEM (const struct neighbour, member, &survey->neighbours)
                if (member->cluster == contender->cluster && !member->distinct) {
                    agenda_add(d, &outcome->near, handle_of(d, member->form));
                    break;
                }
            woken++;
        } else if (form_at(d, contender->form)->margin == MARGIN_APART) {
            agenda_add(d, &outcome->watchers, handle_of(d, contender->form));
        }
    }
}

static void note(const canond_dictionary *d, const struct survey *survey, struct outcome *outcome)
{
    outcome->inside_count = outcome->near.count = outcome->watchers.count = outcome->mates.count = 0;
    outcome->own_inside = outcome->own_refused = false;
    outcome->joined_margin = survey->joined_margin;
    outcome->apart_margin = survey->apart_margin;
    note_contenders(d, survey, outcome);
    if (!survey->question.cluster)
        return;
    EACH_ITEM (const struct neighbour, member, &survey->neighbours)
        if (member->cluster == survey->question.cluster)
            agenda_add(d, member->distinct ? &outcome->near : &outcome->mates, handle_of(d, member->form));
}

/* The spelling lies inside one border with all of these, so it shows that they are one thing. */
static bool bridge(canond_dictionary *d, uint32_t spelling, const struct outcome *outcome)
{
    bool merged = false;
    for (size_t i = 0; i < outcome->inside_count; i++) {
        uint32_t own = spelling_at(d, spelling)->cluster, other = spelling_at(d, outcome->inside[i])->cluster;
        if (own != other && clusters_fit(d, own, other) == FIT_WELL) {
            clusters_merge(d, own, other, outcome->joined_margin);
            merged = true;
        }
    }
    return merged;
}

/* Whether the form hangs on another, rather than the others on it. */
static bool has_heavier_mate(const canond_dictionary *d, uint32_t form)
{
    EACH_LISTED_FORM (mate, d, form_at(d, form)->cluster)
        if (mate != form && form_at(d, mate)->weight >= form_at(d, form)->weight)
            return true;
    return false;
}

/* Returns whether it left its cluster. */
static bool act(canond_dictionary *d, uint32_t spelling, const struct outcome *outcome)
{
    uint32_t form = spelling_at(d, spelling)->form;
    uint8_t margin = form_at(d, form)->margin;
    if (!outcome->own_inside && form_at(d, form)->next != form && !form_is_anchored(d, form)) {
        if (outcome->inside_count) {
            form_move(d, spelling, spelling_at(d, outcome->inside[0])->cluster, outcome->joined_margin);
            return true;
        }
        if (outcome->own_refused || has_heavier_mate(d, form)) {
            form_split_off(d, spelling, outcome->apart_margin);
            return true;
        }
    }
    if (margin < MARGIN_JOINED || (margin < MARGIN_PLACED && form_at(d, form)->next == form))
        form_set_margin(d, form, outcome->apart_margin);
    else if (margin < MARGIN_PLACED && outcome->own_inside)
        form_set_margin(d, form, outcome->joined_margin);
    return false;
}

static void decide_again(canond_dictionary *d, uint32_t spelling, struct agenda *agenda, bool wakes_others)
{
    uint32_t form = spelling_at(d, spelling)->form;
    if (form_at(d, form)->opaque)
        return;
    struct outcome outcome;
    note(d, survey_run(d, question_about(d, form, &d->workspace->survey.probe)), &outcome);
    bool left = act(d, spelling, &outcome);
    bool merged = bridge(d, spelling, &outcome);
    if (left)
        agenda_extend(d, agenda, &outcome.mates);
    if (left || merged || wakes_others)
        agenda_extend(d, agenda, &outcome.near);
}

/* The first entry is the form that set it off. */
static void work_through(canond_dictionary *d, struct agenda *agenda)
{
    for (size_t i = 1; i < agenda->count; i++)
        decide_again(d, agenda->spellings[i], agenda, false);
}

void revise_around(canond_dictionary *d, uint32_t spelling, const struct survey *survey)
{
    if (survey->contender_count <= (survey->chosen ? 1 : 0))
        return;
    struct outcome outcome;
    note(d, survey, &outcome);
    for (size_t i = 0; i < outcome.watchers.count; i++)
        form_set_margin(d, spelling_at(d, outcome.watchers.spellings[i])->form, MARGIN_WATCHED);
    bridge(d, spelling, &outcome);
    struct agenda agenda = {{spelling}, 1};
    agenda_extend(d, &agenda, &outcome.near);
    work_through(d, &agenda);
}

/* Variants are found by way of the canonical form, so that one is listed however late it came. */
static bool awaits_listing(const canond_dictionary *d, uint32_t spelling)
{
    const struct form *form = form_at(d, spelling_at(d, spelling)->form);
    const struct cluster *cluster = cluster_at(d, form->cluster);
    return !form->listed &&
           cluster->listed < (cluster->canonical == spelling ? LISTED_MOST : LISTED_BY_WEIGHT);
}

void revise_form(canond_dictionary *d, uint32_t spelling)
{
    uint32_t form = spelling_at(d, spelling)->form;
    struct link link = form_link(form_at(d, form));
    if (awaits_listing(d, spelling)) {
        form_relink(d, form, (struct link){link.cluster, true, link.margin});
        listing_trim(d, link.cluster);
    }
    struct agenda agenda = {{spelling}, 1};
    decide_again(d, spelling, &agenda, true);
    work_through(d, &agenda);
}

/* Whether nothing suggests that a new survey would move it: it had nothing in sight, or it joined clearly and
 * still lies close to the canonical form. */
static bool is_at_rest(canond_dictionary *d, uint32_t spelling)
{
    uint32_t slot = spelling_at(d, spelling)->form;
    const struct form *form = form_at(d, slot);
    if (form->margin < MARGIN_JOINED)
        return form->margin == MARGIN_APART;
    if (form->margin < MARGIN_JOINED + CLEAR_MARGIN || awaits_listing(d, spelling))
        return false;
    uint32_t centre = cluster_centre(d, form->cluster);
    if (centre == slot) /* its survey is what finds the members that have become other things */
        return false;
    struct comparison comparison = forms_compare(d, slot, centre);
    return comparison.verdict == VERDICT_COMPATIBLE && comparison.distance < CLOSE_DISTANCE;
}

void revise_if_due(canond_dictionary *d, uint32_t spelling, uint32_t weight_before)
{
    uint32_t weight = form_at(d, spelling_at(d, spelling)->form)->weight;
    if (weight < d->matcher->first_revision_weight || (weight ^ weight_before) <= weight_before)
        return;
    if ((31 - __builtin_clz(weight)) % RESTING_DOUBLINGS == 0 || !is_at_rest(d, spelling))
        revise_form(d, spelling);
}

void revise_unsettled(canond_dictionary *d, const struct phrase *phrase, const struct probe *probe)
{
    struct region *doubted = &d->workspace->survey.candidates, *spellings = &d->workspace->unsettled;
    doubted->used = spellings->used = 0;
    if (d->matcher->unsettled)
        d->matcher->unsettled(d->evidence, phrase, probe, doubted);
    EACH_ITEM (uint32_t, form, doubted)
        if (form_at(d, *form)->next != *form) /* either end of a link may be the one to leave */
            EACH_LISTED_FORM (mate, d, form_at(d, *form)->cluster)
                slots_push(spellings, handle_of(d, mate));
    slots_sort(d, spellings, form_of_order);
    EACH_ITEM (uint32_t, spelling, spellings)
        decide_again(d, *spelling, &(struct agenda){.count = 0}, false);
}
