/* Runs the steps of a scan, and writes its tokens out as a phrase. */
#include "index/match/address/scan.h"

#define MOST_FLAWS 7
#define LONGEST_CLIPPED_POSTCODE 5
#define NUMBERED_ROLES                                                                                    \
    (OF_ROLE(UNIT) | OF_ROLE(FLOOR) | OF_ROLE(BLOCK) | OF_ROLE(BOX) | OF_ROLE(HOUSE) | OF_ROLE(MAILBOX) | \
     OF_ROLE(POSTCODE))

/* A name in Latin letters may come first, but a Western address may also name its town in Chinese. */
static bool is_east_asian(const struct words *words)
{
    for (const struct word *word = words->word; word < words->word + words->count; word++) {
        if (word->script == SCRIPT_UNSPACED && (uint8_t)*word_text(words, word) >= 0xE3)
            return true;
        if (word->kind & WORD_LETTERS)
            return false;
    }
    return false;
}

/* Returns true if nothing else is left. A first segment stays, or "N/A, Leeds" would be the town itself. */
static bool drop_placeholders(struct scan *scan)
{
    token_set placeholders = 0;
    for (unsigned at = 1; at <= scan->last; at++)
        placeholders |= (token_set)((scan->tokens[at].classes & OF_CLASS(PLACEHOLDER)) != 0) << at;
    if (placeholders == token_range(1, scan->last + 1))
        return true;
    for (token_set left = placeholders & scan->breaks & scan->breaks >> 1 & ~token_bit(1); left;
         left &= left - 1)
        if (scan->tokens[set_first(left)].size > 2)
            scan_drop(scan, set_first(left));
    return false;
}

static bool is_placeholder(const canond_profile *profile, const struct words *words)
{
    const struct lexeme *first =
        lexicon_find(&profile->lexicon, word_text(words, words->word), words->word[0].size);
    if (!first || first->longest < words->count)
        return false;
    char text[2 * LEXICON_MAX_TEXT] = {0};
    size_t size = 0;
    for (const struct word *word = words->word; word < words->word + words->count; word++) {
        if (size + word->size > LEXICON_MAX_TEXT)
            return false;
        memcpy(text + size, word_text(words, word), word->size);
        size += word->size;
        text[size++] = ' ';
    }
    return span_classes(profile, (struct span){text, size - 1}) & OF_CLASS(PLACEHOLDER);
}

/* Sixteen bytes at a time: there is room to spare on both sides. */
static char *put(char *out, const char *text, size_t size)
{
    for (size_t done = 0; done < size; done += 16)
        memcpy(out + done, text + done, 16);
    return out + size;
}

/* Spreadsheets drop the zeros that numbers and postcodes start with. */
static char *put_number(char *out, const struct token *token)
{
    size_t zeros = 0;
    while (zeros + 1 < token->size && token->text[zeros] == '0' && is_digit(token->text[zeros + 1]))
        zeros++;
    return put(out, token->text + zeros, token->size - zeros);
}

/* "City of", "г." */
static token_set without_place_kinds(const struct scan *scan, token_set places)
{
    token_set starts = places & (scan->breaks | ~(places << 1));
    for (token_set left = starts; left; left &= left - 1) {
        unsigned at = set_first(left), name = at + 1;
        if (!(scan->tokens[at].classes & OF_CLASS(PLACE_KIND)))
            continue;
        name += token_is(&scan->tokens[name], "of");
        if ((token_range(at + 1, name + 1) & places & ~starts) == token_range(at + 1, name + 1))
            places &= ~token_range(at, name);
    }
    return places;
}

static bool write_term(const struct scan *scan, enum role role, struct phrase_builder *phrase)
{
    token_set tokens = scan->roles[role];
    if (role == ROLE_PLACE && scan->classes & OF_CLASS(PLACE_KIND))
        tokens = without_place_kinds(scan, tokens);
    token_set new_names = role == ROLE_PLACE ? scan->breaks | ~(tokens << 1) : 0;
    char *start = (char *)phrase->bytes + phrase->size + 2, *out = start;
    for (; tokens; tokens &= tokens - 1) {
        const struct token *token = &scan->tokens[set_first(tokens)];
        if (out > start)
            *out++ = set_has(new_names, set_first(tokens)) ? ',' : ' ';
        if (NUMBERED_ROLES >> role & 1 && token->text[0] == '0' &&
            (role != ROLE_POSTCODE || token->size <= LONGEST_CLIPPED_POSTCODE))
            out = put_number(out, token);
        else
            out = put(out, token->text, token->size);
        if (out - start > TERM_MAX_BYTES ||
            (uint8_t *)out - phrase->bytes > PHRASE_MAX_BYTES - SCAN_MAX_BYTES)
            return false;
    }
    start[-2] = (char)role;
    start[-1] = (char)(out - start);
    phrase->size = (uint32_t)((uint8_t *)out - phrase->bytes);
    return true;
}

/* Far too long for an address: it matches only the same words. */
static uint8_t write_plain(const struct words *words, struct phrase_builder *phrase)
{
    phrase->size = 0;
    phrase->overflowed = words->overflowed;
    for (const struct word *word = words->word; word < words->word + words->count; word++)
        phrase_append(phrase, ROLE_OTHER, word_text(words, word), word->size);
    return 0;
}

/* A bare number after the type stays, since it may be the street's: "Tampines Avenue 3". Returns whether
 * there was a flat. */
static bool drop_flat(struct scan *scan)
{
    token_set flat = scan_role(scan, ROLE_UNIT) | scan_role(scan, ROLE_FLOOR);
    /* Nothing else shows that "Unit 4, Dairy Road" and "Unit 5, Dairy Road" share a building. */
    bool named = (scan->stated & (OF_ROLE(STREET) | OF_ROLE(TYPE))) == OF_ROLE(STREET);
    if (!flat || !(named || scan->stated & (OF_ROLE(HOUSE) | OF_ROLE(BUILDING))))
        return false;
    token_set kept = scan_role(scan, ROLE_UNIT) & scan_role(scan, ROLE_TYPE) << 1;
    const struct token *token = &scan->tokens[kept ? set_first(kept) : 0];
    kept = token->shape == SHAPE_NUMBER && token->marks == MARK_SPACE ? kept : 0;
    scan->stated &= ~(OF_ROLE(UNIT) | OF_ROLE(FLOOR));
    scan_assign_set(scan, kept, ROLE_OTHER);
    return flat != kept;
}

/* A place that only names a cross street, or may be a firm's name, completes nothing. */
static uint8_t fullness(const struct scan *scan, bool names_flat)
{
    uint32_t parts = scan->stated & (OF_ROLE(DIRECTION) | OF_ROLE(TYPE) | OF_ROLE(QUADRANT) |
                                     OF_ROLE(REGION) | OF_ROLE(POSTCODE));
    token_set places = scan_role(scan, ROLE_PLACE);
    unsigned count =
        places && !scan->place_guessed && !(scan->tokens[set_last(places)].classes & OF_CLASS(STREET_TYPE));
    for (; parts; parts &= parts - 1)
        count++;
    unsigned flaws = scan->flaws < MOST_FLAWS ? scan->flaws : MOST_FLAWS;
    return (uint8_t)((names_flat ? 0 : 128) + count * (MOST_FLAWS + 1) + MOST_FLAWS - flaws);
}

uint8_t address_parse(const canond_profile *profile, canond_bytes text, struct phrase_builder *phrase)
{
    struct words words;
    words_split(&words, text.data, text.size);
    if (!words.count || is_placeholder(profile, &words))
        return 0;
    const struct word *last = &words.word[words.count - 1];
    if (last->start + last->size + words.count > SCAN_MAX_BYTES)
        return write_plain(&words, phrase);

    struct scan scan;
    scan_start(&scan, profile);
    bool east_asian = is_east_asian(&words);
    if (!(east_asian ? scan_east_asian(&scan, &words) : scan_tokens(&scan, &words)))
        return write_plain(&words, phrase);
    if (!east_asian) {
        if (scan.classes & OF_CLASS(PLACEHOLDER) && drop_placeholders(&scan))
            return 0;
        scan_repair(&scan);
        scan_units(&scan);
        scan_locality(&scan);
        scan_street(&scan);
        scan_rest(&scan);
    }
    bool names_flat = profile->settings[SETTING_LEVEL] == LEVEL_BUILDING && drop_flat(&scan);
    for (uint32_t roles = scan.stated; roles; roles &= roles - 1)
        if (!write_term(&scan, (enum role)set_first(roles), phrase))
            return write_plain(&words, phrase);
    return phrase->size ? fullness(&scan, names_flat) : write_plain(&words, phrase);
}
