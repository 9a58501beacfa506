#include <endian.h>
#include <stdlib.h>

#include "index/state/digest.h"
#include "index/state/facts.h"
#include "index/state/journal.h"
#include "index/state/rules.h"

#define LONGEST_CHANGE 64
#define RECORD_OVERHEAD 64 /* what a log spends on a fact beside its value */
#define SWEEP_RATE 2       /* bytes of pages for each byte of delta: live deltas stay below the pages' size */
#define DELETIONS_PER_DELTA 8

struct writer {
    canond_dictionary *d;
    canond_fact_sink sink;
    void *context;
    uint8_t *start, *end;
    bool stopped;
};

static struct writer writer_start(canond_dictionary *d, canond_fact_sink sink, void *context)
{
    region_reserve(&d->fact, CANOND_MAX_FACT_VALUE);
    uint8_t *start = REGION_ITEMS(&d->fact, uint8_t);
    *start = FACT_FORMAT;
    return (struct writer){d, sink, context, start, start + 1, false};
}

static void put_number(struct writer *writer, uint64_t number)
{
    uint8_t *end = writer->end;
    for (; number >= 0x80; number >>= 7)
        *end++ = (uint8_t)(number | 0x80);
    *end++ = (uint8_t)number;
    writer->end = end;
}

static void put_bytes(struct writer *writer, canond_bytes bytes)
{
    writer->end = mempcpy(writer->end, bytes.data, bytes.size);
}

static void put_spelling_state(struct writer *writer, uint32_t slot)
{
    struct spelling_state state = spelling_state(writer->d, slot);
    put_number(writer, 2ULL * state.link.cluster + state.link.listed);
    put_number(writer, state.link.margin);
    put_number(writer, state.count);
    put_number(writer, state.seen);
}

static void put_cluster_state(struct writer *writer, uint32_t slot)
{
    struct cluster_state state = cluster_state(writer->d, slot);
    put_number(writer, state.life);
    put_number(writer, state.takeovers);
    put_number(writer, state.founder);
    put_number(writer, state.canonical);
}

static void put_spelling(struct writer *writer, uint32_t slot)
{
    if (!pool_holds(&writer->d->spellings, slot) || !spelling_at(writer->d, slot)->cluster) {
        put_number(writer, 0);
        return;
    }
    canond_input input = spelling_input(writer->d, slot);
    put_number(writer, input.string.size);
    put_number(writer, input.scope.size);
    put_bytes(writer, input.scope);
    put_bytes(writer, input.string);
    put_spelling_state(writer, slot);
}

static void put_cluster(struct writer *writer, uint32_t slot)
{
    if (!pool_holds(&writer->d->clusters, slot) || cluster_at(writer->d, slot)->life == CLUSTER_NONE) {
        put_number(writer, 0);
        return;
    }
    put_number(writer, cluster_at(writer->d, slot)->id);
    put_cluster_state(writer, slot);
}

static void put_rule(struct writer *writer, uint32_t slot)
{
    if (!pool_holds(&writer->d->rules, slot) || rule_at(writer->d, slot)->dropped) {
        put_number(writer, 0);
        return;
    }
    const struct rule *rule = rule_at(writer->d, slot);
    put_number(writer, rule->a);
    put_number(writer, rule->b);
    put_number(writer, rule->id);
    put_number(writer, rule->scope);
    put_number(writer, rule->kind);
    put_number(writer, rule->note_size);
    put_bytes(writer, rule_note(writer->d, rule));
}

static void send(struct writer *writer, enum fact_kind kind, uint64_t number, canond_bytes value)
{
    char key[FACT_KEY_SIZE] = {(char)kind};
    uint64_t big_endian = htobe64(number);
    memcpy(key + 1, &big_endian, sizeof big_endian);
    if (writer->sink && !writer->stopped)
        writer->stopped = !writer->sink(writer->context, (canond_bytes){key, sizeof key}, value);
}

static size_t value_size(const struct writer *writer)
{
    return (size_t)(writer->end - writer->start);
}

/* Sends what was put, and returns what it costs the log. */
static size_t flush(struct writer *writer, enum fact_kind kind, uint64_t number)
{
    size_t size = value_size(writer);
    send(writer, kind, number, (canond_bytes){(const char *)writer->start, size});
    writer->end = writer->start + 1;
    return size + RECORD_OVERHEAD;
}

static size_t write_page(struct writer *writer, enum fact_kind kind, uint64_t page)
{
    for (uint32_t slot = (uint32_t)page * PAGE_SLOTS, end = slot + PAGE_SLOTS; slot < end; slot++) {
        if (kind == FACT_SPELLINGS)
            put_spelling(writer, slot);
        else if (kind == FACT_CLUSTERS)
            put_cluster(writer, slot);
        else
            put_rule(writer, slot);
    }
    return flush(writer, kind, page);
}

static void write_head(struct writer *writer, const struct head *head)
{
    uint64_t numbers[HEAD_NUMBERS];
    memcpy(numbers, head, sizeof numbers);
    for (size_t i = 0; i < HEAD_NUMBERS; i++)
        put_number(writer, numbers[i]);
    flush(writer, FACT_HEAD, 0);
}

static uint64_t page_count(const struct pool *pool)
{
    return pool_slots(pool) > 1 ? (pool_slots(pool) + PAGE_SLOTS - 1) / PAGE_SLOTS : 0;
}

/* `pages` has a bit for each page of one pool: set once the batch has written it. */
static void forget_written_pages(canond_dictionary *d, const struct pool *pool)
{
    size_t size = page_count(pool) / 8 + 1;
    region_reserve(&d->pages, size);
    memset(d->pages.base, 0, size);
}

static bool page_is_written(const canond_dictionary *d, uint32_t slot)
{
    return REGION_ITEMS(&d->pages, uint8_t)[slot / PAGE_SLOTS / 8] >> (slot / PAGE_SLOTS % 8) & 1;
}

static void write_page_once(struct writer *writer, enum fact_kind kind, uint32_t slot)
{
    if (page_is_written(writer->d, slot))
        return;
    REGION_ITEMS(&writer->d->pages, uint8_t)
    [slot / PAGE_SLOTS / 8] |= (uint8_t)(1U << (slot / PAGE_SLOTS % 8));
    write_page(writer, kind, slot / PAGE_SLOTS);
}

/* Sends the delta so far, if it leaves less than `room`. */
static void flush_delta(struct writer *writer, struct head *head, size_t room)
{
    if (value_size(writer) > 1 && value_size(writer) + room > CANOND_MAX_FACT_VALUE)
        head->sweep_credit += SWEEP_RATE * flush(writer, FACT_DELTA, head->next_delta++);
}

static void write_spelling_changes(struct writer *writer, struct head *head)
{
    canond_dictionary *d = writer->d;
    forget_written_pages(d, &d->spellings);
    EACH_ITEM (struct spelling_change, change, &d->journal.spellings)
        if (!change->before.link.cluster || !spelling_at(d, change->slot)->cluster)
            write_page_once(writer, FACT_SPELLINGS, change->slot);
    EACH_ITEM (struct spelling_change, change, &d->journal.spellings) {
        journal_prefetch(d, change);
        if (page_is_written(d, change->slot))
            continue;
        flush_delta(writer, head, LONGEST_CHANGE);
        put_number(writer, 2ULL * change->slot);
        put_spelling_state(writer, change->slot);
    }
    flush_delta(writer, head, CANOND_MAX_FACT_VALUE);
}

static void write_cluster_changes(struct writer *writer, struct head *head)
{
    canond_dictionary *d = writer->d;
    forget_written_pages(d, &d->clusters);
    EACH_ITEM (struct cluster_change, change, &d->journal.clusters)
        if (change->before.life == CLUSTER_NONE || cluster_at(d, change->slot)->life == CLUSTER_NONE)
            write_page_once(writer, FACT_CLUSTERS, change->slot);
    EACH_ITEM (struct cluster_change, change, &d->journal.clusters) {
        if (page_is_written(d, change->slot))
            continue;
        flush_delta(writer, head, LONGEST_CHANGE);
        put_number(writer, 2ULL * change->slot + 1);
        put_cluster_state(writer, change->slot);
    }
    flush_delta(writer, head, CANOND_MAX_FACT_VALUE);
}

/* Even steps are spelling pages and odd steps cluster pages, so a step keeps its meaning as the pools grow.
 */
static void sweep(struct writer *writer, struct head *head)
{
    const uint64_t pages[2] = {page_count(&writer->d->spellings), page_count(&writer->d->clusters)};
    while (head->sweep_credit > head->sweep_debt) {
        uint64_t page = head->sweep_page / 2, odd = head->sweep_page % 2;
        if (page >= pages[0] && page >= pages[1]) {
            head->obsolete_delta = head->sweep_delta;
            head->sweep_delta = head->next_delta;
            head->sweep_page = 0;
            head->sweep_credit = head->sweep_debt = 0;
            return;
        }
        if (page < pages[odd])
            head->sweep_debt += write_page(writer, odd ? FACT_CLUSTERS : FACT_SPELLINGS, page);
        head->sweep_page++;
    }
}

static bool write_batch(canond_dictionary *d, canond_fact_sink sink, void *context)
{
    struct writer writer = writer_start(d, sink, context);
    struct head head = d->head;
    head.digest += digest_of_batch(d);
    write_spelling_changes(&writer, &head);
    write_cluster_changes(&writer, &head);
    forget_written_pages(d, &d->rules);
    EACH_ITEM (uint32_t, slot, &d->journal.rules)
        write_page_once(&writer, FACT_RULES, *slot);

    sweep(&writer, &head);
    uint64_t deletions = DELETIONS_PER_DELTA * (head.next_delta - d->head.next_delta + 1);
    for (; deletions && head.first_delta < head.obsolete_delta; deletions--)
        send(&writer, FACT_DELTA, head.first_delta++, (canond_bytes){0});
    write_head(&writer, &head);
    d->journal.next_head = head;
    return !writer.stopped;
}

canond_status canond_changed_facts(canond_dictionary *d, canond_fact_sink sink, void *context)
{
    DICTIONARY_ENTER_WITH(d, fact_memory);
    if (!d->options.transactional)
        return CANOND_INVALID;
    return journal_is_empty(d) || write_batch(d, sink, context) ? CANOND_OK : CANOND_STOPPED;
}

static void write_pages(struct writer *writer, enum fact_kind kind, const struct pool *pool)
{
    for (uint64_t page = 0; page < page_count(pool) && !writer->stopped; page++)
        write_page(writer, kind, page);
}

canond_status canond_all_facts(canond_dictionary *d, canond_fact_sink sink, void *context)
{
    DICTIONARY_ENTER_WITH(d, fact_memory);
    if (!journal_is_empty(d) || !d->settled)
        return CANOND_INVALID;
    digest_refresh(d);
    struct writer writer = writer_start(d, sink, context);
    write_pages(&writer, FACT_SPELLINGS, &d->spellings);
    write_pages(&writer, FACT_CLUSTERS, &d->clusters);
    write_pages(&writer, FACT_RULES, &d->rules);
    write_head(&writer, &d->head);
    return writer.stopped ? CANOND_STOPPED : CANOND_OK;
}
