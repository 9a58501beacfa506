/* Writes distinct strings, labelled and in random order: rows of ENTITY<tab>STRING.
 *
 * usage: bench_generate address|name COUNT SEED
 *
 * There are two entities for every three strings, and a few have far more spellings than the rest. Words are
 * built from a small stock of syllables, so most have real neighbours one letter away (Bolton, Molton).
 * Streets are dense, and many have a twin in the same town that differs only in its type or direction. */
#include "index/base/hash.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(array, skew) (array)[skewed(COUNT(array), skew)]
#define SURNAMES 18000
#define TOWNS 18000
#define WORD_SIZE 32

/* The usual form, then the others. */
typedef const char *const forms[3];

static forms street_types[] = {
    {"St", "Street", "St."},    {"Ave", "Avenue", "Av"},    {"Rd", "Road", "Rd."},
    {"Dr", "Drive", "Dr."},     {"Ln", "Lane", "Ln."},      {"Ct", "Court", "Ct."},
    {"Pl", "Place", "Pl."},     {"Cir", "Circle", "Cir."},  {"Blvd", "Boulevard", "Blvd."},
    {"Ter", "Terrace", "Terr"}, {"Hwy", "Highway", "Hwy."},
};
static forms directions[] = {
    {"N", "North", "N."}, {"E", "East", "E."}, {"S", "South", "S."}, {"W", "West", "W."}};
static forms unit_markers = {"Apt ", "Apartment ", "#"};
static forms legal_forms[] = {
    {"LLC", "L.L.C.", "Llc"},   {"Inc", "Incorporated", "Inc."},  {"Co", "Company", "Co."},
    {"Ltd", "Limited", "Ltd."}, {"Corp", "Corporation", "Corp."},
};
static const char *const states[] = {"TX", "CA", "NY", "FL", "OH", "IL", "PA", "MI", "NC", "GA", "MN", "CO",
                                     "OR", "KY", "AL", "IA", "KS", "NV", "UT", "NM", "SC", "OK", "WA", "VT"};
static const char *const trades[] = {
    "Group",       "Partners", "Industries", "Solutions",    "Management", "Transport",
    "Contracting", "Supply",   "Farms",      "Investments",  "Automotive", "Financial",
    "Healthcare",  "Printing", "Catering",   "Heating",      "Software",   "Furniture",
    "Painting",    "Security", "Packaging",  "Laboratories", "Marine",     "Textiles",
    "Brewing",     "Aviation", "Flooring",   "Publishing",   "Recycling",  "Optical",
};
static const char *const onsets[] = {"b",  "m",  "h",  "c",  "w",  "l",  "r",  "s",  "d",  "k",
                                     "g",  "p",  "f",  "t",  "n",  "v",  "j",  "br", "st", "sh",
                                     "gr", "ch", "cr", "fl", "tr", "bl", "sp", "th"};
static const char *const vowels[] = {"a", "e", "o", "i", "u", "ea", "ou", "ai", "ie", "oo"};
static const char *const codas[] = {"r",  "l",  "n",  "s",  "m", "t",  "ll",
                                    "rd", "ck", "nd", "rn", "w", "ss", "lb"};
static const char *const endings[] = {"er",   "son", "ton",  "man",  "ley", "",      "s",     "ing",  "ford",
                                      "ett",  "o",   "wood", "well", "ez",  "berg",  "ini",   "ski",  "field",
                                      "dale", "ham", "by",   "ich",  "ard", "ville", "worth", "stein"};

struct town {
    char name[WORD_SIZE];
    const char *state;
    unsigned first_postcode;
};

struct entity {
    uint32_t words[2]; /* surnames; a name's second is SURNAMES where it has only one */
    uint32_t town, postcode, house;
    uint8_t kind;      /* street type or legal form */
    uint8_t direction; /* from 1 */
    uint8_t trade;
    uint8_t floor, door; /* floor 0: the whole building */
};

struct line {
    char parts[10][WORD_SIZE];
    size_t count;
    bool tidy; /* usual forms only, and no mistakes */
};

static uint64_t random_state;
static char surnames[SURNAMES][WORD_SIZE];
static struct town towns[TOWNS];
static uint64_t *seen;
static size_t seen_mask;

static double uniform(void)
{
    return (double)(hash_mix(random_state++, 0) >> 11) * 0x1p-53;
}

static bool chance(double share)
{
    return uniform() < share;
}

/* Below `limit`; the greater `skew` is than 1, the likelier are small values. */
static uint32_t skewed(size_t limit, double skew)
{
    return (uint32_t)((double)limit * pow(uniform(), skew));
}

static uint32_t below(size_t limit)
{
    return (uint32_t)((double)limit * uniform());
}

static bool is_new(const void *bytes, size_t size)
{
    uint64_t hash = hash_bytes(bytes, size, 0) | 1;
    size_t slot = hash >> 8 & seen_mask;
    for (; seen[slot]; slot = (slot + 1) & seen_mask)
        if (seen[slot] == hash)
            return false;
    seen[slot] = hash;
    return true;
}

static void invent_word(char word[WORD_SIZE])
{
    do {
        char *end = word;
        for (int syllables = chance(0.3) ? 2 : 1; syllables > 0; syllables--) {
            end = stpcpy(end, PICK(onsets, 1.3));
            end = stpcpy(end, PICK(vowels, 2));
            end = stpcpy(end, syllables == 2 && chance(0.6) ? "" : PICK(codas, 1.5));
        }
        stpcpy(end, PICK(endings, 1.5));
        word[0] = (char)toupper(word[0]);
    } while (!is_new(word, strlen(word)));
}

static void invent_words(void)
{
    for (size_t i = 0; i < SURNAMES; i++)
        invent_word(surnames[i]);
    for (size_t i = 0; i < TOWNS; i++) {
        invent_word(towns[i].name);
        towns[i].state = PICK(states, 1.5);
        towns[i].first_postcode = 1000 + below(98000);
    }
}

/* Adds the houses and flats of one street, as far as there is room. */
static size_t build_street(struct entity street, struct entity *entities, size_t room)
{
    size_t count = 0;
    street.house = chance(0.5) ? 1 : 100 * (1 + skewed(120, 2));
    for (uint32_t houses = 2 + below(70); houses > 0 && count < room; houses--, street.house++) {
        unsigned flats = chance(0.05) ? 4 * (1 + below(5)) : 0;
        if (!flats)
            entities[count++] = street;
        for (unsigned flat = 0; flat < flats && count < room; flat++) {
            entities[count] = street;
            entities[count].floor = (uint8_t)(1 + flat / 4);
            entities[count++].door = (uint8_t)('A' + flat % 4);
        }
    }
    return count;
}

static void invent_addresses(struct entity *entities, size_t count)
{
    struct entity street = {0};
    for (size_t made = 0; made < count;) {
        bool twin = made > 0 && chance(0.25);
        if (!twin) {
            street.words[0] = skewed(SURNAMES, 2.5);
            street.town = skewed(TOWNS, 4);
            street.postcode = towns[street.town].first_postcode + below(16);
            street.direction = chance(0.25) ? (uint8_t)(1 + below(4)) : 0;
        }
        if (twin && street.direction)
            street.direction = (uint8_t)(1 + below(4));
        else
            street.kind = (uint8_t)skewed(COUNT(street_types), 1.8);
        uint32_t identity[] = {street.words[0], street.town, street.kind, street.direction};
        if (is_new(identity, sizeof identity))
            made += build_street(street, entities + made, count - made);
    }
}

static void invent_names(struct entity *entities, size_t count)
{
    for (size_t made = 0; made < count;) {
        uint32_t first = skewed(SURNAMES, 1.6);
        uint32_t second = chance(0.67) ? skewed(SURNAMES, 1.6) : SURNAMES;
        uint32_t trade = skewed(COUNT(trades), 1.6);
        uint32_t identity[] = {first < second ? first : second, first < second ? second : first, trade};
        if (is_new(identity, sizeof identity))
            entities[made++] = (struct entity){.words = {first, second},
                                               .trade = (uint8_t)trade,
                                               .kind = (uint8_t)skewed(COUNT(legal_forms), 2)};
    }
}

static void mistype(char *word)
{
    size_t size = strlen(word), at = 1 + below(size - 2);
    char letter = word[at];
    switch (below(4)) {
    case 0:
        memmove(word + at, word + at + 1, size - at);
        break;
    case 1:
        memmove(word + at + 1, word + at, size - at + 1);
        break;
    case 2:
        word[at] = word[at + 1];
        word[at + 1] = letter;
        break;
    default:
        word[at] = (char)('a' + below(26));
    }
}

static char *next_part(struct line *line)
{
    return line->parts[line->count++];
}

static void add_word(struct line *line, const char *word)
{
    char *part = next_part(line);
    if (stpcpy(part, word) - part >= 6 && !line->tidy && chance(0.3))
        mistype(part);
}

static const char *some_form(const struct line *line, forms choices)
{
    return choices[line->tidy ? 0 : skewed(3, 1.3)];
}

static void maybe_comma(struct line *line)
{
    if (!line->tidy && chance(0.3))
        stpcpy(strchr(line->parts[line->count - 1], '\0'), ",");
}

static void spell_address(const struct entity *entity, struct line *line)
{
    snprintf(next_part(line), WORD_SIZE, "%u", entity->house);
    if (entity->direction)
        add_word(line, some_form(line, directions[entity->direction - 1]));
    add_word(line, surnames[entity->words[0]]);
    add_word(line, some_form(line, street_types[entity->kind]));
    if (entity->floor)
        snprintf(next_part(line), WORD_SIZE, "%s%u%c", some_form(line, unit_markers), entity->floor,
                 entity->door);
    maybe_comma(line);
    add_word(line, towns[entity->town].name);
    maybe_comma(line);
    add_word(line, towns[entity->town].state);
    if (line->tidy || chance(0.92))
        snprintf(next_part(line), WORD_SIZE, "%05u", entity->postcode);
}

static void spell_name(const struct entity *entity, struct line *line)
{
    add_word(line, surnames[entity->words[0]]);
    if (entity->words[1] < SURNAMES)
        add_word(line, surnames[entity->words[1]]);
    add_word(line, trades[entity->trade]);
    if (line->tidy || chance(0.92)) {
        maybe_comma(line);
        add_word(line, some_form(line, legal_forms[entity->kind]));
    }
}

static size_t join(const struct line *line, char *text)
{
    char *end = text;
    for (size_t i = 0; i < line->count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), line->parts[i]);
    if (!line->tidy && chance(0.5)) {
        int (*recase)(int) = chance(0.5) ? toupper : tolower;
        for (char *letter = text; letter < end; letter++)
            *letter = (char)recase(*letter);
    }
    return (size_t)(end - text);
}

static void shuffle(struct entity *entities, size_t count)
{
    for (size_t i = count - 1; i > 0; i--) {
        struct entity *other = &entities[below(i + 1)], kept = *other;
        *other = entities[i];
        entities[i] = kept;
    }
}

int main(int argc, char **argv)
{
    size_t wanted = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    if (!wanted || (strcmp(argv[1], "address") != 0 && strcmp(argv[1], "name") != 0)) {
        fputs("usage: bench_generate address|name COUNT SEED\n", stderr);
        return 2;
    }
    bool addresses = strcmp(argv[1], "address") == 0;
    random_state = hash_bytes(argv[3], strlen(argv[3]), 0);
    size_t count = wanted * 2 / 3 + 1;
    for (seen_mask = 1; seen_mask < (wanted + count + SURNAMES + TOWNS) * 3 / 2;)
        seen_mask = seen_mask * 2 + 1;
    seen = calloc(seen_mask + 1, sizeof *seen);
    struct entity *entities = calloc(count, sizeof *entities);
    if (!seen || !entities)
        abort();

    invent_words();
    (addresses ? invent_addresses : invent_names)(entities, count);
    shuffle(entities, count);
    for (size_t written = 0; written < wanted;) {
        uint32_t label = skewed(count, 2);
        struct line line = {.tidy = chance(0.5)};
        char text[sizeof line.parts];
        (addresses ? spell_address : spell_name)(&entities[label], &line);
        if (is_new(text, join(&line, text))) {
            printf("%u\t%s\n", label, text);
            written++;
        }
    }
    free(entities);
    free(seen);
    return fclose(stdout) != 0;
}
