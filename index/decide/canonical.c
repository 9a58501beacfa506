#include "index/decide/canonical.h"

#include "index/decide/events.h"

#define TIES_UP_TO 4 /* a spelling that has come more often than this is attested well enough to stay */

static int descending(uint32_t a, uint32_t b)
{
    return (a < b) - (a > b);
}

static int by_class(const struct spelling *a, const struct spelling *b)
{
    return a->pinned != b->pinned ? descending(a->pinned, b->pinned) : descending(a->fullness, b->fullness);
}

static uint32_t attestation(canond_dictionary *d, const struct form *form)
{
    struct phrase phrase = form_phrase(d, form);
    return form->opaque || !d->matcher->attestation ? 0 : d->matcher->attestation(d->evidence, &phrase);
}

static int by_attestation(canond_dictionary *d, const struct spelling *a, const struct spelling *b)
{
    if (a->form == b->form)
        return 0;
    const struct form *left = form_at(d, a->form), *right = form_at(d, b->form);
    int order = descending(left->weight, right->weight);
    return order ? order : descending(attestation(d, left), attestation(d, right));
}

int canonical_order(canond_dictionary *d, uint32_t a, uint32_t b)
{
    const struct spelling *left = spelling_at(d, a), *right = spelling_at(d, b);
    int order = by_class(left, right);
    if (!order)
        order = descending(left->count, right->count);
    if (!order)
        order = by_attestation(d, left, right);
    return order ? order : spelling_order(d, a, b);
}

uint32_t canonical_best(canond_dictionary *d, uint32_t cluster)
{
    uint32_t best = 0;
    EACH_FORM (form, d, cluster)
        EACH_SPELLING (spelling, d, form)
            if (!best || canonical_order(d, spelling, best) < 0)
                best = spelling;
    return best;
}

static void replace(canond_dictionary *d, uint32_t cluster, uint32_t spelling, uint8_t takeovers)
{
    struct cluster_state state = cluster_state(d, cluster);
    state.canonical = spelling;
    state.takeovers = takeovers;
    cluster_set_state(d, cluster, state);
    event_raise(d, CANOND_EVENT_CANONICAL, 0, 0, cluster);
}

void canonical_set(canond_dictionary *d, uint32_t cluster, uint32_t spelling)
{
    if (cluster_at(d, cluster)->canonical != spelling)
        replace(d, cluster, spelling, (uint8_t)cluster_at(d, cluster)->takeovers);
}

/* The first takeover needs a lead of one. Each doubles the lead that the next one needs, up to an eighth of
 * the count, so two spellings that run neck and neck soon stop changing places. */
static uint64_t lead_to_beat(unsigned takeovers, uint32_t count)
{
    uint64_t doubled = (1ULL << (takeovers < 32 ? takeovers : 32)) - 1, eighth = (count + 4ULL) / 8;
    return doubled < eighth ? doubled : eighth;
}

void canonical_challenge(canond_dictionary *d, uint32_t spelling)
{
    const struct spelling *challenger = spelling_at(d, spelling);
    const struct cluster *cluster = cluster_at(d, challenger->cluster);
    if (cluster->canonical == spelling)
        return;
    const struct spelling *holder = spelling_at(d, cluster->canonical);
    uint8_t takeovers = (uint8_t)cluster->takeovers;
    int order = by_class(challenger, holder);
    if (!order && challenger->count == holder->count && holder->count <= TIES_UP_TO && !takeovers)
        order = by_attestation(d, challenger, holder);
    if (order < 0)
        replace(d, challenger->cluster, spelling, takeovers);
    else if (!order && challenger->count > holder->count + lead_to_beat(takeovers, holder->count))
        replace(d, challenger->cluster, spelling, (uint8_t)(takeovers + (takeovers < UINT8_MAX)));
}
