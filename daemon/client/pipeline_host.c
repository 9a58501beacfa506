#include "daemon/client/pipeline_host.h"

#include "connectors/error.h"
#include "daemon/state/state.h"

#include <stdio.h>
#include <stdlib.h>

struct pipeline_host {
    struct host host;
    struct pipeline *pipeline;
    char names[STATE_MAX_DICTIONARIES][STATE_MAX_NAME + 1];
    const char *name_list[STATE_MAX_DICTIONARIES];
};

static unsigned route(void *context, const canond_input *input)
{
    return pipeline_route(((struct pipeline_host *)context)->pipeline, input);
}

static struct host_shard describe(void *context, unsigned shard)
{
    struct pipeline_host *self = context;
    struct shard_status status = pipeline_shard_status(self->pipeline, shard);
    struct host_shard description = {.role = status.role == SHARD_ABSENT   ? HOST_ABSENT
                                             : !status.ready               ? HOST_RESTORING
                                             : status.role == SHARD_WRITER ? HOST_WRITER
                                                                           : HOST_STANDBY};
    snprintf(description.writer_url, sizeof description.writer_url, "%s",
             pipeline_writer_url(self->pipeline, shard).text);
    return description;
}

static canond_dictionary *engine_named(struct state *state, const char *name)
{
    struct state_dictionary *dictionary = state_dictionary_find(state, name);
    return dictionary ? state_engine(dictionary) : NULL;
}

static canond_dictionary *lock(void *context, unsigned shard, unsigned dictionary)
{
    struct pipeline_host *self = context;
    struct state *state = pipeline_lock(self->pipeline, shard);
    canond_dictionary *engine = state ? engine_named(state, self->names[dictionary]) : NULL;
    if (state && !engine)
        pipeline_unlock(self->pipeline, shard);
    return engine;
}

static void unlock(void *context, unsigned shard)
{
    pipeline_unlock(((struct pipeline_host *)context)->pipeline, shard);
}

struct submission {
    const char *dictionary;
    host_change change;
    void *context;
};

static bool run_submission(void *context, struct state *state)
{
    struct submission *submission = context;
    return submission->change(submission->context, engine_named(state, submission->dictionary));
}

static enum host_result submit(void *context, unsigned shard, unsigned dictionary, host_change change,
                               void *change_context, canond_error *error)
{
    struct pipeline_host *self = context;
    struct submission submission = {self->names[dictionary], change, change_context};
    switch (pipeline_submit(self->pipeline, shard, run_submission, &submission)) {
    case CHANGE_COMMITTED:
        return HOST_COMMITTED;
    case CHANGE_DECLINED:
        return HOST_DECLINED;
    case CHANGE_NOT_WRITER:
        return HOST_NOT_WRITER;
    default:
        error_set(error,
                  "the commit failed, and may or may not have taken effect: look before you try again");
        return HOST_IN_DOUBT;
    }
}

static void add_name(struct pipeline_host *self, const char *name)
{
    unsigned index = self->host.dictionary_count++;
    snprintf(self->names[index], sizeof self->names[index], "%s", name);
    self->name_list[index] = self->names[index];
}

struct host *pipeline_host_new(struct pipeline *pipeline, const struct config *config)
{
    struct pipeline_host *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->pipeline = pipeline;
    self->host = (struct host){.context = self,
                               .name = config->name,
                               .dictionaries = self->name_list,
                               .shard_count = pipeline_shard_count(pipeline),
                               .route = route,
                               .shard = describe,
                               .lock = lock,
                               .unlock = unlock,
                               .change = submit};
    for (size_t i = 0; i < config->dictionary_count && i < STATE_MAX_DICTIONARIES; i++)
        add_name(self, config->dictionaries[i].name);
    /* A config that names none serves what its folder holds. */
    struct state *state = config->dictionary_count == 0 ? pipeline_lock(pipeline, 0) : NULL;
    if (state) {
        for (size_t i = 0; state_dictionary_at(state, i); i++)
            add_name(self, state_dictionary_name(state_dictionary_at(state, i)));
        pipeline_unlock(pipeline, 0);
    }
    return &self->host;
}

void pipeline_host_free(struct host *host)
{
    free(host ? host->context : NULL);
}
