/* Mends the keywords that the later steps steer by: "Stre et", "Avneue", "Boulev". */
#include "index/match/address/scan.h"

#define SHORTEST_CLIPPED 4
#define SHORTEST_MISSPELLED 5

static const struct lexeme *keyword_like(const struct scan *scan, unsigned at, uint32_t classes)
{
    struct span word = {scan->tokens[at].text, scan->tokens[at].size};
    bool may_be_clipped = word.size >= SHORTEST_CLIPPED && !scan_continues(scan, at + 1);
    for (size_t index = 0; index < scan->profile->listed_count; index++) {
        const struct lexeme *keyword = scan->profile->listed[index];
        if ((char)keyword->head != word.text[0] || !(keyword->classes & classes))
            continue;
        if ((may_be_clipped && word.size < keyword->size && !memcmp(word.text, keyword->text, word.size)) ||
            (word.size >= SHORTEST_MISSPELLED &&
             span_one_edit_apart(word, (struct span){keyword->text, keyword->size})))
            return keyword;
    }
    return NULL;
}

static void replace(struct scan *scan, unsigned at, const struct lexeme *keyword)
{
    struct token *token = &scan->tokens[at];
    token_set_lexeme(token, keyword);
    token->text = keyword->text;
    token->size = keyword->size;
    scan->classes |= keyword->classes;
    scan->flaws++;
}

static void join_broken(struct scan *scan)
{
    for (unsigned at = 1; at < scan->last; at++) {
        const struct token *token = &scan->tokens[at], *next = token + 1;
        if (token->shape != SHAPE_WORD || next->text != token->text + token->size ||
            next->marks != MARK_SPACE)
            continue;
        const struct lexeme *joined =
            lexicon_find(&scan->profile->lexicon, token->text, (size_t)token->size + next->size);
        if (joined && joined->classes & OF_CLASS(OFTEN_MISSPELLED) &&
            !(token->classes & OF_CLASS(STREET_ENDING)) && !(token->classes & OF_CLASS(QUALIFIER))) {
            replace(scan, at, joined);
            scan_remove(scan, at + 1);
        }
    }
}

static bool has_type(const struct scan *scan, unsigned at)
{
    return scan_classes(scan, scan_run_start(scan, at) + 1, at) & OF_CLASS(STREET_TYPE) ||
           (scan->tokens[at + 1].classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(TITLE))) ==
               OF_CLASS(STREET_TYPE);
}

void scan_repair(struct scan *scan)
{
    token_set unknown = 0, typed = 0, short_words = 0;
    for (unsigned at = 1; at <= scan->last; at++) {
        const struct token *token = &scan->tokens[at];
        bool word = token->shape == SHAPE_WORD;
        unknown |= (token_set)(word & !token->classes & (token->size >= SHORTEST_CLIPPED)) << at;
        typed |= (token_set)((token->classes & ANY_TYPE) != 0) << at;
        short_words |=
            (token_set)(word & (token->size <= 4) & !(token->classes & (OF_CLASS(REGION) | OF_CLASS(UNIT))))
            << at;
    }
    /* Types are looked for only up to the first that is spelled well, and unit words only before a number. */
    token_set after_name = ~scan->breaks & ~(scan->numbers << 1);
    token_set untyped = typed & after_name ? token_range(0, set_first(typed & after_name)) : ~(token_set)0;
    for (token_set left = unknown & ((untyped & after_name) | scan->numbers >> 1); left; left &= left - 1) {
        unsigned at = set_first(left);
        uint32_t classes = set_has(scan->numbers, at + 1) ? ANY_UNIT : 0;
        if (set_has(untyped & after_name, at) && !has_type(scan, at))
            classes |= OF_CLASS(STREET_TYPE);
        const struct lexeme *keyword = classes ? keyword_like(scan, at, classes) : NULL;
        bool broken = keyword && scan_continues(scan, at + 1) &&
                      scan->tokens[at].size + scan->tokens[at + 1].size == keyword->size &&
                      !memcmp(scan->tokens[at].text, keyword->text, keyword->size);
        if (keyword && !broken) {
            replace(scan, at, keyword);
            untyped = 0;
            typed |= token_bit(at);
        }
    }
    if (!typed || short_words & typed << 1 & ~scan->breaks)
        join_broken(scan);
}
