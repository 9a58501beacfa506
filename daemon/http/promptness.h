#ifndef CANOND_HTTP_PROMPTNESS_H
#define CANOND_HTTP_PROMPTNESS_H

/* Asks the scheduler for short turns for the calling thread. It gets no more of the CPU, but when all cores
 * are busy it wakes without waiting for another's turn to end. Linux before 6.12 ignores this. */
void thread_ask_for_short_turns(void);

#endif
