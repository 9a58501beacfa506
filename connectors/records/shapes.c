/* Shapes that begin alike share their first pieces, so a value is read once however many there are. */
#include "connectors/records/shapes.h"

#include <ctype.h>
#include <endian.h>

#include "index/text/utf8.h"

#define MOST_BYTES ((size_t)256 << 10) /* then all shapes are dropped */
#define MOST_CHOICES 16                /* of pieces at one place; keys that are data would have no end */
#define EAGER_MISSES 64                /* after these, one miss in SELDOM is worth a shape */
#define SELDOM 32
#define WORD sizeof(uint64_t)

/* The bytes before a scalar, or after the last. Piece 0 is empty, and comes before every shape. */
struct piece {
    struct span text;
    uint32_t next, other; /* the first choice after its scalar, and another in its own place; or 0 */
    uint32_t shape;       /* from 1, if the value ends with it */
    bool visited;         /* a path leads to its scalar */
};

void shapes_free(struct shapes *shapes)
{
    buffer_free(&shapes->pieces);
    buffer_free(&shapes->text);
    buffer_free(&shapes->shapes);
    buffer_free(&shapes->visits);
    buffer_free(&shapes->new_visits);
}

/* ---- Each of these returns the end of what starts at `at`, or NULL. ---- */

static const char *skip_digits(const char *at, const char *end)
{
    const char *first = at;
    while (at < end && (unsigned)(*at - '0') < 10)
        at++;
    return at > first ? at : NULL;
}

static const char *skip_number(const char *at, const char *end)
{
    at += *at == '-';
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (at && at < end && *at == '.')
        at = skip_digits(at + 1, end);
    if (at && end - at > 1 && (*at | 0x20) == 'e')
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'), end);
    return at;
}

static const char *skip_escape(const char *at, const char *end)
{
    if (end - at >= 2 && at[1] && strchr("\"\\/bfnrt", at[1]))
        return at + 2;
    if (end - at < 6 || at[1] != 'u')
        return NULL;
    for (int i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)at[i]))
            return NULL;
    return at + 6;
}

static const char *skip_non_ascii(const char *at, const char *end)
{
    const char *first = at;
    while (at < end && *at & 0x80)
        at++;
    return at > first && utf8_is_valid((canond_bytes){first, (size_t)(at - first)}) ? at : NULL;
}

/* Up to a quote, a backslash, a control character or a byte that is not ASCII. */
static inline const char *skip_letters(const char *at, const char *end)
{
    for (signed char bytes __attribute__((vector_size(16))); end - at >= 16; at += 16) {
        memcpy(&bytes, at, sizeof bytes);
        bytes = (bytes < ' ') | (bytes == '"') | (bytes == '\\');
        uint64_t halves[2];
        memcpy(halves, &bytes, sizeof halves);
        if (halves[0] | halves[1])
            return at + (halves[0] ? 0 : 8) + __builtin_ctzll(le64toh(halves[0] ? halves[0] : halves[1])) / 8;
    }
    while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

static inline const char *skip_string(const char *at, const char *end, bool escapes)
{
    for (at++; at && (at = skip_letters(at, end)) < end;) {
        if (*at == '"')
            return at + 1;
        at = *at == '\\' && escapes ? skip_escape(at, end) : skip_non_ascii(at, end);
    }
    return NULL;
}

static inline const char *skip_word(const char *at, const char *end, const char *word)
{
    return bytes_start_with((canond_bytes){at, (size_t)(end - at)}, word) ? at + strlen(word) : NULL;
}

static inline const char *skip_scalar(const char *at, const char *end, bool escapes)
{
    if (at == end)
        return NULL;
    if (*at == '"')
        return skip_string(at, end, escapes);
    if (*at <= '9')
        return skip_number(at, end);
    if (*at == 'n')
        return skip_word(at, end, "null");
    return *at == 't' ? skip_word(at, end, "true") : skip_word(at, end, "false");
}

static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* Pieces are too short to be worth a call of memcmp. Each has a word of room behind it. */
static inline const char *skip_piece(const char *at, const char *end, const char *piece, size_t size)
{
    if ((size_t)(end - at) < size + WORD)
        return (size_t)(end - at) >= size && memcmp(at, piece, size) == 0 ? at + size : NULL;
    for (; size >= WORD; size -= WORD, at += WORD, piece += WORD)
        if (word_at(at) != word_at(piece))
            return NULL;
    return (word_at(at) ^ word_at(piece)) & ((UINT64_C(1) << 8 * size) - 1) ? NULL : at + size;
}

const struct shape *shapes_match(struct shapes *shapes, canond_bytes text, uint32_t start, size_t *size)
{
    const struct piece *pieces = BUFFER_ITEMS(&shapes->pieces, struct piece);
    const char *at = text.data + start, *end = text.data + text.size, *known = shapes->text.data;
    struct span *scalar = shapes->scalars;
    *scalar = (struct span){start, 0};
    for (uint32_t choice = shapes->pieces.size ? pieces->next : 0; choice;) {
        const struct piece *piece = &pieces[choice];
        const char *gap = skip_piece(at, end, known + piece->text.start, piece->text.size);
        if (gap && piece->shape) {
            *size = (size_t)(gap - text.data);
            return BUFFER_ITEMS(&shapes->shapes, struct shape) + piece->shape - 1;
        }
        const char *after = gap ? skip_scalar(gap, end, !piece->visited) : NULL;
        if (after) {
            *++scalar = (struct span){(uint32_t)(gap - text.data), (uint32_t)(after - gap)};
            at = after;
        }
        choice = after ? piece->next : piece->other;
    }
    return NULL;
}

void shapes_begin(struct shapes *shapes, uint32_t start)
{
    shapes->misses++;
    shapes->wanted = shapes->misses <= EAGER_MISSES || shapes->misses % SELDOM == 0;
    shapes->scalars[0] = (struct span){start, 0};
    shapes->scalar_count = 0;
    buffer_clear(&shapes->new_visits);
}

/* Returns the choice after piece `before` that has this text, or 0 where there are too many to add it. */
static uint32_t find_piece(struct shapes *shapes, uint32_t before, canond_bytes text, bool visited)
{
    struct piece *pieces = BUFFER_ITEMS(&shapes->pieces, struct piece);
    uint32_t *link = &pieces[before].next;
    for (int choices = 1; *link; link = &pieces[*link].other) {
        if (bytes_equal(text, span_bytes(shapes->text.data, pieces[*link].text)))
            return *link;
        if (choices++ == MOST_CHOICES)
            return 0;
    }
    *link = (uint32_t)BUFFER_COUNT(&shapes->pieces, struct piece);
    pieces[*link] =
        (struct piece){.text = {(uint32_t)shapes->text.size, (uint32_t)text.size}, .visited = visited};
    shapes->pieces.size += sizeof *pieces;
    buffer_append_bytes(&shapes->text, text);
    return *link;
}

static void forget_all(struct shapes *shapes)
{
    shapes->pieces.size = shapes->text.size = shapes->shapes.size = shapes->visits.size = 0;
}

/* So that nothing can fail or move while a shape is half added. */
static bool make_room(struct shapes *shapes, size_t text_size)
{
    if (shapes->pieces.size + shapes->text.size + shapes->visits.size > MOST_BYTES)
        forget_all(shapes);
    if (shapes->new_visits.failed || text_size > MOST_BYTES ||
        !buffer_reserve(&shapes->pieces, (shapes->scalar_count + 2) * sizeof(struct piece)) ||
        !buffer_reserve(&shapes->text, text_size + WORD) ||
        !buffer_reserve(&shapes->shapes, sizeof(struct shape)) ||
        !buffer_reserve(&shapes->visits, shapes->new_visits.size))
        return false;
    if (shapes->pieces.size == 0)
        buffer_append(&shapes->pieces, &(struct piece){0}, sizeof(struct piece));
    return true;
}

void shapes_add(struct shapes *shapes, canond_bytes value, uint32_t splice)
{
    const struct span *scalars = shapes->scalars;
    struct shape shape = {.visit_count = (uint32_t)BUFFER_COUNT(&shapes->new_visits, struct visit)};
    size_t text_size = value.size;
    for (uint32_t i = 0; i <= shapes->scalar_count; i++) {
        text_size -= scalars[i].size;
        if (span_end(scalars[i]) <= splice)
            shape.last_scalar = i;
    }
    shape.distance = splice - span_end(scalars[shape.last_scalar]);
    if (!make_room(shapes, text_size))
        return;

    const struct visit *visit = BUFFER_ITEMS(&shapes->new_visits, struct visit);
    const struct visit *visits_end = visit + shape.visit_count;
    uint32_t piece = 0;
    for (uint32_t i = 1; i <= shapes->scalar_count + 1; i++) {
        while (visit < visits_end && visit->scalar < i)
            visit++;
        size_t from = span_end(scalars[i - 1]),
               to = i <= shapes->scalar_count ? scalars[i].start : value.size;
        piece = find_piece(shapes, piece, (canond_bytes){value.data + from, to - from},
                           visit < visits_end && visit->scalar == i);
        if (!piece) {
            /* Those that fill the place may be of a kind that no longer comes. */
            if (shapes->misses % (SELDOM * SELDOM * SELDOM) == 0)
                forget_all(shapes);
            return;
        }
    }
    struct piece *last = BUFFER_ITEMS(&shapes->pieces, struct piece) + piece;
    if (last->shape)
        return;
    shape.first_visit = (uint32_t)BUFFER_COUNT(&shapes->visits, struct visit);
    buffer_append_bytes(&shapes->visits, buffer_bytes(&shapes->new_visits));
    buffer_append(&shapes->shapes, &shape, sizeof shape);
    last->shape = (uint32_t)BUFFER_COUNT(&shapes->shapes, struct shape);
}
