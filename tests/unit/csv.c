/* What is written as CSV reads back the same, wherever the text is cut. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "connectors/files/csv.h"

#define CELLS 3

static struct csv_row row;

Test(csv, cells_survive_a_round_trip)
{
    static const char letters[] = "ab \"',;\t\r\n=-@";
    srandom(1);
    for (int round = 0; round < 5000; round++) {
        struct csv_dialect dialect = {",;\t|"[round % 4], '\n', round % 4 == 2, false};
        char space[CELLS][6];
        canond_bytes cells[CELLS];
        struct buffer text = {0};
        for (int i = 0; i < CELLS; i++) {
            cells[i] = (canond_bytes){space[i], random() % sizeof space[i]};
            for (size_t at = 0; at < cells[i].size; at++)
                space[i][at] = letters[random() % strlen(letters)];
            csv_append_safe(&text, cells[i], dialect.separator);
            buffer_append_byte(&text, (char)(i + 1 < CELLS ? dialect.separator : '\n'));
        }

        canond_bytes start = {text.data, random() % text.size};
        cr_assert_eq(csv_scan(start, false, dialect, &row), CSV_INCOMPLETE, "round %d", round);
        cr_assert_eq(csv_scan(buffer_bytes(&text), false, dialect, &row), CSV_ROW, "round %d", round);
        cr_assert(row.count == CELLS && row.size == text.size, "round %d", round);
        for (int i = 0; i < CELLS; i++) {
            char read[16];
            canond_bytes cell = {read, (size_t)(csv_unquote(read, &row.cells[i]) - read)};
            cr_assert(cell.size == 0 || !strchr("=+-@\t\r", *read), "round %d", round);
            cr_assert(bytes_equal(csv_without_guard(cell), cells[i]), "round %d", round);
        }
        buffer_free(&text);
    }
}

Test(csv, a_byte_that_needs_quotes_is_seen_at_every_place)
{
    char text[20];
    for (size_t size = 1; size <= sizeof text; size++) {
        for (size_t at = 0; at < size; at++) {
            for (int byte = 0; byte < 256; byte++) {
                memset(text, size % 2 ? 'a' : 0xAC, size);
                text[at] = (char)byte;
                bool wanted = byte <= '\r' || byte == '"' || byte == ',';
                if (bytes_hold_any((canond_bytes){text, size}, '\r' + 1, "\",", 2) != wanted)
                    cr_assert_fail("byte %d at %zu of %zu", byte, at, size);
            }
        }
    }
}
