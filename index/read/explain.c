/* Puts a survey into words. */
#include <stdarg.h>
#include <stdio.h>

#include "index/corrections/wording.h"
#include "index/decide/answer.h"
#include "index/decide/workspace.h"
#include "index/read/lookalikes.h"

#define SENTENCE_SIZE (REASON_SIZE + 2 * CANOND_MAX_STRING + 256)

struct telling {
    canond_dictionary *d;
    struct survey *survey;
    canond_explanation *explanation;
};

__attribute__((format(printf, 2, 3))) static canond_bytes say(canond_dictionary *d, const char *format, ...)
{
    struct region *reasons = &d->workspace->reasons;
    char *sentence = region_append(reasons, SENTENCE_SIZE);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, SENTENCE_SIZE, format, arguments);
    va_end(arguments);
    return (canond_bytes){sentence, strlen(sentence)};
}

/* The form's most frequent committed spelling, or 0. */
static uint32_t face_of(const canond_dictionary *d, uint32_t form)
{
    uint32_t best = 0;
    EACH_SPELLING (slot, d, form) {
        if (!spelling_cluster(d, slot, VIEW_COMMITTED))
            continue;
        int64_t lead = (int64_t)spelling_at(d, slot)->count - spelling_at(d, best)->count;
        if (!best || lead > 0 || (!lead && spelling_order(d, slot, best) < 0))
            best = slot;
    }
    return best;
}

static canond_bytes text_of(const canond_dictionary *d, uint32_t form)
{
    uint32_t face = face_of(d, form);
    return face ? spelling_input(d, face).string : (canond_bytes){"a string just in", 16};
}

/* What the matcher holds against a link to this form. */
static canond_bytes objection(const struct telling *telling, uint32_t form, uint32_t shown)
{
    canond_dictionary *d = telling->d;
    char reason[REASON_SIZE] = "";
    struct side side = form_side(d, form);
    if (d->matcher->compare(d->evidence, &telling->survey->question.side, &side, reason).verdict ==
        VERDICT_COMPATIBLE)
        return say(d, "the two have too little in common");
    canond_bytes member = text_of(d, form);
    return form == shown ? say(d, "%s", reason) : say(d, "%s, in its member \"%.*s\"", reason, BYTES(member));
}

static canond_bytes reason_outside(const struct telling *telling, const struct contender *contender)
{
    canond_dictionary *d = telling->d;
    const struct survey *survey = telling->survey;
    if (contender->inside)
        return say(d, "it lies inside the border too, but is not the nearest");
    if (survey->chosen)
        return say(d, "it lies beyond the border");
    if (survey->torn)
        return say(d, "a cluster that contradicts it fits about as well");
    if (survey->rival && survey->rival != contender) {
        canond_bytes rival = text_of(d, survey->rival->form);
        return say(d, "\"%.*s\" is about as near, and is not the same thing", BYTES(rival));
    }
    return say(d, "the gap before it is wider than the plateau behind it");
}

static canond_bytes reason_against(const struct telling *telling, const struct contender *contender)
{
    canond_dictionary *d = telling->d;
    switch (contender->standing) {
    case STANDING_OPEN:
        return reason_outside(telling, contender);
    case STANDING_BYSTANDER:
    case STANDING_CONTRADICTED:
        return objection(telling, contender->objector, contender->form);
    case STANDING_TORN: {
        canond_bytes other = text_of(d, contender->objector);
        return say(d, "it may just as well mean \"%.*s\"", BYTES(other));
    }
    case STANDING_RULED_OUT: {
        canond_error rule;
        rule_describe(d, contender->objector, "", &rule);
        return say(d, "they are kept apart by %s", rule.message);
    }
    case STANDING_NOT_MASTER:
        return say(d, "the dictionary is closed, and this is no entry of its list");
    case STANDING_FULL:
        break;
    }
    return say(d, "it already holds too many different forms");
}

/* NULL if its cluster is listed already, or there is no room. */
static canond_neighbour *add_neighbour(const struct telling *telling, uint32_t form, unsigned overlap)
{
    canond_dictionary *d = telling->d;
    canond_neighbour *neighbours = d->workspace->explained;
    uint32_t face = face_of(d, form);
    size_t count = telling->explanation->neighbour_count;
    if (!face || count == MAX_CONTENDERS)
        return NULL;
    canond_answer answer;
    answer_member(d, face, VIEW_COMMITTED, &answer);
    for (size_t i = 0; i < count; i++)
        if (neighbours[i].cluster == answer.cluster)
            return NULL;
    telling->explanation->neighbour_count++;
    neighbours[count] = (canond_neighbour){.cluster = answer.cluster,
                                           .canonical = answer.canonical,
                                           .nearest = spelling_input(d, face).string,
                                           .overlap = overlap,
                                           .chosen = answer.cluster == telling->explanation->answer.cluster};
    return &neighbours[count];
}

static void tell_neighbours(const struct telling *telling, struct arrival *arrival)
{
    canond_dictionary *d = telling->d;
    struct survey *survey = telling->survey;
    for (size_t i = 0; i < survey->contender_count; i++) {
        struct contender *contender = &survey->contenders[i];
        survey_guard(d, survey, contender);
        canond_neighbour *neighbour =
            add_neighbour(telling, contender->form, overlap_at(contender->distance));
        if (neighbour && !neighbour->chosen) {
            neighbour->refused = contender->standing != STANDING_OPEN;
            neighbour->reason = reason_against(telling, contender);
        }
    }
    struct lookalike lookalikes[MOST_LOOKALIKES];
    for (size_t i = 0, count = lookalikes_find(d, arrival, lookalikes); i < count; i++) {
        uint32_t form = lookalikes[i].form;
        if (form_at(d, form)->cluster == survey->question.cluster)
            continue;
        canond_neighbour *neighbour = add_neighbour(telling, form, lookalikes[i].overlap);
        if (neighbour && !neighbour->chosen) {
            neighbour->refused = true;
            neighbour->reason = objection(telling, form, form);
        }
    }
}

static const char *summary_of(const canond_explanation *explanation, const struct survey *survey)
{
    const canond_answer *answer = &explanation->answer;
    bool others_fit = survey && (survey->rival || survey->apart_margin != MARGIN_APART);
    switch (answer->match) {
    case CANOND_MATCH_EXACT:
        return "It is the canonical form of its cluster.";
    case CANOND_MATCH_NORMALISED:
        return "Once normalised, it has the same words as the canonical form.";
    case CANOND_MATCH_RULE:
        return "A rule put it with this canonical form.";
    case CANOND_MATCH_BORDER:
        if (survey && (!survey->chosen || survey->chosen->cluster != survey->question.cluster) &&
            survey->question.form)
            return "An earlier decision put it in this cluster, and it stays until that is revised.";
        return "The cluster lies inside its border: the plateau behind it is wider than the gap before it.";
    default:
        if (survey && survey->torn)
            return "It matches nothing: it fits two clusters that contradict each other.";
        return others_fit ? "It matches nothing: no cluster is clearly nearer than the rest."
                          : "It matches nothing: no cluster that it may join lies near it.";
    }
}

static void tell_words(canond_dictionary *d, const struct phrase *phrase, canond_explanation *explanation)
{
    struct region *words = &d->workspace->words;
    words->used = 0;
    struct term term;
    for (uint32_t at = 0; phrase_next(phrase, &at, &term);)
        *REGION_PUSH(words, canond_word) =
            (canond_word){{term.text, term.size}, d->matcher->role_name(term.role)};
    explanation->words = REGION_ITEMS(words, canond_word);
    explanation->word_count = REGION_COUNT(words, canond_word);
}

static struct survey *survey_for(canond_dictionary *d, struct arrival *arrival)
{
    uint32_t form = spelling_at(d, arrival->spelling)->form;
    if (!form)
        form = form_find(d, &arrival->reading);
    struct question question = face_of(d, form) ? question_about(d, form, &d->workspace->survey.probe)
                                                : question_of(d, arrival, VIEW_COMMITTED);
    question.view = VIEW_COMMITTED;
    question.explaining = true;
    return survey_run(d, question);
}

static canond_status explain(canond_dictionary *d, const canond_input *input, canond_explanation *explanation)
{
    struct workspace *workspace = d->workspace;
    workspace->reasons.used = 0;
    region_reserve(&workspace->reasons,
                   (size_t)(MAX_CONTENDERS + 1) * SENTENCE_SIZE); /* so that none moves */
    struct arrival arrival = arrival_of(d, input, workspace->group.room);
    *explanation = (canond_explanation){.known = spelling_cluster(d, arrival.spelling, VIEW_COMMITTED),
                                        .border = CANOND_GRAPH_LEVELS,
                                        .neighbours = workspace->explained};
    for (size_t overlap = 0; overlap <= CANOND_GRAPH_LEVELS; overlap++)
        explanation->graph[overlap] = 1;
    answer_arrival(d, &arrival, VIEW_COMMITTED, &explanation->answer);

    struct survey *survey = NULL;
    if (!arrival.reading.opaque) {
        tell_words(d, &arrival.reading.phrase, explanation);
        survey = survey_for(d, &arrival);
        if (survey->contender_count)
            memcpy(explanation->graph, survey->graph, sizeof explanation->graph);
        explanation->border = survey->border;
        tell_neighbours(&(struct telling){d, survey, explanation}, &arrival);
    }
    bool blank = !arrival.usable && !explanation->known;
    explanation->summary =
        say(d, "%s",
            blank ? "It is blank or a placeholder, which gets no cluster and teaches nothing."
                  : summary_of(explanation, survey));
    return CANOND_OK;
}

canond_status canond_explain(canond_dictionary *d, const canond_input *input, canond_explanation *explanation)
{
    DICTIONARY_ENTER(d);
    if (!d->settled || canond_input_fault(input))
        return CANOND_INVALID;
    bool brief = d->options.brief;
    d->options.brief = false;
    canond_status status = explain(d, input, explanation);
    d->options.brief = brief;
    return status;
}
