#include "daemon/http/twins.h"

#include "index/base/hash.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    WINDOW = 4, /* each form is compared with this many that sort after it */
    LONGEST_SLIP = 3,
    SHORTEST_WORD_WITH_SLIP = 6,
    MOST_LEFT_OUT = 8,
};

/* Its letters are in lower case but for the first of each word. Bytes past ASCII count as letters. */
struct sketch {
    uint64_t numbers; /* a hash of the scope and of the numbers in order */
    canond_id id;
    uint32_t start, size;
};

bool twins_add(void *context, const canond_cluster *cluster)
{
    struct twins *twins = context;
    if (cluster->id != cluster->current)
        return true;
    struct sketch sketch = {hash_bytes(cluster->scope.data, cluster->scope.size, 0), cluster->id,
                            (uint32_t)twins->text.size, 0};
    char digits[CANOND_MAX_STRING];
    size_t digit_count = 0;
    unsigned char before = ' ';
    for (size_t i = 0; i < cluster->canonical.size; i++) {
        unsigned char byte = (unsigned char)cluster->canonical.data[i];
        if (isdigit(byte))
            digits[digit_count++] = (char)(isdigit(before) ? byte : byte - '0');
        else if (isalpha(byte) || !isascii(byte))
            buffer_append_byte(&twins->text,
                               (char)(isalpha(before) || !isascii(before) ? tolower(byte) : toupper(byte)));
        before = byte;
    }
    sketch.numbers = hash_bytes(digits, digit_count, sketch.numbers);
    sketch.size = (uint32_t)twins->text.size - sketch.start;
    if (sketch.size > 0)
        buffer_append(&twins->sketches, &sketch, sizeof sketch);
    return !twins->text.failed && !twins->sketches.failed;
}

size_t twins_count(const struct twins *twins)
{
    return twins->sketches.size / sizeof(struct sketch);
}

void twins_free(struct twins *twins)
{
    buffer_free(&twins->sketches);
    buffer_free(&twins->text);
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static bool starts_word(canond_bytes letters, size_t at)
{
    return at == 0 || at == letters.size || isupper((unsigned char)letters.data[at]);
}

static size_t word_size_at(canond_bytes letters, size_t at)
{
    size_t start = at, end = at + 1;
    while (!starts_word(letters, start))
        start--;
    while (!starts_word(letters, end))
        end++;
    return end - start;
}

static bool is_subsequence(canond_bytes part, canond_bytes whole)
{
    size_t found = 0;
    for (size_t i = 0; i < whole.size && found < part.size; i++)
        found += same_letter(part.data[found], whole.data[i]);
    return found == part.size;
}

/* Whether cutting whole words out of `longer`, at `head` or before it, is what the difference comes to. */
static bool lacks_words(canond_bytes longer, size_t head, size_t gap)
{
    while (!starts_word(longer, head) && same_letter(longer.data[head - 1], longer.data[head - 1 + gap]))
        head--;
    return starts_word(longer, head) && starts_word(longer, head + gap);
}

static bool are_twins(canond_bytes shorter, canond_bytes longer)
{
    size_t head = 0, tail = 0;
    while (head < shorter.size && same_letter(shorter.data[head], longer.data[head]))
        head++;
    if (head == longer.size)
        return true;
    while (head + tail < shorter.size &&
           same_letter(shorter.data[shorter.size - 1 - tail], longer.data[longer.size - 1 - tail]))
        tail++;
    /* Another or a further word most often means another thing. */
    if (starts_word(longer, head) || longer.size - shorter.size > MOST_LEFT_OUT ||
        2 * (head + tail) < longer.size)
        return false;
    canond_bytes less = {shorter.data + head, shorter.size - head - tail},
                 more = {longer.data + head, longer.size - head - tail};
    if (less.size == 0)
        return !lacks_words(longer, head, more.size);
    return is_subsequence(less, more) ||
           (more.size <= LONGEST_SLIP && word_size_at(longer, head) >= SHORTEST_WORD_WITH_SLIP);
}

static int compare_sketches(const void *left, const void *right, void *text)
{
    const struct sketch *a = left, *b = right;
    if (a->numbers != b->numbers)
        return a->numbers < b->numbers ? -1 : 1;
    int order =
        strncasecmp((char *)text + a->start, (char *)text + b->start, a->size < b->size ? a->size : b->size);
    return order ? order : (int)a->size - (int)b->size;
}

void twins_find(struct twins *twins, twin_sink sink, void *context)
{
    struct sketch *sketches = (struct sketch *)twins->sketches.data;
    size_t count = twins_count(twins);
    if (count > 0)
        qsort_r(sketches, count, sizeof *sketches, compare_sketches, twins->text.data);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count && j <= i + WINDOW && sketches[j].numbers == sketches[i].numbers;
             j++) {
            canond_bytes a = {twins->text.data + sketches[i].start, sketches[i].size};
            canond_bytes b = {twins->text.data + sketches[j].start, sketches[j].size};
            if ((a.size <= b.size ? are_twins(a, b) : are_twins(b, a)) &&
                !sink(context, sketches[i].id, sketches[j].id))
                return;
        }
    }
}
