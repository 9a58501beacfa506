/* Facts may name records that have not arrived, or that a later fact replaces. So nothing here assumes that
 * the dictionary is whole; the digest says when it is. */
#include <endian.h>

#include "index/base/slot_index.h"
#include "index/canond_corrections.h"
#include "index/state/digest.h"
#include "index/state/facts.h"
#include "index/state/journal.h"
#include "index/state/rules.h"

struct reader {
    const uint8_t *at, *end;
    bool damaged; /* everything read after that is 0 or empty */
};

static void require(struct reader *reader, bool holds)
{
    if (!holds) {
        reader->damaged = true;
        reader->at = reader->end;
    }
}

static uint64_t get_number(struct reader *reader, uint64_t most)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte >= 0x80)
            continue;
        if (number > most)
            break;
        return number;
    }
    require(reader, false);
    return 0;
}

static uint32_t get_slot(struct reader *reader)
{
    return (uint32_t)get_number(reader, POOL_MAX_SLOTS - 1);
}

static canond_bytes get_bytes(struct reader *reader, size_t size)
{
    require(reader, size <= (size_t)(reader->end - reader->at));
    canond_bytes bytes = {(const char *)reader->at, reader->damaged ? 0 : size};
    reader->at += bytes.size;
    return bytes;
}

static struct spelling_state get_spelling_state(struct reader *reader)
{
    struct spelling_state state;
    uint64_t place = get_number(reader, 2ULL * POOL_MAX_SLOTS - 1);
    state.link.cluster = (uint32_t)(place / 2);
    state.link.listed = place % 2;
    state.link.margin = (uint8_t)get_number(reader, UINT8_MAX);
    state.count = (uint32_t)get_number(reader, UINT32_MAX);
    state.seen = (uint32_t)get_number(reader, UINT32_MAX);
    require(reader, state.link.cluster != 0);
    return state;
}

static struct cluster_state get_cluster_state(struct reader *reader)
{
    struct cluster_state state;
    state.life = (uint8_t)get_number(reader, CLUSTER_RETIRED);
    state.takeovers = (uint8_t)get_number(reader, UINT8_MAX);
    state.founder = get_slot(reader);
    state.canonical = get_slot(reader);
    require(reader, state.life != CLUSTER_NONE && state.founder);
    return state;
}

static void set_spelling(canond_dictionary *d, uint32_t slot, struct spelling_state state,
                         struct reading *reading)
{
    pool_reach(&d->clusters, state.link.cluster);
    d->applied_digest += digest_spelling(slot, state) - digest_spelling(slot, spelling_state(d, slot));
    spelling_set_state_read(d, slot, state, reading);
}

static void set_cluster(canond_dictionary *d, uint32_t slot, struct cluster_state state)
{
    d->applied_digest += digest_cluster(d, slot, state) - digest_cluster(d, slot, cluster_state(d, slot));
    cluster_set_state(d, slot, state);
}

/* One slot of a page. The input is empty if the slot is vacant. */
struct entry {
    canond_input input;
    struct spelling_state state;
    bool is_new; /* the next two are set */
    uint64_t hash;
    struct reading reading;
};

static void get_entry(struct reader *reader, uint32_t slot, struct entry *entry)
{
    entry->input = (canond_input){0};
    size_t size = get_number(reader, slot ? CANOND_MAX_STRING : 0);
    if (!size)
        return;
    entry->input.scope = get_bytes(reader, get_number(reader, CANOND_MAX_SCOPE));
    entry->input.string = get_bytes(reader, size);
    entry->state = get_spelling_state(reader);
    require(reader, !canond_input_fault(&entry->input));
}

/* Asks for the memory that entering them will need, a step at a time. */
static void fetch_entries(canond_dictionary *d, struct entry **fresh, size_t count)
{
    uint32_t forms[PAGE_SLOTS];
    for (size_t i = 0; i < count; i++) {
        pool_reach(&d->clusters, fresh[i]->state.link.cluster);
        memory_prefetch(cluster_at(d, fresh[i]->state.link.cluster));
        slot_index_prefetch(&d->spelling_by_text, fresh[i]->hash);
        slot_index_prefetch(&d->form_by_phrase, fresh[i]->reading.hash);
        d->matcher->prefetch(d->evidence, &fresh[i]->reading.probe, 0);
    }
    for (size_t i = 0; i < count; i++) { /* the form that it will enter, or else the ring that its own will */
        uint32_t twin = slot_index_guess(&d->form_by_phrase, fresh[i]->reading.hash);
        forms[i] = twin ? twin : cluster_at(d, fresh[i]->state.link.cluster)->first_form;
        memory_prefetch(form_at(d, forms[i]));
        if (!twin)
            d->matcher->prefetch(d->evidence, &fresh[i]->reading.probe, 1);
    }
    for (size_t i = 0; i < count; i++) {
        const struct form *form = form_at(d, forms[i]);
        form_prefetch_phrase(d, form);
        memory_prefetch(spelling_at(d, form->first_spelling));
        memory_prefetch(form_at(d, form->previous));
    }
}

static void read_entries(canond_dictionary *d, uint32_t first, struct entry *entries, uint8_t *room)
{
    struct entry *fresh[PAGE_SLOTS];
    size_t count = 0;
    for (uint32_t i = 0; i < PAGE_SLOTS; i++) {
        struct entry *entry = &entries[i];
        entry->is_new = entry->input.string.size &&
                        !(pool_holds(&d->spellings, first + i) && spelling_is(d, first + i, &entry->input));
        if (!entry->is_new)
            continue;
        entry->hash = input_hash(&entry->input);
        reading_make(d, &entry->input, room, &entry->reading);
        room += entry->reading.phrase.size;
        if (!entry->reading.opaque) {
            reading_probe(d, &entry->reading);
            fresh[count++] = entry;
        }
    }
    fetch_entries(d, fresh, count);
}

static void apply_entry(canond_dictionary *d, uint32_t slot, struct entry *entry)
{
    if (pool_holds(&d->spellings, slot) && (entry->is_new || !entry->input.string.size)) {
        d->applied_digest -= digest_text(d, slot);
        set_spelling(d, slot, (struct spelling_state){0}, NULL);
        spelling_release(d, slot);
    }
    if (entry->is_new) {
        pool_claim(&d->spellings, slot);
        spelling_store(d, slot, &entry->input, entry->hash);
        d->applied_digest += digest_text(d, slot);
    }
    if (entry->input.string.size)
        set_spelling(d, slot, entry->state, entry->is_new ? &entry->reading : NULL);
}

static void apply_spellings(canond_dictionary *d, struct reader *reader, uint32_t first)
{
    struct entry entries[PAGE_SLOTS];
    uint8_t room[PAGE_SLOTS * READING_ROOM];
    for (uint32_t i = 0; i < PAGE_SLOTS; i++)
        get_entry(reader, first + i, &entries[i]);
    if (reader->damaged)
        return;
    read_entries(d, first, entries, room);
    for (uint32_t i = 0; i < PAGE_SLOTS; i++)
        apply_entry(d, first + i, &entries[i]);
}

static void apply_cluster(canond_dictionary *d, struct reader *reader, uint32_t slot)
{
    canond_id id = get_number(reader, slot ? UINT64_MAX : 0);
    struct cluster_state state = id ? get_cluster_state(reader) : (struct cluster_state){0};
    if (reader->damaged)
        return;
    if (pool_holds(&d->clusters, slot) && cluster_at(d, slot)->id != id) {
        set_cluster(d, slot, (struct cluster_state){0});
        cluster_release(d, slot);
    }
    if (!id)
        return;
    if (!pool_holds(&d->clusters, slot)) {
        pool_claim(&d->clusters, slot);
        cluster_store(d, slot, id);
    }
    set_cluster(d, slot, state);
}

static void apply_rule(canond_dictionary *d, struct reader *reader, uint32_t slot)
{
    struct rule rule = {.a = get_slot(reader)};
    canond_bytes note = {0};
    if (rule.a) {
        rule.b = get_slot(reader);
        rule.id = get_number(reader, UINT64_MAX);
        rule.scope = get_number(reader, UINT64_MAX);
        rule.kind = (uint8_t)get_number(reader, RULE_KINDS - 1);
        note = get_bytes(reader, get_number(reader, CANOND_MAX_NOTE));
        require(reader, slot != 0);
    }
    if (reader->damaged)
        return;
    if (pool_holds(&d->rules, slot)) {
        d->applied_digest -= digest_rule(d, slot);
        rule_release(d, slot);
    }
    if (!rule.a)
        return;
    pool_reach(&d->spellings, rule.a > rule.b ? rule.a : rule.b);
    pool_claim(&d->rules, slot);
    rule_store(d, slot, rule, note);
    d->applied_digest += digest_rule(d, slot);
}

typedef void (*record_applier)(canond_dictionary *d, struct reader *reader, uint32_t slot);

static uint32_t first_slot(struct reader *reader, uint64_t page)
{
    require(reader, page < POOL_MAX_SLOTS / PAGE_SLOTS);
    return (uint32_t)page * PAGE_SLOTS;
}

static void apply_page(canond_dictionary *d, struct reader *reader, uint32_t first, record_applier apply)
{
    for (uint32_t i = 0; i < PAGE_SLOTS && !reader->damaged; i++)
        apply(d, reader, first + i);
}

/* A change to a record that is not here yet is skipped: its page comes later, and includes the change. */
static void apply_delta(canond_dictionary *d, struct reader *reader)
{
    while (reader->at < reader->end) {
        uint64_t target = get_number(reader, 2ULL * POOL_MAX_SLOTS - 1);
        uint32_t slot = (uint32_t)(target / 2);
        if (target % 2) {
            struct cluster_state state = get_cluster_state(reader);
            if (!reader->damaged && pool_holds(&d->clusters, slot))
                set_cluster(d, slot, state);
        } else {
            struct spelling_state state = get_spelling_state(reader);
            if (!reader->damaged && pool_holds(&d->spellings, slot))
                set_spelling(d, slot, state, NULL);
        }
    }
}

static void apply_head(canond_dictionary *d, struct reader *reader)
{
    uint64_t numbers[HEAD_NUMBERS];
    for (size_t i = 0; i < HEAD_NUMBERS; i++)
        numbers[i] = get_number(reader, UINT64_MAX);
    memcpy(&d->head, numbers, sizeof numbers);
}

static bool apply(canond_dictionary *d, canond_bytes key, canond_bytes value)
{
    if (key.size != FACT_KEY_SIZE)
        return false;
    if (!value.data)
        return key.data[0] == FACT_DELTA;
    uint64_t number;
    memcpy(&number, key.data + 1, sizeof number);
    number = be64toh(number);
    struct reader reader = {(const uint8_t *)value.data, (const uint8_t *)value.data + value.size, false};
    require(&reader, get_number(&reader, UINT8_MAX) == FACT_FORMAT);
    switch (key.data[0]) {
    case FACT_SPELLINGS:
        apply_spellings(d, &reader, first_slot(&reader, number));
        break;
    case FACT_CLUSTERS:
        apply_page(d, &reader, first_slot(&reader, number), apply_cluster);
        break;
    case FACT_RULES:
        apply_page(d, &reader, first_slot(&reader, number), apply_rule);
        break;
    case FACT_DELTA:
        apply_delta(d, &reader);
        break;
    case FACT_HEAD:
        apply_head(d, &reader);
        break;
    default:
        return false;
    }
    return !reader.damaged && reader.at == reader.end;
}

canond_status canond_apply_fact(canond_dictionary *d, canond_bytes key, canond_bytes value)
{
    DICTIONARY_ENTER(d);
    if (d->settled) {
        if (!journal_is_empty(d))
            return CANOND_INVALID;
        digest_refresh(d);
        d->applied_digest = d->head.digest;
        d->settled = d->journal.recording = false;
    }
    if (!apply(d, key, value))
        d->failure = CANOND_DAMAGED;
    return d->failure;
}

canond_status canond_settle(canond_dictionary *d)
{
    if (d->failure || d->settled)
        return d->failure;
    if (d->applied_digest != d->head.digest)
        return CANOND_NOT_FOUND;
    d->settled = true;
    journal_restart(d);
    return CANOND_OK;
}
