#include "gpu_time.h"

#include "gpu_model.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000, SLEEP_SLACK_NS = 200000 };

static gpu_state *state;
static __typeof__(clock_gettime) *real_clock;
static bool sleeps;
static _Thread_local int depth;
static _Thread_local int64_t owed_ns;

static void attach(void) {
    *(void **)&real_clock = dlsym(RTLD_NEXT, "clock_gettime");
    sleeps = gpu_setting("GPU_SLEEP", 0, 0, 1) > 0;
    const char *path = getenv("GPU_STATE");
    bool named = path && *path;
    int file = named ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    state = named && (file < 0 || ftruncate(file, sizeof *state) != 0)
                ? MAP_FAILED
                : mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE,
                       MAP_SHARED | (named ? 0 : MAP_ANONYMOUS), file, 0);
    if (state == MAP_FAILED) {
        perror("simulated GPU: GPU_STATE");
        _exit(2);
    }
    if (named)
        close(file);
}

gpu_state *gpu_shared(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
    return state;
}

/* Without a file, a worker shares the state only if it is mapped before the fork. */
__attribute__((constructor)) static void attach_early(void) {
    gpu_shared();
}

int64_t gpu_real_ns(void) {
    struct timespec now;
    gpu_shared();
    real_clock(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec;
}

static void let_go(void) {
    int64_t word = state->time;
    if (word & 1)
        state->time = 2 * (word / 2 - gpu_real_ns());
    state->holder = 0;
}

/* A worker may be killed while it holds time still. */
static void outlive_holder(void) {
    int holder = state->holder, saved = errno;
    if (holder && kill(holder, 0) != 0 && errno == ESRCH &&
        atomic_compare_exchange_strong(&state->holder, &holder, getpid()))
        let_go();
    errno = saved;
}

int64_t gpu_virtual_ns(void) {
    /* A reading may fall between another thread's reading and its stopping time there. */
    static _Atomic int64_t latest;
    if (gpu_shared()->time & 1 && !depth)
        outlive_holder();
    int64_t word, now;
    do {
        word = state->time;
        now = word / 2 + (word & 1 ? 0 : gpu_real_ns());
    } while (word != state->time);
    int64_t seen = latest;
    while (seen < now && !atomic_compare_exchange_weak(&latest, &seen, now)) {
    }
    return seen > now ? seen : now;
}

double gpu_stop_time(void) {
    if (depth++ == 0) {
        gpu_shared();
        for (int none = 0; !atomic_compare_exchange_strong(&state->holder, &none, getpid());
             none = 0) {
            outlive_holder();
            usleep(50);
        }
        state->time = 2 * gpu_virtual_ns() + 1;
    }
    return (double)(state->time >> 1) / 1e6;
}

void gpu_pass_time(double ms) {
    int64_t ns = llround(fmax(ms, 0) * 1e6);
    if (sleeps)
        owed_ns += ns;
    else
        state->time += 2 * ns;
}

void gpu_start_time(void) {
    if (--depth > 0)
        return;
    let_go();
    if (!owed_ns)
        return;
    /* A sleep overshoots by more than a small kernel takes, so its end is spent spinning. */
    int64_t end = gpu_real_ns() + owed_ns, left;
    owed_ns = 0;
    while ((left = end - SLEEP_SLACK_NS - gpu_real_ns()) > 0)
        nanosleep(&(struct timespec){left / SECOND, left % SECOND}, NULL);
    while (gpu_real_ns() < end) {
    }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time) {
    gpu_shared();
    if (clock != CLOCK_MONOTONIC)
        return real_clock(clock, time);
    int64_t now = gpu_virtual_ns();
    *time = (struct timespec){now / SECOND, now % SECOND};
    return 0;
}
