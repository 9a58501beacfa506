#include "index/match/names/parse.h"

#include "index/match/names/tokens.h"
#include "index/text/typo.h"
#include "index/text/words.h"

#define BREAKS (MARK_COMMA | MARK_OPEN | MARK_SLASH | MARK_COLON)
#define HAN_BYTES 3

struct parser {
    const struct lexicon *lexicon;
    struct phrase_builder *phrase;
    bool prose;         /* a text, not a name */
    bool broken;        /* a break waits for the next term */
    bool inverted;      /* there was a break, so a link may come last: "Korea, Republic of" */
    bool keep_ignored;  /* the string has no other words: "The The" */
    bool at_last_word;  /* of the string, or before a break, a number or a legal form */
    struct words words; /* last, since it is not cleared */
};

static bool is_a(const struct lexeme *lexeme, unsigned class)
{
    return lexeme && lexeme->classes >> class & 1;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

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

static void emit(struct parser *parser, enum role role, struct lexicon_text text)
{
    bool marked = parser->broken && parser->phrase->size && role != ROLE_LEGAL && role != ROLE_REGION;
    phrase_append(parser->phrase, (uint8_t)(role | (marked ? ROLE_AFTER_BREAK : 0)), text.text, text.size);
    parser->inverted |= marked;
    parser->broken = false;
}

/* The class in which a known word is meant here, or CLASS_PLACEHOLDER for none. */
static unsigned class_here(const struct parser *parser, const struct lexeme *lexeme)
{
    bool first = !parser->phrase->size;
    bool letter = lexeme->size == 1;
    if (is_a(lexeme, CLASS_IGNORED) && !parser->keep_ignored)
        return CLASS_IGNORED;
    /* "Denver, CO" and "Dayton OH", but not "Smith Co" or "Bank of Ohio". */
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
    return CLASS_PLACEHOLDER;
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
    unsigned class = lexeme ? class_here(parser, lexeme) : CLASS_PLACEHOLDER;
    if (class == CLASS_IGNORED)
        return;
    if (class != CLASS_PLACEHOLDER) {
        emit(parser, roles[class], lexeme_standard(lexeme, class));
        return;
    }
    bool common_plural = text.size > 3 && text.text[text.size - 1] == 's' &&
                         is_a(lexicon_find(parser->lexicon, text.text, text.size - 1), CLASS_COMMON);
    emit(parser, common_plural ? ROLE_COMMON : ROLE_WORD, text);
}

static void emit_word(struct parser *parser, struct lexicon_text text, const struct lexeme *lexeme)
{
    if (!is_a(lexeme, CLASS_SHORT_FORM)) {
        emit_standard_word(parser, text, lexeme);
        return;
    }
    struct lexicon_text standard = lexeme_standard(lexeme, CLASS_SHORT_FORM);
    lexeme = find(parser, standard);
    if (lexeme && class_here(parser, lexeme) != CLASS_PLACEHOLDER) {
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

static bool is_placeholder(const struct parser *parser)
{
    const struct word *first = parser->words.word;
    const struct lexeme *lexeme = find(parser, slice(parser, first, first));
    return lexeme && lexeme->longest >= parser->words.count &&
           is_a(find_sequence(parser, first, parser->words.count), CLASS_PLACEHOLDER);
}

static bool is_break(const struct parser *parser, const struct word *word)
{
    if (word->before & BREAKS)
        return true;
    if (!(word->before & MARK_SPACE))
        return false;
    return word->before & MARK_HYPHEN || (parser->prose && word->before & MARK_DOT);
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

/* Up to 89; 0 for any other word. "X", "L" and "Li" are more often something else. */
static unsigned roman_value(struct lexicon_text text)
{
    static const char *const tens[] = {"lxxx", "lxx", "lx", "l", "xl", "xxx", "xx", "x", ""};
    static const char *const ones[] = {"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"};
    for (uint32_t at = 0; at < text.size; at++)
        if (text.text[at] != 'i' && text.text[at] != 'v' && text.text[at] != 'x' && text.text[at] != 'l')
            return 0;
    if (text.size <= 2 && (text.text[0] == 'l' || (text.size == 1 && text.text[0] == 'x')))
        return 0;
    unsigned ten = 0;
    while (strlen(tens[ten]) > text.size || memcmp(text.text, tens[ten], strlen(tens[ten])))
        ten++;
    size_t used = strlen(tens[ten]);
    for (unsigned one = 0; one < 10; one++)
        if (strlen(ones[one]) == text.size - used && !memcmp(text.text + used, ones[one], text.size - used))
            return (8 - ten) * 10 + one;
    return 0;
}

/* A numeral follows a word; a single letter counts as one only at the end. */
static bool emit_numeral(struct parser *parser, struct lexicon_text text, const struct word *next)
{
    unsigned value = parser->phrase->size ? roman_value(text) : 0;
    if (!value || (text.size == 1 && (parser->broken || !ends_name(parser, next))))
        return false;
    char digits[] = {(char)('0' + value / 10), (char)('0' + value % 10)};
    emit(parser, ROLE_NUMBER, (struct lexicon_text){digits + (value < 10), 2U - (value < 10)});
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

/* Returns the word after those that it took. */
static const struct word *parse_letters(struct parser *parser, const struct word *first)
{
    const struct word *last = first;
    struct lexicon_text text = slice(parser, first, first);
    const struct lexeme *lexeme = find(parser, text);
    for (unsigned count = lexeme ? lexeme->longest : 0; count > 1 && last == first; count--) {
        const struct lexeme *sequence = find_sequence(parser, first, count);
        parser->at_last_word = sequence && ends_name(parser, first + count);
        if (is_a(sequence, CLASS_SHORT_FORM) ||
            (sequence && class_here(parser, sequence) != CLASS_PLACEHOLDER)) {
            lexeme = sequence;
            last = first + count - 1;
        }
    }
    if (last == first && (last = last_piece(parser, first)) != first) {
        text = slice(parser, first, last);
        lexeme = find(parser, text);
    }
    if (!lexeme && last == first && emit_numeral(parser, text, last + 1))
        return last + 1;
    if (!lexeme && !parser->prose && parser->phrase->size && !last[1].size)
        lexeme = mistyped_legal_form(parser, text);
    parser->at_last_word = lexeme && ends_name(parser, last + 1);
    emit_word(parser, text, lexeme);
    return last + 1;
}

static bool is_ordinal_ending(const char *text, size_t size)
{
    return size == 2 && (!memcmp(text, "st", 2) || !memcmp(text, "nd", 2) || !memcmp(text, "rd", 2) ||
                         !memcmp(text, "th", 2));
}

/* A number on its way: "1,000" is 1000, "1,5" is 1.5, and " -5" keeps its sign. */
struct number {
    char text[TERM_MAX_BYTES];
    uint32_t size;
};

static void flush_number(struct parser *parser, struct number *number)
{
    if (number->size)
        emit(parser, ROLE_NUMBER, (struct lexicon_text){number->text, number->size});
    number->size = 0;
}

static void extend_number(struct parser *parser, struct number *number, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (number->size == sizeof number->text)
            flush_number(parser, number);
        number->text[number->size++] = text[i];
    }
}

static size_t run_size(const char *text, size_t size)
{
    size_t run = 1;
    while (run < size && is_digit(text[run]) == is_digit(text[0]))
        run++;
    return run;
}

/* "w120b" is w, 120, b, as it would be with hyphens. */
static void parse_runs(struct parser *parser, const struct word *word, struct number *number)
{
    const char *text = word_text(&parser->words, word);
    for (size_t left = word->size, run; left; left -= run, text += run) {
        run = run_size(text, left);
        if (is_digit(*text) || (number->size && is_ordinal_ending(text, left))) {
            extend_number(parser, number, text, run);
        } else {
            flush_number(parser, number);
            emit(parser, ROLE_WORD, (struct lexicon_text){text, (uint32_t)run});
        }
    }
}

static const struct word *parse_number(struct parser *parser, const struct word *word)
{
    struct number number;
    number.size = 0;
    bool opens = word == parser->words.word ? word->before == MARK_HYPHEN : word->before & MARK_SPACE;
    if (word->last_mark == '-' && opens && is_digit(*word_text(&parser->words, word))) {
        extend_number(parser, &number, "-", 1);
        parser->broken = word->before & BREAKS;
    }
    for (;;) {
        parse_runs(parser, word++, &number);
        const char *text = word_text(&parser->words, word);
        if (!number.size || !word->size || !is_digit(*text) || word->first_marks[1])
            break;
        if (word->last_mark == '/')
            extend_number(parser, &number, "/", 1);
        else if (word->last_mark != '.' && word->last_mark != ',')
            break;
        else if (word->last_mark == '.' || run_size(text, word->size) != 3)
            extend_number(parser, &number, ".", 1);
    }
    flush_number(parser, &number);
    return word;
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

static void parse_unspaced(struct parser *parser, const struct word *word)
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

/* Signs that change the meaning: "C++", "C#", "5%", "< 5". */
static void parse_signs(struct parser *parser, const struct word *word)
{
    const char *marks = word->first_marks;
    bool follows = word != parser->words.word;
    bool trails = follows && (marks[1] || !word->size);
    if (trails && (marks[0] == '+' || (marks[0] == '#' && word[-1].size == 1)))
        emit(parser, ROLE_NUMBER, (struct lexicon_text){marks, marks[1] == marks[0] ? 2 : 1});
    for (int i = 0; i < 2; i++)
        if ((marks[i] == '%' && follows && word[-1].kind & WORD_DIGITS) ||
            ((marks[i] == '<' || marks[i] == '>') && word->kind & WORD_DIGITS))
            emit(parser, ROLE_NUMBER, (struct lexicon_text){marks + i, 1});
}

static bool is_escaped_ampersand(const struct parser *parser, const struct word *word)
{
    return word->last_mark == '&' && word->size == 3 && !memcmp(word_text(&parser->words, word), "amp", 3);
}

static void parse_words(struct parser *parser)
{
    for (const struct word *word = parser->words.word;;) {
        if (word->before & (MARK_PLUS | MARK_HASH | MARK_OTHER))
            parse_signs(parser, word);
        if (!word->size)
            return;
        bool unescaped = word > parser->words.word && is_escaped_ampersand(parser, word - 1);
        parser->broken |= is_break(parser, word) && !unescaped;
        if (is_escaped_ampersand(parser, word))
            word++;
        else if (word->kind & WORD_DIGITS)
            word = parse_number(parser, word);
        else if (word->script == SCRIPT_UNSPACED)
            parse_unspaced(parser, word++);
        else
            word = parse_letters(parser, word);
    }
}

static uint8_t parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase,
                     bool prose)
{
    struct parser parser;
    parser.lexicon = &profile->lexicon;
    parser.phrase = phrase;
    parser.prose = prose;
    parser.broken = parser.inverted = parser.keep_ignored = parser.at_last_word = false;
    words_split(&parser.words, text.data, text.size);
    if (!parser.words.count || is_placeholder(&parser))
        return 0;
    parse_words(&parser);
    if (!phrase->size) {
        parser.keep_ignored = true;
        parse_words(&parser);
    }
    phrase->overflowed |= parser.words.overflowed;
    return 0; /* every spelling is as full as any other */
}

uint8_t name_parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase)
{
    return parse(profile, text, phrase, false);
}

uint8_t text_parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase)
{
    return parse(profile, text, phrase, true);
}
