#include "index/match/names/guards.h"

#include <stdio.h>

#include "index/base/hash.h"
#include "index/match/names/align.h"

#define QUOTED_BYTES 80

static int quoted_size(const struct token *token)
{
    int size = token->size < QUOTED_BYTES ? token->size : QUOTED_BYTES;
    while (size < token->size && (token->text[size] & 0xC0) == 0x80)
        size--;
    return size;
}

void reason_write(char reason[REASON_SIZE], const struct token *a, const char *relation,
                  const struct token *b)
{
    if (!reason)
        return;
    int size = snprintf(reason, REASON_SIZE, "\"%.*s\" %s", quoted_size(a), a->text, relation);
    if (b)
        snprintf(reason + size, (size_t)(REASON_SIZE - size), " \"%.*s\"", quoted_size(b), b->text);
}

struct clash {
    const struct token *a, *b; /* NULL for none */
};

static bool holds(const struct tokens *tokens, const struct token *token)
{
    for (unsigned i = 0; i < tokens->count; i++)
        if (token_equals(&tokens->token[i], token))
            return true;
    return false;
}

/* The first token from `from` on that has this role, and that `other` lacks. */
static const struct token *next_own(const struct tokens *tokens, const struct token *from, enum role role,
                                    const struct tokens *other)
{
    for (const struct token *token = from; token < tokens->token + tokens->count; token++)
        if (token->role == role && !holds(other, token))
            return token;
    return NULL;
}

/* Whether the two stand beside the same word: "part 1" and "part 2", or "2 pack" and "4 pack". */
static bool share_a_slot(const struct tokens *a, const struct token *x, const struct tokens *b,
                         const struct token *y)
{
    if (x > a->token && y > b->token && !x->after_break && !y->after_break && token_equals(x - 1, y - 1))
        return true;
    return x + 1 < a->token + a->count && y + 1 < b->token + b->count && !x[1].after_break &&
           !y[1].after_break && token_equals(x + 1, y + 1);
}

/* Each states a word of this role that the other lacks. In a name's main part that is enough. Elsewhere
 * they may be about different things, such as a year and a page. */
static struct clash rival_words(const struct tokens *a, const struct tokens *b, enum role role, bool prose)
{
    if (!tokens_have(a, role) || !tokens_have(b, role))
        return (struct clash){0};
    const struct token *rivals[TOKENS_MAX];
    unsigned count = 0;
    for (const struct token *y = b->token; (y = next_own(b, y, role, a)); y++)
        rivals[count++] = y;
    for (const struct token *x = a->token; count && (x = next_own(a, x, role, b)); x++) {
        for (unsigned i = 0; i < count; i++) {
            const struct token *y = rivals[i];
            bool stated = role == ROLE_REGION || (!prose && !x->aside && !y->aside);
            if ((stated || share_a_slot(a, x, b, y)) && (role != ROLE_CONTRAST || !words_resemble(x, y)))
                return (struct clash){x, y};
        }
    }
    return (struct clash){0};
}

static struct clash only_difference(const struct tokens *a, const struct tokens *b)
{
    struct clash clash = {0};
    for (unsigned i = 0; i < a->count && a->count == b->count; i++) {
        if (token_equals(&a->token[i], &b->token[i]))
            continue;
        if (clash.a)
            return (struct clash){0};
        clash = (struct clash){&a->token[i], &b->token[i]};
    }
    return clash;
}

static bool is_label(const struct token *token)
{
    return token->role == ROLE_NUMBER || token_is_initial(token);
}

/* A letter or two at the end may be anything. */
static bool is_name_part(const struct tokens *tokens, const struct token *token)
{
    return token->role != ROLE_LINK && token->role != ROLE_LEGAL &&
           (token->size > 2 || token + 1 < tokens->token + tokens->count);
}

/* The phrases are equal but for one word, which is nothing like its counterpart. That settles it for labels,
 * and for the names of people and places. A firm or a text may just be described in other words. */
static struct clash sibling_words(const struct tokens *a, const struct tokens *b, bool prose)
{
    struct clash clash = a->count > 1 ? only_difference(a, b) : (struct clash){0};
    if (!clash.a)
        return clash;
    bool described = prose || tokens_have(a, ROLE_COMMON) || tokens_have(b, ROLE_COMMON);
    unsigned roles = 1U << clash.a->role | 1U << clash.b->role;
    bool places = roles == (1U << ROLE_REGION | 1U << ROLE_LEGAL); /* "Aurora, CO" reads as a company */
    bool names = !tokens_have(a, ROLE_LEGAL) && is_name_part(a, clash.a) && is_name_part(b, clash.b);
    bool settled = (is_label(clash.a) && is_label(clash.b)) || (!described && (places || names));
    return settled && !words_resemble(clash.a, clash.b) ? clash : (struct clash){0};
}

bool tokens_contradict(const struct tokens *a, const struct tokens *b, bool prose, char reason[REASON_SIZE])
{
    struct clash clash = rival_words(a, b, ROLE_NUMBER, prose);
    if (!clash.a)
        clash = rival_words(a, b, ROLE_CONTRAST, prose);
    if (!clash.a)
        clash = rival_words(a, b, ROLE_REGION, prose);
    if (!clash.a)
        clash = sibling_words(a, b, prose);
    if (clash.a)
        reason_write(reason, clash.a, "is not", clash.b);
    return clash.a;
}

uint64_t tokens_signature(const struct tokens *tokens)
{
    uint64_t signature = 0;
    for (unsigned i = 0; i < tokens->count; i++) {
        const struct token *token = &tokens->token[i];
        if (token->role == ROLE_NUMBER || token->role == ROLE_CONTRAST || token->role == ROLE_REGION ||
            token->role == ROLE_PROPER || token_is_initial(token))
            signature = hash_bytes(token->text, token->size, signature);
    }
    return signature;
}
