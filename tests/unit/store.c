/* The store against a plain array of the facts that should be live. */
#include <fcntl.h>
#include <unistd.h>

#include "connectors/store/log.h"
#include "index/base/hash.h"
#include "tests/unit/scratch.h"

#define KEYS 60

static struct directory folder;
static struct store *store;
static canond_error error;
static struct live {
    uint64_t sequence, hash;
} expected[KEYS], found[KEYS];

static void set_up(void)
{
    scratch_make();
    srandom(1);
    cr_assert_eq(directory_open(&folder, scratch, true, &error), CANOND_OK);
    cr_assert_eq(store_open(&folder, &store, &error), CANOND_OK, "%s", error.message);
}

static void close_store(void)
{
    store_close(store);
    store = NULL;
}

static void tear_down(void)
{
    close_store();
    directory_close(&folder);
    scratch_remove();
}

TestSuite(store, .init = set_up, .fini = tear_down);

static void write_random_batch(void)
{
    static char bytes[9000];
    struct buffer batch = {0};
    uint64_t sequence = store_sequence(store);
    for (long count = random() % 20; count > 0; count--, sequence++) {
        char key = (char)(random() % KEYS);
        canond_bytes value = {bytes, random() % 4 ? random() % sizeof bytes : 0};
        for (size_t i = 0; i < value.size; i += 50)
            bytes[i] = (char)random();
        bool deletion = random() % 5 == 0;
        expected[(int)key] =
            deletion ? (struct live){0} : (struct live){sequence, hash_bytes(bytes, value.size, 0)};
        store_batch_add(&batch, (canond_bytes){&key, 1}, deletion ? (canond_bytes){0} : value);
    }
    cr_assert(store_write(store, buffer_bytes(&batch), bytes_of("catalog"), false, &error), "%s",
              error.message);
    buffer_free(&batch);
}

static bool note_fact(void *context, uint64_t sequence, canond_bytes key, canond_bytes value)
{
    uint64_t *next = context;
    cr_assert_geq(sequence, *next);
    *next = sequence + 1;
    found[(int)*key.data] = (struct live){sequence, hash_bytes(value.data, value.size, 0)};
    return true;
}

static void check_facts_from(uint64_t from)
{
    memset(found, 0, sizeof found);
    cr_assert_eq(store_read(store, from, note_fact, &(uint64_t){from}, &error), CANOND_OK, "%s",
                 error.message);
    for (int key = 0; key < KEYS; key++) {
        struct live wanted = expected[key].sequence >= from ? expected[key] : (struct live){0};
        cr_assert(found[key].sequence == wanted.sequence && found[key].hash == wanted.hash, "key %d", key);
    }
    cr_assert(bytes_equal(store_catalog(store), bytes_of("catalog")));
}

Test(store, keeps_the_last_value_of_each_key_in_order)
{
    for (int round = 0; round < 60; round++) {
        write_random_batch();
        if (round % 7 == 0)
            cr_assert(store_rewrite(store, &error));
        if (round % 11 == 0) {
            close_store();
            cr_assert_eq(store_open(&folder, &store, &error), CANOND_OK, "%s", error.message);
        }
        check_facts_from(0);
        check_facts_from(store_sequence(store) / 2);
    }
}

/* Most of the flips land where a page keeps its structure. */
Test(store, damage_is_either_named_or_harmless)
{
    for (int round = 0; round < 5; round++)
        write_random_batch();
    close_store();
    int file = open(scratch_path(LOG_FILE), O_RDWR);
    long pages = lseek(file, 0, SEEK_END) / 4096, named = 0;
    for (int round = 0; round < 200; round++) {
        off_t at = round % 4 ? random() % pages * 4096 + random() % (round % 2 ? 32 : 4096)
                             : random() % 2 * 4096 + random() % 152;
        char sound, flipped;
        cr_assert_eq(pread(file, &sound, 1, at), 1);
        flipped = (char)(sound ^ 1 << random() % 8);
        cr_assert_eq(pwrite(file, &flipped, 1, at), 1);
        canond_status status = store_open(&folder, &store, &error);
        if (status == CANOND_OK)
            check_facts_from(0);
        else
            cr_assert_eq(status, CANOND_DAMAGED, "byte %ld: %s", at, error.message);
        named += status == CANOND_DAMAGED;
        close_store();
        cr_assert_eq(pwrite(file, &sound, 1, at), 1);
    }
    close(file);
    cr_assert_gt(named, 50);
}

Test(store, an_erasure_is_remembered_until_the_rewrite)
{
    cr_assert(store_write(store, (canond_bytes){0}, bytes_of("catalog"), true, &error));
    close_store();
    cr_assert_eq(store_open(&folder, &store, &error), CANOND_OK);
    cr_assert(store_holds_erased_text(store));
    cr_assert(store_rewrite(store, &error));
    cr_assert_not(store_holds_erased_text(store));
}

Test(store, a_newer_format_is_refused_by_name)
{
    close_store();
    struct log log;
    MDB_txn *transaction;
    uint64_t head[2] = {0, FOLDER_FORMAT + 1};
    head[0] = hash_bytes(&head[1], sizeof head[1], 0);
    cr_assert_eq(log_open(&log, &folder, LOG_FILE, LOG_WRITE), 0);
    cr_assert_eq(mdb_txn_begin(log.environment, NULL, 0, &transaction), 0);
    cr_assert_eq(mdb_put(transaction, log.heads, &(MDB_val){4, "head"}, &(MDB_val){sizeof head, head}, 0), 0);
    cr_assert_eq(mdb_txn_commit(transaction), 0);
    log_close(&log);
    cr_assert_eq(store_open(&folder, &store, &error), CANOND_CONFLICT);
    cr_assert(strstr(error.message, "newer format"));
}
