/* Words become tokens. What is one thing however it is punctuated becomes one token: "10 - 14", "P.O. Box",
 * "LS9 4QZ". What is two things with no space between becomes two: "Apt4". */
#include "index/match/address/scan.h"

#define BREAK_MARKS (MARK_COMMA | MARK_OPEN | MARK_CLOSE)
#define MOST_TOKENS_A_WORD 3
#define LINK_MARKS (MARK_HYPHEN | MARK_SLASH)
#define TAKES_NUMBER (ANY_UNIT | OF_CLASS(NUMBER_SIGN) | OF_CLASS(ROUTE) | OF_CLASS(PO_BOX))

struct reader {
    struct scan *scan;
    const struct words *words;
    const struct word *next, *end;
};

static const char *text_of(const struct reader *reader, const struct word *word)
{
    return word_text(reader->words, word);
}

static const struct lexeme *find(const struct reader *reader, const char *text, size_t size)
{
    return lexicon_find(&reader->scan->profile->lexicon, text, size);
}

static uint32_t classes_of(const struct reader *reader, const struct word *word)
{
    return word < reader->end
               ? span_classes(reader->scan->profile, (struct span){text_of(reader, word), word->size})
               : 0;
}

static bool ends_segment(const struct reader *reader, const struct word *word)
{
    return word >= reader->end || word->before & BREAK_MARKS;
}

static bool starts_with_digit(const struct reader *reader, const struct word *word)
{
    return word < reader->end && is_digit(*text_of(reader, word));
}

static inline void push(struct scan *scan, struct token token)
{
    unsigned at = ++scan->last;
    scan->free |= token_bit(at);
    scan->numbers |= (token_set)(token.shape == SHAPE_NUMBER || token.shape == SHAPE_NUMBERED) << at;
    scan->breaks |= (token_set)((token.marks & BREAK_MARKS) != 0) << at;
    scan->words |= (token_set)(token.shape == SHAPE_WORD) << at;
    scan->unknown |= (token_set)(token.shape == SHAPE_WORD && !token.classes) << at;
    scan->types |= (token_set)((token.classes & OF_CLASS(STREET_TYPE)) != 0) << at;
    scan->classes |= token.classes;
    scan->tokens[at] = token;
}

static void pop(struct scan *scan)
{
    token_set kept = token_range(0, scan->last--);
    scan->free &= kept;
    scan->words &= kept;
    scan->unknown &= kept;
    scan->types &= kept;
}

static void take_next(struct reader *reader, struct token *token, char separator)
{
    const struct word *word = reader->next++;
    scan_extend(reader->scan, token, separator, text_of(reader, word), word->size);
}

/* ---- Words ---- */

/* "West Virginia" is a region at the end of an address, and a direction and a name before "Avenue". */
static bool sequence_applies(const struct reader *reader, const struct lexeme *lexeme,
                             const struct word *after)
{
    bool at_end = ends_segment(reader, after), before_number = starts_with_digit(reader, after);
    uint32_t classes = lexeme->classes;
    if (!at_end && !before_number && !(classes_of(reader, after) & OF_CLASS(COUNTRY)))
        classes &= ~(OF_CLASS(REGION) | OF_CLASS(COUNTRY));
    if (at_end || !before_number)
        classes &= ~OF_CLASS(ROUTE);
    if (!at_end || (reader->scan->last && !(reader->next[-1].before & BREAK_MARKS)))
        classes &= ~OF_CLASS(PLACEHOLDER);
    return classes != 0;
}

static void take_sequence(struct reader *reader, struct token *token)
{
    char text[2 * LEXICON_MAX_TEXT];
    size_t size = token->size;
    memcpy(text, token->text, size);
    const struct word *after = reader->next;
    const struct word *word = reader->next;
    for (unsigned left = token->lexeme->longest - 1U; left && !ends_segment(reader, word); left--, word++) {
        if (size + 1 + word->size > LEXICON_MAX_TEXT)
            break;
        text[size++] = ' ';
        memcpy(text + size, text_of(reader, word), word->size);
        size += word->size;
        const struct lexeme *lexeme = find(reader, text, size);
        if (lexeme && sequence_applies(reader, lexeme, word + 1)) {
            token_set_lexeme(token, lexeme);
            token->text = lexeme->text;
            token->size = lexeme->size;
            after = word + 1;
        }
    }
    reader->next = after;
}

/* "twenty" + "first" */
static void join_tens(struct scan *scan)
{
    struct token *ones = &scan->tokens[scan->last], *tens = ones - 1;
    if (ones->size != 1 || !(tens->classes & OF_CLASS(CARDINAL)) || ones->marks & BREAK_MARKS)
        return;
    struct lexicon_text value = lexeme_standard(tens->lexeme, CLASS_CARDINAL);
    if (value.size != 2 || value.text[1] != '0')
        return;
    *tens = (struct token){
        .text = value.text, .size = 1, .marks = tens->marks, .shape = SHAPE_ORDINAL, .digits = 2};
    scan_extend(scan, tens, 0, ones->text, 1);
    scan->words &= ~token_bit(scan->last - 1);
    pop(scan);
}

/* "one hundred" + "second" */
static void join_hundred(struct scan *scan)
{
    struct token *rest = &scan->tokens[scan->last], *hundred = rest - 1;
    if (rest->size > 2 || rest->marks & BREAK_MARKS || !(hundred->classes & OF_CLASS(CARDINAL)))
        return;
    struct lexicon_text value = lexeme_standard(hundred->lexeme, CLASS_CARDINAL);
    if (value.size != 3 || !is_ascii_letter(hundred->text[0]))
        return;
    *hundred = (struct token){.text = value.text,
                              .size = (uint16_t)(3 - rest->size),
                              .marks = hundred->marks,
                              .shape = SHAPE_ORDINAL,
                              .digits = 3};
    scan_extend(scan, hundred, 0, rest->text, rest->size);
    scan->words &= ~token_bit(scan->last - 1);
    pop(scan);
}

/* "J.F.K." */
static void take_initials(struct reader *reader, struct token *token)
{
    const struct word *word = reader->next;
    while (word < reader->end && word->size == 1 && word->kind == WORD_LETTERS && word->before == MARK_DOT)
        word++;
    if (word < reader->next + 2)
        return;
    token->size = (uint16_t)(1 + word - reader->next);
    reader->next = word;
}

static void read_word(struct reader *reader, struct token token)
{
    if (token.size == 1)
        take_initials(reader, &token);
    const struct word *next = reader->next;
    if (next->before == MARK_APOSTROPHE && next < reader->end &&
        (token_is(&token, "o") || (next->size == 1 && *text_of(reader, next) == 's')))
        token.size = (uint16_t)(token.size + reader->next++->size);
    token.shape = SHAPE_WORD;
    token_set_lexeme(&token, find(reader, token.text, token.size));
    if (token.lexeme && token.lexeme->longest > 1)
        take_sequence(reader, &token);
    if (token.classes & OF_CLASS(ORDINAL)) {
        token_standardise(&token, CLASS_ORDINAL);
        token.shape = SHAPE_ORDINAL;
        token.digits = (uint8_t)token.size;
        push(reader->scan, token);
        join_tens(reader->scan);
        join_hundred(reader->scan);
        return;
    }
    push(reader->scan, token);
}

/* ---- Numbers ---- */

static bool is_ordinal_ending(const struct reader *reader, const char *text, size_t size)
{
    return span_classes(reader->scan->profile, (struct span){text, size}) & OF_CLASS(ORDINAL_ENDING);
}

/* One ASCII letter is no sure ending: "2e" is also a house. */
static bool is_ordinal(const struct reader *reader, const char *text, size_t size, size_t digits)
{
    return digits <= 3 && size >= digits + 2 && is_ordinal_ending(reader, text + digits, size - digits);
}

static bool is_fraction(const struct reader *reader, const struct word *word)
{
    if (word + 1 >= reader->end || word->size != 1 || word[1].size != 1 || word[1].before != MARK_SLASH)
        return false;
    const char *text = text_of(reader, word);
    return text[0] >= '1' && text[0] < text[1] && text[1] <= '4';
}

/* After a dash with spaces may come a new part: "1204 - 5th Ave", "Via Roma 5 - 00100 Roma". */
static bool number_continues(const struct reader *reader, const struct token *token)
{
    const struct word *word = reader->next;
    size_t digits = count_digits(text_of(reader, word), word->size);
    if (is_ordinal(reader, text_of(reader, word), word->size, digits) || word[1].before & MARK_DEGREE ||
        word->size > digits + 3)
        return false;
    if (!(word->before & MARK_SPACE) && !(reader->scan->tokens[reader->scan->last].classes & OF_CLASS(UNIT)))
        return true;
    bool labelled = reader->scan->tokens[reader->scan->last].classes & OF_CLASS(UNIT);
    if (labelled && word->before & (MARK_SLASH | MARK_SPACE))
        return ends_segment(reader, word + 1) || word[1].kind != WORD_LETTERS;
    return labelled ||
           ((digits < 4 || token->digits >= 3) && !(classes_of(reader, word + 1) & OF_CLASS(STREET_TYPE)));
}

static void take_suffix(struct reader *reader, struct token *token)
{
    const struct word *word = reader->next++;
    struct lexicon_text suffix = {text_of(reader, word), word->size};
    const struct lexeme *lexeme = find(reader, suffix.text, suffix.size);
    if (lexeme && lexeme->classes & OF_CLASS(HOUSE_SUFFIX))
        suffix = lexeme_standard(lexeme, CLASS_HOUSE_SUFFIX);
    scan_extend(reader->scan, token, 0, suffix.text, suffix.size);
}

static bool take_linked(struct reader *reader, struct token *token)
{
    const struct word *word = reader->next;
    if (word->kind & WORD_DIGITS) {
        if (word->before & MARK_SPACE && !starts_with_digit(reader, word))
            return false;
        if (!number_continues(reader, token))
            return false;
        take_next(reader, token, word->before & MARK_SLASH ? '/' : '-');
        return true;
    }
    bool letter = word->size == 1 || (word->size == 2 && word->script == SCRIPT_SPACED);
    bool tight = !(word->before & MARK_SPACE);
    if (!(letter && (tight || ends_segment(reader, word + 1))) &&
        !(tight && classes_of(reader, word) & (OF_CLASS(ORDINAL_ENDING) | OF_CLASS(HOUSE_SUFFIX))))
        return false;
    take_suffix(reader, token);
    return true;
}

/* "5 bis", "24 th Ave". The "Ter" of "100 45 Ter" is a terrace. */
static bool takes_suffix(const struct reader *reader, const struct word *word)
{
    if (word->kind != WORD_LETTERS)
        return false;
    uint32_t classes = classes_of(reader, word);
    if (classes & OF_CLASS(HOUSE_SUFFIX))
        return !(classes & OF_CLASS(STREET_TYPE) && reader->scan->numbers);
    return classes & OF_CLASS(ORDINAL_ENDING) && !(classes & OF_CLASS(ARTICLE)) && reader->scan->numbers &&
           classes_of(reader, word + 1) & OF_CLASS(STREET_TYPE) && !ends_segment(reader, word + 1);
}

static void take_number_parts(struct reader *reader, struct token *token)
{
    while (!ends_segment(reader, reader->next)) {
        const struct word *word = reader->next;
        if (token->size == token->digits && !(word->before & ~(MARK_SPACE | MARK_HYPHEN)) &&
            is_fraction(reader, word)) {
            take_next(reader, token, ' ');
            take_next(reader, token, '/');
        } else if (word->before & LINK_MARKS && !(word->before & ~(LINK_MARKS | MARK_SPACE))) {
            if (!take_linked(reader, token))
                return;
        } else if (word->size == 2 && !memcmp(text_of(reader, word), "to", 2) &&
                   starts_with_digit(reader, word + 1)) {
            reader->next++;
            take_next(reader, token, '-');
        } else if (token->size == token->digits && takes_suffix(reader, word)) {
            take_suffix(reader, token);
        } else {
            return;
        }
    }
}

/* "No. 14" and "дом 7". A lone "n" is a direction unless the marks or its position say otherwise. */
static void drop_number_sign(struct reader *reader, struct token *token)
{
    struct scan *scan = reader->scan;
    const struct token *sign = &scan->tokens[scan->last];
    if (token->marks & BREAK_MARKS || token->shape == SHAPE_ORDINAL)
        return;
    if (sign->classes & OF_CLASS(DIRECTION) && !(token->marks & MARK_DEGREE) &&
        (scan->numbers || scan->last == 1 || classes_of(reader, reader->next) & OF_CLASS(STREET_TYPE)))
        return;
    token->marks = sign->marks | (scan->numbers ? MARK_HASH : 0);
    pop(scan);
}

static void read_number(struct reader *reader, struct token token)
{
    struct scan *scan = reader->scan;
    take_number_parts(reader, &token);
    token.shape = token.size == token.digits ? SHAPE_NUMBER : SHAPE_NUMBERED;
    if (token.shape == SHAPE_NUMBERED && is_ordinal(reader, token.text, token.size, token.digits)) {
        token.shape = SHAPE_ORDINAL;
        token.size = token.digits;
    }
    if (scan->tokens[scan->last].classes & OF_CLASS(NUMBER_SIGN))
        drop_number_sign(reader, &token);
    push(scan, token);
}

/* ---- Letters and digits together ---- */

/* In a pattern, 'a' is any letter, '9' any digit and '?' either. */
static bool fits(const char *text, size_t size, const char *pattern)
{
    if (size != strlen(pattern))
        return false;
    for (size_t at = 0; at < size; at++)
        if (!(is_digit(text[at]) && pattern[at] != 'a') && !(is_ascii_letter(text[at]) && pattern[at] != '9'))
            return false;
    return true;
}

static bool is_lettered_postcode(const char *text, size_t size)
{
    static const char *const british_and_canadian[] = {"a99aa", "a9?9aa", "aa99aa", "aa9?9aa", "a9a9a9"};
    for (size_t index = 0; index < sizeof british_and_canadian / sizeof british_and_canadian[0]; index++)
        if (fits(text, size, british_and_canadian[index]))
            return true;
    return false;
}

static bool take_lettered_postcode(struct reader *reader, struct token token)
{
    const struct word *next = reader->next;
    if (!is_lettered_postcode(token.text, token.size)) {
        if (ends_segment(reader, next) || token.size > 4)
            return false;
        /* "Apt B2 3rd" and "Unit A1 2nd" fit the British pattern too. */
        bool irish =
            token.size == 3 && next->kind == WORD_MIXED && fits(token.text, 3U + next->size, "a99a???");
        token.size = (uint16_t)(token.size + next->size);
        if ((!irish && (next->size != 3 || !is_lettered_postcode(token.text, token.size))) ||
            reader->scan->tokens[reader->scan->last].classes & OF_CLASS(UNIT) ||
            classes_of(reader, next + 1) & OF_CLASS(FLOOR))
            return false;
        reader->next++;
    }
    token.shape = SHAPE_CODE;
    struct scan *scan = reader->scan;
    token_set earlier = scan_role(scan, ROLE_POSTCODE);
    push(scan, token);
    const struct token *other = &scan->tokens[earlier ? set_first(earlier) : 0];
    if (span_equal((struct span){other->text, other->size}, (struct span){token.text, token.size}))
        scan_drop(scan, scan->last);
    else
        scan_assign(scan, scan->last, earlier ? ROLE_OTHER : ROLE_POSTCODE);
    return true;
}

static struct token token_from(struct token token, size_t start)
{
    size_t size = token.size - start;
    size_t digits = count_digits(token.text + start, size);
    return (struct token){
        .text = token.text + start, .size = (uint16_t)size, .digits = (uint8_t)(digits < 99 ? digits : 99)};
}

static void push_word(struct reader *reader, struct token token, size_t size)
{
    token.size = (uint16_t)size;
    token.shape = SHAPE_WORD;
    token_set_lexeme(&token, find(reader, token.text, size));
    push(reader->scan, token);
}

/* Before the house number, the Australian "U3" is a unit and "L7" a level. */
static bool take_lettered_label(struct reader *reader, struct token token, struct token number)
{
    if ((token.text[0] != 'u' && token.text[0] != 'l') || !starts_with_digit(reader, reader->next))
        return false;
    static const char labels[][24] = {"unit", "level"}; /* with room to be read past their ends */
    token.text = labels[token.text[0] == 'l'];
    push_word(reader, token, strlen(token.text));
    read_number(reader, number);
    return true;
}

static void read_code(struct reader *reader, struct token token)
{
    if (take_lettered_postcode(reader, token))
        return;
    size_t letters = 1;
    while (letters < token.size && !is_digit(token.text[letters]))
        letters++;
    uint32_t classes = span_classes(reader->scan->profile, (struct span){token.text, letters});
    struct token number = token_from(token, letters);
    if (letters == 1 && number.digits >= 5 && number.digits == number.size && reader->scan->numbers &&
        !(token.marks & MARK_HASH) && !(reader->scan->tokens[reader->scan->last].classes & ANY_UNIT)) {
        number.marks = token.marks; /* a postcode after its country's letter: "D10115" */
        read_number(reader, number);
        return;
    }
    if (letters == 1 && !reader->scan->last && number.digits == number.size &&
        take_lettered_label(reader, token, number))
        return;
    bool zip = classes & OF_CLASS(REGION) && number.digits == 5 && reader->scan->numbers; /* "TX78701" */
    if (letters >= 4 || (letters >= 2 && classes & TAKES_NUMBER) || zip) {
        push_word(reader, token, letters);
        read_number(reader, number);
        return;
    }
    take_number_parts(reader, &token);
    token.shape = SHAPE_CODE;
    push(reader->scan, token);
}

/* "4к2" is a house, a label and a block. */
static bool take_labelled(struct reader *reader, struct token token)
{
    size_t end = token.digits;
    while (end < token.size && !is_digit(token.text[end]))
        end++;
    struct span label = {token.text + token.digits, end - token.digits};
    if (end == token.size || label.size < 2 || !(span_classes(reader->scan->profile, label) & ANY_UNIT))
        return false;
    push(reader->scan, (struct token){.text = token.text,
                                      .size = token.digits,
                                      .marks = token.marks,
                                      .shape = SHAPE_NUMBER,
                                      .digits = token.digits});
    push_word(reader, token_from(token, token.digits), label.size);
    read_number(reader, token_from(token, end));
    return true;
}

/* "123Main" and "2ndFloor" are two tokens each. */
static void read_numbered(struct reader *reader, struct token token)
{
    if (take_labelled(reader, token))
        return;
    size_t digits = token.digits, letters = token.size - digits;
    const char *word = token.text + digits;
    bool plain = letters >= 4 && !((uint8_t)word[0] & 0x80 && letters < 8);
    for (size_t at = 0; plain && at < letters; at++)
        plain = !is_digit(word[at]);
    uint32_t classes = letters >= 2 ? span_classes(reader->scan->profile, (struct span){word, letters}) : 0;
    if (classes & (OF_CLASS(ORDINAL_ENDING) | OF_CLASS(HOUSE_SUFFIX)) ||
        (!plain && !(digits < 4 && classes & OF_CLASS(FLOOR)))) {
        read_number(reader, token);
        return;
    }
    if (plain && digits == 1 && !classes && reader->scan->numbers && token.marks & MARK_COMMA) {
        push_word(reader, token, token.size); /* a slip of the finger: "8oston" */
        return;
    }
    bool ordinal = plain && is_ordinal_ending(reader, word, 2) &&
                   span_classes(reader->scan->profile, (struct span){word + 2, letters - 2});
    struct token rest = token_from(token, ordinal ? digits + 2 : digits);
    token.size = token.digits;
    token.shape = ordinal ? SHAPE_ORDINAL : SHAPE_NUMBER;
    push(reader->scan, token);
    push_word(reader, rest, rest.size);
}

bool scan_tokens(struct scan *scan, const struct words *words)
{
    struct reader reader = {scan, words, words->word, words->word + words->count};
    while (reader.next < reader.end) {
        if (scan->last + MOST_TOKENS_A_WORD > SCAN_MAX_TOKENS)
            return false;
        const struct word *word = reader.next++;
        struct token token = {.text = word_text(words, word), .size = word->size, .marks = word->before};
        if (!(word->kind & WORD_DIGITS)) {
            read_word(&reader, token);
        } else if (!is_digit(token.text[0])) {
            read_code(&reader, token);
        } else {
            token.digits = word->kind == WORD_DIGITS && word->size < 99 ? (uint8_t)word->size
                                                                        : token_from(token, 0).digits;
            (word->kind == WORD_DIGITS ? read_number : read_numbered)(&reader, token);
        }
    }
    scan->tokens[scan->last + 1] = (struct token){.text = scan->scratch, .marks = reader.end->before};
    scan->tokens[scan->last + 2] = scan->tokens[0];
    scan->breaks =
        (scan->breaks & token_range(0, scan->last + 1)) | token_range(scan->last + 1, scan->last + 3);
    return true;
}
