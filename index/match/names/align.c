#include "index/match/names/align.h"

#include "index/base/bits.h"
#include "index/match/names/parse.h"
#include "index/text/typo.h"

#define MOST_TRIES 256 /* pairs of words tried for a likeness; beyond it, only neighbours are */
#define MOST_TYPO_COST 40

static void set_pairs(struct aligned *side, unsigned first, unsigned end, struct pair pair)
{
    for (unsigned i = first; i < end; i++)
        side->pair[i] = pair;
    side->unpaired -= end - first;
}

static void pair_up(struct aligned *a, unsigned i, unsigned i_end, struct aligned *b, unsigned j,
                    unsigned j_end, enum pairing how, unsigned cost)
{
    set_pairs(a, i, i_end, (struct pair){(uint16_t)j, (uint8_t)how, (uint8_t)cost});
    set_pairs(b, j, j_end, (struct pair){(uint16_t)i, (uint8_t)how, (uint8_t)cost});
}

static bool is_free(const struct aligned *side, unsigned i)
{
    return i < side->tokens->count && side->pair[i].how == UNPAIRED;
}

static void start(struct aligned *side, const struct tokens *tokens)
{
    side->tokens = tokens;
    side->unpaired = tokens->count;
    for (unsigned i = 0; i < tokens->count; i++)
        side->pair[i] = (struct pair){0};
}

void align_equal_words(struct aligned *a, const struct tokens *a_tokens, struct aligned *b,
                       const struct tokens *b_tokens)
{
    start(a, a_tokens);
    start(b, b_tokens);
    unsigned next = 0; /* a repeated word takes the partner that keeps the order */
    for (unsigned i = 0; i < a_tokens->count; i++) {
        const struct token *token = &a_tokens->token[i];
        /* A link is too common to be trusted far from its place. */
        unsigned tries = token->role == ROLE_LINK && b_tokens->count > 4 ? 2 : b_tokens->count;
        for (unsigned j = next; tries--; j++) {
            j = j < b_tokens->count ? j : 0;
            if (token_equals(token, &b_tokens->token[j]) && is_free(b, j)) {
                pair_up(a, i, i + 1, b, j, j + 1, EQUAL, 0);
                next = j + 1;
                break;
            }
        }
    }
}

static bool is_joinable(const struct aligned *side, unsigned i)
{
    return is_free(side, i) && side->tokens->token[i].role != ROLE_NUMBER;
}

/* "thecase" holds a word that "the case" has lost by now. */
static unsigned ignored_letters(const struct token *joined, unsigned at, const struct token *next)
{
    const char *rest = joined->text + at;
    return joined->size >= at + 3U + next->size && (!memcmp(rest, "the", 3) || !memcmp(rest, "and", 3)) &&
                   !memcmp(rest + 3, next->text, next->size)
               ? 3
               : 0;
}

/* Reads on through both sides until their words end together. */
static bool try_join(struct aligned *a, unsigned i, struct aligned *b, unsigned j)
{
    /* "th" or "an" may begin a word that the other side has lost. */
    uint8_t first = (uint8_t)a->tokens->token[i].head;
    uint8_t other_first = (uint8_t)b->tokens->token[j].head;
    if (first != other_first && first != 't' && first != 'a' && other_first != 't' && other_first != 'a')
        return false;
    unsigned x = i;
    unsigned y = j;
    unsigned x_at = 0;
    unsigned y_at = 0;
    while (is_joinable(a, x) && is_joinable(b, y)) {
        const struct token *left = &a->tokens->token[x];
        const struct token *right = &b->tokens->token[y];
        if (!x_at)
            y_at += ignored_letters(right, y_at, left);
        if (!y_at)
            x_at += ignored_letters(left, x_at, right);
        for (; x_at < left->size && y_at < right->size; x_at++, y_at++)
            if (left->text[x_at] != right->text[y_at])
                return false;
        if (x_at == left->size)
            x++, x_at = 0;
        if (y_at == right->size)
            y++, y_at = 0;
        if (!x_at && !y_at) {
            if (x == i + 1 && y == j + 1 && (left->size < 8 || right->size < 8))
                return false; /* "therapist" has lost no word */
            pair_up(a, i, x, b, j, y, JOINED, 0);
            return true;
        }
    }
    return false;
}

/* "thoro" and "thorough" */
static bool drops_silent_ending(const struct token *brief, const struct token *full)
{
    return full->size == brief->size + 3 && !memcmp(full->text + brief->size, "ugh", 3) &&
           !memcmp(full->text, brief->text, brief->size);
}

/* "harbour" is "harbor" by now, but a typo of it is not. Returns `cost` unless that is the likelier story. */
static unsigned cost_by_respelling(const struct lexicon *lexicon, const struct token *word,
                                   const struct token *typo, unsigned cost)
{
    const struct lexeme *lexeme = cost > TYPO_KEY ? lexicon_find(lexicon, word->text, word->size) : NULL;
    if (!lexeme || !lexeme->respelling)
        return cost;
    lexeme = &lexicon->lexemes[lexeme->respelling - 1];
    unsigned other = typo_cost(lexeme->text, lexeme->size, typo->text, typo->size, cost);
    return other < cost ? other : cost;
}

static unsigned edit_cost(const struct lexicon *lexicon, const struct token *a, const struct token *b,
                          unsigned *limit)
{
    unsigned length = token_length(a->size > b->size ? a : b);
    *limit = 7 + 3 * length / 2;
    *limit = *limit < MOST_TYPO_COST ? *limit : MOST_TYPO_COST;
    if (token_is_plural_of(a, b) || token_is_plural_of(b, a))
        return TYPO_GAP;
    /* Most pairs are unrelated, and their letters show it. */
    uint32_t odd = typo_letters(a->text, a->size) ^ typo_letters(b->text, b->size);
    if (bit_count(odd) > 2 + length / 4)
        return *limit + 1;
    if (drops_silent_ending(a, b) || drops_silent_ending(b, a))
        return TYPO_SPELLING;
    unsigned cost = typo_cost(a->text, a->size, b->text, b->size, *limit);
    return cost_by_respelling(lexicon, b, a, cost_by_respelling(lexicon, a, b, cost));
}

/* Two words that the profile knows are no typos of each other, as "printing" and "painting" are not. They may
 * still be one word in another number or language: "international" and "internationale". */
static bool are_both_meant(const struct token *a, const struct token *b)
{
    if (a->role == ROLE_WORD || b->role == ROLE_WORD)
        return false;
    if (a->role == ROLE_PROPER || b->role == ROLE_PROPER)
        return true;
    return !token_is_plural_of(a, b) && !token_is_plural_of(b, a) &&
           !(a->head == b->head && a->size > sizeof a->head && b->size > sizeof b->head &&
             a->role == ROLE_COMMON);
}

static bool is_real(const struct lexicon *lexicon, const struct token *token)
{
    return is_a(lexicon_find(lexicon, token->text, token->size), CLASS_REAL);
}

/* One is listed as real, and the other is known too. */
static bool are_both_real(const struct lexicon *lexicon, const struct token *a, const struct token *b)
{
    bool real = is_real(lexicon, a) ? b->role != ROLE_WORD || is_real(lexicon, b)
                                    : a->role != ROLE_WORD && is_real(lexicon, b);
    return real && !token_is_plural_of(a, b) && !token_is_plural_of(b, a);
}

static bool try_typo(struct aligned *a, unsigned i, struct aligned *b, unsigned j)
{
    const struct token *left = &a->tokens->token[i];
    const struct token *right = &b->tokens->token[j];
    if (left->role == ROLE_NUMBER || right->role == ROLE_NUMBER || left->size < 3 || right->size < 3 ||
        token_is_syllabic(left) || token_is_syllabic(right))
        return false;
    if (are_both_meant(left, right))
        return false;
    unsigned limit;
    unsigned cost = edit_cost(a->lexicon, left, right, &limit);
    if (cost > limit || are_both_real(a->lexicon, left, right))
        return false;
    pair_up(a, i, i + 1, b, j, j + 1, MISSPELT, cost);
    return true;
}

static bool is_clipped_from(const struct token *part, const struct token *whole)
{
    if (part->size + 2 > whole->size || !tokens_start_alike(part, whole) || part->role == ROLE_NUMBER ||
        token_is_syllabic(part))
        return false;
    if (!memcmp(part->text, whole->text, part->size))
        return true;
    /* Letters from the middle may go with the vowels, or from a known word that keeps its end. */
    if (part->role != ROLE_WORD || (part->size < 4 && strchr("aeiou", part->text[0])))
        return false;
    unsigned kept = 1;
    bool vowels = false;
    for (unsigned at = 1; at < whole->size && kept < part->size; at++)
        if (whole->text[at] == part->text[kept])
            vowels |= strchr("aeiou", part->text[kept++]) != NULL;
    bool known = !token_is_distinctive(whole);
    return kept == part->size && (!vowels || (known && part->text[kept - 1] == whole->text[whole->size - 1]));
}

static bool try_clip(struct aligned *a, unsigned i, struct aligned *b, unsigned j)
{
    const struct token *part = &a->tokens->token[i];
    const struct token *whole = &b->tokens->token[j];
    if (part->size > whole->size) {
        whole = part;
        part = &b->tokens->token[j];
    }
    if ((part->role != ROLE_WORD && part->role != ROLE_COMMON) || !is_clipped_from(part, whole))
        return false;
    pair_up(a, i, i + 1, b, j, j + 1, CLIPPED, 0);
    return true;
}

static bool spells_out(struct aligned *a, unsigned i, struct aligned *b, unsigned j)
{
    const struct token *letters = &a->tokens->token[i];
    if (letters->role != ROLE_WORD || letters->size < 2 || token_width(letters) > 1)
        return false;
    unsigned end = j;
    for (unsigned at = 0; at < letters->size; end++) {
        if (!is_joinable(b, end))
            return false;
        if (b->tokens->token[end].text[0] == letters->text[at])
            at++;
        else if (b->tokens->token[end].role != ROLE_LINK)
            return false;
    }
    pair_up(a, i, i + 1, b, j, end, ACRONYM, 0);
    return true;
}

static bool try_short_form(struct aligned *a, unsigned i, struct aligned *b, unsigned j)
{
    return tokens_start_alike(&a->tokens->token[i], &b->tokens->token[j]) &&
           (spells_out(a, i, b, j) || spells_out(b, j, a, i) || try_clip(a, i, b, j));
}

typedef bool pairing_attempt(struct aligned *a, unsigned i, struct aligned *b, unsigned j);

__attribute__((always_inline)) static inline void attempt(struct aligned *a, struct aligned *b,
                                                          pairing_attempt *try)
{
    unsigned reach = a->unpaired * b->unpaired > MOST_TRIES ? 2 : b->tokens->count;
    unsigned next = 0;
    for (unsigned i = 0; i < a->tokens->count && a->unpaired && b->unpaired; i++) {
        for (unsigned j = next, tries = reach; is_free(a, i) && tries--; j++) {
            j = j < b->tokens->count ? j : 0;
            if (is_free(b, j) && try(a, i, b, j))
                break;
        }
        if (!is_free(a, i))
            next = a->pair[i].partner + 1U;
    }
}

void align_similar_words(struct aligned *a, struct aligned *b, const struct lexicon *lexicon)
{
    a->lexicon = lexicon;
    attempt(a, b, try_join);
    attempt(a, b, try_typo);
    attempt(a, b, try_short_form);
}

unsigned align_jumps(const struct aligned *a)
{
    unsigned jumps = 0;
    unsigned last = 0;
    for (unsigned i = 0; i < a->tokens->count; i++) {
        if (a->pair[i].how == UNPAIRED || a->tokens->token[i].role == ROLE_LEGAL)
            continue;
        jumps += a->pair[i].partner < last;
        last = a->pair[i].partner;
    }
    return jumps;
}

bool words_resemble(const struct token *a, const struct token *b)
{
    if (are_both_meant(a, b))
        return false;
    bool long_alike =
        a->size > 8 && b->size > 8 && (uint32_t)a->head == (uint32_t)b->head && token_width(a) == 1;
    if (long_alike || is_clipped_from(a, b) || is_clipped_from(b, a))
        return true;
    /* Two bad spellings are twice as far from each other as from the word. */
    unsigned length = token_length(a->size > b->size ? a : b);
    if (token_is_syllabic(a) ||
        bit_count(typo_letters(a->text, a->size) ^ typo_letters(b->text, b->size)) > 2 + length / 3)
        return false;
    unsigned limit = 3 * length;
    limit += limit > 3 * 2 ? TYPO_AT_START : 0;
    return typo_cost(a->text, a->size, b->text, b->size, limit) <= limit;
}
