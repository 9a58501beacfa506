#include "index/match/names/parser.h"

static bool is_escaped_ampersand(const struct parser *parser, const struct word *word)
{
    return word->last_mark == '&' && word->size == 3 && !memcmp(word_text(&parser->words, word), "amp", 3);
}

/* "fish 'n' chips" */
static bool is_clipped_and(const struct parser *parser, const struct word *word)
{
    return word->before == (MARK_SPACE | MARK_APOSTROPHE) && word->size == 1 &&
           *word_text(&parser->words, word) == 'n' && word[1].size;
}

/* "micr0soft": among so many letters, a lone 0 is the key above the o. */
static void mend_zero(struct words *words, struct word *word)
{
    char *text = words->text + word->start;
    unsigned digits = 0;
    for (unsigned at = 0; at < word->size; at++)
        digits += is_digit(text[at]);
    char *zero = digits == 1 && word->size >= 7 ? memchr(text + 1, '0', word->size - 2U) : NULL;
    if (zero) {
        *zero = 'o';
        word->kind = WORD_LETTERS;
    }
}

static void parse_words(struct parser *parser)
{
    for (const struct word *word = parser->words.word;;) {
        if (word->before & (MARK_PLUS | MARK_HYPHEN | MARK_HASH | MARK_APOSTROPHE | MARK_OTHER))
            parse_signs(parser, word);
        if (!word->size)
            return;
        bool unescaped = word > parser->words.word && is_escaped_ampersand(parser, word - 1);
        parser->broken |= is_break(parser, word) && !unescaped;
        if (word->kind == WORD_MIXED && word->script == SCRIPT_ASCII && !parser->prose)
            mend_zero(&parser->words, parser->words.word + (word - parser->words.word));
        if (is_escaped_ampersand(parser, word) || is_clipped_and(parser, word))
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
    parser.broken = parser.inverted = parser.quoted = parser.keep_ignored = parser.at_last_word = false;
    words_split(&parser.words, text.data, text.size);
    if (!parser.words.count || parse_finds_placeholder(&parser))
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
