/* Facts may name records that have not arrived, or that a later fact replaces. So nothing here assumes that
 * the dictionary is whole; the digest says when it is. */
#include <endian.h>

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

static void set_spelling(canond_dictionary *d, uint32_t slot, struct spelling_state state)
{
    pool_reach(&d->clusters, state.link.cluster);
    d->applied_digest += digest_spelling(slot, state) - digest_spelling(slot, spelling_state(d, slot));
    spelling_set_state(d, slot, state);
}

static void set_cluster(canond_dictionary *d, uint32_t slot, struct cluster_state state)
{
    d->applied_digest += digest_cluster(d, slot, state) - digest_cluster(d, slot, cluster_state(d, slot));
    cluster_set_state(d, slot, state);
}

static void apply_spelling(canond_dictionary *d, struct reader *reader, uint32_t slot)
{
    canond_input input = {0};
    struct spelling_state state = {0};
    size_t size = get_number(reader, slot ? CANOND_MAX_STRING : 0);
    if (size) {
        input.scope = get_bytes(reader, get_number(reader, CANOND_MAX_SCOPE));
        input.string = get_bytes(reader, size);
        state = get_spelling_state(reader);
        require(reader, !canond_input_fault(&input));
    }
    if (reader->damaged)
        return;
    if (pool_holds(&d->spellings, slot) && !spelling_is(d, slot, &input)) {
        d->applied_digest -= digest_text(d, slot);
        set_spelling(d, slot, (struct spelling_state){0});
        spelling_release(d, slot);
    }
    if (!size)
        return;
    if (!pool_holds(&d->spellings, slot)) {
        pool_claim(&d->spellings, slot);
        spelling_store(d, slot, &input, input_hash(&input));
        d->applied_digest += digest_text(d, slot);
    }
    set_spelling(d, slot, state);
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

static void apply_page(canond_dictionary *d, struct reader *reader, uint64_t page, record_applier apply)
{
    require(reader, page < POOL_MAX_SLOTS / PAGE_SLOTS);
    for (uint32_t i = 0; i < PAGE_SLOTS && !reader->damaged; i++)
        apply(d, reader, (uint32_t)page * PAGE_SLOTS + i);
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
                set_spelling(d, slot, state);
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
        apply_page(d, &reader, number, apply_spelling);
        break;
    case FACT_CLUSTERS:
        apply_page(d, &reader, number, apply_cluster);
        break;
    case FACT_RULES:
        apply_page(d, &reader, number, apply_rule);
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
