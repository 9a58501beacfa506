#include "index/state/journal.h"

#include "index/state/rules.h"

void spelling_erase(canond_dictionary *d, uint32_t slot)
{
    spelling_set_state(d, slot, (struct spelling_state){0});
    if (!d->journal.recording)
        spelling_release(d, slot);
}

void cluster_erase(canond_dictionary *d, uint32_t slot)
{
    cluster_set_state(d, slot, (struct cluster_state){0});
    if (!d->journal.recording)
        cluster_release(d, slot);
}

void journal_restart(canond_dictionary *d)
{
    struct journal *journal = &d->journal;
    journal->head = journal->next_head = d->head;
    journal->strings = d->strings;
    journal->live_clusters = d->live_clusters;
    journal->recording = d->options.transactional;
}

/* Frees whatever no longer exists, and starts the next batch. */
static void close_batch(canond_dictionary *d)
{
    struct journal *journal = &d->journal;
    EACH_ITEM (uint32_t, slot, &journal->rules) {
        rule_at(d, *slot)->fresh = false;
        if (rule_at(d, *slot)->dropped)
            rule_release(d, *slot);
    }
    EACH_ITEM (struct spelling_change, change, &journal->spellings) {
        spelling_at(d, change->slot)->change = 0;
        if (!spelling_at(d, change->slot)->cluster)
            spelling_release(d, change->slot);
    }
    EACH_ITEM (struct cluster_change, change, &journal->clusters) {
        cluster_at(d, change->slot)->change = 0;
        if (cluster_at(d, change->slot)->life == CLUSTER_NONE)
            cluster_release(d, change->slot);
    }
    journal->rules.used = journal->spellings.used = journal->clusters.used = 0;
    journal_restart(d);
}

canond_status canond_commit(canond_dictionary *d)
{
    DICTIONARY_ENTER(d);
    if (journal_is_empty(d))
        return CANOND_OK;
    /* Writing the facts works out the next head, whether or not anyone takes them. */
    if (d->journal.next_head.version != d->head.version && canond_changed_facts(d, NULL, NULL) != CANOND_OK)
        return d->failure;
    d->head = d->journal.next_head;
    close_batch(d);
    return CANOND_OK;
}

canond_status canond_abort(canond_dictionary *d)
{
    DICTIONARY_ENTER(d);
    if (!d->options.transactional)
        return CANOND_INVALID;
    if (journal_is_empty(d))
        return CANOND_OK;
    struct journal *journal = &d->journal;
    journal->recording = false;
    EACH_ITEM (uint32_t, slot, &journal->rules) {
        if (rule_at(d, *slot)->fresh)
            rule_release(d, *slot);
        else
            rule_set_dropped(d, *slot, false);
    }
    journal->rules.used = 0;
    /* Newest first, since the inverse strings find recent ids soonest. */
    const struct spelling_change *changes = REGION_ITEMS(&journal->spellings, struct spelling_change);
    for (size_t i = REGION_COUNT(&journal->spellings, struct spelling_change); i-- > 0;)
        spelling_set_state(d, changes[i].slot, changes[i].before);
    EACH_ITEM (struct cluster_change, change, &journal->clusters)
        cluster_set_state(d, change->slot, change->before);
    d->head = journal->head;
    close_batch(d);
    return CANOND_OK;
}
