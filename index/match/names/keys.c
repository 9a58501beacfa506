#include "index/match/names/keys.h"

#include "index/base/hash.h"

#define PIECE_LENGTH 3
#define SHORT_WORD 5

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
static const uint8_t sounds[128] = {
    ['b'] = 1,  ['c'] = 2,  ['d'] = 3,  ['f'] = 4,  ['g'] = 5, ['j'] = 5,  ['k'] = 2,
    ['l'] = 6,  ['m'] = 7,  ['n'] = 8,  ['p'] = 9,  ['q'] = 2, ['r'] = 10, ['s'] = 2,
    ['t'] = 11, ['v'] = 12, ['w'] = 13, ['x'] = 14, ['z'] = 2,
};

struct skeleton {
    uint64_t counts; /* four bits a sound */
    uint64_t others; /* a sum over the characters of other scripts */
    unsigned first, last;
};

/* Returns the set of the word's letters. */
static uint32_t add_letters(struct skeleton *skeleton, const struct token *token)
{
    uint32_t letters = 0;
    uint64_t character = 0;
    for (unsigned at = 0; at < token->size; at++) {
        uint8_t byte = (uint8_t)token->text[at];
        if (byte < 0x80) {
            unsigned sound = sounds[byte];
            skeleton->counts += (uint64_t)(sound && sound != skeleton->last) << 4 * sound;
            skeleton->last = sound;
            skeleton->first = skeleton->first ? skeleton->first : sound;
        } else {
            character = (byte >= 0xC0 ? 0 : character << 8) | byte;
            if (at + 1 < token->size && (token->text[at + 1] & 0xC0) == 0x80)
                continue;
            skeleton->others += character != skeleton->last ? scramble(character) : 0;
            skeleton->last = (unsigned)character;
        }
        letters |= 1U << (byte & 31);
    }
    return letters;
}

static uint64_t initial_of(const struct token *token)
{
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

/* The words of a form that pieces are made from, or that stand beside them. */
struct core {
    const struct token *token[TOKENS_MAX];
    uint32_t letters[TOKENS_MAX];
    unsigned count;
    uint32_t all_letters, shared_letters; /* in any word, and in more than one */
    uint64_t seed;                        /* the scope and the numbers, which must agree */
};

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
            keys->piece[keys->piece_count++] = piece_of(token, kind, length, core->seed, core->letters[0]);
}

static void add_pieces(struct keys *keys, const struct core *core, unsigned index)
{
    const struct token *token = core->token[index];
    uint64_t initials = 0;
    for (unsigned i = 0; i < core->count; i++)
        initials += i == index ? 0 : initial_of(core->token[i]);
    uint32_t letters = letters_beside(core, core->letters[index]);
    /* Endings are far less varied than beginnings, so a tail keeps its word's initial too. */
    const struct token *beside = core->token[index + 1 < core->count ? index + 1 : index - 1];
    keys->piece[keys->piece_count++] =
        piece_of(token, KEY_HEAD, PIECE_LENGTH, core->seed + initials, letters);
    keys->piece[keys->piece_count++] = piece_of(
        token, KEY_TAIL, PIECE_LENGTH, core->seed + 3 * initial_of(token) + initial_of(beside), letters);
}

static bool wants_pieces(const struct token *token)
{
    return token_is_distinctive(token) && token_length(token) >= PIECE_LENGTH && !token_is_syllabic(token);
}

static void make_pieces(struct keys *keys, const struct core *core)
{
    keys->piece_count = 0;
    keys->one_word = core->count == 1;
    if (!core->count || token_is_syllabic(core->token[0]))
        return;
    if (keys->one_word) {
        add_lone_pieces(keys, core);
        return;
    }
    /* A long phrase has enough other words to be found by, unless only one end of it is rare. */
    unsigned last = core->count - 1;
    for (unsigned i = 0; i <= last; i += core->count > KEYS_MAX_PIECES / 2 ? last : 1)
        if (wants_pieces(core->token[i]))
            add_pieces(keys, core, i);
    /* With no such word, or one alone, "genral motors" must still meet "general motors". */
    if (!keys->piece_count) {
        add_pieces(keys, core, 0);
        add_pieces(keys, core, last);
    }
}

static uint64_t sketch_bits(uint64_t word_key, bool prose)
{
    return prose ? UINT64_C(1) << (word_key & 63) : 1U << (word_key & 31) | 1U << (word_key >> 5 & 31);
}

void keys_make(struct keys *keys, const struct tokens *tokens, uint64_t scope, bool prose)
{
    struct skeleton skeleton = {0};
    struct core core;
    core.count = 0;
    core.seed = scope;
    keys->word_count = 0;
    uint64_t sketch = 0;
    core.all_letters = core.shared_letters = 0;
    for (const struct token *token = tokens->token; token < tokens->token + tokens->count; token++) {
        if (token->role == ROLE_LINK)
            add_letters(&skeleton, token); /* "de witt" and "dewitt" */
        if (token->role == ROLE_LEGAL || token->role == ROLE_LINK || token->role == ROLE_REGION)
            continue;
        uint64_t word_key = key_of_word(token, scope);
        sketch |= sketch_bits(word_key, prose);
        uint32_t letters = 0;
        if (token->role == ROLE_NUMBER) {
            core.seed += word_key;
        } else {
            core.token[core.count] = token;
            core.letters[core.count++] = letters = add_letters(&skeleton, token);
            core.shared_letters |= core.all_letters & letters;
            core.all_letters |= letters;
        }
        if (key_is_made_for(token))
            keys->word[keys->word_count++] = (struct key){word_key, letters};
    }
    for (struct key *key = keys->word; key < keys->word + keys->word_count; key++)
        key->sketch = prose ? sketch : sketch | (uint64_t)letters_beside(&core, (uint32_t)key->sketch) << 32;
    keys->skeleton = scramble(scramble(skeleton.counts + skeleton.first) + skeleton.others + core.seed);
    make_pieces(keys, &core);
}
