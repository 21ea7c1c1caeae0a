/* A thread wakes at regular intervals, and counts a pause whenever it wakes far too late. That
 * needs no signal handler, which we could not install in a user's program. It also notices a frozen
 * cgroup or a paused virtual machine, which send no signal. The thread uses the clock that goes on
 * while the machine sleeps. */
#include "base/pauses.h"

#include "os/system.h"

#include <stdatomic.h>
#include <time.h>

/* A busy or throttled machine also wakes the thread late, but by less than this. */
static const double LATE_MS = 200;
static const long BEAT_NS = 50000000, SECOND_NS = 1000000000;

static atomic_uint stops;

static void beat(sp_pauses *p) {
    double ms = sp_os_waking_ms();
    p->count += p->last_beat_ms > 0 && ms - p->last_beat_ms > LATE_MS;
    p->last_beat_ms = ms;
}

static void *keep_beating(void *context) {
    sp_pauses *p = context;
    pthread_mutex_lock(&p->lock);
    while (p->running) {
        beat(p);
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_sec += (next.tv_nsec + BEAT_NS) / SECOND_NS;
        next.tv_nsec = (next.tv_nsec + BEAT_NS) % SECOND_NS;
        pthread_cond_timedwait(&p->wake, &p->lock, &next);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

static void start(sp_pauses *p) {
    *p = (sp_pauses){
        .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER, .running = true};
    if (!sp_os_start_thread(&p->thread, keep_beating, p))
        p->running = false;
}

unsigned sp_pauses_count(sp_pauses *p) {
    if (!p->running)
        start(p);
    pthread_mutex_lock(&p->lock);
    /* After a pause, this thread may be the first to wake. */
    beat(p);
    unsigned count = p->count;
    pthread_mutex_unlock(&p->lock);
    return count + stops;
}

void sp_pauses_close(sp_pauses *p) {
    if (!p->running)
        return;
    pthread_mutex_lock(&p->lock);
    p->running = false;
    pthread_cond_signal(&p->wake);
    pthread_mutex_unlock(&p->lock);
    pthread_join(p->thread, NULL);
}

static void count_stop(int signal) {
    (void)signal;
    stops++;
}

void sp_pauses_catch_stops(void) {
    sp_os_catch_resumes(count_stop);
}
