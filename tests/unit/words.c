/* Folding text into words, and the cost of typos between them. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "index/base/hash.h"
#include "index/text/typo.h"
#include "index/text/words.h"

#define NO_LIMIT 200

static struct words words;

/* The words, parted by "|". */
static const char *folded(const char *text)
{
    static char joined[2 * WORDS_MAX_BYTES];
    words_split(&words, text, strlen(text));
    size_t size = 0;
    joined[0] = '\0';
    for (uint32_t i = 0; i < words.count; i++)
        size += (size_t)snprintf(joined + size, sizeof joined - size, "%s%.*s", i ? "|" : "",
                                 words.word[i].size, word_text(&words, &words.word[i]));
    return joined;
}

static unsigned cost(const char *a, const char *b)
{
    return typo_cost(a, strlen(a), b, strlen(b), NO_LIMIT);
}

static uint32_t random_below(uint32_t limit)
{
    static uint64_t draws;
    return (uint32_t)(hash_mix(draws++, 0) % limit);
}

Test(words, folds_what_writers_vary)
{
    static const char *const cases[][2] = {
        {"ÉCOLE des Tilleuls", "ecole|des|tilleuls"},
        {"Łódź Tromsø Weiß Æbelø", "lodz|tromso|weiss|aebelo"},
        {"ΟΔΥΣΣΕΥΣ Οδυσσεύς", "οδυσσευσ|οδυσσευσ"},
        {"Берёзовая", "березовая"},
        {"Ｎｏ．１２８ oﬃce", "no|128|office"},
        {"Engi\u00ADnee\u200Bring\uFEFF", "engineering"},
        {"٣٤ ५६ ๗", "34|56|7"},
        {"48½", "48|1|2"},
        {"Nimbus™ 2º", "nimbus|2"},
        {"ｻｸﾗﾃﾞﾝｷ", "サクラデンキ"},
        {"\u1109\u1165\u110B\u116E\u11AF", "서울"},
        {"青葉町３ー12丁目abc", "青葉町|3|12|丁目|abc"},
        {"€5 ☕", "€|5|☕"},
        {" -- ", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        cr_expect_str_eq(folded(cases[i][0]), cases[i][1]);
}

Test(words, keeps_marks_that_tell_words_apart)
{
    static const char *const texts[] = {"कमाल", "ข้าว", "パンダ"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        cr_expect_str_eq(folded(texts[i]), texts[i]);
}

Test(words, tells_kind_script_and_punctuation)
{
    cr_assert_str_eq(folded("14a, #7 – Омск/東京++"), "14a|7|омск|東京");
    cr_expect(words.word[0].kind == WORD_MIXED && words.word[0].script == SCRIPT_ASCII);
    cr_expect(words.word[1].kind == WORD_DIGITS && words.word[1].last_mark == '#');
    cr_expect_eq(words.word[1].before, MARK_COMMA | MARK_SPACE | MARK_HASH);
    cr_expect(words.word[2].before == (MARK_SPACE | MARK_HYPHEN) && words.word[2].script == SCRIPT_SPACED);
    cr_expect(words.word[3].before == MARK_SLASH && words.word[3].script == SCRIPT_UNSPACED);
    cr_expect(words.word[4].size == 0 && words.word[4].before == MARK_PLUS);
}

Test(words, says_when_the_end_is_left_out)
{
    char text[1024];
    for (size_t at = 0; at + 3 <= sizeof text; at += 3)
        memcpy(text + at, "\uFDFA", 4); /* 18 characters each */
    words_split(&words, text, strlen(text));
    cr_expect(words.overflowed);
    folded("short");
    cr_expect(!words.overflowed);
}

Test(words, stays_within_its_text_on_any_bytes)
{
    for (int round = 0; round < 2000; round++) {
        char text[64];
        for (size_t at = 0; at < sizeof text; at++)
            text[at] = (char)random_below(256);
        words_split(&words, text, random_below(sizeof text));
        for (uint32_t i = 0; i < words.count; i++)
            cr_assert(words.word[i].size &&
                      words.word[i].start + words.word[i].size == words.word[i + 1].start);
    }
}

Test(words, likely_typos_cost_less)
{
    cr_expect_eq(cost("gruenfeld", "grunfeld"), TYPO_SPELLING);
    cr_expect_eq(cost("stephen", "stefen"), TYPO_SPELLING);
    cr_expect_eq(cost("cincinnati", "cincinatti"), 2 * TYPO_DOUBLE);
    cr_expect_eq(cost("philadelphia", "philadelpiha"), TYPO_SWAP);
    cr_expect_eq(cost("katherine", "catherine"), TYPO_SOUND);
    cr_expect_eq(cost("copenhagen", "copenhsgen"), TYPO_KEY);
    cr_expect_eq(cost("boston", "bolton"), TYPO_OTHER);
    cr_expect_eq(cost("gambia", "zambia"), TYPO_OTHER + TYPO_AT_START);
    cr_expect_eq(cost("москва", "моксва"), TYPO_SWAP);
    cr_expect_eq(cost("湖南省", "湖北省"), TYPO_HARD);
    cr_expect_eq(cost("a12", "a13"), TYPO_HARD);
}

Test(words, typo_cost_is_symmetric_and_the_same_under_any_limit)
{
    for (int round = 0; round < 20000; round++) {
        char pair[2][12] = {{0}};
        for (int side = 0; side < 2; side++)
            for (uint32_t at = 0, size = 1 + random_below(9); at < size; at++)
                pair[side][at] = "aeuphfcksm"[random_below(10)];
        unsigned whole = cost(pair[0], pair[1]);
        cr_assert_eq(whole, cost(pair[1], pair[0]), "%s %s", pair[0], pair[1]);
        unsigned limit = random_below(40);
        unsigned bounded = typo_cost(pair[0], strlen(pair[0]), pair[1], strlen(pair[1]), limit);
        cr_assert(whole <= limit ? bounded == whole : bounded > limit, "%s %s %u", pair[0], pair[1], limit);
    }
}
