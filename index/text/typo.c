#include "index/text/typo.h"

#include <stdbool.h>
#include <utf8proc.h>

#include "index/base/bits.h"

#define LONGEST 64   /* characters that may differ */
#define CONTEXT 2    /* characters of the common prefix and suffix that an edit's cost may depend on */
#define MOST_SHIFT 5 /* how far apart the two words' places may drift */
#define FAR 10000U

#define BIT(letter) (1U << ((letter)&31)) /* as in typo_letters */
#define VOWELS (BIT('a') | BIT('e') | BIT('i') | BIT('o') | BIT('u') | BIT('y'))

static const uint32_t sounds_like[26] = {
    ['a' - 'a'] = VOWELS & ~BIT('y'),
    ['b' - 'a'] = BIT('p') | BIT('v'),
    ['c' - 'a'] = BIT('k') | BIT('s') | BIT('q') | BIT('t') | BIT('z'),
    ['d' - 'a'] = BIT('t'),
    ['e' - 'a'] = VOWELS,
    ['f' - 'a'] = BIT('v'),
    ['g' - 'a'] = BIT('j'),
    ['i' - 'a'] = VOWELS | BIT('j'),
    ['j' - 'a'] = BIT('g') | BIT('i') | BIT('y'),
    ['k' - 'a'] = BIT('c') | BIT('q'),
    ['m' - 'a'] = BIT('n'),
    ['n' - 'a'] = BIT('m'),
    ['o' - 'a'] = VOWELS & ~BIT('y'),
    ['p' - 'a'] = BIT('b'),
    ['q' - 'a'] = BIT('c') | BIT('k'),
    ['s' - 'a'] = BIT('c') | BIT('z') | BIT('t'),
    ['t' - 'a'] = BIT('d') | BIT('c') | BIT('s'),
    ['u' - 'a'] = VOWELS & ~BIT('y'),
    ['v' - 'a'] = BIT('b') | BIT('f') | BIT('w'),
    ['w' - 'a'] = BIT('v'),
    ['y' - 'a'] = BIT('e') | BIT('i') | BIT('j'),
    ['z' - 'a'] = BIT('s') | BIT('c'),
};

/* On a QWERTY keyboard: the row, and the place in it counted in half keys. */
static const struct {
    int8_t row, place;
} keys[26] = {{1, 1},  {2, 10}, {2, 6},  {1, 5},  {0, 4},  {1, 7},  {1, 9},  {1, 11}, {0, 14},
              {1, 13}, {1, 15}, {1, 17}, {2, 14}, {2, 12}, {0, 16}, {0, 18}, {0, 0},  {0, 6},
              {1, 3},  {0, 8},  {0, 12}, {2, 8},  {0, 2},  {2, 4},  {0, 10}, {2, 2}};

/* The part of a word that differs, with its context. */
struct letters {
    int32_t letter[LONGEST + 2 * CONTEXT + 2]; /* from [1], with 0 before and after */
    uint8_t gap[LONGEST + 2 * CONTEXT + 2];    /* the cost of each being there in this word alone */
    int count;
};

static bool is_latin(int32_t letter)
{
    return letter >= 'a' && letter <= 'z';
}

static bool is_vowel(int32_t letter)
{
    return is_latin(letter) && (VOWELS & BIT(letter));
}

static bool is_hard(int32_t letter)
{
    return letter <= '9' || letter >= 0x2E80;
}

static bool is_next_key(int32_t a, int32_t b)
{
    if (!is_latin(a) || !is_latin(b))
        return false;
    int rows = keys[a - 'a'].row - keys[b - 'a'].row;
    int places = keys[a - 'a'].place - keys[b - 'a'].place;
    return rows * rows + places * places <= 4 && rows * rows <= 1;
}

static bool is_pair(int32_t a, int32_t b, int32_t one, int32_t other)
{
    return (a == one && b == other) || (a == other && b == one);
}

static unsigned replacement_cost(int32_t a, int32_t b, bool at_start)
{
    if (is_hard(a) || is_hard(b))
        return TYPO_HARD;
    unsigned start = at_start ? TYPO_AT_START : 0;
    if (is_latin(a) && is_latin(b) && (sounds_like[a - 'a'] & BIT(b)))
        return (is_next_key(a, b) ? TYPO_KEY_AND_SOUND : TYPO_SOUND) +
               (is_pair(a, b, 'c', 'k') || is_pair(a, b, 'i', 'y') ? 0 : start);
    return (is_next_key(a, b) ? TYPO_KEY : TYPO_OTHER) + start;
}

static unsigned gap_cost(int32_t before, int32_t letter, int32_t after, bool at_start)
{
    if (is_hard(letter))
        return TYPO_HARD;
    if (letter == before || letter == after)
        return TYPO_DOUBLE;
    if (letter == 'e' && (before == 'a' || before == 'o' || before == 'u'))
        return TYPO_SPELLING;
    if (at_start)
        return TYPO_GAP + TYPO_AT_START;
    return is_vowel(letter) || letter == 'h' ? TYPO_GAP - 1 : TYPO_GAP;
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

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* cost[i + 2][MOST_SHIFT + 1 + j - i] is that of the first i letters of `a` against the first j of `b`. */
typedef uint16_t cost_row[2 * MOST_SHIFT + 3];

static unsigned cell_cost(cost_row *row, int k, const struct letters *a, int i, const struct letters *b,
                          int j, bool at_start)
{
    unsigned best = least(i ? row[-1][k + 1] + a->gap[i] : FAR, j ? row[0][k - 1] + b->gap[j] : FAR);
    if (!i || !j)
        return best;
    const int32_t *x = a->letter + i;
    const int32_t *y = b->letter + j;
    if (*x == *y)
        return least(best, row[-1][k]);
    best = least(best, row[-1][k] + replacement_cost(*x, *y, at_start && (i == 1 || j == 1)));
    if (x[0] == y[-1] && x[-1] == y[0] && !is_hard(*x) && !is_hard(*y))
        best = least(best, row[-2][k] + swap_cost(at_start && (i == 2 || j == 2)));
    if (x[-1] == 'p' && x[0] == 'h' && y[0] == 'f')
        best = least(best, row[-2][k + 1] + TYPO_SPELLING);
    if (y[-1] == 'p' && y[0] == 'h' && x[0] == 'f')
        best = least(best, row[-1][k - 1] + TYPO_SPELLING);
    return best;
}

static unsigned cheapest_edits(const struct letters *a, const struct letters *b, bool at_start,
                               unsigned limit)
{
    cost_row cost[LONGEST + 2 * CONTEXT + 3];
    /* The cheapest way hardly ever strays more than two letters from the straight one. */
    int added = b->count - a->count;
    int lowest = (added < 0 ? added : 0) - (added >= -1 && added <= 1 ? 2 : 1);
    int highest = added - lowest;
    unsigned best_before = 0;
    for (int i = -2; i <= a->count; i++) {
        cost_row *row = &cost[i + 2];
        for (int k = 0; k < 2 * MOST_SHIFT + 3; k++)
            (*row)[k] = FAR;
        if (i < 0)
            continue;
        unsigned best = FAR;
        for (int j = i + lowest > 0 ? i + lowest : 0; j <= b->count && j <= i + highest; j++) {
            int k = MOST_SHIFT + 1 + j - i;
            (*row)[k] = (uint16_t)(i || j ? cell_cost(row, k, a, i, b, j, at_start) : 0);
            best = least(best, (*row)[k]);
        }
        if (best > limit && best_before > limit) /* a swap passes over one row */
            return limit + 1;
        best_before = best;
    }
    return cost[a->count + 2][MOST_SHIFT + 1 + b->count - a->count];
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
