#include "daemon/http/promptness.h"

/* The kernel's header cannot stand beside <pthread.h>. */
#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TURN_NS 200000

void thread_ask_for_short_turns(void)
{
    struct sched_attr wish;
    if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0) != 0 || wish.sched_policy != SCHED_NORMAL)
        return;
    wish.sched_runtime = TURN_NS;
    wish.sched_flags |= SCHED_FLAG_RESET_ON_FORK; /* the threads that it starts do long work */
    (void)syscall(SYS_sched_setattr, 0, &wish, 0);
}
