#include "daemon/mirror/changes.h"

#include <stdlib.h>

struct string_head {
    uint16_t scope_size, string_size;
    uint8_t dictionary;
    bool erased;
};

static void note_string(struct changes *changes, size_t dictionary, const canond_event *event)
{
    struct string_head head = {(uint16_t)event->scope.size, (uint16_t)event->string.size, (uint8_t)dictionary,
                               event->kind == CANOND_EVENT_FORGOTTEN};
    buffer_append(&changes->strings, &head, sizeof head);
    buffer_append_bytes(&changes->strings, event->scope);
    buffer_append_bytes(&changes->strings, event->string);
}

static void note_cluster(struct changes *changes, size_t dictionary, canond_id id, bool members)
{
    struct changed_cluster cluster = {id, (uint32_t)dictionary, members};
    buffer_append(&changes->clusters, &cluster, sizeof cluster);
}

void changes_note(struct changes *changes, size_t dictionary, const canond_event *event)
{
    switch (event->kind) {
    case CANOND_EVENT_OPENED:
    case CANOND_EVENT_SPLIT:
        note_string(changes, dictionary, event);
        note_cluster(changes, dictionary, event->cluster, false);
        break;
    case CANOND_EVENT_JOINED:
    case CANOND_EVENT_MOVED:
    case CANOND_EVENT_FORGOTTEN:
        note_string(changes, dictionary, event);
        break;
    case CANOND_EVENT_CANONICAL:
        note_cluster(changes, dictionary, event->cluster, true);
        break;
    case CANOND_EVENT_MERGED:
    case CANOND_EVENT_CLOSED:
        note_cluster(changes, dictionary, event->from, false);
        break;
    }
}

void changes_append(struct changes *changes, const struct changes *more)
{
    buffer_append_bytes(&changes->strings, buffer_bytes(&more->strings));
    buffer_append_bytes(&changes->clusters, buffer_bytes(&more->clusters));
}

void changes_clear(struct changes *changes)
{
    buffer_clear(&changes->strings);
    buffer_clear(&changes->clusters);
    changes->strings_read = changes->clusters_read = 0;
    changes->members_cursor = 0;
    changes->folded = false;
}

void changes_free(struct changes *changes)
{
    buffer_free(&changes->strings);
    buffer_free(&changes->clusters);
}

size_t changes_size(const struct changes *changes)
{
    if (changes->strings.failed || changes->clusters.failed)
        return SIZE_MAX / 4;
    return changes->strings.size - changes->strings_read + changes->clusters.size - changes->clusters_read;
}

static int compare_clusters(const void *left, const void *right)
{
    const struct changed_cluster *a = left, *b = right;
    if (a->dictionary != b->dictionary)
        return a->dictionary < b->dictionary ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

void changes_fold(struct changes *changes)
{
    struct changed_cluster *clusters = BUFFER_ITEMS(&changes->clusters, struct changed_cluster);
    size_t count = BUFFER_COUNT(&changes->clusters, struct changed_cluster), kept = 0;
    if (changes->folded || !count)
        return;
    changes->folded = true;
    qsort(clusters, count, sizeof *clusters, compare_clusters);
    for (size_t i = 0; i < count; i++)
        if (kept && compare_clusters(&clusters[kept - 1], &clusters[i]) == 0)
            clusters[kept - 1].members |= clusters[i].members;
        else
            clusters[kept++] = clusters[i];
    changes->clusters.size = kept * sizeof *clusters;
}

bool changes_next_string(struct changes *changes, struct changed_string *string)
{
    struct string_head head;
    if (changes->strings_read == changes->strings.size)
        return false;
    memcpy(&head, changes->strings.data + changes->strings_read, sizeof head);
    const char *text = changes->strings.data + changes->strings_read + sizeof head;
    *string = (struct changed_string){
        {.scope = {text, head.scope_size}, .string = {text + head.scope_size, head.string_size}},
        head.dictionary,
        head.erased};
    changes->strings_read += sizeof head + head.scope_size + head.string_size;
    return true;
}

const struct changed_cluster *changes_first_cluster(const struct changes *changes)
{
    if (changes->clusters_read == changes->clusters.size)
        return NULL;
    return (struct changed_cluster *)(void *)(changes->clusters.data + changes->clusters_read);
}

void changes_drop_cluster(struct changes *changes)
{
    changes->clusters_read += sizeof(struct changed_cluster);
    changes->members_cursor = 0;
}
