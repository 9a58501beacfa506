#include "daemon/client/item.h"

#include "connectors/buffer.h"

canond_input item_input(const struct item *item)
{
    switch (item->kind) {
    case ITEM_MASTER:
        return (canond_input){.string = item->master.string, .scope = item->master.scope};
    case ITEM_STRING:
        return (canond_input){.string = item->entry.string, .scope = item->entry.scope};
    case ITEM_RETIRED:
        return (canond_input){.string = item->retired.canonical, .scope = item->retired.scope};
    case ITEM_ISSUED:
        return (canond_input){0};
    default:
        return (canond_input){.string = item->rule.a, .scope = item->rule.scope};
    }
}

static const char *text_fault(canond_bytes text)
{
    return text.size ? canond_input_fault(&(canond_input){.string = text}) : NULL;
}

static const char *reference_fault(canond_bytes reference)
{
    return reference.size > CANOND_MAX_REFERENCE || text_fault(reference) ? "the id is too long or not UTF-8"
                                                                          : NULL;
}

const char *item_fault(const struct item *item)
{
    canond_input input = item_input(item);
    const char *fault = canond_input_fault(&input);
    if (fault)
        return fault;
    switch (item->kind) {
    case ITEM_MASTER:
        return reference_fault(item->master.reference);
    case ITEM_STRING:
        fault = text_fault(item->entry.answer.canonical);
        return fault ? fault : reference_fault(item->entry.answer.reference);
    case ITEM_RETIRED:
        return text_fault(item->retired.founder);
    case ITEM_RULE:
        return text_fault(item->rule.note) ? "the note is too long or not UTF-8" : text_fault(item->rule.b);
    default:
        return NULL;
    }
}

bool items_name_clusters(const struct item *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (items[i].kind == ITEM_STRING || items[i].kind == ITEM_RETIRED)
            return true;
    return false;
}

canond_match match_of_name(canond_bytes name)
{
    for (canond_match match = 0; match <= CANOND_MATCH_RULE; match++)
        if (bytes_are(name, canond_match_name(match)))
            return match;
    return CANOND_MATCH_UNMATCHED;
}

bool rule_kind_of_name(canond_bytes name, canond_rule_kind *kind)
{
    for (*kind = 0; *kind < CANOND_RULE_PIN; ++*kind)
        if (bytes_are(name, canond_rule_kind_name(*kind)))
            return true;
    return bytes_are(name, canond_rule_kind_name(*kind));
}
