/* Finds the key that a user probably meant. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "daemon/config/loader.h"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits that turn one word into the other, ignoring letter case. A word that starts the other is one away. */
static size_t distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t row[CONFIG_MAX_KEY + 1];
    if (b_size > CONFIG_MAX_KEY)
        return SIZE_MAX;
    if (a_size != b_size && smaller(a_size, b_size) >= 4 && strncasecmp(a, b, smaller(a_size, b_size)) == 0)
        return 1;
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_size; j++) {
            size_t change = diagonal + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(change, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_size];
}

void suggest_key(struct loader *loader, const char *prefix, const char *key)
{
    char *message = loader->error->message;
    size_t used = strlen(message), room = sizeof loader->error->message - used, size = strlen(key);
    size_t least = size < 4 ? 2 : size / 4 + 2, nearest_size = 0;
    const char *nearest = NULL, *elsewhere = NULL;
    for (size_t i = 0; i < setting_count; i++) {
        const char *dot = strrchr(settings[i].key, '.');
        if (!elsewhere && strcasecmp(dot ? dot + 1 : settings[i].key, key) == 0)
            elsewhere = settings[i].key;
        if (!setting_is_under(&settings[i], prefix))
            continue;
        const char *word = settings[i].key + strlen(prefix);
        size_t word_size = strchr(key, '.') ? strlen(word) : strcspn(word, ".[");
        size_t edits = distance(key, size, word, word_size);
        if (edits < least) {
            least = edits;
            nearest = word;
            nearest_size = word_size;
        }
    }
    if (elsewhere && (!nearest || least > 1))
        snprintf(message + used, room, "; did you mean %s? Check the indentation", elsewhere);
    else if (nearest)
        snprintf(message + used, room, "; did you mean %.*s?", (int)nearest_size, nearest);
}
