#include "daemon/http/errands.h"

#include <time.h>

static void *run(void *context)
{
    struct errand errand = *(struct errand *)context; /* the original may go once its connection resumes */
    errand.work(errand.context);
    pthread_mutex_lock(&errand.errands->mutex);
    MHD_resume_connection(errand.connection);
    errand.errands->running--;
    pthread_cond_broadcast(&errand.errands->changed);
    pthread_mutex_unlock(&errand.errands->mutex);
    return NULL;
}

bool errand_start(struct errand *errand)
{
    struct errands *errands = errand->errands;
    pthread_t thread;
    /* The mutex also keeps the thread from resuming the connection before it is suspended. */
    pthread_mutex_lock(&errands->mutex);
    bool started = !errands->closed && pthread_create(&thread, NULL, run, errand) == 0;
    if (started) {
        pthread_detach(thread);
        MHD_suspend_connection(errand->connection);
        errands->running++;
        errands->unanswered++;
    }
    pthread_mutex_unlock(&errands->mutex);
    return started;
}

void errand_finish(struct errand *errand)
{
    pthread_mutex_lock(&errand->errands->mutex);
    errand->errands->unanswered--;
    pthread_cond_broadcast(&errand->errands->changed);
    pthread_mutex_unlock(&errand->errands->mutex);
}

void errands_close(struct errands *errands)
{
    pthread_mutex_lock(&errands->mutex);
    errands->closed = true;
    while (errands->running > 0)
        pthread_cond_wait(&errands->changed, &errands->mutex);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    while (errands->unanswered > 0 &&
           pthread_cond_timedwait(&errands->changed, &errands->mutex, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&errands->mutex);
}
