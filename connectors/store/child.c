#include "connectors/store/child.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "connectors/error.h"

struct child_result {
    canond_status status;
    canond_error error;
};

static _Noreturn void run(struct child_result *result, pid_t parent, child_work work, void *context)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL); /* a fault then kills it without running our handlers */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    closefrom(0);
    if (getppid() == parent)
        result->status = work(context, &result->error);
    _exit(0);
}

bool child_start(struct child *child, child_work work, void *context, canond_error *error)
{
    struct child_result *result =
        mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (result == MAP_FAILED)
        return error_set(error, "out of memory");
    result->status = error_status(&result->error, CANOND_STOPPED, "its process died");

    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0)
        run(result, parent, work, context);
    if (process < 0) {
        error_set(error, "cannot start a process: %m");
        munmap(result, sizeof *result);
        return false;
    }
    *child = (struct child){process, result};
    return true;
}

bool child_has_ended(const struct child *child)
{
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)child->process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

bool child_ends_within(const struct child *child, uint64_t milliseconds)
{
    for (; milliseconds && !child_has_ended(child); milliseconds--)
        usleep(1000);
    return child_has_ended(child);
}

canond_status child_finish(struct child *child, canond_error *error)
{
    (void)TEMP_FAILURE_RETRY(waitpid(child->process, NULL, 0));
    canond_status status = child->result->status;
    *error = child->result->error;
    munmap(child->result, sizeof *child->result);
    *child = (struct child){0};
    return status;
}

canond_status child_cancel(struct child *child, canond_error *error)
{
    if (!child_has_ended(child))
        kill(child->process, SIGKILL);
    return child_finish(child, error);
}
