#include "index/text/words.h"

#include <string.h>

#include "index/text/unicode.h"
#include "index/text/utf8.h"

/* What each byte is: part of a word (its kind, and itself in lower case), or else a mark. */
#define IS_ALPHA(c) (((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z')
#define IS_DIGIT(c) ((c) >= '0' && (c) <= '9')
#define IS_WIDE(c) ((c) >= 0x80 && (c) < FOLDED_BREAK)
#define WIDE 4
#define IN_WORD(c)                                    \
    (IS_ALPHA(c)   ? WORD_LETTERS << 8 | (c) | 0x20   \
     : IS_DIGIT(c) ? WORD_DIGITS << 8 | (c)           \
     : IS_WIDE(c)  ? (WORD_LETTERS | WIDE) << 8 | (c) \
                   : 0)
#define IN_WORD_4(c) IN_WORD(c), IN_WORD((c) + 1), IN_WORD((c) + 2), IN_WORD((c) + 3)
#define IN_WORD_16(c) IN_WORD_4(c), IN_WORD_4((c) + 4), IN_WORD_4((c) + 8), IN_WORD_4((c) + 12)
#define IN_WORD_64(c) IN_WORD_16(c), IN_WORD_16((c) + 16), IN_WORD_16((c) + 32), IN_WORD_16((c) + 48)

static const uint16_t in_word[256] = {IN_WORD_64(0), IN_WORD_64(64), IN_WORD_64(128), IN_WORD_64(192)};

/* Not marks that callers see. */
#define NO_MARK (1U << 14)
#define UNSPACED_NEXT (1U << 15)

/* 0 stands for MARK_OTHER. */
static const uint16_t marks[256] = {
    [' '] = MARK_SPACE,
    ['\t'] = MARK_SPACE,
    ['_'] = MARK_SPACE,
    [','] = MARK_COMMA,
    [';'] = MARK_COMMA,
    ['|'] = MARK_COMMA,
    ['\n'] = MARK_COMMA,
    ['\r'] = MARK_COMMA,
    ['.'] = MARK_DOT,
    ['-'] = MARK_HYPHEN,
    ['/'] = MARK_SLASH,
    ['\\'] = MARK_SLASH,
    ['\''] = MARK_APOSTROPHE,
    ['`'] = MARK_APOSTROPHE,
    ['&'] = MARK_AMPERSAND,
    ['#'] = MARK_HASH,
    ['('] = MARK_OPEN,
    ['['] = MARK_OPEN,
    ['{'] = MARK_OPEN,
    [')'] = MARK_CLOSE,
    [']'] = MARK_CLOSE,
    ['}'] = MARK_CLOSE,
    ['+'] = MARK_PLUS,
    [':'] = MARK_COLON,
    [FOLDED_BREAK] = NO_MARK,
    [FOLDED_UNSPACED] = UNSPACED_NEXT,
    [FOLDED_DEGREE] = MARK_DEGREE,
};

static void split_folded(struct words *words, const uint8_t *text, size_t size)
{
    if (size > WORDS_MAX_BYTES) {
        words->overflowed = true;
        for (size = WORDS_MAX_BYTES; size && (text[size] & 0xC0) == 0x80;)
            size--;
    }
    const uint8_t *end = text + size;
    char *out = words->text;
    for (uint32_t count = 0;; count++) {
        unsigned before = 0;
        const uint8_t *gap = text;
        for (; text < end && !in_word[*text]; text++)
            before |= marks[*text] ? marks[*text] : MARK_OTHER;
        struct word *word = &words->word[count];
        *word = (struct word){.start = (uint16_t)(out - words->text), .before = before & (NO_MARK - 1)};
        if (text > gap) {
            word->first_marks[0] = (char)gap[0];
            word->first_marks[1] = (char)(text > gap + 1 ? gap[1] : 0);
            word->last_mark = (char)text[-1];
        }
        if (text == end || count == WORDS_MAX) {
            words->overflowed |= text != end;
            words->count = count;
            memset(out, 0, 32);
            return;
        }
        unsigned seen = 0;
        const char *start = out;
        for (unsigned entry; text < end && (entry = in_word[*text]); text++) {
            *out++ = (char)entry;
            seen |= entry;
        }
        word->size = (uint16_t)(out - start);
        word->kind = seen >> 8 & WORD_MIXED;
        if (seen >> 8 & WIDE)
            word->script = before & UNSPACED_NEXT ? SCRIPT_UNSPACED : SCRIPT_SPACED;
    }
}

/* Apart, so that only Unicode text pays for the large stack frame. */
__attribute__((noinline)) static void split_unicode(struct words *words, const char *text, size_t size)
{
    uint8_t folded[FOLDED_MAX_BYTES];
    split_folded(words, folded, unicode_fold(folded, text, size, &words->overflowed));
}

void words_split(struct words *words, const char *text, size_t size)
{
    words->overflowed = false;
    if (utf8_is_ascii((canond_bytes){text, size}))
        split_folded(words, (const uint8_t *)text, size);
    else
        split_unicode(words, text, size);
}
