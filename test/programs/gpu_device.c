#include "gpu_device.h"

#include "base/random.h"
#include "gpu_time.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>

/* The shares of a polling period above which a governor steps up, and below which it steps down. */
static const double BUSY = 0.6, IDLE = 0.3;

static gpu_model model;
static double watchdog_ms, noise_scale;
static bool crashes, full_clocks;
static uint64_t seed;
static _Atomic bool queued, killed;
static double done_at;

static void read_settings(void) {
    gpu_stop_time();
    model = gpu_model_read();
    watchdog_ms = gpu_setting("GPU_WATCHDOG_MS", HUGE_VAL, 1e-3, HUGE_VAL);
    crashes = gpu_setting("GPU_WATCHDOG_CRASH", 0, 0, 1) > 0;
    full_clocks = gpu_setting("GPU_FULL_CLOCKS", 0, 0, 1) > 0;
    noise_scale = gpu_setting("GPU_NOISE", 1, 0, 20);
    seed = (uint64_t)gpu_setting("GPU_SEED", 1, 0, 1e15);
    gpu_start_time();
}

const gpu_model *gpu_device(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &model;
}

/* Log-normal noise, and now and then a call that takes 1.5 to 4 times as long. */
static double noise(uint64_t call) {
    uint64_t random = seed;
    random = sp_random_next(&random) ^ call;
    double radius = sqrt(-2 * log(1 - sp_random_between(&random, 0, 1)));
    double normal = radius * cos(sp_random_between(&random, 0, 2 * M_PI));
    bool outlier = sp_random_between(&random, 0, 1) < model.outliers * noise_scale;
    return exp(normal * model.noise * noise_scale) *
           (outlier ? sp_random_between(&random, 1.5, 4) : 1);
}

static void govern(gpu_state *s) {
    double load = s->polled_ms / model.clocks.poll_ms;
    int step = (load > BUSY) - (load < IDLE);
    s->level = fmin(fmax(s->level + (double)step / model.clocks.steps, 0), 1);
    s->polled_ms = 0;
    s->next_poll += model.clocks.poll_ms;
}

static void rest_until(gpu_state *s, double time) {
    const gpu_clocks *clocks = &model.clocks;
    if (clocks->poll_ms > 0) {
        while (s->next_poll <= time && (s->level > 0 || s->polled_ms > 0))
            govern(s);
        /* The polls keep the phase that the seed gives them against the first call. */
        uint64_t random = seed;
        if (s->calls == 0)
            s->next_poll = time + sp_random_between(&random, 0, clocks->poll_ms);
        if (s->next_poll <= time)
            s->next_poll += (floor((time - s->next_poll) / clocks->poll_ms) + 1) * clocks->poll_ms;
    } else {
        s->level *= exp(-fmax(time - s->clock_at, 0) / clocks->fall_ms);
    }
    s->clock_at = time;
}

/* Runs kernels that take work_ms at full clocks. Returns false if the watchdog ends them. */
static bool run(gpu_state *s, double work_ms) {
    const gpu_clocks *clocks = &model.clocks;
    bool governed = clocks->poll_ms > 0;
    double left_ms = watchdog_ms;
    while (work_ms > 1e-9 && left_ms > 0) {
        double speed = full_clocks ? 1 : clocks->idle + (1 - clocks->idle) * s->level;
        double steady_ms = governed ? fmax(s->next_poll - s->clock_at, 0) : clocks->rise_ms / 50;
        double ms = fmin(fmin(work_ms / speed, left_ms), steady_ms);
        work_ms -= ms * speed;
        left_ms -= ms;
        s->clock_at += ms;
        s->polled_ms += ms;
        if (!governed)
            s->level = 1 - (1 - s->level) * exp(-ms / clocks->rise_ms);
        else if (ms >= steady_ms)
            govern(s);
    }
    return work_ms <= 1e-9;
}

bool gpu_launch(gpu_cost cost) {
    double now = gpu_stop_time();
    gpu_state *s = gpu_shared();
    double factor = noise(s->calls), host_ms = cost.host_ms * factor;
    double start = fmax(now + host_ms, s->busy_until);
    rest_until(s, start);
    bool finishes = run(s, cost.kernel_ms * factor);
    done_at = s->busy_until = s->clock_at;
    s->calls++;
    s->kills += !finishes;
    s->longest_ms = fmax(s->longest_ms, done_at - start);
    s->total_ms += done_at - start;
    queued = true;
    if (!finishes)
        killed = true;
    gpu_pass_time(host_ms);
    gpu_start_time();
    return finishes;
}

void gpu_wait(void) {
    if (!atomic_exchange(&queued, false))
        return;
    double now = gpu_stop_time();
    gpu_pass_time(fmax(done_at - now, 0) + model.wait_ms);
    gpu_start_time();
    if (killed && crashes && signal(SIGSEGV, SIG_DFL) != SIG_ERR)
        raise(SIGSEGV);
}

bool gpu_take_kill(void) {
    return atomic_exchange(&killed, false);
}
