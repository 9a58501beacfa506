#include "index/match/names/keys.h"

#include "index/base/hash.h"
#include "index/profile/lexicon.h"

#define PIECE_LENGTH 3
#define SHORT_WORD 5
#define LONG_ANAGRAM 10
#define OPENING_BYTES 16

enum key_kind {
    KEY_HEAD = 1,
    KEY_TAIL,
};

/* Enough mixing for keys that are put together from small numbers. */
static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return value ^ value >> 32;
}

uint64_t key_of_word(const struct token *token, uint64_t scope)
{
    if (token->size <= sizeof token->head)
        return scramble(token->head + scope);
    return hash_bytes(token->text, token->size, scope);
}

/* 1 to 31 for the character that ends at `last`, and a to z in their order. */
static unsigned letter_code(const char *last)
{
    unsigned code = (uint8_t)*last & 31;
    return code ? code : 31;
}

/* Consonants that are taken for each other have one sound; vowels and h have none. */
static uint64_t key_of_sounds(const struct token *token, uint64_t seed)
{
    static const uint8_t sounds[128] = {
        ['b'] = 1,  ['c'] = 2,  ['d'] = 3,  ['f'] = 4,  ['g'] = 5, ['j'] = 5,  ['k'] = 2,
        ['l'] = 6,  ['m'] = 7,  ['n'] = 8,  ['p'] = 9,  ['q'] = 2, ['r'] = 10, ['s'] = 2,
        ['t'] = 11, ['v'] = 12, ['w'] = 13, ['x'] = 14, ['z'] = 2,
    };
    uint64_t counts = 0; /* four bits a sound, and the first sound in the lowest four */
    for (unsigned at = 0, last = 0; at < token->size; at++) {
        unsigned sound = sounds[token->text[at] & 0x7F];
        counts += (counts ? 0 : sound) + ((uint64_t)(sound && sound != last) << 4 * sound);
        last = sound;
    }
    return scramble(scramble(counts) + seed);
}

struct anagram {
    uint64_t sum;
    uint32_t last; /* a letter that repeats it adds nothing */
    uint32_t count;
};

/* Returns the set of the word's letters. */
static uint32_t add_letters(struct anagram *anagram, const struct token *token)
{
    uint32_t letters = 0;
    uint32_t last = anagram->last;
    uint64_t sum = anagram->sum;
    unsigned width = token_width(token);
    for (unsigned at = 0; at + width <= token->size; at += width) {
        uint32_t character = (uint32_t)lexicon_head(token->text + at, width);
        uint64_t spread = character * UINT64_C(0x9e3779b97f4a7c15);
        sum += character == last ? 0 : spread * (spread >> 32);
        anagram->count += character != last;
        last = character;
        letters |= 1U << (character >> 8 * (width - 1) & 31);
    }
    anagram->sum = sum;
    anagram->last = last;
    return letters;
}

static bool starts_with_ph(const struct token *token)
{
    return (uint16_t)token->head == ('h' << 8 | 'p');
}

/* Transliteration mixes up c with k, and ph with f. */
static uint64_t initial_of(const struct token *token)
{
    if (starts_with_ph(token) || (uint8_t)token->head == 'k')
        return scramble(starts_with_ph(token) ? 'f' : 'c');
    return scramble(token->head & ((UINT64_C(1) << 8 * token_width(token)) - 1));
}

static struct key piece_of(const struct token *token, enum key_kind kind, unsigned piece_length,
                           uint64_t context, uint32_t letters)
{
    unsigned width = token_width(token);
    unsigned length = token_length(token);
    const char *at = kind == KEY_HEAD ? token->text + width - 1 : token->text + token->size - 1;
    int step = kind == KEY_HEAD ? (int)width : -(int)width;
    uint64_t codes = 0;
    for (unsigned i = 0; i < length && i < piece_length + PIECE_REST_BITS / PIECE_LETTER_BITS; i++)
        codes |= (uint64_t)letter_code(at + (int)i * step) << PIECE_LETTER_BITS * i;
    unsigned piece_bits = piece_length * PIECE_LETTER_BITS;
    uint64_t piece = codes & ((1U << piece_bits) - 1);
    return (struct key){scramble(context + (piece << 4 | kind)),
                        codes >> piece_bits | (uint64_t)letters << 32};
}

/* The words of a form other than numbers, links, legal forms and regions. */
struct core {
    const struct token *token[TOKENS_MAX];
    uint32_t letters[TOKENS_MAX];
    unsigned count;
    uint32_t all_letters, shared_letters; /* in any word, and in more than one */
    uint64_t initials;                    /* a sum */
    uint64_t seed;                        /* the scope and the numbers, which must agree */
};

static void core_add(struct core *core, const struct token *token, uint32_t letters)
{
    core->token[core->count] = token;
    core->letters[core->count++] = letters;
    core->shared_letters |= core->all_letters & letters;
    core->all_letters |= letters;
    core->initials += initial_of(token);
}

/* The letters of all words but one, which has `own`. */
static uint32_t letters_beside(const struct core *core, uint32_t own)
{
    return (core->all_letters & ~own) | core->shared_letters;
}

static void add_lone_pieces(struct keys *keys, const struct core *core)
{
    const struct token *token = core->token[0];
    for (unsigned length = token_length(token) <= SHORT_WORD ? 2 : PIECE_LENGTH; length <= PIECE_LENGTH;
         length++)
        for (enum key_kind kind = KEY_HEAD; kind <= KEY_TAIL; kind++)
            keys->key[keys->ends.pieces++] = piece_of(token, kind, length, core->seed, core->letters[0]);
    if (token_width(token) == 1)
        keys->whole[1] = key_of_sounds(token, core->seed);
}

static void add_pieces(struct keys *keys, const struct core *core, unsigned index)
{
    const struct token *token = core->token[index];
    uint32_t letters = letters_beside(core, core->letters[index]);
    /* Endings are far less varied than beginnings, so a tail needs its word's own initial too. */
    uint64_t context = core->seed + core->initials + initial_of(token);
    for (enum key_kind kind = KEY_HEAD; kind <= KEY_TAIL; kind++)
        keys->key[keys->ends.pieces++] = piece_of(token, kind, PIECE_LENGTH, context, letters);
}

static bool wants_pieces(const struct token *token)
{
    return token_is_distinctive(token) && token_length(token) >= PIECE_LENGTH && !token_is_syllabic(token);
}

static void make_pieces(struct keys *keys, const struct core *core)
{
    if (!core->count || token_is_syllabic(core->token[0]))
        return;
    if (core->count == 1) {
        add_lone_pieces(keys, core);
        return;
    }
    /* One word's pieces find the form whatever befalls the others. The last word stands in where the first
     * may not help: as a given name, in a long prefix, or with just one word beside it. */
    unsigned first = 0;
    unsigned last = core->count - 1;
    while (first <= last && !wants_pieces(core->token[first]))
        first++;
    if (first <= last)
        add_pieces(keys, core, first);
    if (first < last && wants_pieces(core->token[last]) &&
        (core->count != 3 || core->token[first]->role == ROLE_PROPER))
        add_pieces(keys, core, last);
    /* With no such word, "genral motors" must still meet "general motors". */
    if (!keys->ends.pieces) {
        add_pieces(keys, core, 0);
        add_pieces(keys, core, last);
    }
}

/* 0 for a short text. */
static uint64_t key_of_opening(const struct core *core)
{
    char opening[OPENING_BYTES];
    size_t size = 0;
    for (unsigned i = 0; i < core->count && size < sizeof opening; i++) {
        size_t taken =
            core->token[i]->size < sizeof opening - size ? core->token[i]->size : sizeof opening - size;
        memcpy(opening + size, core->token[i]->text, taken);
        size += taken;
    }
    return size == sizeof opening ? hash_bytes(opening, size, core->seed) : 0;
}

static uint64_t sketch_bits(uint64_t word_key, bool prose)
{
    return prose ? UINT64_C(1) << (word_key & 63) : 1U << (word_key & 31) | 1U << (word_key >> 5 & 31);
}

void keys_make(struct keys *keys, const struct phrase *phrase, bool prose)
{
    struct tokens tokens;
    tokens_read(&tokens, phrase);
    const unsigned count = tokens.count;
    struct core core;
    core.count = core.all_letters = core.shared_letters = 0;
    core.initials = 0;
    core.seed = phrase->scope;
    struct anagram anagram = {0};
    struct key words[TOKENS_MAX]; /* for now, each with its own letters */
    uint64_t sketch = 0;
    for (unsigned i = 0; i < count; i++) {
        const struct token *token = &tokens.token[i];
        words[i] = (struct key){0};
        if (token->role == ROLE_LINK || token->role == ROLE_REGION)
            add_letters(&anagram, token); /* "de witt" and "dewitt" */
        if (token->role == ROLE_LINK || token->role == ROLE_LEGAL || token->role == ROLE_REGION)
            continue;
        words[i].hash = key_of_word(token, phrase->scope);
        /* A long text would fill its sketch, so it is sketched by a sample of its words. */
        if (!(words[i].hash >> 12 & (count > 96 ? 7 : count > 32)))
            sketch |= sketch_bits(words[i].hash, prose);
        if (token->role == ROLE_NUMBER) {
            core.seed += words[i].hash;
            continue;
        }
        uint32_t letters = add_letters(&anagram, token);
        words[i].sketch = letters;
        /* A stray letter or two further on is often the remains of a legal form. */
        if (token->size > 2 || core.count < 2)
            core_add(&core, token, letters);
    }

    keys->ends =
        (struct key_counts){.one_word = core.count == 1, .numbered = tokens_have(&tokens, ROLE_NUMBER)};
    /* The lowest bit keeps it from being 0. */
    keys->whole[0] = (scramble(anagram.sum + core.seed) & ~KEY_OF_LONG_ANAGRAM) |
                     (anagram.count >= LONG_ANAGRAM ? KEY_OF_LONG_ANAGRAM : 0) | 1;
    keys->whole[1] = prose ? key_of_opening(&core) : 0;
    make_pieces(keys, &core);
    keys->whole[1] &= ~KEY_OF_LONG_ANAGRAM;
    uint16_t end = keys->ends.pieces;
    for (unsigned i = 0; i < count; i++) {
        uint64_t letters = prose ? 0 : letters_beside(&core, (uint32_t)words[i].sketch);
        if (word_is_filed(&tokens.token[i]))
            keys->key[end++] = (struct key){words[i].hash, sketch | letters << 32};
    }
    keys->ends.words = end;
    for (unsigned i = 0; i < count; i++)
        if (word_is_counted(&tokens.token[i]))
            keys->key[end++] = words[i];
    keys->ends.counted = end;
}

void keys_to_probe(struct probe *probe, const struct phrase *phrase, bool prose)
{
    struct keys keys;
    keys_make(&keys, phrase, prose);
    memcpy(probe, &keys, sizeof *probe);
}

void keys_from_probe(struct keys *keys, const struct probe *probe, const struct phrase *phrase, bool prose)
{
    memcpy(keys, probe, sizeof *probe);
    if (phrase && keys->ends.counted > KEYS_IN_PROBE)
        keys_make(keys, phrase, prose);
}
