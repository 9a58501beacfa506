#include "daemon/pipeline/changelog.h"
#include "daemon/pipeline/house_number.h"
#include "daemon/pipeline/marker.h"
#include "daemon/pipeline/route.h"
#include "daemon/pipeline/starts.h"

#include <criterion/criterion.h>

Test(pipeline, spellings_of_an_address_share_a_house_number)
{
    static const struct {
        uint64_t number;
        const char *spellings[8];
    } cases[] = {
        {14,
         {"14 Mill Lane", "Mill Lane, 14", "No14 Mill Ln LS9 4QZ", "LS94QZ, 014 Mill Lane", "#14 Mill Lane"}},
        {14,
         {"Flat 2, 14 Mill Lane", "14 Mill Lane Flat 2", "Apt. B-2 14 Mill Lane",
          "2nd floor, 14-16 Mill Lane"}},
        {14, {"14A Mill Lane", "14 1/2 Mill Lane", "１４ Mill Lane", "Mill Lane #3, 14"}},
        {180, {"180 W 21st St", "180 West Twenty-First Street, 10011-1234", "180 W 21 St", "W 21st St 180"}},
        {10500, {"10500 Perry Highway", "10500 Perry Hwy Ste 4, 15090", "Perry Road, 10500, 15090"}},
        {14750, {"14750 State Highway 37", "14750 SR 37, PO Box 12"}},
        {5, {"Hauptstr. 5", "10115 Berlin, Hauptstraße 5", "Hauptstrasse 5, 10115 Berlin"}},
        {8, {"Reigerkade 8, 3999 ZK", "Reigerkade 8 3999ZK", "Reigerkade 8"}},
        {418, {"PO Box 418", "P.O. Box 418, Alder Creek 97001"}},
        {0, {"Rose Cottage", "Rose Cottage, GU34 5AR", "Rose Cottage, 15213", "Rose Cottage V7B 1Y7", ""}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (const char *const *spelling = cases[i].spellings; *spelling; spelling++)
            cr_expect_eq(house_number_of(bytes_of(*spelling)), cases[i].number, "%s", *spelling);
}

/* Stored shards depend on these values. A rule that changes them needs a new name. */
Test(pipeline, routing_is_frozen)
{
    canond_input input = {.string = bytes_of("14 Mill Lane"), .scope = bytes_of("shop-1")};
    cr_expect_str_eq(route_name(CONFIG_ROUTE_SCOPE), "scope/1");
    cr_expect_eq(route_shard(CONFIG_ROUTE_SCOPE, 1000, &input), 767);
    cr_expect_str_eq(route_name(CONFIG_ROUTE_HOUSE_NUMBER), "house_number/1");
    cr_expect_eq(route_shard(CONFIG_ROUTE_HOUSE_NUMBER, 1000, &input), 853);
    cr_expect_eq(starts_reader_of("orders", 3, 1000), 742);
}

Test(pipeline, any_changed_bit_of_a_changelog_record_is_noticed)
{
    struct buffer value = {0};
    canond_bytes key = bytes_of("addresses:1"), payload;
    uint64_t identity;
    canond_error error;
    changelog_wrap(&value, 77, key, bytes_of("payload"));
    cr_assert(changelog_unwrap(key, buffer_bytes(&value), &identity, &payload, &error));
    cr_expect(identity == 77 && bytes_equal(payload, bytes_of("payload")));
    cr_expect_not(
        changelog_unwrap(bytes_of("addresses:2"), buffer_bytes(&value), &identity, &payload, &error));
    for (size_t bit = 0; bit < value.size * 8; bit++) {
        ((unsigned char *)value.data)[bit / 8] ^= 1U << bit % 8;
        cr_expect_not(changelog_unwrap(key, buffer_bytes(&value), &identity, &payload, &error));
        ((unsigned char *)value.data)[bit / 8] ^= 1U << bit % 8;
    }
    value.data[0] = 2;
    changelog_unwrap(key, buffer_bytes(&value), &identity, &payload, &error);
    cr_expect(strstr(error.message, "format 2"));
    buffer_free(&value);
}

Test(pipeline, a_marker_reads_back_and_a_cut_one_does_not)
{
    const char *text = "routing scope/1\ndictionary addresses address 5 4 3\nnext orders 7 81234\nnext "
                       "orders 8 9 7 123\nmoved 8\n";
    struct marker marker = {0};
    struct buffer written = {0};
    cr_assert(marker_read(&marker, bytes_of(text)));
    cr_expect_eq(marker_find(&marker, "orders", 7)->committed, 81234);
    marker_write(&marker, &written);
    cr_expect(bytes_equal(buffer_bytes(&written), bytes_of(text)));
    for (size_t size = 0; size < strlen(text); size++)
        cr_expect_eq(marker_read(&marker, (canond_bytes){text, size}), size > 0 && text[size - 1] == '\n');
    cr_expect_not(marker_read(&marker, bytes_of("routing none\nnext orders 0 -1\n")));
    marker_clear(&marker);
    buffer_free(&written);
}
