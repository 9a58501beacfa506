#include "connectors/store/child.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

#include "connectors/descriptor.h"
#include "connectors/error.h"

#define OWN_PROGRAM "/proc/self/exe" /* the same one even after an upgrade */
#define RESULT_DESCRIPTOR 0
#define LOADER_FAILED 127

struct result {
    canond_status status;
    canond_error error;
};

static_assert(sizeof(struct result) <= PIPE_BUF, "the child ends before its result is read");

static _Noreturn void run(pid_t parent, child_work work, const void *context)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL); /* a fault then kills it without running our handlers */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    closefrom(RESULT_DESCRIPTOR + 1);
    if (getppid() == parent) {
        struct result result = {0};
        result.status = work(context, &result.error);
        descriptor_write(RESULT_DESCRIPTOR, &result, sizeof result);
    }
    _exit(0);
}

static bool open_pipe(int ends[2], canond_error *error)
{
    return pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0 || error_set(error, "cannot start a process: %m");
}

static bool adopt(struct child *child, pid_t process, const int ends[2])
{
    close(ends[1]);
    if (process > 0)
        *child = (struct child){process, ends[0]};
    else
        close(ends[0]);
    return process > 0;
}

bool child_fork(struct child *child, child_work work, const void *context, canond_error *error)
{
    int ends[2];
    if (!open_pipe(ends, error))
        return false;
    pid_t parent = getpid();
    pid_t process = fork();
    if (process == 0) {
        dup2(ends[1], RESULT_DESCRIPTOR);
        run(parent, work, context);
    }
    if (process < 0)
        error_set(error, "cannot start a process: %m");
    return adopt(child, process, ends);
}

static int start_own_program(pid_t *process, char **arguments, int result)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* A signal to our process group while it loads would otherwise pass for a crash. */
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int code = posix_spawn_file_actions_adddup2(&actions, result, RESULT_DESCRIPTOR);
    if (!code)
        code = posix_spawn(process, OWN_PROGRAM, &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

bool child_spawn(struct child *child, const struct child_job *job, const char *text, canond_error *error)
{
    if (__libc_single_threaded) /* no lock is held, and a short command is spared loading the program twice */
        return child_fork(child, job->work, text, error);
    int ends[2];
    if (!open_pipe(ends, error))
        return false;
    pid_t process = 0;
    int code = start_own_program(&process, (char *[]){(char *)job->name, (char *)text, NULL}, ends[1]);
    if (code)
        error_set(error, "cannot start " OWN_PROGRAM ": %s", strerror(code));
    return adopt(child, code ? 0 : process, ends);
}

void child_serve(const struct child_job *job, int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[0], job->name) == 0)
        run(getppid(), job->work, argv[1]);
}

bool child_has_ended(const struct child *child)
{
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)child->process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

canond_status child_finish(struct child *child, canond_error *error)
{
    int end = 0;
    (void)TEMP_FAILURE_RETRY(waitpid(child->process, &end, 0));
    struct result result;
    if (!descriptor_read(child->result, &result, sizeof result))
        result.status = WIFEXITED(end) && WEXITSTATUS(end) == LOADER_FAILED
                            ? error_status(&result.error, CANOND_INVALID, "cannot load " OWN_PROGRAM)
                            : error_status(&result.error, CANOND_STOPPED, "its process died");
    close(child->result);
    *child = (struct child){0};
    *error = result.error;
    return result.status;
}

canond_status child_cancel(struct child *child, canond_error *error)
{
    if (!child_has_ended(child))
        kill(child->process, SIGKILL);
    return child_finish(child, error);
}
