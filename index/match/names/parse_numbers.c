/* Numbers, and the signs that belong to them. */
#include "index/match/names/parser.h"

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

/* ".5" is 0.5, but the dots of "no.5" and "and ...5" are not its own. */
static bool starts_with_point(const struct parser *parser, const struct word *word)
{
    if (word->last_mark != '.' || !is_digit(*word_text(&parser->words, word)))
        return false;
    if (word == parser->words.word && !word->first_marks[1])
        return true;
    return word->first_marks[0] != '.' && word->before & (MARK_SPACE | MARK_OPEN) &&
           !(word->before & MARK_CLOSE);
}

const struct word *parse_number(struct parser *parser, const struct word *word)
{
    struct number number;
    number.size = 0;
    bool opens = word == parser->words.word ? word->before == MARK_HYPHEN : word->before & MARK_SPACE;
    if (word->last_mark == '-' && opens && is_digit(*word_text(&parser->words, word))) {
        extend_number(parser, &number, "-", 1);
        parser->broken = word->before & BREAKS;
    }
    if (starts_with_point(parser, word)) {
        extend_number(parser, &number, "0.", 2);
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

/* 6' is 6 ft, and 6" is 6 inch. */
static void parse_length_mark(struct parser *parser, const struct word *word, bool trails)
{
    const char *marks = word->first_marks;
    if (trails && !parser->quoted && word[-1].kind == WORD_DIGITS) {
        if (marks[0] == '"' || (marks[0] == '\'' && marks[1] == '\''))
            emit(parser, ROLE_WORD, (struct lexicon_text){"inch", 4});
        else if (marks[0] == '\'')
            emit(parser, ROLE_WORD, (struct lexicon_text){"ft", 2});
    }
    bool opens = word == parser->words.word || word->before & MARK_SPACE;
    parser->quoted |= opens && (word->last_mark == '"' || word->last_mark == '\'');
}

/* The minus of a grade or a blood group, as in "AA-" and "O- donors". `word` is not the first. */
static bool follows_minus(const struct parser *parser, const struct word *word)
{
    if (word->first_marks[0] != '-' || word->first_marks[1] == '-' || word[-1].kind != WORD_LETTERS ||
        word[-1].before & MARK_DOT)
        return false;
    return word[-1].size <= (parser->prose && !word->size ? 3 : 1);
}

/* Signs that change the meaning: "C++", "C#", "5%", "< 5". */
void parse_signs(struct parser *parser, const struct word *word)
{
    const char *marks = word->first_marks;
    bool follows = word != parser->words.word;
    bool trails = follows && (marks[1] || !word->size);
    if (trails && (marks[0] == '+' || (marks[0] == '#' && word[-1].size == 1)))
        emit(parser, ROLE_NUMBER, (struct lexicon_text){marks, marks[1] == marks[0] ? 2 : 1});
    if (trails && follows_minus(parser, word))
        emit(parser, ROLE_NUMBER, (struct lexicon_text){marks, 1});
    if (parser->prose)
        parse_length_mark(parser, word, trails);
    for (int i = 0; i < 2; i++)
        if ((marks[i] == '%' && follows && word[-1].kind & WORD_DIGITS) ||
            ((marks[i] == '<' || marks[i] == '>') && word->kind & WORD_DIGITS))
            emit(parser, ROLE_NUMBER, (struct lexicon_text){marks + i, 1});
}

unsigned roman_numeral_value(struct lexicon_text text)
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
