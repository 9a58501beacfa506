/* Finds the forms around a string through the inverse strings, and groups them by cluster. */
#include <stdlib.h>

#include "index/decide/workspace.h"

#define CROWD 32 /* candidates, with repeats: how many of those are spotted depends on form ids */

struct question question_about(const canond_dictionary *d, uint32_t form, struct probe *probe)
{
    struct side side = form_side(d, form);
    d->matcher->read(d->options.profile, &side.phrase, probe);
    return (struct question){
        .side = side, .probe = probe, .form = form, .cluster = form_at(d, form)->cluster};
}

/* Leaves each candidate about once, and fetches its record meanwhile. */
static size_t drop_repeats(canond_dictionary *d, const struct question *question, uint32_t *forms,
                           size_t count)
{
    struct workspace *workspace = d->workspace;
    if (!++workspace->search) {
        memset(workspace->recent, 0, sizeof workspace->recent);
        workspace->search = 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t form = forms[i], place = form % RECENT_FORMS;
        if (form == question->form ||
            (workspace->recent[place].form == form && workspace->recent[place].search == workspace->search))
            continue;
        workspace->recent[place].form = form;
        workspace->recent[place].search = workspace->search;
        memory_prefetch(form_at(d, form));
        forms[kept++] = form;
    }
    return kept;
}

static bool is_in_view(const canond_dictionary *d, uint32_t form, enum view view)
{
    if (view == VIEW_LIVE || !d->journal.spellings.used)
        return true;
    EACH_SPELLING (spelling, d, form)
        if (spelling_cluster(d, spelling, view))
            return true;
    return false;
}

static void consider(canond_dictionary *d, struct survey *survey, uint32_t slot)
{
    const struct form *form = form_at(d, slot);
    if (form->opaque || !is_in_view(d, slot, survey->question.view))
        return;
    struct side side = form_side(d, slot);
    struct comparison comparison = d->matcher->compare(d->evidence, &survey->question.side, &side, NULL);
    bool distinct = comparison.verdict == VERDICT_DISTINCT;
    if (distinct || (comparison.verdict == VERDICT_COMPATIBLE && comparison.distance < HORIZON))
        *REGION_PUSH(&survey->neighbours, struct neighbour) =
            (struct neighbour){cluster_at(d, form->cluster)->id,
                               form->cluster,
                               slot,
                               comparison.distance,
                               form->weight,
                               distinct};
}

static bool misspells_a_neighbour(const canond_dictionary *d, const struct survey *survey)
{
    EACH_ITEM (const struct neighbour, neighbour, &survey->neighbours) {
        struct phrase phrase = form_phrase(d, form_at(d, neighbour->form));
        if (neighbour->distance < HORIZON &&
            d->matcher->misspells(d->options.profile, &survey->question.side.phrase, &phrase))
            return true;
    }
    return false;
}

/* Around a frequent form that the string misspells, a crowd of rare forms are its other misspellings. They
 * tell nothing more, and there is no end to them. */
static void consider_crowd(canond_dictionary *d, struct survey *survey, const uint32_t *forms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (form_at(d, forms[i])->weight >= WEIGHT_FREQUENT)
            consider(d, survey, forms[i]);
    bool explained = misspells_a_neighbour(d, survey);
    for (size_t i = 0; i < count; i++) {
        const struct form *form = form_at(d, forms[i]);
        if (form->weight < WEIGHT_FREQUENT &&
            (!explained || form->cluster == survey->question.cluster || cluster_is_pinned(d, form->cluster)))
            consider(d, survey, forms[i]);
    }
}

static int neighbour_order(const void *left, const void *right, void *d)
{
    const struct neighbour *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return form_order(d, a->form, b->form);
}

/* A cluster is a bystander if the string differs from a member that outweighs all those that it resembles:
 * a stray typo between two real names must not link them. */
static struct contender contender_of(const struct question *question, const struct neighbour *members,
                                     size_t count)
{
    const struct neighbour *nearest = NULL, *objector = NULL;
    uint32_t weight = 0, compared = 0;
    bool own = members->cluster == question->cluster;
    for (const struct neighbour *member = members; member < members + count; member++) {
        compared += member == members || member->form != member[-1].form;
        if (!member->distinct) {
            nearest = nearest ? nearest : member;
            weight = member->weight > weight ? member->weight : weight;
        } else if (own && member->weight < question->side.weight) {
            continue; /* it is the lighter one that has to leave */
        } else if (!objector || member->weight > objector->weight) {
            objector = member;
        }
    }
    struct contender contender = {
        .cluster = members->cluster, .weight = weight, .distance = HORIZON, .compared = compared};
    if (objector && objector->weight > weight) {
        contender.standing = STANDING_BYSTANDER;
        contender.objector = objector->form;
        nearest = members;
    }
    if (nearest) {
        contender.form = nearest->form;
        contender.distance = nearest->distance;
    }
    return contender;
}

/* Clusters come oldest first, so the older of two at one distance stays ahead. */
static void rank(struct survey *survey, struct contender contender)
{
    size_t at = survey->contender_count;
    if (contender.distance >= HORIZON ||
        (at == MAX_CONTENDERS && contender.distance >= survey->contenders[at - 1].distance))
        return;
    if (at == MAX_CONTENDERS)
        at--;
    else
        survey->contender_count++;
    for (; at > 0 && contender.distance < survey->contenders[at - 1].distance; at--)
        survey->contenders[at] = survey->contenders[at - 1];
    survey->contenders[at] = contender;
}

static void find_candidates(canond_dictionary *d, const struct question *question, struct region *candidates)
{
    struct foreseen foreseen = question->foreseen;
    if (!foreseen.searched || refiled_meets(&d->refiled, d->matcher, question->probe))
        d->matcher->search(d->evidence, &question->side, question->probe, candidates);
    else
        for (uint32_t i = 0; i < foreseen.count; i++)
            slots_push(candidates, REGION_ITEMS(&d->workspace->foreseen, uint32_t)[foreseen.first + i]);
    if (question->cluster) /* a form must not leave its cluster just because the search missed it */
        EACH_LISTED_FORM (form, d, question->cluster)
            slots_push(candidates, form);
}

void survey_gather(canond_dictionary *d, struct survey *survey)
{
    const struct question *question = &survey->question;
    survey->candidates.used = survey->neighbours.used = survey->contender_count = 0;
    find_candidates(d, question, &survey->candidates);
    if (!survey->candidates.used)
        return;

    uint32_t *forms = REGION_ITEMS(&survey->candidates, uint32_t);
    size_t count = drop_repeats(d, question, forms, REGION_COUNT(&survey->candidates, uint32_t));
    for (size_t i = 0; i < count; i++) {
        memory_prefetch(heap_at(&d->phrases, form_at(d, forms[i])->phrase));
        memory_prefetch(cluster_at(d, form_at(d, forms[i])->cluster));
    }
    if (REGION_COUNT(&survey->candidates, uint32_t) > CROWD && d->matcher->misspells)
        consider_crowd(d, survey, forms, count);
    else
        for (size_t i = 0; i < count; i++)
            consider(d, survey, forms[i]);

    struct neighbour *neighbours = REGION_ITEMS(&survey->neighbours, struct neighbour);
    count = REGION_COUNT(&survey->neighbours, struct neighbour);
    if (count > 1)
        qsort_r(neighbours, count, sizeof *neighbours, neighbour_order, d);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && neighbours[end].cluster == neighbours[first].cluster)
            end++;
        rank(survey, contender_of(question, neighbours + first, end - first));
    }
}
