/* A dictionary's life, and the names of things. */
#include <stdlib.h>

#include "index/base/slot_index.h"
#include "index/canond_corrections.h"
#include "index/decide/workspace.h"
#include "index/state/forms.h"
#include "index/state/journal.h"

#define NAME_OF(names, index) ((size_t)(index) < sizeof(names) / sizeof *(names) ? (names)[index] : NULL)

const char *canond_status_text(canond_status status)
{
    static const char *const texts[] = {
        [CANOND_OK] = "done",
        [CANOND_INVALID] = "the input is not valid",
        [CANOND_NOT_FOUND] = "not found",
        [CANOND_CONFLICT] = "it conflicts with a rule or setting",
        [CANOND_STOPPED] = "stopped by the caller",
        [CANOND_DAMAGED] = "the stored dictionary is damaged, or from a newer canond",
        [CANOND_NO_MEMORY] = "out of memory",
    };
    return NAME_OF(texts, status);
}

const char *canond_match_name(canond_match match)
{
    static const char *const names[] = {"unmatched", "new", "exact", "normalised", "border", "rule"};
    return NAME_OF(names, match);
}

const char *canond_part_name(unsigned bit)
{
    static const char *const names[PART_COUNT] = {
        [PART_HOUSE_NUMBER] = "house_number",
        [PART_UNIT] = "unit",
        [PART_FLOOR] = "floor",
        [PART_BUILDING] = "building",
        [PART_DIRECTION] = "direction",
        [PART_STREET] = "street",
        [PART_STREET_TYPE] = "street_type",
        [PART_PO_BOX] = "po_box",
        [PART_PLACE] = "place",
        [PART_REGION] = "region",
        [PART_POSTCODE] = "postcode",
        [PART_COUNTRY] = "country",
        [PART_WORDS] = "words",
        [PART_NUMBER] = "number",
        [PART_LEGAL_FORM] = "legal_form",
    };
    return NAME_OF(names, bit);
}

const char *canond_rule_kind_name(canond_rule_kind kind)
{
    static const char *const names[] = {"merge", "separate", "pin"};
    return NAME_OF(names, kind);
}

void dictionary_regions(canond_dictionary *d, region_visitor visit, void *context)
{
    struct region *regions[] = {
        &d->spellings.records,
        &d->forms.records,
        &d->clusters.records,
        &d->rules.records,
        &d->texts.region,
        &d->phrases.region,
        &d->seen,
        &d->spelling_by_text.region,
        &d->form_by_phrase.region,
        &d->cluster_by_id.region,
    };
    for (size_t i = 0; i < sizeof regions / sizeof(struct region *); i++)
        visit(context, regions[i]);
    inverse_regions(&d->references, visit, context);
    d->matcher->evidence_regions(d->evidence, visit, context);
}

static struct phrase phrase_of(const void *d, uint32_t form)
{
    return form_phrase(d, form_at(d, form));
}

static canond_status start(canond_dictionary *d)
{
    DICTIONARY_ENTER(d);
    struct memory *memory = &d->memory;
    pool_init(&d->spellings, memory);
    pool_init(&d->forms, memory);
    pool_init(&d->clusters, memory);
    pool_init(&d->rules, memory);
    heap_init(&d->texts, memory);
    heap_init(&d->phrases, memory);
    table_init(&d->spelling_by_text, memory, SLOT_WIDTH);
    table_init(&d->form_by_phrase, memory, SLOT_WIDTH);
    table_init(&d->cluster_by_id, memory, SLOT_WIDTH);
    inverse_init(&d->references, memory, false);
    d->seen = region_empty(memory);
    d->fact = d->pages = region_empty(&d->fact_memory);
    d->journal.spellings = d->journal.clusters = d->journal.rules = region_empty(memory);
    d->matcher->evidence_init(d->evidence, d->options.profile, (struct form_reader){phrase_of, d}, memory);
    workspace_init(d->workspace, memory);
    d->settled = true;
    journal_restart(d);
    return CANOND_OK;
}

canond_dictionary *canond_dictionary_new(const canond_options *options)
{
    assert(options->profile && options->shard < CANOND_MAX_SHARDS);
    canond_dictionary *d = calloc(1, sizeof *d);
    if (!d)
        return NULL;
    d->options = *options;
    d->matcher = profile_matcher(options->profile);
    d->evidence = calloc(1, d->matcher->evidence_size);
    d->workspace = calloc(1, sizeof *d->workspace);
    if (d->evidence && d->workspace && start(d) == CANOND_OK)
        return d;
    canond_dictionary_free(d);
    return NULL;
}

static void free_region(void *context, struct region *region)
{
    (void)context;
    region_free(region);
}

void canond_dictionary_free(canond_dictionary *d)
{
    if (!d)
        return;
    if (d->workspace)
        workspace_free(d->workspace);
    if (d->evidence)
        dictionary_regions(d, free_region, NULL);
    pool_free(&d->spellings);
    pool_free(&d->forms);
    pool_free(&d->clusters);
    pool_free(&d->rules);
    region_free(&d->journal.spellings);
    region_free(&d->journal.clusters);
    region_free(&d->journal.rules);
    region_free(&d->fact);
    region_free(&d->pages);
    free(d->workspace);
    free(d->evidence);
    free(d);
}

static canond_statistics statistics_of(const canond_dictionary *d, const struct head *head, uint64_t strings,
                                       uint64_t clusters)
{
    return (canond_statistics){
        .strings = strings,
        .clusters = clusters,
        .version = head->version,
        .memory_bytes = d->memory.bytes,
        .last_id = head->last_serial ? (head->last_serial + 1) * CANOND_MAX_SHARDS - 1 : 0,
        .erasures = head->erasures,
        .full = d->options.max_strings && strings >= d->options.max_strings,
    };
}

canond_statistics canond_statistics_pending(const canond_dictionary *d)
{
    return statistics_of(d, &d->head, d->strings, d->live_clusters);
}

canond_statistics canond_statistics_get(const canond_dictionary *d)
{
    if (!d->journal.recording)
        return canond_statistics_pending(d);
    return statistics_of(d, &d->journal.head, d->journal.strings, d->journal.live_clusters);
}
