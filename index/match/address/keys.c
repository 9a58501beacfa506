/* The hashes under which an address is filed. */
#include "index/base/hash.h"
#include "index/match/address/evidence.h"
#include "index/match/address/findings.h"

#define GRAM 3

/* A name without its spaces. */
struct letters {
    uint32_t set;
    uint64_t digits;
    size_t size;
    size_t first, first_end; /* of the first word that is no article; the end is 0 for the last word */
    uint8_t text[TERM_MAX_BYTES + 9];
};

/* Cheaper than hash_mix, and enough where `hash` is well mixed already or only high bits are used. */
static uint64_t stir(uint64_t hash, uint64_t value)
{
    uint64_t product = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ product >> 32;
}

static void letters_read(struct letters *letters, struct span name, const canond_profile *profile)
{
    uint32_t set = 0;
    uint64_t digits = 0;
    size_t size = 0, first = 0, first_end = 0;
    for (size_t at = 0; at < name.size; at++) {
        uint8_t byte = (uint8_t)name.text[at];
        if (byte != ' ') {
            letters->text[size++] = byte;
            set |= 1U << (byte & 31);
            digits = is_digit((char)byte) ? digits * 11 + byte : digits;
        } else if (!first_end) {
            struct span word = {name.text + at - (size - first), size - first};
            *(span_classes(profile, word) & OF_CLASS(ARTICLE) ? &first : &first_end) = size;
        }
    }
    memset(letters->text + size, 0, 8);
    letters->set = set;
    letters->digits = digits;
    letters->size = size;
    letters->first = first;
    letters->first_end = first_end;
}

/* The two inner letters count in either order, so that a swap spoils only one gram even of a short word. */
static uint64_t gram(unsigned outer, unsigned one, unsigned other)
{
    return outer << 16 | (one < other ? one << 8 | other : other << 8 | one);
}

static uint64_t head_gram(const struct letters *letters)
{
    const uint8_t *text = letters->text + letters->first;
    if (text[0] >= 0xE3) /* East Asian names are equal or unrelated */
        return hash_bytes(letters->text, letters->size, 0);
    return text[0] < 0x80 ? gram(text[0], text[1], text[2])
                          : lexicon_head((const char *)text, (size_t)2 * GRAM);
}

/* Of the first `size` letters. */
static uint64_t tail_gram(const struct letters *letters, size_t size)
{
    const uint8_t *end = letters->text + size;
    if (size < GRAM || letters->text[0] >= 0xE3)
        return head_gram(letters);
    if (end[-1] < 0x80 || size < (size_t)2 * GRAM)
        return gram(end[-1], end[-2], end[-3]);
    return lexicon_head((const char *)end - (size_t)2 * GRAM, (size_t)2 * GRAM);
}

/* 1 to 255 */
static uint32_t small_hash(uint64_t value)
{
    return 1 + (uint32_t)(((stir(stir(0, value), 0) >> 32) * 255) >> 32);
}

/* A hash from 1 to 15 in the four bits of `mask`, or 0 for a part that is not stated. */
static uint32_t sketch_of_part(struct span text, uint32_t mask)
{
    uint32_t hash = 1 + (uint32_t)(((stir(0, lexicon_head(text.text, text.size)) >> 32) * 15) >> 32);
    return text.size ? hash << __builtin_ctz(mask) : 0;
}

/* The last letters of the alphabet share the bits of p, q and r. */
static uint32_t sketch_of_letters(uint32_t set)
{
    return (set | (set & ~SKETCH_LETTERS) >> 8) & SKETCH_LETTERS;
}

/* The last name that is not a street's. */
static struct span town_of(const canond_profile *profile, struct span place)
{
    if (!span_has_between(place, ' ', ','))
        return place;
    struct span town = {place.text, 0};
    while (place.size) {
        struct span name = span_take(&place, ',');
        if (!(last_word_classes(profile, name) & OF_CLASS(STREET_TYPE)))
            town = name;
    }
    return town;
}

static locality locality_of(const canond_profile *profile, const struct parts *parts)
{
    locality code = 0;
    struct span postcode = part(parts, ROLE_POSTCODE), town = town_of(profile, part(parts, ROLE_PLACE));
    if (postcode.size)
        code = small_hash(lexicon_head(postcode.text, postcode_area(postcode))) |
               small_hash(lexicon_head(postcode.text, postcode_district(postcode))) << 8;
    if (town.size) {
        size_t size = (uint8_t)town.text[0] < 0x80 ? GRAM + 1 : 2 * GRAM;
        size = size < town.size ? size : town.size;
        code |= small_hash(lexicon_head(town.text, size)) << 16 |
                small_hash(lexicon_head(town.text + town.size - size, size)) << 24;
    }
    return code;
}

struct site address_site(const canond_profile *profile, const struct parts *parts, uint64_t scope)
{
    uint32_t roles =
        parts->stated & (OF_ROLE(DIRECTION) | OF_ROLE(STREET) | OF_ROLE(TYPE) | OF_ROLE(QUADRANT));
    size_t start = 0, end = 0;
    if (roles) {
        unsigned last = 31U - (unsigned)__builtin_clz(roles);
        start = parts->start[__builtin_ctz(roles)];
        end = (size_t)parts->start[last] + parts->size[last];
    }
    return (struct site){hash_bytes(parts->bytes + start, end - start, scope), locality_of(profile, parts)};
}

uint64_t address_site_key(struct site site)
{
    return stir(site.street, site.locality);
}

uint64_t address_town_key(uint64_t scope, locality code)
{
    return stir(stir(scope, UINT32_MAX), code & LOCALITY_TOWN);
}

void address_read(const canond_profile *profile, const struct phrase *phrase, struct probe *probe)
{
    struct parts parts;
    parts_read(&parts, phrase);
    struct letters name;
    letters_read(&name, part(&parts, ROLE_STREET), profile);
    uint64_t head = stir(hash_bytes(parts.bytes, parts.exact_size, phrase->scope), name.digits);
    uint64_t tail = stir(head, UINT64_MAX);
    if ((parts.stated & (OF_ROLE(BUILDING) | OF_ROLE(HOUSE) | OF_ROLE(BOX))) == OF_ROLE(BUILDING)) {
        head = stir(head, head_gram(&name));
        tail = stir(tail, tail_gram(&name, name.size));
        letters_read(&name, part(&parts, ROLE_BUILDING), profile);
    }
    probe->words[PROBE_HEAD] = stir(head, head_gram(&name));
    probe->words[PROBE_TAIL] = stir(tail, tail_gram(&name, name.size));
    uint64_t inner = name.first_end > name.first + GRAM ? stir(tail, tail_gram(&name, name.first_end)) : 0;
    probe->words[PROBE_INNER] = inner == probe->words[PROBE_TAIL] ? 0 : inner;
    /* Swapping the middle of six letters spoils both grams. */
    bool six = name.size == (size_t)2 * GRAM && name.text[0] < 0x80;
    probe->words[PROBE_SWAPPED] = six ? stir(head, gram(name.text[0], name.text[1], name.text[3])) : 0;

    struct site site = address_site(profile, &parts, phrase->scope);
    probe->words[PROBE_SKETCH] = (uint64_t)site.locality << 32 | sketch_of_letters(name.set) |
                                 sketch_of_part(part(&parts, ROLE_TYPE), SKETCH_TYPE) |
                                 sketch_of_part(part(&parts, ROLE_REGION), SKETCH_REGION);
    probe->words[PROBE_STREET] = site.street;
    probe->words[PROBE_COUNT] = address_site_key(site);
    probe->words[PROBE_TOWN] = address_town_key(phrase->scope, site.locality);
}
