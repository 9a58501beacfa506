/* Japanese, Chinese and Korean addresses, which run from the region down to the room with few spaces:
 *
 *   東京都 | 港区 | 青葉町 | 三丁目12番5号 | 桜ビル | 301号室
 *   region  place  street   house 3-12-5    building  unit
 *
 * Markers such as 区 and 丁目 are entries of the same classes as their Western counterparts. */
#include <stdio.h>

#include "index/match/address/scan.h"

#define CHARACTER ((size_t)3) /* bytes of each character of these scripts */
#define LONGEST_MARKER 3
#define MOST_HOUSE_PARTS 3
#define AFTER_NUMBER (ANY_UNIT | OF_CLASS(NUMBER_SIGN))

/* The string as one text, with '-' for a dash and ' ' for any other mark. */
struct line {
    struct scan *scan;
    const char *at, *end;
    bool full;
    char text[3 * SCAN_MAX_BYTES];
};

static bool is_wide(const char *text)
{
    return (uint8_t)*text >= 0xE0 && (uint8_t)*text < 0xF0;
}

static bool is_hangul(const char *text)
{
    return (uint8_t)*text >= 0xEA && (uint8_t)*text <= 0xED;
}

static const struct lexeme *marker_at(const struct scan *scan, const char *at, const char *end,
                                      uint32_t classes)
{
    for (size_t size = LONGEST_MARKER * CHARACTER; size; size -= CHARACTER) {
        const struct lexeme *lexeme =
            size <= (size_t)(end - at) ? lexicon_find(&scan->profile->lexicon, at, size) : NULL;
        if (lexeme && lexeme->classes & classes)
            return lexeme;
    }
    return NULL;
}

/* Reads "二十三" or "三〇一", and returns its length in bytes. */
static size_t read_numeral(const struct scan *scan, const char *text, const char *end, unsigned *value)
{
    unsigned total = 0, pending = 0;
    const char *at = text;
    for (; at + CHARACTER <= end && at < text + 6 * CHARACTER; at += CHARACTER) {
        const struct lexeme *lexeme = lexicon_find(&scan->profile->lexicon, at, CHARACTER);
        if (!lexeme || !(lexeme->classes & OF_CLASS(CARDINAL)) || !is_wide(at))
            break;
        struct lexicon_text digits = lexeme_standard(lexeme, CLASS_CARDINAL);
        unsigned number = 0;
        for (size_t index = 0; index < digits.size && index < 4; index++)
            number = number * 10 + (unsigned)(digits.text[index] - '0');
        total += number < 10 ? 0 : (pending ? pending : 1) * number;
        pending = number < 10 ? pending * 10 + number : 0;
    }
    *value = total + pending;
    return (size_t)(at - text);
}

static char *copy_word(const struct scan *scan, char *out, const char *text, size_t size)
{
    const char *end = text + size;
    for (const char *at = text; at < end;) {
        unsigned value = 0;
        size_t numeral = is_wide(at) ? read_numeral(scan, at, end, &value) : 0;
        const struct lexeme *marker =
            numeral ? marker_at(scan, at + numeral, end, AFTER_NUMBER | OF_CLASS(STREET_ENDING)) : NULL;
        size_t step = numeral ? numeral : is_wide(at) ? CHARACTER : 1;
        /* In 一番町 and 三ノ輪 the numeral is part of a name. */
        const char *after = marker ? at + numeral + marker->size : end;
        if (marker &&
            (marker->size > CHARACTER || after == end || marker->classes & OF_CLASS(STREET_ENDING) ||
             read_numeral(scan, after, end, &(unsigned){0}))) {
            if (at == text && is_digit(out[-1]))
                *out++ = ' ';
            out += snprintf(out, 2 * step, "%u", value);
        } else {
            out = mempcpy(out, at, step);
        }
        at += step;
    }
    return out;
}

static void line_fill(struct line *line, const struct words *words)
{
    char *out = line->text;
    *out++ = ' ';
    for (const struct word *word = words->word; word < words->word + words->count; word++) {
        if (word->before)
            *out++ = word->before & MARK_HYPHEN ? '-' : ' ';
        out = copy_word(line->scan, out, word_text(words, word), word->size);
    }
    memset(out, 0, 32);
    line->at = line->text;
    line->end = out;
}

static void skip_marks(struct line *line)
{
    while (line->at < line->end && (*line->at == ' ' || *line->at == '-'))
        line->at++;
}

/* Adds text, without its spaces, to the last token if that has the role and `separator` is not ','. */
static void emit(struct line *line, const char *start, const char *end, enum role role, char separator)
{
    struct scan *scan = line->scan;
    if (separator == ',' || !set_has(scan_role(scan, role), scan->last)) {
        if (scan->last >= SCAN_MAX_TOKENS) {
            line->full = true;
            return;
        }
        scan->tokens[++scan->last] = (struct token){.text = scan->scratch, .shape = SHAPE_WORD};
        scan->breaks |= token_bit(scan->last);
        scan_assign(scan, scan->last, role);
        separator = 0;
    }
    for (struct span rest = {start, (size_t)(end - start)}; rest.size; separator = 0) {
        struct span piece = span_take(&rest, ' ');
        scan_extend(scan, &scan->tokens[scan->last], separator, piece.text, piece.size);
    }
}

static const char *digits_end(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* Up to the next digit. */
static const char *text_end(const struct line *line, const char *at)
{
    while (at < line->end && !is_digit(*at))
        at++;
    while (at > line->at && (at[-1] == ' ' || at[-1] == '-'))
        at--;
    return at;
}

static bool take_postcode(struct line *line)
{
    const char *first = digits_end(line->at), *second = *first == '-' ? digits_end(first + 1) : first;
    size_t size = (size_t)(first - line->at);
    bool hyphenated = size == 3 && second == first + 5;
    if (line->scan->stated & OF_ROLE(POSTCODE) || (!hyphenated && (size < 5 || size > 7)) ||
        (second != line->end && line->scan->last))
        return false;
    emit(line, line->at, first, ROLE_POSTCODE, ',');
    if (hyphenated)
        emit(line, first + 1, second, ROLE_POSTCODE, 0);
    line->at = hyphenated ? second : first;
    skip_marks(line);
    return true;
}

/* The end of the shortest name that closes with a marker of the class and leaves some text for the street. */
static const char *division_end(const struct line *line, const char *end, unsigned class, size_t shortest)
{
    for (const char *at = line->at; at + CHARACTER < end && is_wide(at) && at < line->at + 8 * CHARACTER;
         at += CHARACTER) {
        const struct lexeme *marker =
            at >= line->at + shortest * CHARACTER ? marker_at(line->scan, at, end, 1U << class) : NULL;
        if (marker && at + marker->size < end && (!is_hangul(at) || at[marker->size] == ' '))
            return at + marker->size;
        if (class == CLASS_REGION_KIND && at >= line->at + 2 * CHARACTER &&
            marker_at(line->scan, at, end, OF_CLASS(PLACE_KIND)))
            break;
    }
    return NULL;
}

static void take_divisions(struct line *line)
{
    const char *end = text_end(line, line->at);
    const struct lexeme *country = marker_at(line->scan, line->at, end, OF_CLASS(COUNTRY));
    if (country && division_end(line, end, CLASS_REGION_KIND, 4)) {
        struct lexicon_text code = lexeme_standard(country, CLASS_COUNTRY);
        emit(line, code.text, code.text + code.size, ROLE_COUNTRY, ',');
        line->at += country->size;
        skip_marks(line);
    }
    const char *next = division_end(line, end, CLASS_REGION_KIND, 2);
    for (enum role role = ROLE_REGION; next || role == ROLE_REGION; role = ROLE_PLACE) {
        if (next) {
            emit(line, line->at, next, role, ',');
            line->at = next;
            skip_marks(line);
        }
        next = division_end(line, end, CLASS_PLACE_KIND, 1);
    }
}

/* A number may be part of the street: 北5条西, 테헤란로 5길, 中山路2段. */
static void take_street(struct line *line)
{
    while (line->at < line->end) {
        const char *digits = digits_end(line->at);
        if (digits > line->at && !marker_at(line->scan, digits, line->end, OF_CLASS(STREET_ENDING)))
            return;
        const char *end = text_end(line, digits);
        emit(line, line->at, end, ROLE_STREET, 0);
        line->at = end;
        skip_marks(line);
    }
}

static void take_house(struct line *line)
{
    for (unsigned count = 0; count < MOST_HOUSE_PARTS && is_digit(*line->at); count++) {
        const char *end = digits_end(line->at);
        const struct lexeme *marker = marker_at(line->scan, end + (*end == ' '), line->end, AFTER_NUMBER);
        if (marker && !(marker->classes & OF_CLASS(NUMBER_SIGN)))
            return;
        emit(line, line->at, end, ROLE_HOUSE, '-');
        line->at = marker ? end + (*end == ' ') + marker->size : end;
        if (!marker && *end != '-')
            return;
        skip_marks(line);
    }
}

static void take_rest(struct line *line)
{
    for (skip_marks(line); line->at < line->end && !line->full; skip_marks(line)) {
        if (is_digit(*line->at) && take_postcode(line))
            continue;
        const char *end = line->at;
        while (is_digit(*end) || is_ascii_letter(*end))
            end++;
        const struct lexeme *marker =
            end > line->at ? marker_at(line->scan, end, line->end, AFTER_NUMBER) : NULL;
        if (marker || is_digit(*line->at)) {
            uint32_t classes = marker ? marker->classes : 0;
            bool floor = classes & OF_CLASS(FLOOR) || (!marker && end[-1] == 'f');
            enum role role = floor ? ROLE_FLOOR : classes & OF_CLASS(BLOCK) ? ROLE_BLOCK : ROLE_UNIT;
            emit(line, line->at, end - (floor && !marker), role, ',');
            line->at = end + (marker ? marker->size : 0);
        } else {
            end = text_end(line, line->at);
            const char *label = end; /* the A of A棟 is a block */
            while (label > line->at && !is_ascii_letter(label[-1]))
                label--;
            if (label > line->at + 1 && marker_at(line->scan, label, line->end, ANY_UNIT))
                end = label - 1;
            emit(line, line->at, end, ROLE_BUILDING, 0);
            line->at = end;
        }
    }
}

bool scan_east_asian(struct scan *scan, const struct words *words)
{
    struct line line;
    line.scan = scan;
    line.full = false;
    line_fill(&line, words);
    skip_marks(&line);
    take_postcode(&line);
    take_divisions(&line);
    take_street(&line);
    take_house(&line);
    take_rest(&line);
    return !line.full;
}
