#include "index/match/address/scan.h"

#include <assert.h>

#define SCRATCH_SLACK 32
#define SHORTEST_RESPELLED 6

void scan_start(struct scan *scan, const canond_profile *profile)
{
    scan->profile = profile;
    scan->last = scan->classes = scan->flaws = scan->stated = 0;
    scan->place_guessed = scan->postal_box = false;
    scan->free = scan->numbers = scan->words = scan->types = scan->unknown = 0;
    scan->breaks = token_range(0, 2);
    scan->tokens[0] = (struct token){.text = scan->scratch};
    scan->scratch_used = 0;
}

void scan_extend(struct scan *scan, struct token *token, char separator, const char *text, size_t size)
{
    char *end = scan->scratch + scan->scratch_used;
    /* The limits on tokens and bytes keep well within the scratch. */
    assert(scan->scratch_used + token->size + size + SCRATCH_SLACK <= sizeof scan->scratch);
    if (!scan->scratch_used || token->text + token->size != end) {
        memcpy(end, token->text, token->size);
        token->text = end;
        end += token->size;
    }
    if (separator)
        *end++ = separator;
    memcpy(end, text, size);
    end += size;
    token->size = (uint16_t)(end - token->text);
    token_set_lexeme(token, NULL);
    scan->scratch_used = (size_t)(end - scan->scratch);
}

static token_set opened(token_set set, unsigned at)
{
    token_set below = token_range(0, at);
    return (set & below) | (set & ~below) << 1;
}

static token_set closed(token_set set, unsigned at)
{
    token_set below = token_range(0, at);
    return (set & below) | (set >> 1 & ~below);
}

static void move_sets(struct scan *scan, token_set (*move)(token_set, unsigned), unsigned at)
{
    scan->free = move(scan->free, at);
    scan->numbers = move(scan->numbers, at);
    scan->breaks = move(scan->breaks, at);
    scan->words = move(scan->words, at);
    scan->types = move(scan->types, at);
    for (uint32_t left = scan->stated; left; left &= left - 1)
        scan->roles[set_first(left)] = move(scan->roles[set_first(left)], at);
}

bool scan_insert(struct scan *scan, unsigned at)
{
    if (scan->last >= SCAN_MAX_TOKENS)
        return false;
    scan->last++;
    memmove(&scan->tokens[at + 1], &scan->tokens[at], (scan->last + 2 - at) * sizeof(struct token));
    move_sets(scan, opened, at);
    scan->tokens[at] = (struct token){.text = scan->scratch, .shape = SHAPE_WORD};
    scan->free |= token_bit(at);
    return true;
}

void scan_remove(struct scan *scan, unsigned at)
{
    memmove(&scan->tokens[at], &scan->tokens[at + 1], (scan->last + 2 - at) * sizeof(struct token));
    scan->last--;
    move_sets(scan, closed, at);
}

/* "Harbour" stays beside "harbor", or a slip in it would count twice. */
static void expand_short_form(struct token *token)
{
    struct lexicon_text standard = lexeme_standard(token->lexeme, CLASS_SHORT_FORM);
    if (standard.size < SHORTEST_RESPELLED || token->size < standard.size ||
        !span_one_edit_apart((struct span){token->text, token->size},
                             (struct span){standard.text, standard.size}))
        token_standardise(token, CLASS_SHORT_FORM);
}

void scan_name(struct scan *scan, unsigned start, unsigned end, enum role role)
{
    const uint32_t changing =
        OF_CLASS(SHORT_FORM) | OF_CLASS(CARDINAL) | OF_CLASS(STREET_TYPE) | OF_CLASS(DIRECTION);
    for (struct token *token = &scan->tokens[start]; token < &scan->tokens[end]; token++) {
        if (!(token->classes & changing) || token->shape != SHAPE_WORD)
            continue;
        if (token == &scan->tokens[start] && token->classes & OF_CLASS(TITLE) &&
            token->classes & OF_CLASS(STREET_ENDING))
            continue; /* "Gr. Bleiche" is no grove */
        if (token->classes & OF_CLASS(SHORT_FORM))
            expand_short_form(token);
        else if (token->classes & OF_CLASS(CARDINAL))
            token_standardise(token, CLASS_CARDINAL);
        else if (token->classes & OF_CLASS(STREET_TYPE))
            token_standardise(token, CLASS_STREET_TYPE);
        else if (role == ROLE_PLACE && token == &scan->tokens[start] && end > start + 1)
            token_standardise(token, CLASS_DIRECTION);
    }
    scan_assign_set(scan, token_range(start, end), role);
}
