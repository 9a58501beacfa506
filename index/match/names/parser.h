/* What the parts of the parser share. */
#ifndef CANOND_NAMES_PARSER_H
#define CANOND_NAMES_PARSER_H

#include "index/match/names/parse.h"
#include "index/match/names/tokens.h"
#include "index/text/words.h"

#define BREAKS (MARK_COMMA | MARK_OPEN | MARK_SLASH | MARK_COLON)

struct parser {
    const struct lexicon *lexicon;
    struct phrase_builder *phrase;
    bool prose;         /* a text, not a name */
    bool broken;        /* a break waits for the next term */
    bool inverted;      /* there was a break, so a link may come last: "Korea, Republic of" */
    bool quoted;        /* a quotation was opened, so a quote mark after a number is no unit */
    bool keep_ignored;  /* the string has no other words: "The The" */
    bool at_last_word;  /* of the string, or before a break, a number or a legal form */
    struct words words; /* last, since it is not cleared */
};

/* parse_letters.c. This and parse_number return the word after those that they took. */
const struct word *parse_letters(struct parser *parser, const struct word *first);
void parse_unspaced(struct parser *parser, const struct word *word);
bool parse_finds_placeholder(const struct parser *parser);

/* parse_numbers.c */
const struct word *parse_number(struct parser *parser, const struct word *word);
/* Those in the marks before `word`. */
void parse_signs(struct parser *parser, const struct word *word);
/* Up to 89; 0 for any other word. "X", "L" and "Li" are more often something else. */
unsigned roman_numeral_value(struct lexicon_text text);

static inline void emit(struct parser *parser, enum role role, struct lexicon_text text)
{
    bool marked = parser->broken && parser->phrase->size && role != ROLE_LEGAL && role != ROLE_REGION;
    for (uint32_t size; text.size; text.text += size, text.size -= size) {
        /* A word that is too long for one term is cut between characters. */
        size = text.size < TERM_MAX_BYTES ? text.size : TERM_MAX_BYTES;
        while (size < text.size && (text.text[size] & 0xC0) == 0x80)
            size--;
        phrase_append(parser->phrase, (uint8_t)(role | (marked ? ROLE_AFTER_BREAK : 0)), text.text, size);
    }
    parser->inverted |= marked;
    parser->broken = false;
}

static inline bool is_break(const struct parser *parser, const struct word *word)
{
    if (word->before & BREAKS)
        return true;
    if (!(word->before & MARK_SPACE))
        return false;
    return word->before & MARK_HYPHEN || (parser->prose && word->before & MARK_DOT);
}

#endif
