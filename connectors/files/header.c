#include "connectors/files/header.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "connectors/error.h"
#include "index/base/hash.h"
#include "index/text/utf8.h"

#define SEPARATORS ",;\t|"
#define LOOSE_SIZE 256
#define SHOWN_SIZE 64
#define MOST_PARTS 4    /* of a letter and its accents */
#define MOST_LISTED 300 /* bytes of column names in a message */

const char *const header_added_columns[] = {"canonical", "cluster",   "match", "confidence",
                                            "differs",   "reference", NULL};

/* A line of the text, read with the separator that suits it best. */
struct candidate {
    size_t offset;
    struct csv_dialect dialect;
    size_t filled; /* cells that are not empty */
    size_t number; /* of the line, from 1 */
};

/* "Street Name" and "STREET_NAME" are both "streetname". */
static canond_bytes loosen(canond_bytes name, char loose[LOOSE_SIZE])
{
    size_t size = 0;
    for (size_t at = 0; at < name.size && size + MOST_PARTS * sizeof(utf8proc_int32_t) < LOOSE_SIZE;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t taken =
            utf8proc_iterate((const uint8_t *)name.data + at, (ssize_t)(name.size - at), &point);
        at += taken > 0 ? (size_t)taken : 1;
        if (taken <= 0 || point == '_' || point == '"' || point <= ' ' ||
            utf8proc_category(point) == UTF8PROC_CATEGORY_ZS)
            continue;
        utf8proc_int32_t parts[MOST_PARTS];
        utf8proc_ssize_t count = utf8proc_decompose_char(
            point, parts, MOST_PARTS, UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_IGNORE, NULL);
        for (utf8proc_ssize_t i = 0; i < count && i < MOST_PARTS; i++)
            size += (size_t)utf8proc_encode_char(parts[i], (uint8_t *)loose + size);
    }
    return (canond_bytes){loose, size};
}

/* Returns how many columns have the name. One that has it exactly outranks the rest. */
static size_t find_column(const struct csv_row *row, const char *name, size_t *column)
{
    char wanted_space[LOOSE_SIZE], cell_space[LOOSE_SIZE];
    canond_bytes wanted = loosen(bytes_of(name), wanted_space);
    size_t exact = 0, loose = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (bytes_are(row->cells[i].text, name)) {
            exact++;
            *column = i;
        } else if (!exact && wanted.size && bytes_equal(loosen(row->cells[i].text, cell_space), wanted)) {
            loose++;
            *column = i;
        }
    }
    return exact ? exact : loose;
}

static enum csv_status scan(const struct header_search *search, struct candidate *line, struct csv_row *row)
{
    canond_bytes rest = {search->text.data + line->offset, search->text.size - line->offset};
    enum csv_status status = csv_scan(rest, search->last, line->dialect, row);
    line->filled = 0;
    for (size_t i = 0; status == CSV_ROW && i < row->count; i++)
        line->filled += row->cells[i].text.size > 0;
    return status;
}

static bool has_names(const struct header_search *search, const struct csv_row *row)
{
    for (size_t i = 0; !search->numbered && i < search->name_count; i++)
        if (!find_column(row, search->names[i], &(size_t){0}))
            return false;
    return true;
}

/* `named` gets the best reading of the line that has all the names, and `any` the best of all. */
static void read_line(const struct header_search *search, size_t offset, size_t number, struct csv_row *row,
                      struct candidate *named, struct candidate *any)
{
    size_t named_cells = 0, any_cells = 0;
    *named = *any = (struct candidate){0};
    const char given[] = {search->separator, '\0'};
    for (const char *separator = *given ? given : SEPARATORS; *separator; separator++) {
        struct candidate line = {offset, {*separator, search->newline, *separator == '\t', false}, 0, number};
        if (scan(search, &line, row) != CSV_ROW)
            continue;
        /* A tab between cells is meant, where a comma may be part of the text. */
        size_t cells = *separator == '\t' && row->count > 1 ? CSV_MAX_COLUMNS : row->count;
        if (cells > any_cells) {
            *any = line;
            any_cells = cells;
        }
        if (cells > named_cells && has_names(search, row)) {
            *named = line;
            named_cells = cells;
        }
    }
}

/* Fit for a message: on one line, and cut between letters. `text` is zeroed. */
static const char *shown(const struct csv_cell *cell, char text[SHOWN_SIZE])
{
    size_t size = utf8_valid_size(
        (canond_bytes){cell->text.data, cell->text.size < SHOWN_SIZE ? cell->text.size : SHOWN_SIZE - 1});
    for (size_t at = 0; at < size; at++)
        text[at] = iscntrl((unsigned char)cell->text.data[at]) ? ' ' : cell->text.data[at];
    return text;
}

static enum header_status refuse(const struct header_search *search, struct candidate line,
                                 struct csv_row *row, canond_error *error)
{
    if (!line.filled || scan(search, &line, row) != CSV_ROW) {
        error_set(error, "there is no header row");
        return HEADER_REFUSED;
    }
    error_set(error, "choose a column with --field");
    for (size_t i = search->name_count; i-- > 0;)
        if (!find_column(row, search->names[i], &(size_t){0}))
            error_set(error, "there is no column \"%s\"", search->names[i]);
    error_set(error, "%s; the columns are", error->message);
    for (size_t i = 0; i < row->count; i++) {
        if (strlen(error->message) > MOST_LISTED) {
            error_set(error, "%s and %zu more", error->message, row->count - i);
            break;
        }
        error_set(error, "%s%s \"%s\"", error->message, i ? "," : "",
                  shown(&row->cells[i], (char[SHOWN_SIZE]){0}));
    }
    return HEADER_REFUSED;
}

static bool place_name(const struct header_search *search, const struct csv_row *row, const char *name,
                       size_t *column, canond_error *error)
{
    if (!search->numbered)
        return find_column(row, name, column) == 1 ||
               error_set(error, "several columns are called \"%s\"", name);
    char *end;
    *column = strtoul(name, &end, 10) - 1;
    return (!*end && *column < row->count) ||
           error_set(error, "with --no-header, a column is a number from 1 to %zu, not \"%s\"", row->count,
                     name);
}

static size_t count_clashes(const struct csv_row *row)
{
    char name[LOOSE_SIZE] = "";
    char *end = name;
    for (size_t clashes = 0;; clashes++, end = stpcpy(end, HEADER_PREFIX)) {
        bool taken = false;
        for (const char *const *added = header_added_columns; *added; added++) {
            stpcpy(end, *added);
            taken |= find_column(row, name, &(size_t){0}) > 0;
        }
        if (!taken || end - name > LOOSE_SIZE / 2)
            return clashes;
    }
}

/* Names settle which separator is meant, and without them only the user can. */
static bool is_separator_in_doubt(const struct header_search *search, struct candidate line,
                                  struct csv_row *row)
{
    char chosen = line.dialect.separator;
    if (!search->numbered || search->separator || chosen == '\t')
        return false;
    for (const char *other = SEPARATORS; *other; other++) {
        line.dialect.separator = *other;
        if (*other != chosen && scan(search, &line, row) == CSV_ROW && row->count > 1)
            return true;
    }
    return false;
}

static size_t cell_bytes(const struct csv_row *row)
{
    size_t bytes = 0;
    for (size_t i = 0; i < row->count; i++)
        bytes += row->cells[i].text.size;
    return bytes;
}

static struct header_print print_of(const struct csv_row *row)
{
    struct header_print print = {.bytes = cell_bytes(row)};
    for (size_t i = 0; i < row->count; i++) {
        uint64_t name = 0;
        for (size_t at = 0; at < row->cells[i].text.size; at++)
            name = name * 257 + (uint64_t)tolower((unsigned char)row->cells[i].text.data[at]);
        print.in_order = hash_mix(print.in_order + 1, name);
        print.in_any_order += hash_mix(1, name);
    }
    return print;
}

enum header_likeness header_compare(const struct header *header, const struct csv_row *row)
{
    if (header->size == 0 || row->count != header->column_count || cell_bytes(row) != header->print.bytes)
        return HEADER_UNLIKE;
    struct header_print print = print_of(row);
    if (print.in_any_order != header->print.in_any_order)
        return HEADER_UNLIKE;
    return print.in_order == header->print.in_order ? HEADER_ALIKE : HEADER_REORDERED;
}

static enum header_status accept(const struct header_search *search, struct candidate line,
                                 struct csv_row *row, struct header *header, canond_error *error)
{
    if (is_separator_in_doubt(search, line, row)) {
        error_set(error, "the first row can be split in several ways; name the --separator");
        return HEADER_REFUSED;
    }
    scan(search, &line, row);
    *header = (struct header){.dialect = line.dialect,
                              .offset = line.offset,
                              .size = search->numbered ? 0 : row->size,
                              .column_count = row->count,
                              .print = print_of(row),
                              .clashes = count_clashes(row)};
    for (size_t i = 0; i < search->name_count; i++)
        if (!place_name(search, row, search->names[i], &header->columns[i], error))
            return HEADER_REFUSED;
    return HEADER_FOUND;
}

static size_t next_line(const struct header_search *search, size_t offset)
{
    const char *end = memchr(search->text.data + offset, search->newline, search->text.size - offset);
    return end ? (size_t)(end + 1 - search->text.data) : search->text.size;
}

/* A value may happen to be the name, and taking its row for the header would leave all above it unanswered.
 * Titles are emptier than a header, or stand apart from it. `lone` is an earlier line with the name alone. */
static bool may_be_data(const struct header_search *search, struct candidate found, struct candidate lone,
                        struct csv_row *row)
{
    size_t as_full = 0, since_gap = 0;
    for (struct candidate line = {.dialect = found.dialect}; line.offset < found.offset;
         line.offset = next_line(search, line.offset)) {
        if (scan(search, &line, row) == CSV_ROW && line.filled == 0) {
            as_full = since_gap = 0;
        } else {
            as_full += line.filled >= found.filled;
            since_gap++;
        }
    }
    if (lone.filled && found.number > lone.number + 1 && since_gap >= found.number - lone.number)
        return true;
    /* The fewer cells they have, the more such lines it takes to look like a table. */
    return as_full > 0 && as_full + found.filled > 3;
}

/* A title may be the very name that we look for, and stands in the first column. */
static bool may_be_title(const struct header_search *search, struct candidate line, struct csv_row *row)
{
    return search->name_count > 0 && !search->numbered && line.filled == 1 &&
           scan(search, &line, row) == CSV_ROW && row->cells[0].text.size > 0;
}

enum header_status header_find(const struct header_search *search, struct csv_row *row, struct header *header,
                               canond_error *error)
{
    struct candidate found = {0}, lone = {0}, widest = {0};
    size_t number = 1, last_number = search->line ? search->line : HEADER_LAST_LINE;
    for (size_t offset = 0; number <= last_number && offset < search->text.size; number++) {
        struct candidate named = {0}, any = {0};
        if (number >= search->line)
            read_line(search, offset, number, row, &named, &any);
        if (any.filled > widest.filled && (widest.filled < 2 || any.filled > 2 * widest.filled))
            widest = any;
        if (named.filled > (found.filled ? 1 : 0) && (!found.filled || may_be_title(search, found, row))) {
            lone = found;
            found = named;
        }
        offset = next_line(search, offset);
        if (search->text.data[offset - 1] != search->newline)
            break;
    }
    if (!found.filled && number <= last_number && !search->last && !search->final)
        return HEADER_NEEDS_TEXT;
    /* With no name to go by, one cell above wider rows may be a title or a header, and only the user knows.
     */
    if (!found.filled || (search->name_count == 0 && widest.filled > 1))
        return refuse(search, widest, row, error);
    if (search->must_be_named && !search->name_count && !search->numbered && !search->line) {
        scan(search, &found, row);
        error_set(error, "\"%s\" may be a header or the first entry; give --header-line %zu or --no-header",
                  shown(row->cells, (char[SHOWN_SIZE]){0}), found.number);
        return HEADER_REFUSED;
    }
    if (!search->line && may_be_data(search, found, lone, row)) {
        error_set(error,
                  "line %zu has the named columns, but the lines above it look like rows of the table; check "
                  "--field, or give the header's line with --header-line",
                  found.number);
        return HEADER_REFUSED;
    }
    return accept(search, found, row, header, error);
}
