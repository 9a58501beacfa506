#include "index/text/typo.h"

#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

#include "index/base/bits.h"

#define LONGEST 64   /* characters that may differ */
#define CONTEXT 2    /* characters of the common prefix and suffix that an edit's cost may depend on */
#define MOST_SHIFT 5 /* how far apart the two words' places may drift */
#define APART 2      /* equal bytes between two edits that do not bear on each other */
#define FAR 0x2020U  /* one byte twice, so that memset can fill a row with it */

#define PLACE(letter) ((letter)&31) /* as in typo_letters */
#define BIT(letter) (1U << PLACE(letter))
#define SET_OF_SIX(a, b, c, d, e, f, ...) ((BIT(a) | BIT(b) | BIT(c) | BIT(d) | BIT(e) | BIT(f)) & ~1U)
#define SET(...) SET_OF_SIX(__VA_ARGS__, 0, 0, 0, 0, 0, 0)

/* For each letter, those that sound like it, and its neighbours on a QWERTY keyboard. */
static const struct {
    uint32_t sounds, keys;
} near_letters[32] = {
    [PLACE('a')] = {SET('e', 'i', 'o', 'u'), SET('q', 's', 'w', 'z')},
    [PLACE('b')] = {SET('p', 'v'), SET('g', 'h', 'n', 'v')},
    [PLACE('c')] = {SET('k', 's', 'q', 't', 'z'), SET('d', 'f', 'v', 'x')},
    [PLACE('d')] = {SET('t'), SET('c', 'e', 'f', 'r', 's', 'x')},
    [PLACE('e')] = {SET('a', 'i', 'o', 'u', 'y'), SET('d', 'r', 's', 'w')},
    [PLACE('f')] = {SET('v'), SET('c', 'd', 'g', 'r', 't', 'v')},
    [PLACE('g')] = {SET('j'), SET('b', 'f', 'h', 't', 'v', 'y')},
    [PLACE('h')] = {0, SET('b', 'g', 'j', 'n', 'u', 'y')},
    [PLACE('i')] = {SET('a', 'e', 'o', 'u', 'y', 'j'), SET('j', 'k', 'o', 'u')},
    [PLACE('j')] = {SET('g', 'i', 'y'), SET('h', 'i', 'k', 'm', 'n', 'u')},
    [PLACE('k')] = {SET('c', 'q'), SET('i', 'j', 'l', 'm', 'o')},
    [PLACE('l')] = {0, SET('k', 'o', 'p')},
    [PLACE('m')] = {SET('n'), SET('j', 'k', 'n')},
    [PLACE('n')] = {SET('m'), SET('b', 'h', 'j', 'm')},
    [PLACE('o')] = {SET('a', 'e', 'i', 'u'), SET('i', 'k', 'l', 'p')},
    [PLACE('p')] = {SET('b'), SET('l', 'o')},
    [PLACE('q')] = {SET('c', 'k'), SET('a', 'w')},
    [PLACE('r')] = {0, SET('d', 'e', 'f', 't')},
    [PLACE('s')] = {SET('c', 'z', 't'), SET('a', 'd', 'e', 'w', 'x', 'z')},
    [PLACE('t')] = {SET('d', 'c', 's'), SET('f', 'g', 'r', 'y')},
    [PLACE('u')] = {SET('a', 'e', 'i', 'o'), SET('h', 'i', 'j', 'y')},
    [PLACE('v')] = {SET('b', 'f', 'w'), SET('b', 'c', 'f', 'g')},
    [PLACE('w')] = {SET('v'), SET('a', 'e', 'q', 's')},
    [PLACE('x')] = {0, SET('c', 'd', 's', 'z')},
    [PLACE('y')] = {SET('e', 'i', 'j'), SET('g', 'h', 't', 'u')},
    [PLACE('z')] = {SET('s', 'c'), SET('a', 's', 'x')},
};

/* The part of a word that differs, with its context. */
struct letters {
    int32_t letter[LONGEST + 2 * CONTEXT + 2]; /* from [1], with 0 before and after */
    uint8_t gap[LONGEST + 2 * CONTEXT + 2];    /* the cost of each being there in this word alone */
    int count;
};

/* The costs below are worked out without branches, which the processor could not foresee. */

static bool is_latin(int32_t letter)
{
    return (uint32_t)(letter - 'a') < 26;
}

/* 0, which is in no set, for any but a Latin letter. */
static unsigned place_of(int32_t letter)
{
    return PLACE((unsigned)letter) & -(unsigned)is_latin(letter);
}

static unsigned is_in(uint32_t set, int32_t letter)
{
    return set >> place_of(letter) & 1;
}

static bool is_hard(int32_t letter)
{
    return (uint32_t)(letter - ('9' + 1)) >= 0x2E80 - ('9' + 1);
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static unsigned most(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

static inline unsigned replacement_cost(int32_t a, int32_t b, bool at_start)
{
    static const uint8_t costs[2][2] = {{TYPO_OTHER, TYPO_KEY}, {TYPO_SOUND, TYPO_KEY_AND_SOUND}};
    unsigned cost =
        costs[is_in(near_letters[place_of(a)].sounds, b)][is_in(near_letters[place_of(a)].keys, b)];
    uint32_t pair = 1U << place_of(a) | 1U << place_of(b);
    cost += at_start & (pair != SET('c', 'k')) & (pair != SET('i', 'y')) ? TYPO_AT_START : 0;
    return most(cost, TYPO_HARD * (is_hard(a) | is_hard(b)));
}

static inline unsigned gap_cost(int32_t before, int32_t letter, int32_t after, bool at_start)
{
    unsigned cost = at_start ? TYPO_GAP + TYPO_AT_START
                             : TYPO_GAP - is_in(SET('a', 'e', 'i', 'o', 'u', 'y') | BIT('h'), letter);
    cost = (letter == 'e') & is_in(SET('a', 'o', 'u'), before) ? TYPO_SPELLING : cost;
    cost = (letter == before) | (letter == after) ? TYPO_DOUBLE : cost;
    return most(cost, TYPO_HARD * is_hard(letter));
}

static unsigned swap_cost(bool at_start)
{
    return TYPO_SWAP + (at_start ? TYPO_AT_START / 2U : 0);
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* Returns false if there are too many. */
static bool read_letters(struct letters *letters, const char *text, size_t size, bool at_start)
{
    int count = 0;
    for (size_t at = 0; at < size;) {
        if (count == LONGEST + 2 * CONTEXT)
            return false;
        int32_t letter = (uint8_t)text[at];
        utf8proc_ssize_t length = letter < 0x80 ? 1
                                                : utf8proc_iterate((const uint8_t *)text + at,
                                                                   (utf8proc_ssize_t)(size - at), &letter);
        at += length > 0 ? (size_t)length : 1;
        letters->letter[++count] = letter;
    }
    letters->count = count;
    letters->letter[0] = letters->letter[count + 1] = 0;
    for (int i = 1; i <= count; i++)
        letters->gap[i] = (uint8_t)gap_cost(letters->letter[i - 1], letters->letter[i],
                                            letters->letter[i + 1], at_start && i == 1);
    return true;
}

/* [j + 1] is the cost of some first letters of `a` against the first j of `b`. Outside a band it is FAR. */
typedef uint16_t cost_row[LONGEST + 2 * CONTEXT + 3];

/* For the first i letters of `a`, where i and j are not 0, but for leaving out the last of `b`. */
static inline unsigned cell_cost(cost_row *row, const struct letters *a, int i, const struct letters *b,
                                 int j, bool at_start)
{
    const int32_t *x = a->letter + i, *y = b->letter + j;
    const uint16_t *above = row[-1] + j + 1, *two_above = row[-2] + j + 1;
    unsigned replaced = replacement_cost(*x, *y, at_start & ((i == 1) | (j == 1))) & -(unsigned)(*x != *y);
    unsigned best = least(above[0] + a->gap[i], above[-1] + replaced);
    if ((x[0] == y[-1]) & (x[-1] == y[0]) && !is_hard(*x) && !is_hard(*y))
        best = least(best, two_above[-2] + swap_cost(at_start && (i == 2 || j == 2)));
    if (x[-1] == 'p' && x[0] == 'h' && y[0] == 'f')
        best = least(best, two_above[-1] + TYPO_SPELLING);
    if (x[0] == 'f' && y[-1] == 'p' && y[0] == 'h')
        best = least(best, above[-2] + TYPO_SPELLING);
    return best;
}

static unsigned cheapest_edits(const struct letters *a, const struct letters *b, bool at_start,
                               unsigned limit)
{
    cost_row cost[LONGEST + 2 * CONTEXT + 2];
    /* The cheapest way hardly ever strays more than two letters from the straight one. */
    int added = b->count - a->count;
    int lowest = (added < 0 ? added : 0) - (added >= -1 && added <= 1 ? 2 : 1);
    int highest = added - lowest;
    unsigned best_before = 0;
    for (int i = 0; i <= a->count; i++) {
        cost_row *row = &cost[i + 1];
        int j = i + lowest > 0 ? i + lowest : 0, last = i + highest < b->count ? i + highest : b->count;
        memset(row, (uint8_t)FAR, sizeof *row);
        unsigned left = FAR;
        if (!j)
            (*row)[++j] = (uint16_t)(left = i ? row[-1][1] + a->gap[i] : 0);
        unsigned best = left;
        for (; j <= last; j++) {
            left = least(left + b->gap[j], i ? cell_cost(row, a, i, b, j, at_start) : FAR);
            (*row)[j + 1] = (uint16_t)left;
            best = least(best, left);
        }
        if (best > limit && best_before > limit) /* a swap passes over one row */
            return limit + 1;
        best_before = best;
    }
    return cost[a->count + 1][b->count + 1];
}

/* Each letter that only one word has takes an edit, and one edit mends at most two of them. */
static bool letters_rule_out(const char *a, size_t a_size, const char *b, size_t b_size, unsigned limit)
{
    /* Those of TYPO_SPELLING come cheaper. */
    uint32_t odd =
        (typo_letters(a, a_size) ^ typo_letters(b, b_size)) & ~(BIT('e') | BIT('f') | BIT('p') | BIT('h'));
    return bit_count(odd) * TYPO_KEY_AND_SOUND > 2 * limit;
}

static bool is_ascii(char byte)
{
    return !(byte & 0x80);
}

/* The bytes that two words have in common at either end. */
struct ends {
    size_t head, tail;
};

static struct ends common_ends(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t shorter = a_size < b_size ? a_size : b_size;
    struct ends ends = {0};
    while (ends.head < shorter && a[ends.head] == b[ends.head])
        ends.head++;
    while (ends.head + ends.tail < shorter && a[a_size - 1 - ends.tail] == b[b_size - 1 - ends.tail])
        ends.tail++;
    return ends;
}

/* Most typos are one edit of ASCII, which needs no table. Returns 0 for anything else. */
static unsigned single_edit_cost(const char *a, size_t a_size, const char *b, size_t b_size, struct ends ends)
{
    size_t size = a_size > b_size ? a_size : b_size;
    size_t added = 2 * size - a_size - b_size;
    size_t differing = size - ends.head - ends.tail;
    const char *x = (a_size > b_size ? a : b) + ends.head;
    const char *y = (a_size > b_size ? b : a) + ends.head;
    if (!differing || added + differing > 2 || !is_ascii(*x))
        return 0;
    if (added)
        return gap_cost(ends.head ? (uint8_t)x[-1] : 0, (uint8_t)*x, ends.tail ? (uint8_t)x[1] : 0,
                        !ends.head);
    if (differing == 1)
        return replacement_cost((uint8_t)*x, (uint8_t)*y, !ends.head);
    return x[0] == y[1] && x[1] == y[0] && is_latin(*x) && is_latin(*y) ? swap_cost(!ends.head) : 0;
}

/* Two misspellings of one word mostly differ by an edit at each end of a stretch that they share. Returns 0
 * for anything else. */
static unsigned two_edits_cost(const char *a, size_t a_size, const char *b, size_t b_size, struct ends ends)
{
    /* The letters that the first edit takes from each word. */
    static const uint8_t taken[][2] = {{1, 1}, {1, 0}, {0, 1}, {2, 2}};
    unsigned best = FAR;
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        size_t x = ends.head + taken[i][0], y = ends.head + taken[i][1];
        if (x + APART + ends.tail > a_size || y + APART + ends.tail > b_size || memcmp(a + x, b + y, APART))
            continue;
        unsigned first = single_edit_cost(a, x + 1, b, y + 1, (struct ends){ends.head, 1});
        unsigned second = single_edit_cost(a + x, a_size - x, b + y, b_size - y,
                                           common_ends(a + x, a_size - x, b + y, b_size - y));
        if (first && second)
            best = least(best, first + second);
    }
    return best < FAR ? best : 0;
}

bool typo_is_single(const char *a, size_t a_size, const char *b, size_t b_size)
{
    return single_edit_cost(a, a_size, b, b_size, common_ends(a, a_size, b, b_size));
}

unsigned typo_cost(const char *a, size_t a_size, const char *b, size_t b_size, unsigned limit)
{
    struct ends ends = common_ends(a, a_size, b, b_size);
    unsigned single = single_edit_cost(a, a_size, b, b_size, ends);
    if (single || (ends.head == a_size && ends.head == b_size))
        return single;
    unsigned both = two_edits_cost(a, a_size, b, b_size, ends);
    if (both)
        return both;
    size_t head = ends.head;
    size_t tail = ends.tail;
    head = head > CONTEXT ? head - CONTEXT : 0;
    while (head && is_continuation(a[head]))
        head--;
    tail = tail > CONTEXT ? tail - CONTEXT : 0;
    while (tail && is_continuation(a[a_size - tail]))
        tail--;
    a += head;
    b += head;
    a_size -= head + tail;
    b_size -= head + tail;

    struct letters x;
    struct letters y;
    if ((is_ascii(*a) && letters_rule_out(a, a_size, b, b_size, limit)) ||
        !read_letters(&x, a, a_size, !head) || !read_letters(&y, b, b_size, !head) ||
        x.count >= y.count + MOST_SHIFT || y.count >= x.count + MOST_SHIFT)
        return limit + 1;
    return cheapest_edits(&x, &y, !head, limit);
}
