#include "index/decide/arrivals.h"

#include "index/decide/fetch.h"
#include "index/decide/lookahead.h"
#include "index/decide/workspace.h"

static void start(struct arrival *arrival, const canond_input *input)
{
    arrival->input = input;
    arrival->hash = input->string.size <= CANOND_MAX_STRING ? input_hash(input) : 0;
    arrival->spelling = 0;
    arrival->read = arrival->foreseen.searched = false;
}

/* Returns the bytes of `room` that it took. */
static size_t read_into(const canond_dictionary *d, struct arrival *arrival, uint8_t *room)
{
    arrival->read = true;
    arrival->usable = false;
    if (canond_input_fault(arrival->input))
        return 0;
    reading_make(d, arrival->input, room, &arrival->reading);
    arrival->usable = !arrival->reading.blank;
    return arrival->reading.phrase.size;
}

struct arrival arrival_of(const canond_dictionary *d, const canond_input *input, uint8_t *room)
{
    struct arrival arrival;
    start(&arrival, input);
    read_into(d, &arrival, room);
    arrival.spelling = spelling_find(d, input, arrival.hash);
    return arrival;
}

void group_start(struct group *group, const canond_input *inputs, size_t count)
{
    group->count = count;
    group->room_used = 0;
    for (size_t i = 0; i < count; i++)
        start(&group->arrivals[i], &inputs[i]);
}

void group_read(const canond_dictionary *d, struct group *group, struct arrival *arrival)
{
    if (!arrival->read)
        group->room_used += read_into(d, arrival, group->room + group->room_used);
}

static bool handle_group(canond_dictionary *d, struct group *group, enum view view, arrival_handler handle,
                         void *context)
{
    lookahead_note(d, group_fetch(d, group, view), group->count);
    EACH_ARRIVAL (arrival, group) {
        /* Earlier arrivals of the group may have added or erased it. */
        if (!pool_holds(&d->spellings, arrival->spelling) ||
            !spelling_is(d, arrival->spelling, arrival->input))
            arrival->spelling = spelling_find(d, arrival->input, arrival->hash);
        if (!spelling_cluster(d, arrival->spelling, view))
            group_read(d, group, arrival);
        if (!handle(d, arrival, context))
            return false;
    }
    return true;
}

bool arrivals_handle(canond_dictionary *d, const canond_input *inputs, size_t count, enum view view,
                     arrival_handler handle, void *context)
{
    bool going = true;
    while (count && going) {
        size_t ahead = lookahead_start(d, inputs, count), span = ahead;
        if (!span)
            span = count < GROUP_SIZE ? count : GROUP_SIZE;
        for (size_t at = 0; at < span && going; at += GROUP_SIZE) {
            struct group *group = ahead ? lookahead_take(d) : NULL;
            if (!group) {
                group = &d->workspace->group;
                group_start(group, inputs + at, span - at < GROUP_SIZE ? span - at : GROUP_SIZE);
            }
            going = handle_group(d, group, view, handle, context);
        }
        if (ahead)
            lookahead_stop(d);
        inputs += span;
        count -= span;
    }
    return going;
}
