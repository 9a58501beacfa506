#include "index/match/address/layout.h"

#define SHORTEST_STEM 3
#define LONGEST_JOINED_TYPE 9
#define SHORTEST_JOINED_TYPE 3

/* How much a run looks like a street. */
enum likeness {
    LIKE_NOTHING,
    LIKE_WORDS = 2,
    LIKE_ENDING = 5,
    LIKE_JOINED = 6,
    LIKE_TYPED = 8
};

const struct lexeme *scan_joined_type(const struct scan *scan, const struct token *token)
{
    if (token->classes || token->shape != SHAPE_WORD || token->size < SHORTEST_STEM + SHORTEST_JOINED_TYPE)
        return NULL;
    size_t size = token->size - SHORTEST_STEM;
    size_t shortest =
        token[1].marks & MARK_DOT && token[1].digits ? 2 : SHORTEST_JOINED_TYPE; /* "Goethepl. 7" */
    for (size = size < LONGEST_JOINED_TYPE ? size : LONGEST_JOINED_TYPE; size >= shortest; size--) {
        const struct lexeme *lexeme =
            lexicon_find(&scan->profile->lexicon, token->text + token->size - size, size);
        if (lexeme && lexeme->classes & OF_CLASS(JOINED_TYPE) &&
            !(lexeme->classes & OF_CLASS(ORDINAL_ENDING)))
            return lexeme;
    }
    return NULL;
}

static enum likeness likeness(const struct scan *scan, unsigned start, unsigned end)
{
    if (!(token_range(start, end) & ~scan->numbers))
        return LIKE_NOTHING;
    const struct token *first = &scan->tokens[start];
    uint32_t later = scan_classes(scan, start + 1, end);
    if (later & (OF_CLASS(STREET_TYPE) | OF_CLASS(JOINED_TYPE)) ||
        (end > start + 2 && first[1].classes & OF_CLASS(LEADING_TYPE)) ||
        (end > start + 1 &&
         (first->classes & OF_CLASS(LEADING_TYPE) || (first->classes | later) & OF_CLASS(ROUTE))))
        return LIKE_TYPED;
    if (end == start + 1 && first->classes & (OF_CLASS(LEADING_TYPE) | OF_CLASS(STREET_TYPE)))
        return LIKE_WORDS - 1;
    if (scan_joined_type(scan, first) || (end > start + 1 && scan_joined_type(scan, &scan->tokens[end - 1])))
        return LIKE_JOINED;
    return later & OF_CLASS(STREET_ENDING) ? LIKE_ENDING : LIKE_WORDS;
}

static void offer(struct layout *best, struct layout layout)
{
    if (layout.score > best->score)
        *best = layout;
}

/* "14 Larkspur Road", "7, Quillon Street" */
static void offer_number_first(const struct scan *scan, unsigned at, struct layout *best)
{
    const struct token *token = &scan->tokens[at];
    bool leads = scan_run_start(scan, at) == at;
    unsigned start = at + 1;
    if (leads && token_is_letter(token + 1) && scan_continues(scan, start) &&
        set_has(scan->breaks & scan->free, start + 1))
        start++;
    while (leads && start < scan->last && !set_has(scan->free, start) &&
           !set_has(scan_role(scan, ROLE_POSTCODE), start))
        start++;
    if (!set_has(scan->free, start) || (!leads && set_has(scan->breaks, start)))
        return;
    unsigned end = scan_run_end(scan, start);
    int score = (int)likeness(scan, start, end);
    if (!score)
        return;
    if (set_has(scan->breaks, start) && (at > 1 || set_has(scan->numbers, start)))
        score -= 2;
    if (token->marks & MARK_HASH && score > 3)
        score -= 3;
    offer(best, (struct layout){at, start, end, score + leads});
}

/* "Tampines Avenue 3, 120", but not "Calle Mayor 3, 2" with its floor. */
static bool is_after_numbered_street(const struct scan *scan, unsigned start, unsigned at)
{
    const struct token *token = &scan->tokens[at], *type = token - 2;
    if (!set_has(scan->breaks & scan->numbers << 1, at) || at < start + 3 || token->marks & MARK_HASH ||
        token[1].marks & MARK_DEGREE)
        return false;
    return !(scan->tokens[start].classes & OF_CLASS(LEADING_TYPE)) && is_ascii_letter(type->text[0]) &&
           type->classes & (OF_CLASS(STREET_TYPE) | OF_CLASS(STREET_ENDING));
}

/* "Birkenhofweg 6a", "Leith Walk, 91". A number inside the name, as in "Via 20 Settembre 5", scores less. */
static void offer_street_first(const struct scan *scan, unsigned at, struct layout *best)
{
    if (!set_has(scan->free, at - 1))
        return;
    unsigned start = scan_run_start(scan, at - 1);
    int score = (int)likeness(scan, start, at);
    if (!score)
        return;
    const struct token *next = &scan->tokens[at + 1];
    bool words_follow = scan_continues(scan, at + 1) && next->shape == SHAPE_WORD && !token_is_letter(next);
    if (words_follow && (set_has(scan->breaks, at) || scan->tokens[at - 1].classes & OF_CLASS(ARTICLE)))
        score = score < LIKE_JOINED ? 1 : LIKE_WORDS + 2;
    else if (words_follow)
        score -= score == LIKE_TYPED;
    else
        score++;
    /* "2e Reigerdwarsstraat 9" */
    bool ordinal_first = scan->tokens[start].size == scan->tokens[start].digits + 1 &&
                         scan->tokens[start].text[scan->tokens[start].digits] == 'e';
    if (set_has(scan->numbers, start))
        score += ordinal_first && score < LIKE_TYPED ? 1 : -1;
    else if (!words_follow && is_after_numbered_street(scan, start, at))
        score++;
    offer(best, (struct layout){at, start, at, score});
}

static bool may_be_house(const struct scan *scan, unsigned at)
{
    const struct token *token = &scan->tokens[at];
    if (scan_is_route(scan, at - 1) && set_has(scan->free, at - 1))
        return false;
    /* "52 Street" is a street. */
    return !(token[1].classes & OF_CLASS(STREET_TYPE) && scan_continues(scan, at + 1) &&
             !scan_continues(scan, at + 2));
}

/* With no number: the first of the runs that look most like a street. */
static void offer_houseless(const struct scan *scan, struct layout *best)
{
    for (token_set left = scan->free; left;) {
        unsigned start = set_first(left), end = scan_run_end(scan, start);
        int score = (int)likeness(scan, start, end);
        /* A box needs no street, so plain words beside it are its town. */
        if (score >= LIKE_TYPED || !(scan->stated & OF_ROLE(BOX)))
            offer(best, (struct layout){0, start, end, score < LIKE_JOINED ? 1 : score});
        left &= ~token_range(start, end);
    }
}

struct layout layout_choose(const struct scan *scan)
{
    struct layout best = {0};
    token_set candidates = scan->numbers & scan->free;
    for (token_set left = candidates; left && (best.score <= LIKE_TYPED || best.house >= best.end);
         left &= left - 1) {
        unsigned at = set_first(left);
        if (!may_be_house(scan, at))
            continue;
        offer_street_first(scan, at, &best);
        offer_number_first(scan, at, &best);
    }
    /* "One Market Plaza" */
    if (!best.score && set_has(scan->free, 1) && scan->tokens[1].classes & OF_CLASS(CARDINAL) &&
        scan_run_end(scan, 1) > 3)
        offer_number_first(scan, 1, &best);
    if (!best.score)
        offer_houseless(scan, &best);
    return best;
}
