#include "index/decide/listing.h"

#include "index/decide/workspace.h"

static uint64_t signature_of(const canond_dictionary *d, uint32_t slot)
{
    struct phrase phrase = form_phrase(d, form_at(d, slot));
    return form_at(d, slot)->opaque ? 0 : d->matcher->signature(&phrase);
}

static bool is_represented(const canond_dictionary *d, uint32_t cluster, uint64_t signature)
{
    EACH_LISTED_FORM (member, d, cluster)
        if (signature_of(d, member) == signature)
            return true;
    return false;
}

bool listing_wanted(const canond_dictionary *d, uint32_t cluster, const struct phrase *phrase)
{
    return cluster_at(d, cluster)->listed < LISTED_FREELY ||
           !is_represented(d, cluster, d->matcher->signature(phrase));
}

void listing_mend(canond_dictionary *d, uint32_t cluster)
{
    uint64_t listed[LISTED_MOST];
    size_t listed_count = 0;
    struct region *orphans = &d->workspace->unlisted;
    orphans->used = 0;
    EACH_FORM (form, d, cluster) {
        if (form_at(d, form)->listed &&
            form_at(d, form_at(d, cluster_at(d, cluster)->first_form)->previous)->listed)
            return; /* the ring ends with a listed form, so all are */
        uint64_t signature = signature_of(d, form);
        size_t at = 0;
        while (at < listed_count && listed[at] != signature)
            at++;
        if (at < listed_count)
            continue;
        if (!form_at(d, form)->listed)
            slots_push(orphans, form_at(d, form)->first_spelling);
        else if (listed_count < LISTED_MOST)
            listed[listed_count++] = signature;
    }
    slots_sort(d, orphans, form_of_order);
    EACH_ITEM (uint32_t, spelling, orphans) {
        uint32_t form = spelling_at(d, *spelling)->form;
        if (!is_represented(d, cluster, signature_of(d, form)))
            form_relink(d, form, (struct link){cluster, true, form_at(d, form)->margin});
    }
}

bool listing_covers(const canond_dictionary *d, uint32_t cluster, uint32_t form)
{
    return is_represented(d, cluster, signature_of(d, form));
}

void listing_trim(canond_dictionary *d, uint32_t cluster)
{
    /* Only rules make a cluster list so many, and what they name stays listed: each would cost a useless
     * sort. */
    if (cluster_at(d, cluster)->listed <= LISTED_AFTER_MERGES ||
        cluster_at(d, cluster)->listed > 2 * LISTED_MOST)
        return;
    struct region *listed = &d->workspace->unlisted;
    listed->used = 0;
    EACH_LISTED_FORM (form, d, cluster)
        slots_push(listed, form_at(d, form)->first_spelling);
    slots_sort(d, listed, form_of_order);
    const uint32_t *spellings = REGION_ITEMS(listed, uint32_t);
    for (size_t i = REGION_COUNT(listed, uint32_t); i-- > LISTED_BY_WEIGHT;) {
        uint32_t form = spelling_at(d, spellings[i])->form;
        if (form_is_anchored(d, form)) /* its variants have no other way in */
            continue;
        uint64_t signature = signature_of(d, form);
        size_t heavier = 0;
        while (heavier < i && signature_of(d, spelling_at(d, spellings[heavier])->form) != signature)
            heavier++;
        if (heavier < i)
            form_relink(d, form, (struct link){cluster, false, form_at(d, form)->margin});
    }
}
