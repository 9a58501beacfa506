/* The way of a string: known? -> same form? -> border -> join or open -> revise -> answer. */
#include "index/decide/learn.h"

#include "index/decide/answer.h"
#include "index/decide/canonical.h"
#include "index/decide/lookahead.h"
#include "index/decide/moves.h"
#include "index/decide/retention.h"
#include "index/decide/revise.h"

struct placement placement_find(canond_dictionary *d, struct arrival *arrival, enum intent intent)
{
    uint32_t form = form_find(d, &arrival->reading), cluster = form_at(d, form)->cluster;
    if (form && !(intent == INTENT_MASTER && cluster_is_pinned(d, cluster)))
        return (struct placement){form, cluster, NULL};
    if (arrival->reading.opaque)
        return (struct placement){0};
    struct question question = question_of(d, arrival, VIEW_LIVE);
    question.master = intent == INTENT_MASTER;
    question.open = intent == INTENT_RULE;
    const struct survey *survey = survey_run(d, question);
    return (struct placement){0, survey->chosen ? survey->chosen->cluster : 0, survey};
}

uint32_t placement_apply(canond_dictionary *d, struct arrival *arrival, const struct placement *placement,
                         uint32_t count)
{
    const struct survey *survey = placement->survey;
    if (!placement->cluster)
        return string_open(d, arrival, count, 0, survey ? survey->apart_margin : MARGIN_APART);
    uint32_t spelling = survey ? string_join(d, arrival, count, placement->cluster, survey->joined_margin)
                               : string_join_form(d, arrival, count, placement->form);
    canonical_challenge(d, spelling);
    return spelling;
}

static void string_count(canond_dictionary *d, uint32_t slot)
{
    struct spelling *spelling = spelling_at(d, slot);
    uint32_t before = spelling->count;
    uint32_t count = before + (before < UINT32_MAX);
    if ((count ^ before) <= before) { /* no doubling, so no weight changes */
        journal_spelling(d, slot);
        spelling->count = count;
        canonical_challenge(d, slot);
        return;
    }
    uint32_t weight = form_at(d, spelling->form)->weight;
    spelling_set_count(d, slot, count);
    canonical_challenge(d, slot);
    revise_if_due(d, slot, weight);
}

/* Returns its spelling, or 0 if it is not to be learned. `*opened` gets the cluster that it opened. */
static uint32_t learn_new(canond_dictionary *d, struct arrival *arrival, uint32_t *opened)
{
    if (!arrival->usable || (d->options.max_strings && d->strings >= d->options.max_strings))
        return 0;
    struct placement placement = placement_find(d, arrival, INTENT_RECORD);
    if (d->options.closed && !cluster_is_pinned(d, placement.cluster))
        return 0;
    journal_advance(d);
    uint32_t weight = form_at(d, placement.form)->weight;
    uint32_t spelling = placement_apply(d, arrival, &placement, 1);
    *opened = placement.cluster ? 0 : spelling_at(d, spelling)->cluster;
    if (placement.survey) {
        revise_around(d, spelling, placement.survey);
        if (!arrival->reading.opaque)
            revise_unsettled(d, &arrival->reading.phrase, reading_probe(d, &arrival->reading));
    } else if (placement.form) {
        revise_if_due(d, spelling, weight);
    }
    return spelling;
}

struct asking {
    const canond_input *inputs;
    canond_answer_sink sink;
    void *context;
};

static bool learn_one(canond_dictionary *d, struct arrival *arrival, void *context)
{
    uint32_t spelling = arrival->spelling, opened = 0;
    if (spelling_at(d, spelling)->cluster) {
        journal_advance(d);
        string_count(d, spelling);
    } else {
        spelling = learn_new(d, arrival, &opened);
    }
    if (retention_is_used(d) && (spelling || arrival->usable)) {
        if (!spelling) /* time must pass in a full dictionary too, or it would never have room again */
            journal_advance(d);
        retention_observe(d, spelling, arrival->input->timestamp_ms);
    }

    const struct asking *asking = context;
    if (!asking->sink)
        return true;
    canond_answer answer;
    if (spelling)
        answer_known(d, spelling, VIEW_LIVE, &answer);
    else
        answer_arrival(d, arrival, VIEW_LIVE, &answer);
    if (opened && answer.match == CANOND_MATCH_EXACT && spelling_at(d, spelling)->cluster == opened)
        answer.match = CANOND_MATCH_NEW;
    return asking->sink(asking->context, (size_t)(arrival->input - asking->inputs), &answer);
}

static bool look_up_one(canond_dictionary *d, struct arrival *arrival, void *context)
{
    const struct asking *asking = context;
    canond_answer answer;
    answer_arrival(d, arrival, VIEW_COMMITTED, &answer);
    return asking->sink(asking->context, (size_t)(arrival->input - asking->inputs), &answer);
}

static canond_status handle_all(canond_dictionary *d, struct asking *asking, size_t count, enum view view)
{
    DICTIONARY_ENTER(d);
    if (!d->settled)
        return CANOND_INVALID;
    arrival_handler handle = view == VIEW_LIVE ? learn_one : look_up_one;
    return arrivals_handle(d, asking->inputs, count, view, handle, asking) ? CANOND_OK : CANOND_STOPPED;
}

static canond_status ask(canond_dictionary *d, struct asking asking, size_t count, enum view view)
{
    canond_status status = handle_all(d, &asking, count, view);
    if (status == CANOND_NO_MEMORY)
        lookahead_stop(d);
    return status;
}

canond_status canond_learn(canond_dictionary *d, const canond_input *inputs, size_t count,
                           canond_answer_sink sink, void *context)
{
    return ask(d, (struct asking){inputs, sink, context}, count, VIEW_LIVE);
}

canond_status canond_lookup(canond_dictionary *d, const canond_input *inputs, size_t count,
                            canond_answer_sink sink, void *context)
{
    return ask(d, (struct asking){inputs, sink, context}, count, VIEW_COMMITTED);
}
