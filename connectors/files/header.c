#include "connectors/files/header.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "connectors/error.h"

#define SEPARATORS ",;\t|"
#define MOST_TITLE_LINES 50
#define LOOSE_SIZE 256
#define MOST_LISTED 300 /* bytes of column names in a message */

const char *const header_added_columns[] = {"canonical", "cluster",   "match", "confidence",
                                            "differs",   "reference", NULL};

/* A line of the text, read with the separator that suits it best. */
struct candidate {
    size_t offset;
    struct csv_dialect dialect;
    size_t filled; /* cells that are not empty */
};

/* "Street Name" and "STREET_NAME" are both "streetname". */
static canond_bytes loosen(canond_bytes name, char loose[LOOSE_SIZE])
{
    size_t size = 0;
    for (size_t at = 0; at < name.size && size + 4 < LOOSE_SIZE;) {
        utf8proc_int32_t point;
        utf8proc_ssize_t taken =
            utf8proc_iterate((const uint8_t *)name.data + at, (ssize_t)(name.size - at), &point);
        at += taken > 0 ? (size_t)taken : 1;
        if (taken > 0 && point != '_' && point != '"' && point > ' ' &&
            utf8proc_category(point) != UTF8PROC_CATEGORY_ZS)
            size += (size_t)utf8proc_encode_char(utf8proc_tolower(point), (uint8_t *)loose + size);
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
        if (bytes_equal(row->cells[i].text, bytes_of(name))) {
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
static void read_line(const struct header_search *search, size_t offset, struct csv_row *row,
                      struct candidate *named, struct candidate *any)
{
    size_t named_cells = 0, any_cells = 0;
    *named = *any = (struct candidate){0};
    const char given[] = {search->separator, '\0'};
    for (const char *separator = *given ? given : SEPARATORS; *separator; separator++) {
        struct candidate line = {offset, {*separator, search->newline, *separator == '\t'}, 0};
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
        char name[64] = "";
        for (size_t at = 0; at < row->cells[i].text.size && at + 1 < sizeof name; at++)
            name[at] =
                iscntrl((unsigned char)row->cells[i].text.data[at]) ? ' ' : row->cells[i].text.data[at];
        if (strlen(error->message) > MOST_LISTED) {
            error_set(error, "%s and %zu more", error->message, row->count - i);
            break;
        }
        error_set(error, "%s%s \"%s\"", error->message, i ? "," : "", name);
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
                              .clashes = count_clashes(row)};
    for (size_t i = 0; i < search->name_count; i++)
        if (!place_name(search, row, search->names[i], &header->columns[i], error))
            return HEADER_REFUSED;
    return HEADER_FOUND;
}

enum header_status header_find(const struct header_search *search, struct csv_row *row, struct header *header,
                               canond_error *error)
{
    struct candidate found = {0}, widest = {0};
    size_t lines = 0, offset = 0;
    for (; lines < MOST_TITLE_LINES && offset < search->text.size; lines++) {
        struct candidate named, any;
        read_line(search, offset, row, &named, &any);
        if (any.filled > widest.filled && (widest.filled < 2 || any.filled > 2 * widest.filled))
            widest = any;
        /* A title may be the very name that we look for, so a lone name gives way to a fuller row. */
        bool names_decide = search->name_count > 0 && !search->numbered;
        if (named.filled > 0 && (!found.filled || (names_decide && found.filled == 1 && named.filled > 1)))
            found = named;
        const char *end = memchr(search->text.data + offset, search->newline, search->text.size - offset);
        if (!end)
            break;
        offset = (size_t)(end + 1 - search->text.data);
    }
    if (!found.filled && lines < MOST_TITLE_LINES && !search->last && !search->final)
        return HEADER_NEEDS_TEXT;
    /* With no name to go by, one cell above wider rows may be a title or a header, and only the user knows.
     */
    if (!found.filled || (search->name_count == 0 && widest.filled > 1))
        return refuse(search, widest, row, error);
    return accept(search, found, row, header, error);
}
