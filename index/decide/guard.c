/* Guards. Checking a string against every part that any member states is what keeps clusters from chaining:
 * "5 Main St" may join "5 N Main St", and then "5 S Main St" cannot follow it in. */
#include "index/decide/listing.h"
#include "index/decide/workspace.h"
#include "index/state/rules.h"

bool form_contradicts(const canond_dictionary *d, const struct phrase *phrase, uint32_t form)
{
    if (form_at(d, form)->opaque)
        return false;
    struct side other = form_side(d, form);
    if (d->matcher->contradicts)
        return d->matcher->contradicts(d->options.profile, phrase, &other.phrase, NULL);
    struct side side = {.phrase = *phrase, .weight = 1, .filed = true};
    return d->matcher->compare(d->evidence, &side, &other, NULL).verdict == VERDICT_CONTRADICTION;
}

struct comparison forms_compare(canond_dictionary *d, uint32_t form, uint32_t other)
{
    if (form_at(d, form)->opaque || form_at(d, other)->opaque)
        return (struct comparison){VERDICT_COMPATIBLE, HORIZON};
    struct side a = form_side(d, form), b = form_side(d, other);
    return d->matcher->compare(d->evidence, &a, &b, NULL);
}

enum fit clusters_fit(canond_dictionary *d, uint32_t cluster, uint32_t other)
{
    if (rule_between(d, cluster, other) ||
        (unsigned)(cluster_at(d, cluster)->listed + cluster_at(d, other)->listed) > LISTED_MOST)
        return FIT_DISTINCT;
    EACH_LISTED_FORM (form, d, cluster) {
        if (form_at(d, form)->opaque)
            continue;
        struct phrase phrase = form_phrase(d, form_at(d, form));
        EACH_LISTED_FORM (member, d, other)
            if (form_contradicts(d, &phrase, member))
                return FIT_CONTRADICTORY;
    }
    bool distinct =
        forms_compare(d, cluster_centre(d, cluster), cluster_centre(d, other)).verdict == VERDICT_DISTINCT;
    return distinct ? FIT_DISTINCT : FIT_WELL;
}

static enum standing by_settings(const canond_dictionary *d, const struct question *question,
                                 struct contender *contender)
{
    if (contender->cluster == question->cluster)
        return STANDING_OPEN;
    bool pinned = cluster_is_pinned(d, contender->cluster);
    if (question->cluster)
        contender->objector = rule_between(d, question->cluster, contender->cluster);
    if (question->master ? pinned : contender->objector != 0)
        return STANDING_RULED_OUT;
    if (d->options.closed && !pinned && !question->open && !question->master)
        return STANDING_NOT_MASTER;
    if (cluster_at(d, contender->cluster)->listed >= LISTED_MOST &&
        listing_wanted(d, contender->cluster, &question->side.phrase))
        return STANDING_FULL;
    return STANDING_OPEN;
}

/* A member that the nearest one contradicts too is there by a user's or a batch method's word, and does not
 * keep the nearest one's variants out. */
static enum standing by_members(const canond_dictionary *d, const struct question *question,
                                struct contender *contender, bool *maybe_torn)
{
    struct phrase nearest = form_phrase(d, form_at(d, contender->form));
    uint32_t itself = contender->cluster == question->cluster && form_at(d, question->form)->listed;
    bool all_compared = contender->compared + itself == cluster_at(d, contender->cluster)->listed;
    EACH_LISTED_FORM (member, d, contender->cluster) {
        *maybe_torn |= form_at(d, member)->margin == MARGIN_TORN;
        if (all_compared || member == contender->form || member == question->form ||
            !form_contradicts(d, &question->side.phrase, member) || form_contradicts(d, &nearest, member))
            continue;
        if (!contender->objector || form_order(d, member, contender->objector) < 0)
            contender->objector = member;
        if (!question->explaining)
            break;
    }
    return contender->objector ? STANDING_CONTRADICTED : STANDING_OPEN;
}

/* The search may not have reached the canonical form, which is what the string would be called. */
static enum standing by_centre(canond_dictionary *d, const struct question *question,
                               struct contender *contender)
{
    uint32_t centre = cluster_centre(d, contender->cluster);
    if (centre == contender->form || centre == question->form || form_at(d, centre)->opaque)
        return STANDING_OPEN;
    struct side side = form_side(d, centre);
    bool own = contender->cluster == question->cluster;
    if (side.weight < contender->weight || (own && side.weight < question->side.weight) ||
        d->matcher->compare(d->evidence, &question->side, &side, NULL).verdict != VERDICT_DISTINCT)
        return STANDING_OPEN;
    if (!own && forms_compare(d, contender->form, centre).verdict != VERDICT_COMPATIBLE &&
        form_at(d, contender->form)->margin >= MARGIN_PLACED)
        return STANDING_OPEN;
    contender->objector = centre;
    return STANDING_BYSTANDER;
}

static void guard_forward(canond_dictionary *d, const struct question *question, struct contender *contender,
                          bool *maybe_torn)
{
    if (contender->standing == STANDING_OPEN)
        contender->standing = by_settings(d, question, contender);
    if (contender->standing == STANDING_OPEN)
        contender->standing = by_members(d, question, contender, maybe_torn);
    if (contender->standing == STANDING_OPEN)
        contender->standing = by_centre(d, question, contender);
}

/* "5 Main St" stands alone between "5 N Main St" and "5 S Main St". From the first of those it looks like a
 * clear match, since the second is out of sight; so the link has to hold from its side too. */
static enum standing by_reverse(canond_dictionary *d, const struct question *question,
                                struct contender *contender)
{
    struct survey *reverse = &d->workspace->reverse;
    reverse->question = question_about(d, contender->form, &reverse->probe);
    reverse->question.view = question->view;
    survey_gather(d, reverse);
    for (size_t i = 0; i < reverse->contender_count; i++) {
        struct contender *other = &reverse->contenders[i];
        if (other->distance > 2 * contender->distance)
            break;
        if (other->cluster == contender->cluster || other->cluster == question->cluster)
            continue;
        bool ignored = false;
        guard_forward(d, &reverse->question, other, &ignored);
        if (other->standing != STANDING_OPEN)
            continue;
        if (form_contradicts(d, &question->side.phrase, other->form) ||
            (question->cluster && clusters_fit(d, question->cluster, other->cluster) == FIT_CONTRADICTORY)) {
            contender->objector = other->form;
            return STANDING_TORN;
        }
    }
    return STANDING_OPEN;
}

void survey_guard(canond_dictionary *d, struct survey *survey, struct contender *contender)
{
    if (contender->guarded)
        return;
    contender->guarded = true;
    bool maybe_torn = false;
    guard_forward(d, &survey->question, contender, &maybe_torn);
    if (contender->standing == STANDING_OPEN && maybe_torn && contender->cluster != survey->question.cluster)
        contender->standing = by_reverse(d, &survey->question, contender);
}
