/* Inputs on their way in. Nearly all the time of a look-up would go to cache misses, one after another:
 * table, spelling, cluster, canonical form. So inputs go in groups, a step at a time, and each step asks for
 * the memory that the next will need. */
#ifndef CANOND_ARRIVALS_H
#define CANOND_ARRIVALS_H

#include "index/state/journal.h"

#define GROUP_SIZE 64

struct arrival {
    const canond_input *input;
    uint64_t hash;
    uint32_t spelling; /* as spelling_find gives it, once the arrival is handled; until then a guess */
    uint32_t form;     /* a guess */
    bool read;         /* the next two are set */
    bool usable;       /* it has no fault and is not blank */
    struct reading reading;
};

struct group {
    struct arrival arrivals[GROUP_SIZE];
    size_t count, room_used;
    uint8_t room[GROUP_SIZE * READING_ROOM];
};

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
