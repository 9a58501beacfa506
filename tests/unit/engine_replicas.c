/* Property: the same records and corrections give the same answers, whatever the batching, aborts, threads
 * and restarts; committed reads never show an open batch; and answers plus events equal fresh look-ups. */
#include <stdlib.h>

#include "tests/unit/engine_support.h"

#define STEPS 2500
#define TEXT_SIZE 96
#define MOST_FACTS 8192
#define LONGEST_RUN 600
#define COUNT(array) (sizeof(array) / sizeof *(array))

static uint64_t draw(uint64_t *state, uint64_t below)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (*state >> 33) % below;
}

#define PICK(state, array) (array)[draw(state, COUNT(array))]

static void misspell(uint64_t *random, char *text)
{
    size_t size = strlen(text), at = 1 + draw(random, size - 2);
    if (text[at] < 'a' || text[at + 1] < 'a')
        return;
    if (draw(random, 2))
        memmove(text + at, text + at + 1, size - at);
    else
        text[at] = (char)('a' + draw(random, 26));
}

/* A small world, so that strings keep running into each other. */
static void invent(uint64_t *random, const char *profile, char *text)
{
    static const char *const sides[] = {"", "", "N ", "South "}, *const types[] = {" St", " Street", " Ave",
                                                                                   ""};
    static const char *const names[] = {"Larkspur", "Wrenfield", "Wrenford", "Heronsgate", "Heron Gate"};
    static const char *const places[] = {"", ", Marlow Bay", " Marlow Bay 01101", ", Tillbury", " 01101"};
    static const char *const trades[] = {"", " Freight", " Dental Supply", " Freight II", " Engineering"};
    static const char *const legal[] = {"", " Inc", " Ltd.", " Incorporated"};
    const char *name = PICK(random, names);
    if (profile[0] == 'a') {
        int house = 1 + (int)draw(random, 4);
        const char *side = PICK(random, sides), *type = PICK(random, types);
        (void)snprintf(text, TEXT_SIZE, "%d %s%s%s%s", house, side, name, type, PICK(random, places));
    } else {
        const char *trade = PICK(random, trades);
        (void)snprintf(text, TEXT_SIZE, "%s%s%s", name, trade, PICK(random, legal));
    }
    while (draw(random, 3) == 0)
        misspell(random, text);
    if (draw(random, 6) == 0)
        text[2] &= text[2] >= 'a' ? ~' ' : ~0;
}

enum action {
    LEARN,
    MERGE,
    SEPARATE,
    PIN,
    UNDO,
    IMPORT,
    FORGET,
    FORGET_CLUSTER
};

struct step {
    enum action action;
    char a[TEXT_SIZE], b[TEXT_SIZE];
    const char *scope;
    int64_t time_ms;
    canond_id rule; /* to undo */
    canond_status status;
    struct reply reply;
};

static canond_input input_of(const struct step *step)
{
    return (canond_input){bytes_of(step->a), bytes_of(step->scope), step->time_ms};
}

static void invent_step(uint64_t *random, const char *profile, struct step *steps, size_t index,
                        bool corrections)
{
    struct step *step = &steps[index];
    step->action = corrections && draw(random, 25) == 0 ? 1 + draw(random, FORGET_CLUSTER) : LEARN;
    step->scope = draw(random, 8) ? "" : "north";
    step->time_ms = 1700000000000 + (int64_t)index * 1000;
    invent(random, profile, step->a);
    invent(random, profile, step->b);
    if (index && draw(random, 2)) /* a repeat, mostly of something early */
        memcpy(step->a, steps[draw(random, 1 + draw(random, index))].a, TEXT_SIZE);
    if (step->action == IMPORT)
        (void)snprintf(step->b, TEXT_SIZE, "R%d", (int)draw(random, 12));
}

static canond_status correct(canond_dictionary *dictionary, const struct step *step, canond_id *rule_id)
{
    canond_error error;
    canond_input input = input_of(step);
    uint64_t erased;
    if (step->action == UNDO)
        return canond_rule_undo(dictionary, step->rule, &error);
    if (step->action == IMPORT)
        return canond_master_import(
            dictionary, &(canond_master){input.scope, input.string, bytes_of(step->b)}, NULL, &error);
    if (step->action >= FORGET)
        return canond_forget(dictionary, &input, step->action == FORGET_CLUSTER, &erased);
    canond_rule rule = {
        0, step->action - MERGE, input.scope, input.string, bytes_of(step->b), bytes_of("why"), 5};
    canond_status status = canond_rule_add(dictionary, &rule, &error);
    *rule_id = rule.id;
    return status;
}

static void expect_same(const struct reply *got, const struct reply *wanted, const char *string)
{
    cr_assert(got->cluster == wanted->cluster && strcmp(got->canonical, wanted->canonical) == 0 &&
                  strcmp(got->reference, wanted->reference) == 0 && got->match == wanted->match &&
                  got->confidence == wanted->confidence && got->differs == wanted->differs &&
                  got->version == wanted->version,
              "\"%s\": got %lu \"%s\" (%d, %.2f) at %lu, wanted %lu \"%s\" (%d, %.2f) at %lu", string,
              got->cluster, got->canonical, got->match, got->confidence, got->version, wanted->cluster,
              wanted->canonical, wanted->match, wanted->confidence, wanted->version);
}

/* ---- What a reader of the events knows ---- */

struct mirror {
    struct {
        char scope[8], string[TEXT_SIZE];
        canond_id cluster;
    } strings[2 * STEPS];
    size_t count;
    char canonical[4 * STEPS][TEXT_SIZE]; /* by serial number */
    size_t seen[CANOND_EVENT_CLOSED + 1];
};

static void mirror_event(void *context, const canond_event *event)
{
    struct mirror *mirror = context;
    mirror->seen[event->kind]++;
    char scope[8], string[TEXT_SIZE];
    copy_text(scope, sizeof scope, event->scope);
    copy_text(string, sizeof string, event->string);
    if (event->cluster)
        copy_text(mirror->canonical[event->cluster / CANOND_MAX_SHARDS], TEXT_SIZE, event->canonical);
    if (event->kind == CANOND_EVENT_OPENED || event->kind == CANOND_EVENT_JOINED) {
        memcpy(mirror->strings[mirror->count].scope, scope, sizeof scope);
        memcpy(mirror->strings[mirror->count].string, string, sizeof string);
        mirror->strings[mirror->count++].cluster = event->cluster;
        return;
    }
    bool of_string = event->string.size > 0;
    for (size_t i = 0; i < mirror->count && event->from; i++)
        if (mirror->strings[i].cluster == event->from &&
            (!of_string || strcmp(mirror->strings[i].string, string) == 0))
            mirror->strings[i].cluster = event->cluster;
}

static void expect_mirrored(canond_dictionary *dictionary, const struct mirror *mirror)
{
    uint64_t live = 0;
    for (size_t i = 0; i < mirror->count; i++) {
        canond_id cluster = mirror->strings[i].cluster;
        if (!cluster)
            continue;
        live++;
        canond_input input = {bytes_of(mirror->strings[i].string), bytes_of(mirror->strings[i].scope), 0};
        struct reply reply = look_up_input(dictionary, input);
        cr_assert_eq(reply.cluster, cluster, "%s", mirror->strings[i].string);
        cr_assert_str_eq(reply.canonical, mirror->canonical[cluster / CANOND_MAX_SHARDS]);
    }
    cr_assert_eq(live, canond_statistics_get(dictionary).strings);
}

/* ---- A compacted log, and an image of it ---- */

struct log {
    struct {
        char key[CANOND_MAX_FACT_KEY];
        size_t key_size, size;
        char *value;
    } facts[MOST_FACTS];
    size_t count, deletions;
    char *image;
    size_t image_size, image_facts;
};

static bool append_fact(void *context, canond_bytes key, canond_bytes value)
{
    struct log *log = context;
    for (size_t i = 0; i < log->count; i++)
        if (log->facts[i].key_size == key.size && memcmp(log->facts[i].key, key.data, key.size) == 0) {
            free(log->facts[i].value);
            log->facts[i].value = NULL;
        }
    log->deletions += !value.data;
    if (!value.data)
        return true;
    cr_assert(log->count < MOST_FACTS && value.size <= CANOND_MAX_FACT_VALUE);
    memcpy(log->facts[log->count].key, key.data, key.size);
    log->facts[log->count].key_size = key.size;
    log->facts[log->count].size = value.size;
    log->facts[log->count++].value = memcpy(malloc(value.size), value.data, value.size);
    return true;
}

static void replay(canond_dictionary *dictionary, const struct log *log, size_t from, size_t skipped)
{
    for (size_t i = from; i < log->count; i++) {
        canond_bytes key = {log->facts[i].key, log->facts[i].key_size};
        canond_bytes value = {log->facts[i].value, log->facts[i].size};
        if (value.data && i != skipped)
            cr_assert_eq(canond_apply_fact(dictionary, key, value), CANOND_OK);
    }
}

static bool write_stream(void *stream, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static bool read_stream(void *stream, void *bytes, size_t size)
{
    return fread(bytes, 1, size, stream) == size;
}

static void save_image(canond_dictionary *dictionary, struct log *log)
{
    free(log->image);
    FILE *stream = open_memstream(&log->image, &log->image_size);
    cr_assert_eq(canond_image_write(dictionary, write_stream, stream), CANOND_OK);
    cr_assert_eq(fclose(stream), 0);
    log->image_facts = log->count;
}

static canond_status load_image(canond_dictionary *dictionary, const struct log *log)
{
    FILE *stream = fmemopen(log->image, log->image_size, "r");
    canond_status status = canond_image_read(dictionary, read_stream, stream);
    cr_assert_eq(fclose(stream), 0);
    return status;
}

static canond_dictionary *restart(const char *profile, canond_options options, const struct log *log,
                                  bool from_image)
{
    canond_dictionary *dictionary = open_dictionary(profile, options);
    if (from_image)
        cr_assert_eq(load_image(dictionary, log), CANOND_OK);
    replay(dictionary, log, from_image ? log->image_facts : 0, SIZE_MAX);
    cr_assert_eq(canond_settle(dictionary), CANOND_OK);
    return dictionary;
}

static void free_log(struct log *log)
{
    for (size_t i = 0; i < log->count; i++)
        free(log->facts[i].value);
    free(log->image);
    free(log);
}

/* ---- Rules hold for good ---- */

static bool expect_rule_holds(void *dictionary, const canond_rule *rule)
{
    /* A look-up leaves the list that is being walked alone. */
    struct reply a = look_up_input(dictionary, (canond_input){rule->a, rule->scope, 0});
    struct reply b = look_up_input(dictionary, (canond_input){rule->b, rule->scope, 0});
    bool holds =
        rule->kind == CANOND_RULE_PIN
            ? a.match == CANOND_MATCH_EXACT
            : a.cluster && b.cluster && (a.cluster == b.cluster) == (rule->kind == CANOND_RULE_MERGE);
    cr_assert(holds, "%s \"%.*s\"", canond_rule_kind_name(rule->kind), (int)rule->a.size, rule->a.data);
    return true;
}

static bool expect_master_leads(void *context, const canond_entry *entry)
{
    (void)context;
    cr_assert(!entry->master || entry->answer.match == CANOND_MATCH_EXACT, "%.*s", (int)entry->string.size,
              entry->string.data);
    return true;
}

static void expect_corrections_hold(canond_dictionary *dictionary)
{
    cr_assert_eq(canond_rules(dictionary, expect_rule_holds, dictionary), CANOND_OK);
    cr_assert_eq(canond_scan_strings(dictionary, &(uint64_t){0}, SIZE_MAX, expect_master_leads, NULL),
                 CANOND_OK);
}

/* ---- The two runs ---- */

static void run_plainly(const char *profile, canond_options options, uint64_t seed, struct step *steps,
                        bool corrections)
{
    struct mirror *mirror = calloc(1, sizeof *mirror);
    options.on_event = mirror_event;
    options.event_context = mirror;
    canond_dictionary *dictionary = open_dictionary(profile, options);
    canond_id rules[4] = {0};
    for (size_t i = 0; i < STEPS; i++) {
        invent_step(&seed, profile, steps, i, corrections);
        canond_id *rule = &PICK(&seed, rules);
        steps[i].rule = *rule;
        if (steps[i].action == LEARN)
            steps[i].reply = learn_input(dictionary, input_of(&steps[i]));
        else
            steps[i].status = correct(dictionary, &steps[i], rule);
        if (corrections && i % 50 == 49)
            expect_corrections_hold(dictionary);
        if (i % 250 == 249)
            expect_mirrored(dictionary, mirror);
    }
    cr_assert(mirror->seen[CANOND_EVENT_MERGED] && mirror->seen[CANOND_EVENT_SPLIT],
              "the stream is too tame");
    canond_dictionary_free(dictionary);
    free(mirror);
}

/* Returns how many steps it took: a correction, or a run of records in one call. */
static size_t take_steps(canond_dictionary *dictionary, const struct step *steps, size_t most, bool checked)
{
    canond_id rule;
    if (steps->action != LEARN) {
        canond_status status = correct(dictionary, steps, &rule);
        cr_assert(!checked || status == steps->status, "correction %d of \"%s\"", steps->action, steps->a);
        return 1;
    }
    static canond_input inputs[LONGEST_RUN];
    static struct reply replies[LONGEST_RUN];
    size_t count = 0;
    for (; count < most && count < LONGEST_RUN && steps[count].action == LEARN; count++)
        inputs[count] = input_of(&steps[count]);
    cr_assert_eq(canond_learn(dictionary, inputs, count, keep_reply, replies), CANOND_OK);
    for (size_t i = 0; i < count && checked; i++)
        expect_same(&replies[i], &steps[i].reply, steps[i].a);
    return count;
}

static bool note_entry(void *context, const canond_entry *entry)
{
    *(uint64_t *)context +=
        (entry->count + entry->answer.cluster * entry->answer.canonical.size + entry->master) *
        (entry->string.size + entry->answer.match);
    return true;
}

static uint64_t committed_summary(canond_dictionary *dictionary)
{
    uint64_t summary = canond_statistics_get(dictionary).clusters, cursor = 0;
    cr_assert_eq(canond_scan_strings(dictionary, &cursor, SIZE_MAX, note_entry, &summary), CANOND_OK);
    return summary;
}

static void try_and_abort(canond_dictionary *dictionary, const struct step *steps, uint64_t *random)
{
    uint64_t before = committed_summary(dictionary);
    size_t end = 200 + draw(random, STEPS - 200);
    for (size_t at = end - draw(random, 200); at < end;)
        at += take_steps(dictionary, steps + at, end - at, false);
    cr_assert_eq(committed_summary(dictionary), before, "an open batch shows");
    cr_assert_eq(canond_abort(dictionary), CANOND_OK);
    cr_assert_eq(committed_summary(dictionary), before, "an aborted batch shows");
}

static struct log *run_roughly(const char *profile, canond_options options, uint64_t seed,
                               const struct step *steps)
{
    options.transactional = true;
    options.threads = 2;
    struct log *log = calloc(1, sizeof *log);
    canond_dictionary *dictionary = open_dictionary(profile, options);
    save_image(dictionary, log);
    for (size_t at = 0; at < STEPS;) {
        size_t end = at + 1 + draw(&seed, draw(&seed, 30) ? 12 : LONGEST_RUN);
        while (at < end && at < STEPS)
            at += take_steps(dictionary, steps + at, (end < STEPS ? end : STEPS) - at, true);
        cr_assert_eq(canond_changed_facts(dictionary, append_fact, log), CANOND_OK);
        cr_assert_eq(canond_commit(dictionary), CANOND_OK);
        uint64_t mishap = draw(&seed, 24);
        if (mishap == 0)
            save_image(dictionary, log);
        if (mishap == 1 || mishap == 2) {
            canond_dictionary_free(dictionary);
            dictionary = restart(profile, options, log, mishap == 1);
        }
        if (mishap == 3 || mishap == 4)
            try_and_abort(dictionary, steps, &seed);
    }
    canond_dictionary_free(dictionary);
    return log;
}

static void check(const char *profile, canond_options options, bool corrections)
{
    const char *seeds = getenv("CANOND_TEST_SEEDS");
    for (uint64_t seed = 1; seed <= (seeds ? strtoull(seeds, NULL, 10) : 2); seed++) {
        cr_log_info("seed %lu", seed);
        struct step *steps = calloc(STEPS, sizeof *steps);
        run_plainly(profile, options, seed, steps, corrections);
        free_log(run_roughly(profile, options, seed, steps));
        free(steps);
    }
}

Test(replicas, agree_on_addresses)
{
    check("address", (canond_options){0}, false);
}

Test(replicas, agree_on_names)
{
    check("name", (canond_options){0}, false);
}

Test(replicas, agree_on_text_with_corrections)
{
    check("text", (canond_options){0}, true);
}

Test(replicas, agree_with_corrections_and_retention)
{
    check("address", (canond_options){.retention_seconds = 400}, true);
    check("name", (canond_options){.retention_seconds = 700, .max_strings = 300}, true);
}

Test(replicas, notice_a_lost_page_and_a_damaged_image)
{
    struct step *steps = calloc(STEPS, sizeof *steps);
    run_plainly("address", (canond_options){0}, 1, steps, false);
    struct log *log = run_roughly("address", (canond_options){0}, 1, steps);
    size_t pages = 0;
    for (size_t lost = 0; lost < log->count; lost++) {
        if (!log->facts[lost].value || log->facts[lost].key[0] == 'D')
            continue;
        canond_dictionary *dictionary = open_dictionary("address", (canond_options){0});
        replay(dictionary, log, 0, lost);
        cr_assert_eq(canond_settle(dictionary), CANOND_NOT_FOUND);
        canond_dictionary_free(dictionary);
        pages++;
    }
    cr_assert_gt(pages, 10);

    canond_dictionary *dictionary = open_dictionary("name", (canond_options){0});
    cr_assert_eq(load_image(dictionary, log), CANOND_CONFLICT);
    canond_dictionary_free(dictionary);
    for (size_t at = 8; at < log->image_size; at += 1 + at / 3) {
        log->image[at] ^= 4;
        dictionary = open_dictionary("address", (canond_options){0});
        cr_assert_eq(load_image(dictionary, log), CANOND_DAMAGED, "byte %zu", at);
        canond_dictionary_free(dictionary);
        log->image[at] ^= 4;
    }
    free_log(log);
    free(steps);
}

Test(replicas, keep_the_log_bounded_under_endless_repeats)
{
    struct log *log = calloc(1, sizeof *log);
    canond_options options = {.transactional = true};
    canond_dictionary *dictionary = open_dictionary("address", options);
    for (int i = 0; i < 3000; i++) {
        char text[TEXT_SIZE];
        (void)snprintf(text, sizeof text, "%d Larkspur Road", 1 + i % 100);
        learn(dictionary, text);
        cr_assert_eq(canond_changed_facts(dictionary, append_fact, log), CANOND_OK);
        cr_assert_eq(canond_commit(dictionary), CANOND_OK);
    }
    size_t live = 0;
    for (size_t i = 0; i < log->count; i++)
        live += log->facts[i].value != NULL;
    cr_assert_lt(live, 100);
    canond_dictionary *restored = restart("address", options, log, false);
    cr_assert_eq(committed_summary(restored), committed_summary(dictionary));
    canond_dictionary_free(restored);
    canond_dictionary_free(dictionary);
    free_log(log);
}
