/* Rule records, master entries among them. A rule is added or dropped whole, never edited. */
#ifndef CANOND_RULES_H
#define CANOND_RULES_H

#include "index/state/model.h"

/* The rules that name this spelling, with those dropped since the last commit. */
struct inverse_list rules_naming(const canond_dictionary *d, uint32_t spelling);

static inline bool rule_shows(const struct rule *rule, enum view view)
{
    return view == VIEW_LIVE ? !rule->dropped : !rule->fresh;
}

static inline canond_bytes rule_note(const canond_dictionary *d, const struct rule *rule)
{
    return (canond_bytes){heap_at(&d->texts, rule->note), rule->note_size};
}

static inline uint32_t rule_other(const struct rule *rule, uint32_t spelling)
{
    return rule->a == spelling ? rule->b : rule->a;
}

/* Either may be 0, which never wins. */
uint32_t rule_older(const canond_dictionary *d, uint32_t rule, uint32_t other);
/* All but the master entries, in no set order, with those dropped since the last commit. */
struct inverse_list rules_by_users(const canond_dictionary *d);
/* 0 if there is none. */
uint32_t rule_with_id(const canond_dictionary *d, canond_id id);
/* The oldest rule of this kind that names the spelling, or 0. */
uint32_t rule_find(const canond_dictionary *d, uint32_t spelling, enum rule_kind kind, enum view view);
/* The master entry with this user's id, or 0. */
uint32_t rule_find_master(const canond_dictionary *d, uint64_t scope, canond_bytes reference);
/* Asks for the memory that making this master entry will need; `spelling` is a guess. */
void rule_prefetch_master(const canond_dictionary *d, uint32_t spelling, uint64_t scope,
                          canond_bytes reference);
/* The oldest rule that keeps these clusters apart, or 0: a separation, or one's pin where both have one. */
uint32_t rule_between(const canond_dictionary *d, uint32_t cluster, uint32_t other);

/* Fills the taken `slot`. `note` must not lie in the dictionary. */
void rule_store(canond_dictionary *d, uint32_t slot, struct rule rule, canond_bytes note);
void rule_release(canond_dictionary *d, uint32_t slot);

/* These are part of the batch. */
uint32_t rule_make(canond_dictionary *d, struct rule rule, canond_bytes note);
void rule_set_dropped(canond_dictionary *d, uint32_t slot, bool dropped);

#endif
