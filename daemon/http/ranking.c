#include "daemon/http/ranking.h"

#include <stdlib.h>
#include <string.h>

uint64_t ranking_floor(const struct ranking *ranking)
{
    return ranking->count == ranking->most ? ranking->entries[ranking->count - 1]->weight + 1 : 0;
}

static canond_bytes copy_text(char *place, canond_bytes text)
{
    if (text.size > 0)
        memcpy(place, text.data, text.size);
    return (canond_bytes){place, text.size};
}

/* The entry that has `key`, else the end. */
static size_t place_of_key(const struct ranking *ranking, uint64_t key)
{
    size_t place = key ? 0 : ranking->count;
    while (place < ranking->count && ranking->entries[place]->key != key)
        place++;
    return place;
}

bool ranking_offer(struct ranking *ranking, const struct ranked *offer)
{
    if (offer->weight < ranking_floor(ranking))
        return true;
    size_t place = place_of_key(ranking, offer->key);
    if (place < ranking->count && ranking->entries[place]->weight >= offer->weight)
        return true;
    if (!ranking->entries && !(ranking->entries = calloc(ranking->most, sizeof *ranking->entries)))
        return false;
    struct ranked *entry = malloc(sizeof *entry + offer->scope.size + offer->string.size);
    if (!entry)
        return false;
    *entry = *offer;
    entry->scope = copy_text((char *)(entry + 1), offer->scope);
    entry->string = copy_text((char *)(entry + 1) + offer->scope.size, offer->string);

    if (place == ranking->most)
        place--;
    if (place < ranking->count)
        free(ranking->entries[place]);
    else
        ranking->count++;
    for (; place > 0 && ranking->entries[place - 1]->weight < entry->weight; place--)
        ranking->entries[place] = ranking->entries[place - 1];
    ranking->entries[place] = entry;
    return true;
}

void ranking_free(struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++)
        free(ranking->entries[i]);
    free(ranking->entries);
}
