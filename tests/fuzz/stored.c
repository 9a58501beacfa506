/* What a dictionary stores. Random bytes would fail the first check, so the input is a list of edits to the
 * facts or the image of a small dictionary. Each edit is four bytes: its kind, its place (two), and a byte.
 */
#include "fuzz.h"

#define MAX_FACTS 32

static const char history[] =
    "12 Mill Lane\n12 MILL LN\n14 Mill Lane, Leeds\n*3 Oak Road\n3 Oak Raod\n@t\n5 Elm St\n@\n"
    "+9 High St|r1\n=1 A St|2 B St\n!3 Oak Road|3 Oak Rd\n^12 MILL LN\n-14 Mill Lane, Leeds\n";
static const char future[] =
    "12 Mill Ln.\n*3 Oak Raod\n9 High Street\n?3 Oak Rd\n.\n=12 Mill Lane|3 Oak Road\n<\n"
    "!1 A St|2 B St\n_12 Mill Lane\n-9 High St\n-2 B St\n7 New Road\n";

struct facts {
    struct buffer parts[2 * MAX_FACTS]; /* key, value, key, ... */
    size_t count;
};

static canond_dictionary *new_dictionary(void)
{
    return canond_dictionary_new(
        &(canond_options){.profile = built_in_profile("address"), .transactional = true});
}

static void edit(struct buffer *bytes, unsigned kind, size_t place, unsigned byte)
{
    if (kind == 0 || !bytes->size) {
        buffer_append_byte(bytes, 0);
        assert(bytes->size);
        place %= bytes->size;
        memmove(bytes->data + place + 1, bytes->data + place, bytes->size - place - 1);
    }
    place %= bytes->size;
    if (kind == 1)
        memmove(bytes->data + place, bytes->data + place + 1, --bytes->size - place);
    else if (kind == 2)
        bytes->size = place;
    else
        bytes->data[place] = (char)byte;
}

static void apply_edits(struct buffer *parts, size_t count, canond_bytes edits)
{
    while (count && edits.size) {
        unsigned kind = take_byte(&edits), high = take_byte(&edits), low = take_byte(&edits);
        size_t place = count == 1 ? (kind / 8) << 16 | high << 8 | low : high << 8 | low;
        edit(&parts[kind / 8 % count], kind % 8, place, take_byte(&edits));
    }
}

static bool keep_fact(void *context, canond_bytes key, canond_bytes value)
{
    struct facts *facts = context;
    assert(facts->count < 2 * MAX_FACTS);
    buffer_append_bytes(&facts->parts[facts->count++], key);
    buffer_append_bytes(&facts->parts[facts->count++], value);
    return true;
}

/* Two commits, so that there is a delta. */
static void make_facts(struct facts *facts)
{
    canond_dictionary *dictionary = new_dictionary();
    play(dictionary, bytes_of(history));
    canond_all_facts(dictionary, keep_fact, facts);
    canond_learn(dictionary, &(canond_input){.string = bytes_of("12 Mill Lane")}, 1, NULL, NULL);
    canond_changed_facts(dictionary, keep_fact, facts);
    canond_dictionary_free(dictionary);
}

/* Facts that are taken must give a dictionary that works. */
void fuzz_facts(canond_bytes input)
{
    static struct facts sound;
    if (!sound.count)
        make_facts(&sound);
    struct facts facts = {.count = sound.count};
    for (size_t i = 0; i < facts.count; i++)
        buffer_append_bytes(&facts.parts[i], buffer_bytes(&sound.parts[i]));
    apply_edits(facts.parts, facts.count, input);

    canond_dictionary *dictionary = new_dictionary();
    canond_status status = CANOND_OK;
    for (size_t i = 0; i < facts.count && status == CANOND_OK; i += 2) {
        canond_bytes value = facts.parts[i + 1].size ? buffer_bytes(&facts.parts[i + 1]) : (canond_bytes){0};
        status = canond_apply_fact(dictionary, buffer_bytes(&facts.parts[i]), value);
    }
    if (status == CANOND_OK && (status = canond_settle(dictionary)) == CANOND_OK) {
        survey(dictionary);
        play(dictionary, bytes_of(future));
        survey(dictionary);
    }
    assert(input.size || status == CANOND_OK);
    canond_dictionary_free(dictionary);
    for (size_t i = 0; i < facts.count; i++)
        buffer_free(&facts.parts[i]);
}

static bool write_image(void *image, const void *bytes, size_t size)
{
    buffer_append(image, bytes, size);
    return true;
}

static bool read_image(void *context, void *bytes, size_t size)
{
    canond_bytes *rest = context;
    if (size > rest->size)
        return false;
    memcpy(bytes, rest->data, size);
    *rest = (canond_bytes){rest->data + size, rest->size - size};
    return true;
}

/* An image is refused, or else it is the dictionary that was written. */
void fuzz_image(canond_bytes input)
{
    static struct buffer sound;
    static uint64_t content;
    canond_dictionary *dictionary = new_dictionary();
    if (!sound.size) {
        play(dictionary, bytes_of(history));
        content = survey(dictionary);
        canond_image_write(dictionary, write_image, &sound);
        canond_dictionary_free(dictionary);
        dictionary = new_dictionary();
    }
    struct buffer image = {0};
    buffer_append_bytes(&image, buffer_bytes(&sound));
    apply_edits(&image, 1, input);
    canond_bytes rest = buffer_bytes(&image);
    if (canond_image_read(dictionary, read_image, &rest) == CANOND_OK)
        assert(survey(dictionary) == content);
    else
        assert(input.size);
    canond_dictionary_free(dictionary);
    buffer_free(&image);
}
