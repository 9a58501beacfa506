#include "index/profile/lexicon.h"

#include <stdlib.h>

#define FIRST_SLOTS 1024U
#define SLOTS_PER_LEXEME 4U /* most words are unknown, and an empty slot says so soonest */
#define MAX_SLOTS (1U << 24)
#define TEXT_SLACK 16

static void place(struct lexicon *lexicon, uint32_t index)
{
    const struct lexeme *lexeme = &lexicon->lexemes[index];
    uint32_t hash = lexicon_hash(lexeme->head, lexeme->size);
    uint32_t at = hash >> 8;
    while (lexicon->slots[at & lexicon->mask])
        at++;
    lexicon->slots[at & lexicon->mask] = hash << 24 | (index + 1);
}

static bool resize(struct lexicon *lexicon, uint32_t slot_count)
{
    if (slot_count > MAX_SLOTS)
        return false;
    struct lexeme *lexemes = realloc(lexicon->lexemes, slot_count / SLOTS_PER_LEXEME * sizeof *lexemes);
    if (!lexemes)
        return false;
    lexicon->lexemes = lexemes;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(lexicon->slots);
    lexicon->slots = slots;
    lexicon->mask = slot_count - 1;
    for (uint32_t index = 0; index < lexicon->count; index++)
        place(lexicon, index);
    return true;
}

bool lexicon_init(struct lexicon *lexicon)
{
    *lexicon = (struct lexicon){0};
    return resize(lexicon, FIRST_SLOTS);
}

/* The pointer lasts until the next call. */
static struct lexeme *intern(struct lexicon *lexicon, const char *text, size_t size)
{
    const struct lexeme *known = lexicon_find(lexicon, text, size);
    if (known)
        return &lexicon->lexemes[known - lexicon->lexemes];
    if (lexicon->count * SLOTS_PER_LEXEME > lexicon->mask && !resize(lexicon, (lexicon->mask + 1) * 2))
        return NULL;
    char *copy = calloc(1, size + TEXT_SLACK);
    if (!copy)
        return NULL;
    memcpy(copy, text, size);
    struct lexeme *lexeme = &lexicon->lexemes[lexicon->count];
    *lexeme =
        (struct lexeme){.head = lexicon_head(copy, size), .text = copy, .size = (uint8_t)size, .longest = 1};
    place(lexicon, lexicon->count++);
    return lexeme;
}

static bool note_sequence(struct lexicon *lexicon, struct lexicon_text words)
{
    const char *space = memchr(words.text, ' ', words.size);
    if (!space)
        return true;
    uint8_t count = 1;
    for (const char *at = space; at < words.text + words.size; at++)
        count = (uint8_t)(count + (*at == ' '));
    struct lexeme *first = intern(lexicon, words.text, (size_t)(space - words.text));
    if (first && first->longest < count)
        first->longest = count;
    return first != NULL;
}

static bool set_sense(struct lexicon *lexicon, struct lexicon_text word, unsigned class,
                      struct lexicon_text sense)
{
    struct lexeme *lexeme = note_sequence(lexicon, word) ? intern(lexicon, word.text, word.size) : NULL;
    if (!lexeme)
        return false;
    size_t rank = (size_t)__builtin_popcount(lexeme->classes & ((1U << class) - 1));
    if (!(lexeme->classes >> class & 1)) {
        size_t count = (size_t)__builtin_popcount(lexeme->classes);
        struct lexicon_text *senses = realloc(lexeme->senses, (count + 1) * sizeof *senses);
        if (!senses)
            return false;
        memmove(senses + rank + 1, senses + rank, (count - rank) * sizeof *senses);
        lexeme->senses = senses;
        lexeme->classes |= 1U << class;
    }
    lexeme->senses[rank] = sense;
    return true;
}

bool lexicon_add(struct lexicon *lexicon, struct lexicon_text word, unsigned class,
                 struct lexicon_text standard)
{
    const struct lexeme *entry = intern(lexicon, word.text, word.size);
    size_t index = entry ? (size_t)(entry - lexicon->lexemes) : 0;
    struct lexeme *known = entry ? intern(lexicon, standard.text, standard.size) : NULL;
    if (!known)
        return false;
    bool about_as_long = word.size >= standard.size && word.size <= standard.size + 2;
    if (about_as_long && !known->respelling && known != &lexicon->lexemes[index] && index < UINT16_MAX)
        known->respelling = (uint16_t)(index + 1);
    if (known->classes >> class & 1)
        return set_sense(lexicon, word, class, lexeme_standard(known, class));
    struct lexicon_text sense = {known->text, known->size};
    return set_sense(lexicon, sense, class, sense) && set_sense(lexicon, word, class, sense);
}

void lexicon_free(struct lexicon *lexicon)
{
    for (uint32_t index = 0; index < lexicon->count; index++) {
        free((void *)lexicon->lexemes[index].text);
        free(lexicon->lexemes[index].senses);
    }
    free(lexicon->lexemes);
    free(lexicon->slots);
}
