#include "index/profile/document.h"

#include <stdarg.h>
#include <stdio.h>

#include "index/base/hash.h"
#include "index/text/words.h"

#define MAX_CHOICES (LEXICON_MAX_CLASSES + 1)

/* In the order in which they apply, so that a short form can stand for a word of the same file. */
enum section {
    SECTION_EXTENDS,
    SECTION_SETTINGS,
    SECTION_WORDS,
    SECTION_SHORT_FORMS,
    SECTION_PLACEHOLDERS,
    SECTION_COUNT
};
static const char *const section_names[] = {"extends",     "settings",     "words",
                                            "short_forms", "placeholders", NULL};

struct entry {
    char text[LEXICON_MAX_TEXT + 16];
    uint32_t size;
};

/* One list or mapping of words on its way into the lexicon. */
struct word_list {
    struct profile_document *document;
    canond_profile *profile;
    const char *key;
    unsigned class;
    bool inherits; /* a spelling takes on every class of its standard form */
};

bool profile_document_fail(const struct profile_document *document, const yaml_node_t *node,
                           const char *format, ...)
{
    char problem[384];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    (void)snprintf(document->error->message, sizeof document->error->message, "%s:%zu: %s", document->name,
                   node ? node->start_mark.line + 1 : 1, problem);
    return false;
}

static const yaml_node_t *node_at(struct profile_document *document, int index)
{
    return yaml_document_get_node(&document->yaml, index);
}

static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

/* A key with nothing after it. */
static bool is_empty(const yaml_node_t *node)
{
    return !node || (node->type == YAML_SCALAR_NODE && !node->data.scalar.length);
}

/* Returns the index of the node's text among `choices`, or -1 after listing them. */
static int choose(const struct profile_document *document, const yaml_node_t *node, const char *key,
                  const char *const *choices)
{
    for (int index = 0; choices[index]; index++)
        if (!strcmp(choices[index], text_of(node)))
            return index;
    char list[384] = "";
    for (size_t index = 0, used = 0; choices[index] && used < sizeof list; index++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", index ? ", " : "", choices[index]);
    profile_document_fail(document, node, "%s: \"%.40s\" is unknown; expected %s", key, text_of(node),
                          choices[0] ? list : "nothing");
    return -1;
}

/* Sets values[N] to the value under keys[N], if there is one. */
static bool sort_by_key(struct profile_document *document, const yaml_node_t *mapping, const char *name,
                        const char *const *keys, const yaml_node_t **values)
{
    if (is_empty(mapping))
        return true;
    if (mapping->type != YAML_MAPPING_NODE)
        return profile_document_fail(document, mapping, "%s: expected \"key: value\" lines", name);
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = node_at(document, pair->key);
        int index = choose(document, key, name, keys);
        if (index < 0)
            return false;
        if (values[index])
            return profile_document_fail(document, key, "%s: \"%s\" is given twice", name, keys[index]);
        values[index] = node_at(document, pair->value);
    }
    return true;
}

static bool sort_sections(struct profile_document *document, const yaml_node_t *sections[SECTION_COUNT])
{
    return sort_by_key(document, yaml_document_get_root_node(&document->yaml), "profile", section_names,
                       sections);
}

static bool load(const struct profile_document *document, yaml_parser_t *parser, yaml_document_t *yaml)
{
    if (yaml_parser_load(parser, yaml))
        return true;
    yaml_node_t place = {.start_mark = parser->problem_mark};
    return profile_document_fail(document, &place, "not valid YAML: %s",
                                 parser->problem ? parser->problem : "out of memory");
}

static bool expect_end(const struct profile_document *document, yaml_parser_t *parser)
{
    yaml_document_t rest;
    if (!load(document, parser, &rest))
        return false;
    const yaml_node_t *root = yaml_document_get_root_node(&rest);
    bool ended =
        is_empty(root) || profile_document_fail(document, root, "a second YAML document starts here");
    yaml_document_delete(&rest);
    return ended;
}

bool profile_document_parse(struct profile_document *document, yaml_parser_t *parser)
{
    if (!load(document, parser, &document->yaml))
        return false;
    const yaml_node_t *sections[SECTION_COUNT] = {0};
    if (expect_end(document, parser) && sort_sections(document, sections))
        return true;
    profile_document_free(document);
    return false;
}

const yaml_node_t *profile_document_base(struct profile_document *document)
{
    const yaml_node_t *sections[SECTION_COUNT] = {0};
    return sort_sections(document, sections) && !is_empty(sections[SECTION_EXTENDS])
               ? sections[SECTION_EXTENDS]
               : NULL;
}

void profile_document_free(struct profile_document *document)
{
    yaml_document_delete(&document->yaml);
}

static bool fold(const struct word_list *list, const yaml_node_t *node, struct entry *entry)
{
    *entry = (struct entry){0};
    if (node->type != YAML_SCALAR_NODE)
        return profile_document_fail(list->document, node, "%s: expected a word", list->key);
    struct words words;
    words_split(&words, text_of(node), node->data.scalar.length);
    if (!words.count)
        return profile_document_fail(list->document, node, "%s: \"%.40s\" has no letter or digit", list->key,
                                     text_of(node));
    for (const struct word *word = words.word; word < words.word + words.count; word++) {
        if (entry->size)
            entry->text[entry->size++] = ' ';
        if (entry->size + word->size > LEXICON_MAX_TEXT)
            return profile_document_fail(list->document, node, "%s: an entry is longer than %d bytes",
                                         list->key, LEXICON_MAX_TEXT);
        memcpy(entry->text + entry->size, word_text(&words, word), word->size);
        entry->size += word->size;
    }
    return true;
}

/* `standard` is NULL for a word that is its own. */
static bool add_word(const struct word_list *list, const yaml_node_t *node, const struct entry *standard)
{
    struct entry entry;
    if (!fold(list, node, &entry))
        return false;
    struct lexicon *lexicon = &list->profile->lexicon;
    struct lexicon_text word = {entry.text, entry.size};
    struct lexicon_text sense = standard ? (struct lexicon_text){standard->text, standard->size} : word;
    uint32_t classes = 1U << list->class;
    const struct lexeme *known = list->inherits ? lexicon_find(lexicon, sense.text, sense.size) : NULL;
    if (known)
        classes |= known->classes;
    for (uint32_t left = classes; left; left &= left - 1)
        if (!lexicon_add(lexicon, word, (unsigned)__builtin_ctz(left), sense))
            return profile_document_fail(list->document, node, "out of memory");
    uint64_t *fingerprint = &list->profile->fingerprint;
    *fingerprint =
        hash_bytes(word.text, word.size, hash_bytes(sense.text, sense.size, *fingerprint + classes));
    return true;
}

static bool add_spellings(const struct word_list *list, const yaml_node_t *node, const struct entry *standard)
{
    if (node->type != YAML_SEQUENCE_NODE)
        return is_empty(node) || add_word(list, node, standard);
    for (const yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
         item++)
        if (!add_word(list, node_at(list->document, *item), standard))
            return false;
    return true;
}

static bool add_words(const struct word_list *list, const yaml_node_t *node)
{
    if (is_empty(node))
        return true;
    if (node->type != YAML_MAPPING_NODE && list->class == CLASS_SHORT_FORM)
        return profile_document_fail(list->document, node, "%s: expected \"word: [its short forms]\" lines",
                                     list->key);
    if (node->type != YAML_MAPPING_NODE)
        return add_spellings(list, node, NULL);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        const yaml_node_t *key = node_at(list->document, pair->key);
        struct entry standard;
        if (!fold(list, key, &standard) || !add_word(list, key, NULL) ||
            !add_spellings(list, node_at(list->document, pair->value), &standard))
            return false;
    }
    return true;
}

static bool apply_words(struct profile_document *document, canond_profile *profile, const yaml_node_t *node)
{
    const char *names[MAX_CHOICES] = {[CLASS_PLACEHOLDER] = "placeholder", [CLASS_SHORT_FORM] = "short_form"};
    for (size_t index = 0; profile->schema->classes && profile->schema->classes[index]; index++)
        names[CLASS_FIRST_OWN + index] = profile->schema->classes[index];
    const yaml_node_t *values[MAX_CHOICES] = {0};
    if (!sort_by_key(document, node, "words", names, values))
        return false;
    for (unsigned class = 0; names[class]; class ++)
        if (!add_words(&(struct word_list){document, profile, names[class], class, false}, values[class]))
            return false;
    return true;
}

static bool apply_settings(struct profile_document *document, canond_profile *profile,
                           const yaml_node_t *node)
{
    const struct profile_setting *settings = profile->schema->settings;
    const char *names[PROFILE_MAX_SETTINGS + 1] = {0};
    for (size_t index = 0; settings && settings[index].name; index++)
        names[index] = settings[index].name;
    const yaml_node_t *values[PROFILE_MAX_SETTINGS] = {0};
    if (!sort_by_key(document, node, "settings", names, values))
        return false;
    for (size_t index = 0; settings && names[index]; index++) {
        if (!values[index])
            continue;
        int choice = choose(document, values[index], names[index], settings[index].choices);
        if (choice < 0)
            return false;
        profile->settings[index] = (uint8_t)choice;
    }
    return true;
}

bool profile_document_apply(struct profile_document *document, canond_profile *profile)
{
    const yaml_node_t *sections[SECTION_COUNT] = {0};
    struct word_list short_forms = {document, profile, "short_forms", CLASS_SHORT_FORM, true};
    struct word_list placeholders = {document, profile, "placeholders", CLASS_PLACEHOLDER, false};
    return sort_sections(document, sections) &&
           apply_settings(document, profile, sections[SECTION_SETTINGS]) &&
           apply_words(document, profile, sections[SECTION_WORDS]) &&
           add_words(&short_forms, sections[SECTION_SHORT_FORMS]) &&
           add_words(&placeholders, sections[SECTION_PLACEHOLDERS]);
}
