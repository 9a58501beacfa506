/* A second thread that reads new strings ahead of the one that decides. Reading is pure, so who reads a
 * string changes no answer. The deciding thread never waits for a group that the other has not begun. */
#ifndef CANOND_LOOKAHEAD_H
#define CANOND_LOOKAHEAD_H

#include "index/decide/arrivals.h"

struct lookahead;

/* Reading ahead is wasted on known strings, so it follows their share. */
void lookahead_note(canond_dictionary *d, size_t unknown, size_t count);
/* Returns how many of the inputs it will read ahead: 0 if that would not pay. */
size_t lookahead_start(canond_dictionary *d, const canond_input *inputs, size_t count);
/* The next group, or NULL if the caller is to start it itself. */
struct group *lookahead_take(canond_dictionary *d);
/* Returns once the thread has let go of the inputs. Harmless if it has none. */
void lookahead_stop(canond_dictionary *d);
void lookahead_free(struct lookahead *lookahead);

#endif
