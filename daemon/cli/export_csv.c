#include "daemon/cli/export_csv.h"

#include <ctype.h>
#include <strings.h>

#include "connectors/error.h"
#include "connectors/files/csv.h"

enum column {
    KIND,
    SCOPE,
    STRING,
    CANONICAL,
    CLUSTER,
    REFERENCE,
    COUNT,
    MATCH,
    CONFIDENCE,
    TIME,
    MASTER,
    FOUNDER,
    ID,
    OTHER,
    NOTE,
    MARGIN,
    COLUMN_COUNT,
};

_Static_assert(COLUMN_COUNT <= TABLE_MAX_EXTRAS, "a table can read every column");

static const char *const column_names[COLUMN_COUNT] = {
    "kind",       "scope",   "string", "canonical", "cluster", "reference", "count", "match",
    "confidence", "time_ms", "master", "founder",   "id",      "other",     "note",  "margin"};

#define YES "yes"
#define NUMBER_SIZE 24

struct cells {
    canond_bytes text[COLUMN_COUNT];
    char space[COLUMN_COUNT][NUMBER_SIZE];
};

static void set_id(struct cells *cells, enum column column, canond_id id)
{
    cells->text[column] = (canond_bytes){cells->space[column], canond_id_format(id, cells->space[column])};
}

/* `decimals` of its digits go behind the point. */
static void set_number(struct cells *cells, enum column column, uint64_t number, int decimals)
{
    char *end = cells->space[column] + NUMBER_SIZE, *first = end;
    for (int digit = 0; number || digit <= decimals; digit++, number /= 10) {
        if (decimals && digit == decimals)
            *--first = '.';
        *--first = (char)('0' + number % 10);
    }
    cells->text[column] = (canond_bytes){first, (size_t)(end - first)};
}

static void set_time(struct cells *cells, int64_t time_ms)
{
    if (time_ms > 0)
        set_number(cells, TIME, (uint64_t)time_ms, 0);
}

static void set_entry(struct cells *cells, const canond_entry *entry)
{
    cells->text[KIND] = bytes_of("string");
    cells->text[SCOPE] = entry->scope;
    cells->text[STRING] = entry->string;
    cells->text[CANONICAL] = entry->answer.canonical;
    cells->text[REFERENCE] = entry->answer.reference;
    cells->text[MATCH] = bytes_of(canond_match_name(entry->answer.match));
    cells->text[MASTER] = bytes_of(entry->master ? YES : NULL);
    cells->text[FOUNDER] = bytes_of(entry->founder ? YES : NULL);
    set_id(cells, CLUSTER, entry->answer.cluster);
    set_number(cells, COUNT, entry->count, 0);
    set_number(cells, CONFIDENCE, (uint64_t)(entry->answer.confidence * 100 + 0.5F), 2);
    set_number(cells, MARGIN, entry->margin, 0);
    set_time(cells, entry->timestamp_ms);
}

static void set_retired(struct cells *cells, const canond_cluster *retired)
{
    cells->text[KIND] = bytes_of("retired");
    cells->text[SCOPE] = retired->scope;
    cells->text[STRING] = retired->founder;
    cells->text[CANONICAL] = retired->canonical;
    set_id(cells, CLUSTER, retired->current);
    set_id(cells, ID, retired->id);
}

static void set_rule(struct cells *cells, const canond_rule *rule)
{
    cells->text[KIND] = bytes_of(canond_rule_kind_name(rule->kind));
    cells->text[SCOPE] = rule->scope;
    cells->text[STRING] = rule->a;
    cells->text[OTHER] = rule->b;
    cells->text[NOTE] = rule->note;
    set_id(cells, ID, rule->id);
    set_time(cells, rule->time_ms);
}

static void set_issued(struct cells *cells, canond_id last_id)
{
    cells->text[KIND] = bytes_of("issued");
    set_id(cells, ID, last_id);
}

void export_csv_append_header(struct buffer *out)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        buffer_append_text(out, column_names[i]);
        buffer_append_byte(out, i + 1 < COLUMN_COUNT ? ',' : '\n');
    }
}

void export_csv_append(struct buffer *out, const struct item *item)
{
    struct cells cells;
    memset(cells.text, 0, sizeof cells.text);
    if (item->kind == ITEM_STRING)
        set_entry(&cells, &item->entry);
    else if (item->kind == ITEM_RETIRED)
        set_retired(&cells, &item->retired);
    else if (item->kind == ITEM_ISSUED)
        set_issued(&cells, item->last_id);
    else
        set_rule(&cells, &item->rule);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        csv_append_safe(out, cells.text[i], ',');
        buffer_append_byte(out, i + 1 < COLUMN_COUNT ? ',' : '\n');
    }
}

static uint32_t column_bit(const char *word, size_t size)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (strlen(column_names[i]) == size && strncasecmp(word, column_names[i], size) == 0)
            return 1U << i;
    return 0;
}

/* Most of the names will do, so that an export which has lost a column is refused, not taken for a list. */
bool export_csv_has_header(canond_bytes text)
{
    uint32_t named = 0;
    for (size_t at = 0, word = 0; at < text.size; at++) {
        if (isalnum((unsigned char)text.data[at]) || text.data[at] == '_')
            continue;
        named |= column_bit(text.data + word, at - word);
        if (__builtin_popcount(named) > COLUMN_COUNT / 2)
            return true;
        named = text.data[at] == '\n' || text.data[at] == '\r' ? 0 : named;
        word = at + 1;
    }
    return false;
}

void export_csv_layout(struct table_layout *layout)
{
    layout->format = TABLE_CSV;
    memcpy(layout->extras, column_names, sizeof column_names);
    layout->extra_count = COLUMN_COUNT;
}

/* Notes the first column that makes no sense. */
struct reading {
    const canond_bytes *cells;
    const char *bad_column;
};

static void require(struct reading *reading, enum column column, bool sound)
{
    if (!sound && !reading->bad_column)
        reading->bad_column = column_names[column];
}

static canond_bytes read_text(const struct reading *reading, enum column column)
{
    return csv_without_guard(reading->cells[column]);
}

static canond_id read_id(struct reading *reading, enum column column, bool needed)
{
    canond_id id = canond_id_parse(reading->cells[column]);
    require(reading, column, id || (!needed && reading->cells[column].size == 0));
    return id;
}

/* The inverse of set_number; a spreadsheet may have dropped zeros, or made the point a comma. */
static int64_t read_number(struct reading *reading, enum column column, int decimals)
{
    canond_bytes text = reading->cells[column];
    int64_t number = 0;
    bool sound = true, behind_point = false;
    for (const char *next = text.data; sound && next < text.data + text.size; next++) {
        if (decimals && !behind_point && (*next == '.' || *next == ',')) {
            behind_point = true;
            continue;
        }
        decimals -= behind_point;
        sound = isdigit((unsigned char)*next) && decimals >= 0 && number < INT64_MAX / 10000;
        number = sound ? number * 10 + (*next - '0') : 0;
    }
    require(reading, column, sound);
    while (decimals-- > 0)
        number *= 10;
    return number;
}

static bool read_flag(struct reading *reading, enum column column)
{
    require(reading, column, reading->cells[column].size == 0 || bytes_are(reading->cells[column], YES));
    return reading->cells[column].size > 0;
}

static canond_entry read_entry(struct reading *reading)
{
    canond_entry entry = {.scope = read_text(reading, SCOPE),
                          .string = read_text(reading, STRING),
                          .count = (uint64_t)read_number(reading, COUNT, 0),
                          .timestamp_ms = read_number(reading, TIME, 0),
                          .master = read_flag(reading, MASTER),
                          .founder = read_flag(reading, FOUNDER),
                          .answer = {.cluster = read_id(reading, CLUSTER, false),
                                     .canonical = read_text(reading, CANONICAL),
                                     .reference = read_text(reading, REFERENCE),
                                     .confidence = (float)read_number(reading, CONFIDENCE, 2) / 100}};
    int64_t margin = read_number(reading, MARGIN, 0);
    entry.margin = (uint8_t)margin;
    require(reading, MARGIN, margin <= UINT8_MAX);
    require(reading, CONFIDENCE, entry.answer.confidence <= 1);
    entry.answer.match = match_of_name(reading->cells[MATCH]);
    return entry;
}

static canond_rule read_rule(struct reading *reading)
{
    canond_rule_kind kind;
    require(reading, KIND, rule_kind_of_name(reading->cells[KIND], &kind));
    return (canond_rule){.id = read_id(reading, ID, false),
                         .kind = kind,
                         .scope = read_text(reading, SCOPE),
                         .a = read_text(reading, STRING),
                         .b = read_text(reading, OTHER),
                         .note = read_text(reading, NOTE),
                         .time_ms = read_number(reading, TIME, 0)};
}

bool export_csv_read(const canond_bytes *cells, struct item *item, canond_error *error)
{
    struct reading reading = {cells, NULL};
    if (cells[KIND].size == 0 && cells[STRING].size == 0)
        *item = (struct item){.kind = ITEM_MASTER}; /* an empty row, or the header */
    else if (bytes_are(cells[KIND], "string"))
        *item = (struct item){.kind = ITEM_STRING, .entry = read_entry(&reading)};
    else if (bytes_are(cells[KIND], "retired"))
        *item = (struct item){.kind = ITEM_RETIRED,
                              .retired = {.id = read_id(&reading, ID, true),
                                          .current = read_id(&reading, CLUSTER, true),
                                          .founder = read_text(&reading, STRING),
                                          .scope = read_text(&reading, SCOPE),
                                          .canonical = read_text(&reading, CANONICAL)}};
    else if (bytes_are(cells[KIND], "issued"))
        *item = (struct item){.kind = ITEM_ISSUED, .last_id = read_id(&reading, ID, true)};
    else
        *item = (struct item){.kind = ITEM_RULE, .rule = read_rule(&reading)};
    return !reading.bad_column ||
           error_set(error, "the \"%s\" cell is not as canond writes it; a spreadsheet may have changed it",
                     reading.bad_column);
}
