/* When images are written. Applying a byte of facts costs about ten times what writing a byte of image does,
 * and is paid at each open. A running daemon has a forked child write them, so its commits go on. */
#include <assert.h>
#include <sys/resource.h>

#include "connectors/error.h"

#include "daemon/state/internal.h"

static_assert(STATE_MAX_DICTIONARIES <= IMAGE_MAX_DICTIONARIES, "every dictionary can have an image");

#define CLOSING_TAIL_BYTES ((uint64_t)128 << 10)
#define CLOSING_TAIL_SHARE 256 /* of the last image's size */
#define RUNNING_TAIL_BYTES ((uint64_t)32 << 20)
#define RUNNING_TAIL_SHARE 8
#define CHILD_NICENESS 10

static uint64_t memory_of(const struct state_dictionary *dictionary)
{
    return canond_statistics_get(dictionary->engine).memory_bytes;
}

static bool is_usable(const struct state *state, unsigned number, struct image_label *label)
{
    return image_label_read(&state->folder, number, label) && label->identity == state->identity &&
           label->sequence <= state->sequence;
}

bool images_tidy(struct state *state, canond_error *error)
{
    for (unsigned number = 0; number < STATE_MAX_DICTIONARIES; number++) {
        bool usable = is_usable(state, number, &(struct image_label){0});
        if (!(usable ? image_remove_draft : image_remove)(&state->folder, number, error))
            return false;
    }
    return true;
}

canond_status images_load(struct state_dictionary *dictionary, uint64_t *sequence, canond_error *error)
{
    struct state *state = dictionary->state;
    struct image_label label;
    *sequence = 0;
    if (!is_usable(state, dictionary->number, &label))
        return CANOND_OK;
    bool lazy = state->options.few_lookups && !state->writer;
    if (image_read(&state->folder, dictionary->number, dictionary->engine, lazy ? &dictionary->image : NULL,
                   error)) {
        *sequence = label.sequence;
        dictionary->image_size = memory_of(dictionary);
        return CANOND_OK;
    }
    state_notice(state, "%s, so the dictionary is rebuilt from its facts", error->message);
    if (state->writer && !image_remove(&state->folder, dictionary->number, error))
        return CANOND_INVALID;
    return dictionary_renew(dictionary, error);
}

static bool is_due(const struct state_dictionary *dictionary, uint64_t bytes, uint64_t share)
{
    return dictionary->tail_bytes >= bytes + dictionary->image_size / share;
}

static bool write_image(const struct state_dictionary *dictionary, const struct directory *folder,
                        canond_error *error)
{
    const struct state *state = dictionary->state;
    struct image_label label = {state->identity, state->sequence, dictionary->number};
    return image_write(folder, label, dictionary->engine, error);
}

/* Nothing here may allocate: see child_fork. */
static canond_status write_as_child(const void *context, canond_error *error)
{
    const struct state_dictionary *dictionary = context;
    (void)setpriority(PRIO_PROCESS, 0, CHILD_NICENESS);
    struct directory folder = dictionary->state->folder;
    return directory_reopen(&folder, error) && write_image(dictionary, &folder, error) ? CANOND_OK
                                                                                       : CANOND_INVALID;
}

static void report_failure(const struct state *state, const canond_error *cause)
{
    state_notice(state, "no image was saved, so the next start is slower: %s", cause->message);
}

void images_refresh(struct state *state)
{
    canond_error error;
    if (state->imaging.process) {
        if (!child_has_ended(&state->imaging))
            return;
        if (child_finish(&state->imaging, &error) != CANOND_OK) {
            report_failure(state, &error);
            image_remove_draft(&state->folder, state->imaged->number, &error);
        }
    }
    if (!state->writer || state->options.access != STATE_PIPELINE)
        return;
    uint64_t bytes = state->options.image_bytes ? state->options.image_bytes : RUNNING_TAIL_BYTES;
    for (struct state_dictionary **each = state->opened; *each; each++) {
        if (!is_due(*each, bytes, RUNNING_TAIL_SHARE) || writer_in_trouble(state->writer, &error))
            continue;
        state->imaged = *each;
        (*each)->image_size = memory_of(*each);
        state->imaged_bytes = (*each)->tail_bytes;
        (*each)->tail_bytes = 0; /* after a failure too, so that the next try waits */
        if (!child_fork(&state->imaging, write_as_child, *each, &error))
            report_failure(state, &error);
        return;
    }
}

void images_cancel(struct state *state)
{
    canond_error error;
    if (state->imaging.process && child_cancel(&state->imaging, &error) != CANOND_OK) {
        state->imaged->tail_bytes += state->imaged_bytes;
        image_remove_draft(&state->folder, state->imaged->number, &error);
    }
}

bool images_erase(struct state_dictionary *dictionary, canond_error *error)
{
    struct state *state = dictionary->state;
    images_cancel(state);
    if (image_exists(&state->folder, dictionary->number))
        dictionary->tail_bytes += memory_of(dictionary);
    return image_remove(&state->folder, dictionary->number, error);
}

void images_finish(struct state *state)
{
    canond_error error;
    for (struct state_dictionary **each = state->opened; *each; each++)
        if (is_due(*each, CLOSING_TAIL_BYTES, CLOSING_TAIL_SHARE) &&
            !write_image(*each, &state->folder, &error))
            report_failure(state, &error);
}
