#include "index/match/names/tokens.h"

#include "index/base/hash.h"
#include "index/profile/lexicon.h"

void tokens_read(struct tokens *tokens, const struct phrase *phrase)
{
    unsigned count = 0;
    unsigned roles = 0;
    bool aside = false;
    tokens->broken = false;
    struct term term;
    for (uint32_t at = 0; phrase_next(phrase, &at, &term);) {
        struct token *token = &tokens->token[count++];
        *token = (struct token){.text = term.text,
                                .head = lexicon_head(term.text, term.size),
                                .size = term.size,
                                .role = term.role & (ROLE_AFTER_BREAK - 1),
                                .after_break = term.role & ROLE_AFTER_BREAK};
        if (count == TOKENS_MAX) {
            /* As a number, the rest must be equal for the phrases to match. */
            token->head = hash_bytes(term.text, (size_t)(phrase->size - at) + term.size, 0);
            token->role = ROLE_NUMBER;
            at = phrase->size;
        }
        token->aside = aside |= token->after_break || token->role == ROLE_REGION;
        aside |= token->role == ROLE_LEGAL && count > 1;
        roles |= 1U << token->role;
        tokens->broken |= token->after_break;
    }
    tokens->count = count;
    tokens->roles = roles;
}
