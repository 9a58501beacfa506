/* Erasure. Freed text is wiped, and the pages that held it are written again. */
#include "index/canond_corrections.h"
#include "index/decide/moves.h"
#include "index/decide/workspace.h"
#include "index/state/rules.h"

static void drop_rules(canond_dictionary *d, uint32_t spelling)
{
    while (spelling_at(d, spelling)->ruled) {
        const uint32_t *rule = rules_naming(d, spelling).ids;
        while (rule_at(d, *rule)->dropped)
            rule++;
        rule_set_dropped(d, *rule, true);
    }
}

static canond_status forget(canond_dictionary *d, const canond_input *input, bool whole_cluster,
                            uint64_t *erased)
{
    if (canond_input_fault(input))
        return CANOND_INVALID;
    journal_advance(d);
    d->head.erasures++;
    uint32_t named = spelling_find_live(d, input);
    if (!named)
        return CANOND_OK;
    struct region *doomed = &d->workspace->doomed;
    doomed->used = 0;
    if (!whole_cluster)
        slots_push(doomed, named);
    else
        EACH_FORM (form, d, spelling_at(d, named)->cluster)
            EACH_SPELLING (spelling, d, form)
                slots_push(doomed, spelling);
    *erased = REGION_COUNT(doomed, uint32_t);
    EACH_ITEM (const uint32_t, spelling, doomed)
        drop_rules(d, *spelling);
    strings_erase_doomed(d);
    return CANOND_OK;
}

canond_status canond_forget(canond_dictionary *d, const canond_input *input, bool whole_cluster,
                            uint64_t *erased)
{
    *erased = 0;
    DICTIONARY_ENTER(d);
    return forget(d, input, whole_cluster, erased);
}
