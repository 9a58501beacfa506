/* Words of letters: what the profile makes of each, where it stands. */
#include "index/match/names/parser.h"
#include "index/text/typo.h"

#define HAN_BYTES 3
#define NO_CLASS CLASS_PLACEHOLDER /* which no single word has */

static struct lexicon_text slice(const struct parser *parser, const struct word *first,
                                 const struct word *last)
{
    return (struct lexicon_text){word_text(&parser->words, first),
                                 (uint32_t)(last->start + last->size - first->start)};
}

static const struct lexeme *find(const struct parser *parser, struct lexicon_text text)
{
    return lexicon_find(parser->lexicon, text.text, text.size);
}

/* The class in which a known word is meant here, or NO_CLASS. */
static unsigned class_here(const struct parser *parser, const struct lexeme *lexeme)
{
    bool first = !parser->phrase->size;
    bool letter = lexeme->size == 1;
    if (is_a(lexeme, CLASS_IGNORED) && !parser->keep_ignored)
        return CLASS_IGNORED;
    /* "Dayton, Ohio" and "Dayton OH", but not "Smith Co" or "Bank of Ohio". */
    if (is_a(lexeme, CLASS_REGION) && !first && parser->at_last_word &&
        (parser->broken || lexeme->size == 2) && !is_a(lexeme, CLASS_LEGAL_FORM))
        return CLASS_REGION;
    if (first ? is_a(lexeme, CLASS_LEADING_LEGAL_FORM) && !parser->at_last_word
              : is_a(lexeme, CLASS_LEGAL_FORM))
        return first ? CLASS_LEADING_LEGAL_FORM : CLASS_LEGAL_FORM;
    if (is_a(lexeme, CLASS_LINK) && !parser->keep_ignored && (parser->prose || !letter) &&
        (!parser->at_last_word || (!letter && !first && (parser->prose || parser->inverted))))
        return CLASS_LINK;
    static const unsigned anywhere[] = {CLASS_NUMBER, CLASS_CONTRAST, CLASS_COMMON, CLASS_PROPER};
    for (size_t i = 0; i < sizeof anywhere / sizeof *anywhere; i++)
        if (is_a(lexeme, anywhere[i]))
            return anywhere[i];
    return NO_CLASS;
}

static void emit_standard_word(struct parser *parser, struct lexicon_text text, const struct lexeme *lexeme)
{
    static const uint8_t roles[] = {
        [CLASS_LINK] = ROLE_LINK,
        [CLASS_NUMBER] = ROLE_NUMBER,
        [CLASS_CONTRAST] = ROLE_CONTRAST,
        [CLASS_COMMON] = ROLE_COMMON,
        [CLASS_PROPER] = ROLE_PROPER,
        [CLASS_LEGAL_FORM] = ROLE_LEGAL,
        [CLASS_LEADING_LEGAL_FORM] = ROLE_LEGAL,
        [CLASS_REGION] = ROLE_REGION,
    };
    unsigned class = lexeme ? class_here(parser, lexeme) : NO_CLASS;
    if (class == CLASS_IGNORED)
        return;
    if (class != NO_CLASS) {
        emit(parser, roles[class], lexeme_standard(lexeme, class));
        return;
    }
    bool common_plural = text.size > 3 && text.text[text.size - 1] == 's' &&
                         is_a(lexicon_find(parser->lexicon, text.text, text.size - 1), CLASS_COMMON);
    emit(parser, common_plural ? ROLE_COMMON : ROLE_WORD, text);
}

static void emit_word(struct parser *parser, struct lexicon_text text, const struct lexeme *lexeme)
{
    if (!is_a(lexeme, CLASS_SHORT_FORM) || class_here(parser, lexeme) == CLASS_REGION) {
        emit_standard_word(parser, text, lexeme);
        return;
    }
    struct lexicon_text standard = lexeme_standard(lexeme, CLASS_SHORT_FORM);
    lexeme = find(parser, standard);
    if (lexeme && class_here(parser, lexeme) != NO_CLASS) {
        emit_standard_word(parser, standard, lexeme);
        return;
    }
    for (const char *at = standard.text, *end = at + standard.size; at < end; at += text.size + 1) {
        const char *space = memchr(at, ' ', (size_t)(end - at));
        text = (struct lexicon_text){at, (uint32_t)((space ? space : end) - at)};
        emit_standard_word(parser, text, find(parser, text));
    }
}

/* The entry for `count` words from `first` on. */
static const struct lexeme *find_sequence(const struct parser *parser, const struct word *first,
                                          unsigned count)
{
    char joined[LEXICON_MAX_TEXT + 1 + sizeof(uint64_t)] = {0};
    size_t size = 0;
    for (const struct word *word = first; word < first + count; word++) {
        if (!word->size || size + word->size > LEXICON_MAX_TEXT)
            return NULL;
        memcpy(joined + size, word_text(&parser->words, word), word->size);
        size += word->size;
        joined[size++] = ' ';
    }
    return lexicon_find(parser->lexicon, joined, size - 1);
}

bool parse_finds_placeholder(const struct parser *parser)
{
    const struct word *first = parser->words.word;
    const struct lexeme *lexeme = find(parser, slice(parser, first, first));
    return lexeme && lexeme->longest >= parser->words.count &&
           is_a(find_sequence(parser, first, parser->words.count), CLASS_PLACEHOLDER);
}

static bool is_letter(const struct parser *parser, const struct word *word)
{
    return word->kind == WORD_LETTERS &&
           (word->size == 1 || (word->size == 2 && (uint8_t)*word_text(&parser->words, word) >= 0xC0));
}

static bool ends_name(const struct parser *parser, const struct word *next)
{
    return !next->size || is_break(parser, next) || next->kind == WORD_DIGITS ||
           is_a(find(parser, slice(parser, next, next)), CLASS_LEGAL_FORM);
}

/* The last of the words that are written as one: "O'Neil's", "B.V.", "J & K". */
static const struct word *last_piece(const struct parser *parser, const struct word *first)
{
    const struct word *last = first;
    while (last[1].before == MARK_APOSTROPHE && last[1].kind == WORD_LETTERS)
        last++;
    if (last != first || !is_letter(parser, first))
        return last;
    while (is_letter(parser, last + 1) &&
           !(last[1].before & (MARK_COMMA | MARK_OPEN | MARK_CLOSE | MARK_HASH)) &&
           last[1].first_marks[0] != '+' && last[2].before != MARK_APOSTROPHE)
        last++;
    /* "Fund I L.P." */
    if (last - first >= 2 && !find(parser, slice(parser, first, last)) &&
        is_a(find(parser, slice(parser, first + 1, last)), CLASS_LEGAL_FORM) && parser->phrase->size)
        return first;
    return last;
}

/* A numeral follows a word; a single letter counts as one only at the end. */
static bool emit_numeral(struct parser *parser, const struct word *word)
{
    struct lexicon_text text = slice(parser, word, word);
    unsigned value = parser->phrase->size ? roman_numeral_value(text) : 0;
    if (!value ||
        (text.size == 1 && (parser->broken || word->before & MARK_DOT || !ends_name(parser, word + 1))))
        return false;
    char digits[] = {(char)('0' + value / 10), (char)('0' + value % 10)};
    emit(parser, ROLE_NUMBER, (struct lexicon_text){digits + (value < 10), 2U - (value < 10)});
    return true;
}

/* "No. 5" is "#5", but a text may well say "no 5 star hotels". */
static bool is_number_sign(const struct parser *parser, const struct word *word, const struct lexeme *lexeme)
{
    return is_a(lexeme, CLASS_NUMBER_SIGN) && word[1].kind & WORD_DIGITS && !(word[1].before & BREAKS) &&
           (!parser->prose || word[1].before & MARK_DOT);
}

/* "twenty one" and "twenty-first" */
static bool emit_compound_number(struct parser *parser, const struct word *word, const struct lexeme *lexeme)
{
    if (!is_a(lexeme, CLASS_NUMBER) || (word[1].before != MARK_SPACE && word[1].before != MARK_HYPHEN))
        return false;
    const struct lexeme *next = word[1].size ? find(parser, slice(parser, word + 1, word + 1)) : NULL;
    if (!is_a(next, CLASS_NUMBER))
        return false;
    struct lexicon_text tens = lexeme_standard(lexeme, CLASS_NUMBER);
    struct lexicon_text ones = lexeme_standard(next, CLASS_NUMBER);
    char digits[sizeof "21st"];
    if (tens.size != 2 || tens.text[0] < '2' || tens.text[1] != '0' || ones.size >= sizeof digits ||
        (ones.size > 1 && is_digit(ones.text[1])))
        return false;
    digits[0] = tens.text[0];
    memcpy(digits + 1, ones.text, ones.size);
    emit(parser, ROLE_NUMBER, (struct lexicon_text){digits, ones.size + 1});
    return true;
}

/* These are long and come in most names, so they are often mistyped. Mending them here keeps the typo from
 * passing for a word of the name. */
static const struct lexeme *mistyped_legal_form(const struct parser *parser, struct lexicon_text text)
{
    static const struct {
        char text[15];
        uint8_t size;
    } forms[] = {{"incorporated", 12}, {"corporation", 11}, {"limited", 7}, {"company", 7}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        const char *form = forms[i].text;
        size_t size = forms[i].size;
        if (text.text[0] == *form && text.size + 1 >= size && text.size <= size + 1 &&
            typo_is_single(text.text, text.size, form, size))
            return lexicon_find(parser->lexicon, form, size);
    }
    return NULL;
}

const struct word *parse_letters(struct parser *parser, const struct word *first)
{
    const struct word *last = first;
    struct lexicon_text text = slice(parser, first, first);
    const struct lexeme *lexeme = find(parser, text);
    for (unsigned count = lexeme ? lexeme->longest : 0; count > 1 && last == first; count--) {
        const struct lexeme *sequence = find_sequence(parser, first, count);
        parser->at_last_word = sequence && ends_name(parser, first + count);
        if (is_a(sequence, CLASS_SHORT_FORM) || (sequence && class_here(parser, sequence) != NO_CLASS)) {
            lexeme = sequence;
            last = first + count - 1;
        }
    }
    if (last == first && (last = last_piece(parser, first)) != first) {
        text = slice(parser, first, last);
        lexeme = find(parser, text);
    }
    if (!lexeme && last == first && emit_numeral(parser, first))
        return last + 1;
    if (is_number_sign(parser, last, lexeme))
        return last + 1;
    if (emit_compound_number(parser, last, lexeme))
        return last + 2;
    if (!lexeme && !parser->prose && parser->phrase->size)
        lexeme = mistyped_legal_form(parser, text);
    parser->at_last_word = lexeme && ends_name(parser, last + 1);
    emit_word(parser, text, lexeme);
    return last + 1;
}

/* The bytes of a legal form that is written onto the start or the end of a name. */
static uint32_t attached_legal_form(const struct parser *parser, struct lexicon_text text, bool at_start)
{
    for (uint32_t size = 6 * HAN_BYTES; size >= 2 * HAN_BYTES; size -= HAN_BYTES)
        if (size < text.size &&
            is_a(lexicon_find(parser->lexicon, text.text + (at_start ? 0 : text.size - size), size),
                 at_start ? CLASS_LEADING_LEGAL_FORM : CLASS_LEGAL_FORM))
            return size;
    return 0;
}

static void emit_piece(struct parser *parser, const char *text, uint32_t size)
{
    if (size)
        emit_word(parser, (struct lexicon_text){text, size}, lexicon_find(parser->lexicon, text, size));
}

static bool is_han(char lead)
{
    return (uint8_t)lead >= 0xE4 && (uint8_t)lead <= 0xE9;
}

void parse_unspaced(struct parser *parser, const struct word *word)
{
    struct lexicon_text text = slice(parser, word, word);
    parser->at_last_word = false;
    if (parser->prose) {
        /* With no dictionary to find words by, each Han character is one. */
        for (uint32_t at = 0, size; at < text.size; at += size) {
            size = is_han(text.text[at]) ? HAN_BYTES : 1;
            while (!is_han(text.text[at]) && at + size < text.size && !is_han(text.text[at + size]))
                size++;
            emit_piece(parser, text.text + at, size);
        }
        return;
    }
    uint32_t head = attached_legal_form(parser, text, true);
    uint32_t tail = head ? 0 : attached_legal_form(parser, text, false);
    emit_piece(parser, text.text, head);
    emit_piece(parser, text.text + head, text.size - head - tail);
    emit_piece(parser, text.text + text.size - tail, tail);
}
