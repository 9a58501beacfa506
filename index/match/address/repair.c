/* Mends the keywords that the later steps steer by: "Stre et", "Avneue", "Boulev". */
#include "index/match/address/scan.h"

#define SHORTEST_CLIPPED 4
#define SHORTEST_MISSPELLED 5

/* "Raod" and "Plcae". Any other slip in so short a type may be a name: "Read", "Palace". */
static const struct lexeme *type_with_swap(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (token->size < SHORTEST_CLIPPED || token->size > SHORTEST_MISSPELLED || scan->types ||
        scan_continues(scan, at + 1))
        return NULL;
    for (size_t first = 1; first + 1 < token->size; first++) {
        char text[16] = {0};
        memcpy(text, token->text, token->size);
        text[first] = token->text[first + 1];
        text[first + 1] = token->text[first];
        const struct lexeme *type = lexicon_find(&scan->profile->lexicon, text, token->size);
        if (type && type->classes & OF_CLASS(STREET_TYPE))
            return type;
    }
    return NULL;
}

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
    return classes & OF_CLASS(STREET_TYPE) ? type_with_swap(scan, at) : NULL;
}

static void replace(struct scan *scan, unsigned at, const struct lexeme *keyword)
{
    struct token *token = &scan->tokens[at];
    token_set_lexeme(token, keyword);
    token->text = keyword->text;
    token->size = keyword->size;
    scan->classes |= keyword->classes;
    scan->types |= (token_set)((keyword->classes & OF_CLASS(STREET_TYPE)) != 0) << at;
    scan->flaws++;
}

static bool is_broken(const struct token *first, const struct lexeme *joined)
{
    if (!joined || !(joined->classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(OFTEN_MISSPELLED))) ||
        joined->size < 3)
        return false;
    if (first->size >= 4 && first->classes & (OF_CLASS(STREET_ENDING) | OF_CLASS(QUALIFIER)))
        return false; /* "Park Way" */
    if (!(first->classes & OF_CLASS(STREET_TYPE)) || joined->classes & OF_CLASS(OFTEN_MISSPELLED))
        return true;
    return !first[1].classes &&
           lexeme_standard(first->lexeme, CLASS_STREET_TYPE).size > first->size; /* not "Ave N" */
}

/* `firsts`: where a keyword could start. Returns whether it joined two tokens. */
static bool join_broken(struct scan *scan, token_set firsts)
{
    for (; firsts; firsts &= firsts - 1) {
        unsigned at = set_first(firsts);
        const struct token *token = &scan->tokens[at], *next = token + 1;
        if (next->text != token->text + token->size || next->marks != MARK_SPACE)
            continue;
        const struct lexeme *joined =
            lexicon_find(&scan->profile->lexicon, token->text, (size_t)token->size + next->size);
        if (is_broken(token, joined)) {
            replace(scan, at, joined);
            scan_remove(scan, at + 1);
            return true;
        }
    }
    return false;
}

/* In "Old Terrance Road", the word that looks like a type is a name. */
static bool precedes_type(const struct token *token)
{
    return (token[1].classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(TITLE))) == OF_CLASS(STREET_TYPE);
}

/* Types are looked for only up to the first that is spelled well, and labels only before a number. */
void scan_repair(struct scan *scan)
{
    token_set after_name = ~scan->breaks & ~(scan->numbers << 1), types = scan->types & after_name;
    token_set up_to_type = types ? token_range(0, set_first(types) + 1) : ~(token_set)0;
    if (join_broken(scan, scan->words & scan->words >> 1 & after_name & up_to_type))
        return;
    token_set untyped = after_name & up_to_type;
    for (token_set left = scan->unknown & (untyped | scan->numbers >> 1); left; left &= left - 1) {
        unsigned at = set_first(left);
        uint32_t classes = set_has(scan->numbers, at + 1) && scan->tokens[at + 1].digits < 5 ? ANY_UNIT : 0;
        if (set_has(untyped, at) && !precedes_type(&scan->tokens[at]))
            classes |= OF_CLASS(STREET_TYPE);
        const struct lexeme *keyword = classes ? keyword_like(scan, at, classes) : NULL;
        if (keyword) {
            replace(scan, at, keyword);
            untyped = 0;
        }
    }
}
