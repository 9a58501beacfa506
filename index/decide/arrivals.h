/* Inputs on their way in. They go in groups, so that what each will need can be fetched ahead (fetch.h). */
#ifndef CANOND_ARRIVALS_H
#define CANOND_ARRIVALS_H

#include "index/decide/survey.h"

#define GROUP_SIZE 64
#define USUAL_TEXT 48 /* bytes of a string or a phrase, for fetching room */

struct arrival {
    const canond_input *input;
    uint64_t hash;
    uint32_t spelling; /* as spelling_find gives it, once the arrival is handled; until then a guess */
    bool read;         /* the next two are set */
    bool usable;       /* it has no fault and is not blank */
    struct foreseen foreseen;
    struct reading reading;
};

struct group {
    struct arrival arrivals[GROUP_SIZE];
    size_t count, room_used;
    uint8_t room[GROUP_SIZE * READING_ROOM];
};

#define EACH_ARRIVAL(arrival, group) \
    for (struct arrival *arrival = (group)->arrivals; arrival < (group)->arrivals + (group)->count; arrival++)

/* These two are pure. */
void group_start(struct group *group, const canond_input *inputs, size_t count);
void group_read(const canond_dictionary *d, struct group *group, struct arrival *arrival);

/* The arrival is read unless its spelling exists in `view`. Return false to stop. */
typedef bool (*arrival_handler)(canond_dictionary *d, struct arrival *arrival, void *context);
bool arrivals_handle(canond_dictionary *d, const canond_input *inputs, size_t count, enum view view,
                     arrival_handler handle, void *context);

/* One input, found and read. `room` has READING_ROOM bytes. */
struct arrival arrival_of(const canond_dictionary *d, const canond_input *input, uint8_t *room);

#endif
