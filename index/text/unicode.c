#include "index/text/unicode.h"

#include <utf8proc.h>

#define LONGEST_DECOMPOSITION 18 /* U+FDFA */
#define DEGREE 0xB0
#define KANA_LONG_VOWEL 0x30FC

struct points {
    int32_t point[FOLDED_MAX_POINTS];
    size_t count;
    bool composable;
};

static bool within(int32_t point, int32_t first, int32_t last)
{
    return point >= first && point <= last;
}

/* Common Han characters and Hangul syllables, which no folding changes. */
static bool is_plain_syllable(int32_t point)
{
    return within(point, 0x4E00, 0x9FFF) || within(point, 0xAC00, 0xD7A3);
}

static bool is_unspaced(int32_t point)
{
    return within(point, 0x0E00, 0x0EFF) || within(point, 0x1000, 0x109F) || within(point, 0x1100, 0x11FF) ||
           within(point, 0x1780, 0x17FF) || within(point, 0x2E80, 0x9FFF) || within(point, 0xAC00, 0xD7FF) ||
           within(point, 0xF900, 0xFAFF) || within(point, 0x20000, 0x3FFFF);
}

/* Marks that writers add or leave out at will. */
static bool is_optional_mark(int32_t point)
{
    return within(point, 0x0300, 0x036F) || within(point, 0x0483, 0x0489) || within(point, 0x0591, 0x05BD) ||
           within(point, 0x05BF, 0x05C2) || within(point, 0x064B, 0x065F) || point == 0x0640 ||
           point == 0x0670 || within(point, 0x1AB0, 0x1AFF) || within(point, 0x1DC0, 0x1DFF) ||
           within(point, 0x20D0, 0x20FF) || within(point, 0xFE20, 0xFE2F);
}

/* Characters whose compatibility decomposition would mislead: "2º" is not "2o". 0 for any other. */
static int32_t sign_for(int32_t point)
{
    switch (point) {
    case 0xAA:   /* ª */
    case 0xBA:   /* º */
    case 0x02DA: /* ˚ */
        return DEGREE;
    case 0xB4: /* ´ */
        return '\'';
    case 0x06A9: /* Persian keyboards have their own kaf and yeh */
        return 0x0643;
    case 0x06CC:
        return 0x064A;
    case 0x2116: /* № */
        return '#';
    case 0xA9:   /* © */
    case 0xAE:   /* ® */
    case 0x2120: /* ℠ */
    case 0x2122: /* ™ */
    case 0xFFFD: /* what is left of a character that was decoded badly */
        return '*';
    default:
        return 0;
    }
}

/* The ASCII for letters that do not decompose, and for punctuation with a meaning. NULL for any other. */
static const char *ascii_for(int32_t point)
{
    static const struct {
        int32_t point;
        char ascii[4];
    } table[] = {
        {0x00B7, " "},  {0x00D7, "x"}, {0x00E6, "ae"}, {0x00F0, "d"}, {0x00F8, "o"}, {0x00FE, "th"},
        {0x0111, "d"},  {0x0127, "h"}, {0x0131, "i"},  {0x0138, "k"}, {0x0142, "l"}, {0x014B, "n"},
        {0x0153, "oe"}, {0x0167, "t"}, {0x0259, "e"},  {0x02B9, "'"}, {0x02BB, "'"}, {0x02BC, "'"},
        {0x02BE, "'"},  {0x02BF, "'"}, {0x060C, ","},  {0x2018, "'"}, {0x2019, "'"}, {0x2032, "'"},
        {0x2044, "/"},  {0x2212, "-"}, {0x2215, "/"},  {0x3001, ","}, {0x3002, "."}, {0x30FB, " "},
    };
    for (size_t i = 0; i < sizeof table / sizeof *table && table[i].point <= point; i++)
        if (table[i].point == point)
            return table[i].ascii;
    return NULL;
}

/* Keeps marks in their canonical order. */
static void append_point(struct points *points, int32_t point)
{
    const utf8proc_property_t *property = utf8proc_get_property(point);
    size_t at = points->count++;
    while (property->combining_class && at &&
           utf8proc_get_property(points->point[at - 1])->combining_class > property->combining_class) {
        points->point[at] = points->point[at - 1];
        at--;
    }
    points->point[at] = point;
    points->composable |= property->category == UTF8PROC_CATEGORY_MN ||
                          property->category == UTF8PROC_CATEGORY_MC || within(point, 0x1100, 0x11FF);
}

static void append_decomposed(struct points *points, int32_t point)
{
    int32_t parts[LONGEST_DECOMPOSITION];
    int boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        point, parts, LONGEST_DECOMPOSITION,
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, &boundary);
    /* "48½" is not "481/2", and "10²" is not "102". */
    bool raised = point == 0xB2 || point == 0xB3 || point == 0xB9 || within(point, 0x2074, 0x2079);
    if (within(point, 0xBC, 0xBE) || within(point, 0x2150, 0x215F) ||
        (raised && points->count && within(points->point[points->count - 1], '0', '9')))
        points->point[points->count++] = ' ';
    for (utf8proc_ssize_t i = 0; i < count && i < LONGEST_DECOMPOSITION; i++)
        if (!is_optional_mark(parts[i]))
            append_point(points, parts[i]);
}

/* Returns whether all of the text fitted. */
static bool normalise(struct points *points, const uint8_t *text, size_t size)
{
    size_t at = 0;
    while (at < size && points->count + LONGEST_DECOMPOSITION < FOLDED_MAX_POINTS) {
        int32_t point = text[at];
        utf8proc_ssize_t length =
            point < 0x80 ? 1 : utf8proc_iterate(text + at, (utf8proc_ssize_t)(size - at), &point);
        at += length > 0 ? (size_t)length : 1;
        if (length <= 0)
            points->point[points->count++] = '*';
        else if (point < 0x80 || is_plain_syllable(point))
            points->point[points->count++] = point;
        else if (sign_for(point))
            points->point[points->count++] = sign_for(point);
        else
            append_decomposed(points, point);
    }
    if (points->composable)
        points->count = (size_t)utf8proc_normalize_utf32(points->point, (utf8proc_ssize_t)points->count,
                                                         UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    return at == size;
}

static bool is_cyrillic(int32_t point)
{
    return within(point, 0x0400, 0x04FF);
}

static bool is_latin(int32_t point)
{
    return within(point | 0x20, 'a', 'z');
}

/* Gives a word that mixes Latin and Cyrillic the script that most of it is in, where the letters look alike.
 */
static void mend_word(int32_t *first, const int32_t *end, bool to_cyrillic)
{
    static const char latin[] = "aceopxyBHKMT";
    static const int32_t cyrillic[] = {0x430, 0x441, 0x435, 0x43E, 0x440, 0x445,
                                       0x443, 0x432, 0x43D, 0x43A, 0x43C, 0x442};
    for (int32_t *point = first; point < end; point++) {
        for (size_t i = 0; latin[i]; i++) {
            if (to_cyrillic && (*point == latin[i] || (*point | 0x20) == latin[i]))
                *point = cyrillic[i];
            else if (!to_cyrillic && *point == cyrillic[i])
                *point = (uint8_t)latin[i];
        }
    }
}

static void mend_lookalikes(struct points *points)
{
    for (size_t start = 0, end; start < points->count; start = end + 1) {
        size_t cyrillic = 0;
        for (end = start;
             end < points->count && (is_latin(points->point[end]) || is_cyrillic(points->point[end])); end++)
            cyrillic += is_cyrillic(points->point[end]);
        size_t latin = end - start - cyrillic;
        if (cyrillic && latin)
            mend_word(points->point + start, points->point + end, cyrillic >= latin);
    }
}

/* Unicode lays each script's digits out from 0 to 9, and a run of several sets starts with a 0 too. */
static uint8_t ascii_digit(int32_t point)
{
    int32_t zero = point;
    while (utf8proc_category(zero - 1) == UTF8PROC_CATEGORY_ND)
        zero--;
    return (uint8_t)('0' + (point - zero) % 10);
}

/* The byte that stands for a digit or for punctuation; 0 for a letter, and FOLDED_BREAK for a symbol that is
 * a word. */
static uint8_t stand_in(int32_t point)
{
    switch (utf8proc_category(point)) {
    case UTF8PROC_CATEGORY_ND:
        return ascii_digit(point);
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
        return ' ';
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return ',';
    case UTF8PROC_CATEGORY_PD:
        return '-';
    case UTF8PROC_CATEGORY_PS:
        return '(';
    case UTF8PROC_CATEGORY_PE:
        return ')';
    case UTF8PROC_CATEGORY_SC:
        return FOLDED_BREAK;
    case UTF8PROC_CATEGORY_SO:
        if (point == DEGREE)
            return FOLDED_DEGREE;
        return within(point, 0x2600, 0x27BF) || point >= 0x1F000 ? FOLDED_BREAK : '*';
    case UTF8PROC_CATEGORY_SM: /* ± ≤ ≥ and the plain arrows */
        return point == 0xB1 || within(point, 0x2264, 0x2265) || within(point, 0x2190, 0x2194) ? FOLDED_BREAK
                                                                                               : '*';
    case UTF8PROC_CATEGORY_PC:
    case UTF8PROC_CATEGORY_PI:
    case UTF8PROC_CATEGORY_PF:
    case UTF8PROC_CATEGORY_PO:
    case UTF8PROC_CATEGORY_SK:
        return '*';
    default:
        return 0;
    }
}

struct writer {
    uint8_t *end;
    bool in_unspaced;
};

static void write_byte(struct writer *writer, uint8_t byte)
{
    if (writer->in_unspaced)
        *writer->end++ = FOLDED_BREAK;
    writer->in_unspaced = false;
    *writer->end++ = byte;
}

static void write_letter(struct writer *writer, int32_t point)
{
    bool unspaced = is_unspaced(point);
    if (unspaced != writer->in_unspaced)
        *writer->end++ = unspaced ? FOLDED_UNSPACED : FOLDED_BREAK;
    writer->in_unspaced = unspaced;
    writer->end += utf8proc_encode_char(point, writer->end);
}

static void write_point(struct writer *writer, int32_t point)
{
    const char *ascii = ascii_for(point);
    uint8_t byte = ascii ? 0 : stand_in(point);
    if (ascii) {
        while (*ascii)
            write_byte(writer, (uint8_t)*ascii++);
    } else if (byte == FOLDED_BREAK) {
        writer->in_unspaced = false;
        write_byte(writer, FOLDED_BREAK);
        writer->end += utf8proc_encode_char(point, writer->end);
        write_byte(writer, FOLDED_BREAK);
    } else if (byte) {
        write_byte(writer, byte);
    } else {
        write_letter(writer, point);
    }
}

size_t unicode_fold(uint8_t folded[FOLDED_MAX_BYTES], const char *text, size_t size, bool *overflowed)
{
    struct points points;
    points.count = 0;
    points.composable = false;
    *overflowed |= !normalise(&points, (const uint8_t *)text, size);
    mend_lookalikes(&points);

    struct writer writer = {.in_unspaced = false};
    writer.end = folded;
    for (size_t i = 0; i < points.count; i++) {
        int32_t point = points.point[i];
        if (point < 0x80)
            write_byte(&writer, (uint8_t)point);
        else if (is_plain_syllable(point))
            write_letter(&writer, point);
        else if (point == KANA_LONG_VOWEL && i && within(points.point[i - 1], '0', '9'))
            write_byte(&writer, '-'); /* Japanese keyboards give it for the hyphen */
        else
            write_point(&writer, point);
    }
    return (size_t)(writer.end - folded);
}
