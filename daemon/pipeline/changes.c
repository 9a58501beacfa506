#include "daemon/pipeline/changes.h"

#include "connectors/error.h"
#include "daemon/pipeline/shard.h"

static canond_status not_writer(const struct shard *shard, canond_error *error)
{
    return error_status(error, CANOND_STOPPED, "this instance is not the writer of shard %u: nothing changed",
                        shard->number);
}

canond_status change_submit(struct shard *shard, struct change *change)
{
    struct change_queue *queue = &shard->changes;
    pthread_mutex_lock(&shard->pipeline->mutex);
    if (!queue->open) {
        change->status = not_writer(shard, change->error);
    } else {
        struct change *last = queue->first;
        while (last && last->next)
            last = last->next;
        if (last)
            last->next = change;
        else
            queue->first = change;
        while (!change->finished)
            pthread_cond_wait(&queue->finished, &shard->pipeline->mutex);
    }
    pthread_mutex_unlock(&shard->pipeline->mutex);
    return change->status;
}

static void set_open(struct shard *shard, bool open)
{
    pthread_mutex_lock(&shard->pipeline->mutex);
    shard->changes.open = open;
    pthread_mutex_unlock(&shard->pipeline->mutex);
}

void changes_open(struct shard *shard)
{
    set_open(shard, true);
}

void changes_close(struct shard *shard)
{
    set_open(shard, false);
    for (struct change *change; (change = shard->changes.first);)
        changes_finish_first(shard, not_writer(shard, change->error));
}

void changes_finish_first(struct shard *shard, canond_status status)
{
    struct change_queue *queue = &shard->changes;
    pthread_mutex_lock(&shard->pipeline->mutex);
    struct change *change = queue->first;
    queue->first = change->next;
    change->status = status;
    change->finished = true;
    pthread_cond_broadcast(&queue->finished);
    pthread_mutex_unlock(&shard->pipeline->mutex);
}
